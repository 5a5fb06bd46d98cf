"""The manual: its `python` and `sh` blocks run, page by page and in order, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fieldcut
from fieldcut import limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def named(page):
    return page.relative_to(ROOT).as_posix()


def code_of(page):
    return [block for block in BLOCK.finditer(page.read_text("utf-8")) if block[1] in ("python", "sh")]


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")
@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=named)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(fieldcut.__file__).parents[1]), prepend=os.pathsep)
    command, names = f'fieldcut() {{ {shlex.quote(sys.executable)} -m fieldcut "$@"; }}\n', {}
    for block in code_of(page):
        if block[1] == "python":
            lines_before = "\n" * block.string.count("\n", 0, block.start(2))  # So that a traceback shows the page.
            exec(compile(lines_before + block[2], page, "exec"), names)
        else:
            done = subprocess.run(["bash", "-euc", command + block[2]], input="", capture_output=True, encoding="utf-8")
            assert done.returncode == 0, block[2] + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_the_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\(([^\s):]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_every_public_name_is_in_the_api():
    words = re.findall(r"\w+", (ROOT / "docs/api.md").read_text("utf-8"))
    assert set(fieldcut.__all__) <= set(words)


def test_every_limit_is_stated_as_it_is():
    rows = re.findall(r"^\|.*?\| ([\d,]+) \| `(\w+)` \|", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE)
    stated = {name: int(figure.replace(",", "")) for figure, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
