import json
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent))

from labelling_driver import Person, Served, find_browser, launch

from fieldcut import FieldcutWarning

LOCAL = ("http://127.0.0.1:", "blob:http://127.0.0.1:", "file:")
ITEMS = ["bike", "oak table", "wool coat", "desk lamp", "steel kettle"]
TOWNS = ["Leeds", "York", "Bath", "Truro", "Derby", "Hull"]


@pytest.fixture(scope="session")
def stock():
    """Thirty rows, each with its spans. An emoji comes first, so UTF-16 offsets would be wrong."""
    rows = {}
    for row in range(30):
        fields = {"item": ITEMS[row % 5], "price": f"£{40 + row}", "town": TOWNS[row % 6]}
        text = "🚲 " + ", ".join(fields.values())
        rows[text] = [(text.index(value), text.index(value) + len(value), label) for label, value in fields.items()]
    return rows


@pytest.fixture
def texts(tmp_path, stock):
    path = tmp_path / "stock.txt"
    path.write_text("\n".join(stock), encoding="utf-8")
    return path


@pytest.fixture
def answers(tmp_path):
    return tmp_path / "stock.examples.jsonl"


@pytest.fixture
def answer(answers, stock):
    """Adds the right answers for some of the stock's rows, given by index, to the answers file."""

    def add(*rows):
        with answers.open("a", encoding="utf-8") as file:
            for text in (list(stock)[row] for row in rows):
                spans = [dict(zip(("start", "end", "label"), span, strict=True)) for span in stock[text]]
                print(json.dumps({"text": text, "spans": spans}), file=file)

    return add


@pytest.fixture
def serve():
    """Starts `fieldcut label` with some arguments, and waits for its first model."""
    with ExitStack() as running, warnings.catch_warnings():
        warnings.simplefilter("ignore", FieldcutWarning)

        def start(*arguments):
            served = running.enter_context(Served(*arguments))
            served.wait_until_learned()
            return served

        yield start


@pytest.fixture
def visit(serve, new_tab):
    """Starts the command, and returns a person at its page."""
    return lambda *arguments: Person(new_tab(), serve(*arguments).address)


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs Playwright: pip install playwright")
    if find_browser() is None:
        pytest.skip("needs Chromium or Chrome on PATH, such as Debian's package chromium")
    with api.sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def profile(browser):
    """One browser profile for all tests, which saves time. What the page stores is kept by answers file."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    context.new_page()  # It keeps the window open.
    return context


@pytest.fixture
def new_tab(profile):
    """Opens tabs. A script error or a request to another site fails the test."""
    tabs, faults = [], []

    def open_tab():
        tabs.append(tab := profile.new_page())
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("request", lambda request: request.url.startswith(LOCAL) or faults.append(request.url))
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    assert faults == []
