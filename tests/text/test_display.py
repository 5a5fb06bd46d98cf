from html.parser import HTMLParser
from pathlib import Path

import pytest

import fieldcut
from fieldcut import Record, Span

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = '<script>x</script>"><img src=x>&amp;'


class Read(HTMLParser):
    """The tags and the text that a browser would find."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def texts():
    return (EXAMPLES / "citations.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def model(texts):
    return fieldcut.learn(texts, examples=(EXAMPLES / "five.txt").read_text(encoding="utf-8").splitlines())


def test_a_records_text_and_names_stay_text():
    page = Read(Record(f"🚲{HOSTILE}\n{HOSTILE}", (Span(1, 1 + len(HOSTILE), HOSTILE),))._repr_html_())
    assert page.tags == ["div", "mark", "bdi"]
    assert page.text == f"🚲{HOSTILE}{HOSTILE}\n{HOSTILE}"


def test_a_lone_surrogate_is_spelled_out_so_that_the_notebook_can_be_saved():
    assert rb"a\ud83d" in Record("a\ud83d")._repr_html_().encode()


def test_a_notebook_gets_only_the_start_of_a_large_result(model, texts):
    page = Read(model.parse([None, texts[0] * 500, *texts])._repr_html_())
    assert page.tags.count("tr") == 20
    assert "The first 20 of 252 records" in page.text and len(page.text) < 20_000


def test_the_inspection_page_stands_alone_and_its_names_stay_text(model):
    html = fieldcut.inspect(model.rename({"title": HOSTILE})).to_html(HOSTILE)
    page = Read(html)
    assert not {"script", "img", "link"} & set(page.tags) and "url(" not in html
    assert HOSTILE in page.text and "Journal" in page.text


def test_a_name_cannot_drive_the_terminal(model):
    assert "\x1b" not in str(fieldcut.inspect(model.rename({"title": "\x1b[2J"})))
