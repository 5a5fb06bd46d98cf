import os
import time

import numba
import pytest

from fieldcut.compiled.cache import STALE_SECONDS, cache_folder, enable_cache, fingerprint

SOURCES = {
    "compiled/__init__.py": "",
    "scan.py": '"""A kernel."""\nfrom fieldcut.compiled import kernel\nfrom fieldcut.text.kinds import DIGIT\n',
    "text/kinds.py": "from fieldcut.sizes import BITS\n",
    "sizes.py": "from fieldcut.text.kinds import DIGIT\n",
    "command.py": "from fieldcut.scan import scan\n",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    for name, source in SOURCES.items():
        (tmp_path / "package" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "package" / name).write_text(source)
    return tmp_path / "package"


@pytest.mark.parametrize("name", SOURCES)
def test_the_key_follows_kernels_and_all_that_they_import_and_nothing_else(package, name):
    before = fingerprint(package)
    (package / name).write_text(SOURCES[name] + "CHANGED = 1\n")
    assert (fingerprint(package) == before) == (name == "command.py")


def test_a_new_version_removes_only_the_kernels_that_have_long_lain_unused(package):
    def version(number):
        (package / "sizes.py").write_text(f"BITS = {number}\n")
        return cache_folder(package)

    idle, used, long_ago = version(1), version(2), time.time() - STALE_SECONDS - 1
    foreign = idle.with_name("other")
    foreign.mkdir()
    for folder in idle, used, foreign:
        os.utime(folder, (long_ago, long_ago))
    assert version(2) == used
    newest = version(3)
    assert set(newest.parent.iterdir()) == {used, foreign, newest}


def test_there_is_no_cache_where_no_folder_can_be_made(package, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(package / "scan.py"))
    assert cache_folder(package) is None


def double(number):
    return 2 * number


def is_compiled_afresh(folder):
    dispatcher = numba.njit(double)
    enable_cache(dispatcher, folder)
    assert dispatcher(21) == 42
    return not dispatcher.stats.cache_hits


def with_damaged_code(data):
    return data.replace(b"\x7fELF", b"\0\0\0\0") if b"\x7fELF" in data else data[::-1]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], with_damaged_code])
def test_a_damaged_cache_costs_one_compile(tmp_path, suffix, damage):
    assert is_compiled_afresh(tmp_path)
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert is_compiled_afresh(tmp_path) and not is_compiled_afresh(tmp_path)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cache_file_that_cannot_be_written_costs_a_compile(tmp_path, suffix):
    is_compiled_afresh(tmp_path)
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()  # Unlike permissions, this stops root too.
    assert is_compiled_afresh(tmp_path)


def test_no_other_folder_stands_in_for_one_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert is_compiled_afresh(tmp_path / "file") and is_compiled_afresh(tmp_path / "file")
