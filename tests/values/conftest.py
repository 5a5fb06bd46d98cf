import pytest

from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import conventions_of
from fieldcut.values.readers import READERS
from fieldcut.values.spans import amounts_of


def unmarked(marked):
    """The text of "was [£30]" and the edges of its brackets. Text with none is all one span."""
    text, edges = "", []
    for part in marked.replace("]", "[").split("["):
        text += part
        edges.append(len(text))
    return text, edges[:-1] or [0, len(text)]


@pytest.fixture(scope="session")
def amounts():
    """The amounts that the bracketed spans point at, each with its text."""

    def read(marked, locale=None):
        text, edges = unmarked(marked)
        return [(text[a.start : a.end], a) for a in amounts_of(text, edges, conventions_of(locale))[0]]

    return read


@pytest.fixture(scope="session")
def value():
    """The value of the bracketed span as a field of some type, as a string, or None."""

    def read(kind, marked, locale=None):
        text, edges = unmarked(marked)
        amount = READERS[kind](SpanContext(text, *edges, conventions_of(locale)))
        return None if amount is None or amount.value is None else f"{amount.value:f}"

    return read
