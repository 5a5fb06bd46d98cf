import re

import pytest

import fieldcut
from fieldcut import FieldcutError
from fieldcut.formats.inline import parse_inline
from fieldcut.learning.augmentation import augmented

LINES = ["$[1,250.00](sum) by [May](month) 17", "[7](sum) on 3 [June](month)", "[90](sum) in [July](month)"]
EXAMPLES = [parse_inline(line, "test") for line in LINES]


def values(records, label):
    return {span.text for record in records for span in record.spans if span.label == label}


def frame(record):
    edges = [0, *(edge for span in record.spans for edge in (span.start, span.end)), len(record.text)]
    return [record.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def test_copies_keep_the_text_around_their_spans():
    records = augmented(EXAMPLES, 20)
    assert records[:3] == EXAMPLES
    assert list(map(frame, records)) == list(map(frame, EXAMPLES)) * 21


def test_generated_values_keep_their_label_punctuation_zeros_and_fives():
    records = augmented(EXAMPLES, 20)
    assert values(records, "month") == {"May", "June", "July"}
    assert len(values(records, "sum")) > 15
    assert all(re.fullmatch(r"[1-9],[1-9]50\.00|[1-9]0?", value) for value in values(records, "sum"))


def test_the_seed_decides_the_copies():
    assert augmented(EXAMPLES, 5, seed=1) == augmented(EXAMPLES, 5, seed=1) != augmented(EXAMPLES, 5, seed=2)


def test_a_users_generator_supplies_the_values_of_its_label():
    generators = {"month": lambda random: random.choice(["Brumaire", "Thermidor"])}
    taught = fieldcut.learn(examples=EXAMPLES, method="hmm", augment=10, generators=generators)
    assert values(augmented(EXAMPLES, 10, generators)[3:], "month") == {"Brumaire", "Thermidor"}
    assert values([taught.parse("90 in Thermidor")], "month") == {"Thermidor"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"augment": -1}, "whole number"),
        ({"augment": 10**9}, "whole number"),
        ({"generators": {"sum": str}}, "augment is 0"),
        ({"augment": 1, "generators": {"cost": str}}, "Choose from: sum, month"),
        ({"augment": 1, "generators": {"sum": lambda random: 5}}, "returned 5"),
        ({"augment": 1, "generators": {"sum": "5"}}, "function"),
        ({"augment": 1, "examples": [], "fields": 2}, "there are none"),
    ],
)
def test_unusable_requests_are_refused(options, message):
    with pytest.raises(FieldcutError, match=message):
        fieldcut.learn(["text"], **{"examples": EXAMPLES, "method": "hmm", **options})
