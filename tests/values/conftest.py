import numpy as np
import pytest

from fieldcut.arrays import offsets_of
from fieldcut.models.parsed import Parsed
from fieldcut.records import Cuts
from fieldcut.text.column import as_column
from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import conventions_of
from fieldcut.values.readers import READERS
from fieldcut.values.schema import Schema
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
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        return [(text[a.start : a.end], a) for _, a in amounts_of(text, spans, conventions_of(locale))]

    return read


@pytest.fixture(scope="session")
def value():
    """The value of the bracketed span as a field of some type, as a string such as "2 to 3 gram", or None."""

    def read(kind, marked, locale=None):
        text, edges = unmarked(marked)
        amount = READERS[kind](SpanContext(text, *edges, conventions_of(locale)))
        if amount is None or amount.value is None:
            return None
        high = "" if amount.high is None else f" to {amount.high:f}"
        return f"{amount.value:f}{high} {amount.unit or ''}".strip()

    return read


@pytest.fixture(scope="session")
def column():
    """The `Parsed` of some texts, whose bracketed spans are a field "x" with the options of `Model.typed`."""

    def read(marked, kind=None, reference_date=None, **options):
        texts, edges = zip(*map(unmarked, marked), strict=True)
        starts, ends = np.array([edge for own in edges for edge in own], np.int32).reshape(-1, 2).T.copy()
        offsets = offsets_of(np.array([len(own) // 2 for own in edges]))
        sure = np.ones(len(starts), np.float32), np.ones(len(texts), np.float32)
        cuts, texts = Cuts(offsets, starts, ends, np.zeros_like(starts), *sure), as_column(texts)
        schema, dates = Schema().amended(["x"], kind and {"x": kind}, **options), None
        if schema.has_dates:
            dates = schema.date_reader(schema.date_evidence(texts, ["x"], cuts, reference_date), reference_date)
        return Parsed(texts, ("x",), *schema.read(texts, ["x"], cuts, dates))

    return read
