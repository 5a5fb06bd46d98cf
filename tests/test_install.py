"""fieldcut as a user gets it: built, installed away from the checkout, and with only what it requires."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]

OFFLINE_COMMAND = """
import sys

def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("fieldcut reached for the network")

sys.addaudithook(refuse_network)
from fieldcut.cli import main
sys.exit(main())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done


def pip(action, *arguments):
    run(
        sys.executable, "-m", "pip", "--isolated", action, "--no-index", "--no-deps", "--no-build-isolation", *arguments
    )


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def link_requirements(requirements, folder):
    """Make `folder` hold these distributions and those that they require, without extras."""
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            found = metadata.distribution(requirement.name)
            for name in {file.parts[0] for file in found.files} - {"..", "__pycache__", *os.listdir(folder)}:  # noqa: PTH208
                (folder / name).symlink_to(found.locate_file(name))
            link_requirements(found.requires or (), folder)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of all that a build reads."""
    for tool in "hatchling", "pip":
        pytest.importorskip(tool, reason=f"needs {tool} to build and install a wheel")
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "src", folder / "src")
    for name in "pyproject.toml", "README.md", "LICENSE", "NOTICE.md", ".gitignore":
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    wheels, folder = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("installed")
    pip("wheel", "--wheel-dir", wheels, source)
    (wheel,) = wheels.glob("*-py3-none-any.whl")
    pip("install", "--no-compile", "--target", folder, wheel)
    return folder


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url_installs_the_same_files_as_the_wheel(source, installed, tmp_path):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in ["init"], ["add", "."], ["commit", "-m", "All"]:
        run("git", *settings, *words, cwd=source)
    pip("install", "--no-compile", "--target", tmp_path, f"git+{source.as_uri()}")
    assert files_in(tmp_path / "fieldcut") == files_in(installed / "fieldcut")


def test_it_works_with_no_extras_no_network_and_a_read_only_folder(installed, tmp_path):
    required = tmp_path / "required"
    required.mkdir()
    link_requirements(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"], required)
    before = files_in(installed)
    for path in installed.rglob("*"):
        path.chmod(path.stat().st_mode & ~0o222)
    environment = {**os.environ, "PYTHONPATH": f"{installed}{os.pathsep}{required}", "NUMBA_CACHE_DIR": str(tmp_path)}

    def fieldcut(*words, **options):
        return run(sys.executable, "-BS", "-c", OFFLINE_COMMAND, *words, cwd=tmp_path, env=environment, **options)

    cut = fieldcut("cut", ROOT / "examples/citations.txt", "--examples", ROOT / "examples/five.txt", "-o", "out.csv")
    assert "Compiling" in cut.stderr
    assert len((tmp_path / "out.csv").read_text("utf-8").splitlines()) == 251
    _, money = (fieldcut("parse", "money", "-", input="was £30, now £19.99") for _ in range(2))
    assert "Compiling" not in money.stderr
    assert [span["text"] for span in json.loads(money.stdout)["spans"]] == ["£30", "£19.99"]
    assert files_in(installed) == before  # Root can write anywhere, so permissions alone prove nothing.
