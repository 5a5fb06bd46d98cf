from random import Random

import numpy as np
import pytest

import fieldcut
from fieldcut.evaluation.estimate import estimated
from fieldcut.formats.inline import parse_inline

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")

SHOPS, TOWNS = ["CORNER CAFE", "ACME OIL", "BOOK BARN", "FRESH MART", "TOY TOWN"], ["LEEDS", "YORK", "BATH", "HULL"]
PEOPLE = ["ANN LEE", "RAJ PATEL", "MEI CHEN", "TOM WEBB", "EVA KOCH"]


def purchases(count, seed):
    rng = Random(seed)
    return [
        f"CARD PURCHASE [{rng.choice(SHOPS)}](payee) [{rng.choice(TOWNS)}](town) [{rng.randrange(100, 999)}](amount)"
        for _ in range(count)
    ]


def transfers(count, seed):
    rng = Random(seed)
    return [f"SENT TO [{rng.choice(PEOPLE)}](payee) REF RENT [{rng.randrange(100, 999)}](amount)" for _ in range(count)]


def texts(marked):
    return [parse_inline(line).text for line in marked]


def confidences(model, marked):
    return model.parse(texts(marked)).cuts.record_confidence


def learned(examples):
    return fieldcut.learn(texts(purchases(200, 0) + transfers(200, 0)), examples=examples)


def test_a_kind_of_row_is_confident_only_once_examples_show_it_however_common_it_is():
    before, after = learned(purchases(20, 1)), learned(purchases(20, 1) + transfers(5, 1))
    assert confidences(before, transfers(30, 2)).max() < 0.3
    assert np.median(confidences(before, purchases(30, 2))) > 0.9
    assert np.median(confidences(after, transfers(30, 2))) > 0.8


def test_few_examples_give_a_wider_range_and_a_lower_ceiling():
    few, many = learned(purchases(3, 1)), learned(purchases(40, 1))
    assert confidences(few, purchases(30, 2)).max() <= 0.9 < confidences(many, purchases(30, 2)).max()
    wide, narrow = (estimated(model, 0.6, 1000) for model in (few, many.rename({"town": "payee"})))
    assert wide.low < narrow.low < 0.6 < narrow.high < wide.high


def test_partial_examples_show_the_fields_that_they_mark():
    partial = learned([line + " [](?)" for line in purchases(20, 1)])
    assert np.median(confidences(partial, purchases(30, 2))) > 0.7 > confidences(partial, transfers(30, 2)).max()
