import os
import time

import pytest

from fieldcut.compiled.cache import STALE_SECONDS, cache_folder, fingerprint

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
