import os
from pathlib import Path

import pytest

from fieldcut import FieldcutError
from fieldcut.atomic import check_writable, protecting, replacing


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    return tmp_path / "out.csv"


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def save_by_renaming(path):
    """As an editor does, here with the old file's size and time."""
    new = path.with_name("editor")
    new.write_text("new")
    os.utime(new, ns=(0, path.stat().st_mtime_ns))
    new.replace(path)


@pytest.mark.parametrize("change", [lambda path: path.write_text("edited"), save_by_renaming, lambda p: p.chmod(0o444)])
def test_a_file_changed_during_the_write_is_kept_beside_the_result(out, change):
    out.with_name("out.new-1.csv").write_text("earlier")
    with pytest.raises(FieldcutError, match=r"changed during this run.*out\.new-2\.csv"), replacing(out) as file:
        file.write(b"ours")
        change(out)
        theirs = out.read_text()
    assert contents(out.parent) == {"out.csv": theirs, "out.new-1.csv": "earlier", "out.new-2.csv": "ours"}


def test_protection_covers_a_file_created_before_the_write_and_ends_with_its_block(tmp_path):
    out = tmp_path / "out"
    with protecting(out, None):
        out.write_text("theirs")
        with pytest.raises(FieldcutError, match="changed during"), replacing(out) as file:
            file.write(b"first")
    assert out.read_text() == "theirs"
    with replacing(out) as file:
        file.write(b"second")
    assert contents(tmp_path) == {"out": "second", "out.new-1": "first"}


def test_a_file_deleted_during_the_write_is_written(out):
    with replacing(out) as file:
        file.write(b"ours")
        out.unlink()
    assert contents(out.parent) == {"out.csv": "ours"}


def test_a_read_only_file_is_refused_even_to_root_and_through_a_link(out):
    out.chmod(0o444)
    out.with_name("link").symlink_to(out)
    for path in out, out.with_name("link"):
        with pytest.raises(FieldcutError, match="read-only"), replacing(path):
            pass
    assert out.read_text() == "old"


@pytest.mark.parametrize("name", [".", "missing/out", "out.csv/out", "x" * 300, "loop"])
def test_a_path_that_cannot_be_written_is_refused(out, name):
    out.with_name("loop").symlink_to("loop")
    with pytest.raises(FieldcutError, match="cannot be written"):
        check_writable(out.parent / name)


@pytest.mark.skipif(not Path("/proc/self").is_dir(), reason="needs a folder that not even root can write to")
def test_a_folder_that_takes_no_new_file_is_refused():
    with pytest.raises(FieldcutError, match="cannot be written"):
        check_writable("/proc/out.csv")
