"""Whatever the text and wherever the spans, readers give sound values or none."""

from decimal import Decimal
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from fieldcut import limits
from fieldcut.arrays import offsets_of
from fieldcut.records import Cuts
from fieldcut.text.column import as_column
from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import conventions_of
from fieldcut.values.readers import READERS, values_in
from fieldcut.values.refinement import refine
from fieldcut.values.spans import amounts_of
from fieldcut.values.standalone import is_standalone_amount

WORDS = """k m bn e million mil lakh hundred cent cents euros USD R US and to a half quarter one two point dozen de
minus between several einhalb zero the said 00 000 250 15"""
PIECES = [*"0123456789٣５²½⅟↉\ud800\0İſ\u200f\n\u00a0.,.,'٫٬-–−/()%:$$€£¢万億円", *" " * 14, *WORDS.split(), "9" * 30]
LOCALES = (None, None, "en", "de", "fy", "my")


def cases(count):
    rng = Random(0)
    for _ in range(count):
        text = "".join(rng.choice(PIECES) + " " * (rng.random() < 0.3) for _ in range(rng.choice((3, 6, 12, 50))))
        edges = sorted(rng.sample(range(len(text) + 1), 2 * min(rng.randint(1, 3), (len(text) + 1) // 2)))
        yield text, edges, rng.choice(LOCALES)


def is_sound(value):
    whole, _, decimals = format(value or 0.0, "f").removeprefix("-").partition(".")
    return len(whole) <= limits.VALUE_DIGITS and len(decimals) <= limits.VALUE_DECIMALS and whole.isdecimal()


def cuts_at(edges_by_row):
    edges = np.array([edge for row in edges_by_row for edge in row], np.int32)
    offsets = offsets_of(np.array([len(row) // 2 for row in edges_by_row]))
    return Cuts(offsets, edges[::2], edges[1::2], np.zeros(len(edges) // 2, np.int32), None, None)


def refined(texts, edges, locale=None):
    """The start, end, value and currencies of each amount of each text."""
    cuts, values = refine(as_column(texts), cuts_at(edges), conventions_of(locale), {})
    amounts = [Decimal(written.decode()) if written else None for written in values.written]
    currencies = [values.meanings[at].currencies for at in values.which]
    found = list(zip(cuts.starts.tolist(), cuts.ends.tolist(), amounts, currencies, strict=True))
    return [found[first:last] for first, last in pairwise(cuts.offsets)]


@pytest.mark.parametrize("locale", sorted(set(LOCALES), key=str))
def test_refined_spans_are_in_order_inside_the_text_and_within_limits(locale):
    texts, edges, _ = zip(*(case for case in cases(15_000) if case[2] == locale), strict=True)
    for text, amounts in zip(texts, refined(texts, edges, locale), strict=True):
        found = [0, *(edge for amount in amounts for edge in amount[:2]), len(text)]
        assert found == sorted(found) and all(start < end and is_sound(value) for start, end, value, _ in amounts), text


@pytest.mark.parametrize("kind", READERS)
def test_typed_fields_stay_within_limits(kind):
    for text, edges, locale in cases(4000):
        amount = READERS[kind](SpanContext(text, *edges[:2], conventions_of(locale)))
        values = [amount and amount.value, *(value for _, _, value in values_in(text, kind, locale))]
        assert all(map(is_sound, values)), (text, edges, locale)


@pytest.mark.parametrize("edges", [[], [0, 3], [4, 7, 15, 18]])
def test_a_text_that_is_one_amount_is_read_whatever_the_model_found(edges):
    assert refined(["512.300.750.125JP¥"], [edges]) == [[(0, 18, 512_300_750_125, ("JPY",))]]


def test_reading_by_shapes_changes_no_amount(monkeypatch):
    generate = pytest.importorskip("fieldcut.money.generator", reason="needs num2words to generate text").generate
    rng, conventions = Random(0), conventions_of(None)
    records = generate("money", 3000, 1) + generate("price", 1000, 1)
    shuffles = [str.maketrans("0123456789", "".join(rng.choices("00123456789", k=10))) for _ in range(3)] + [{}]
    variants = [(record, digits, lead) for record in records for digits in shuffles for lead in ("", "word " * 12)]
    texts = [lead + record.text.translate(digits) for record, digits, lead in variants]
    edges = [[len(lead) + at for s in record.spans for at in (s.start, s.end)] for record, _, lead in variants]
    monkeypatch.setattr("fieldcut.values.pieces._PIECE_CHARACTERS", 500_000)
    found = refined(texts, edges)
    for row, text in enumerate(texts):
        own = [0, len(text)] if is_standalone_amount(text, conventions) else edges[row]
        spans = list(zip(own[::2], own[1::2], strict=True))
        expected = [(a.start, a.end, a.value, a.currencies) for _, a in amounts_of(text, spans, conventions)]
        assert found[row] == expected, text
