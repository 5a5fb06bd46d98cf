import numpy as np
import pytest

import fieldcut
from fieldcut import FieldcutError, Record
from fieldcut.formats.inline import parse_inline
from fieldcut.learning.published.characters import BATCH, RATE, descend
from fieldcut.models.characters import OUTSIDE

ORDERS = [parse_inline(f"No. {n}: $[{n * 37}](sum) by [{'XYZ'[n % 3] * 2}](code)", "orders") for n in range(1, 41)]


@pytest.fixture(scope="module")
def model():
    return fieldcut.learn(examples=ORDERS, method="characters", window=(2, 3))


def test_it_learns_several_fields_whatever_their_case(model):
    assert [(span.text, span.label) for span in model.parse("NO. 7: $905 BY yy").spans] == [
        ("905", "sum"),
        ("yy", "code"),
    ]


def test_parsing_feeds_the_model_its_own_previous_confidence(model):
    text, cutter = "No. 3: $12 by XX", model.cutter
    symbols = [OUTSIDE] * 2 + [cutter.alphabet[ord(character)] for character in text] + [OUTSIDE] * 3
    sigma, sure = np.zeros(2), []
    for i in range(len(text)):
        window = cutter.weights[:, range(6), symbols[i : i + 6]].sum(1)
        sigma = 1 / (1 + np.exp(-(cutter.feedback[:, 0] * sigma + window + cutter.feedback[:, 1])))
        sure.append(sigma.max() if sigma.max() > 0.4 else 1 - sigma.max())
    record = model.parse(text)
    assert record.confidence == pytest.approx(np.prod(sure), rel=1e-4)
    assert record.spans[0].confidence == pytest.approx(np.prod(sure[7:11]), rel=1e-4)


@pytest.mark.parametrize("log_loss", [True, False])
def test_a_batch_steps_down_the_gradient_that_finite_differences_give(log_loss):
    random = np.random.default_rng(0)
    symbols, inside = random.integers(4, size=BATCH + 2).astype(np.int32), random.random(BATCH + 2) < 0.5
    order, start = np.arange(1, BATCH + 1), random.normal(size=14)

    def loss(x):
        window = sum(x[:12].reshape(3, 4)[slot, symbols[order - 1 + slot]] for slot in range(3))
        sigma = 1 / (1 + np.exp(-(x[12] * inside[order - 1] + window + x[13])))
        right = np.where(inside[order], sigma, 1 - sigma)
        return -(np.log(right) if log_loss else right).mean()

    moved = start.astype(np.float32)
    descend(moved[:12].reshape(3, 4), moved[12:], symbols, inside, order, 1, log_loss)
    gradient = [(loss(start + step) - loss(start - step)) / 2e-5 for step in 1e-5 * np.eye(14)]
    np.testing.assert_allclose((start - moved) / RATE, gradient, atol=1e-4)


def test_a_higher_threshold_marks_less():
    def marked(threshold):
        model = fieldcut.learn(examples=ORDERS, method="characters", epochs=10, threshold=threshold)
        return sum(len(span.text) for span in model.parse(ORDERS[9].text).spans)

    assert marked(0.05) > marked(0.95)


def test_a_field_that_an_example_leaves_unknown_is_not_taught_as_absent():
    unsure = [Record(record.text, record.spans[:1], unknown=("code",)) for record in ORDERS[10:]]
    model = fieldcut.learn(examples=ORDERS[:10] + unsure, method="characters")
    assert fieldcut.evaluate(model, ORDERS).fields["code"].recall == 100


@pytest.mark.parametrize(
    "options",
    [{"window": 3}, {"window": (-1, 2)}, {"window": (1, 99)}, {"threshold": 0}, {"epochs": 0}, {"loss": "l2"}],
)
def test_unusable_options_are_refused(options):
    with pytest.raises(FieldcutError, match=next(iter(options))):
        fieldcut.learn(examples=ORDERS, method="characters", **options)


def test_it_needs_examples():
    with pytest.raises(FieldcutError, match="examples alone"):
        fieldcut.learn(["some text"], fields=2, method="characters")
