"""Training the character model: minibatch SGD from zero weights, feeding it the true previous label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Bools, Doubles, Floats, Ints, Offsets
from fieldcut.compiled import kernel
from fieldcut.errors import FieldcutError, check_count
from fieldcut.learning.data import TrainingData
from fieldcut.learning.masks import open_fields, span_table
from fieldcut.learning.options import check_choice, check_share, refuse_seeds
from fieldcut.models.characters import SPACE, UNKNOWN, CharacterCutter, activation, sigmoid, spell
from fieldcut.text.batch import Batch

# The published settings.
BATCH, RATE, WINDOW, THRESHOLD = 32, 0.1, (1, 4), 0.4
# Fewer epochs leave the model short of its best; more cost time, and it slowly overfits.
EPOCHS = 200
# The commonest characters get a symbol each. More would only add weights that see too few examples.
ALPHABET = 2000

_NO_FIELD = -1
_WHITE_SPACE = [code for code in range(0x3001) if chr(code).isspace()]


def learn_characters(
    data: TrainingData,
    *,
    window: Sequence[int] = WINDOW,
    threshold: float = THRESHOLD,
    epochs: int = EPOCHS,
    loss: str = "log",
) -> CharacterCutter:
    """The character model of the examples. `window` is how many characters it sees before and after each one."""
    check_count("epochs", epochs, 1, limits.PASSES)
    for done, cutter in enumerate(islice(by_epoch(data, window, threshold, loss), epochs), 1):  # noqa: B007
        data.progress("Training", done / epochs)
    return cutter


def by_epoch(
    data: TrainingData, window: Sequence[int] = WINDOW, threshold: float = THRESHOLD, loss: str = "log"
) -> Iterator[CharacterCutter]:
    """The model after each epoch, without end."""
    _check(data, window, threshold, loss)
    before, width = int(window[0]), int(sum(window)) + 1
    texts = [example.text for example in data.examples]
    alphabet = _alphabet(texts)
    symbols, starts = spell(*Batch.of(texts), alphabet, width)
    truth = _truth(data, starts)
    positions = [_known(left_open, truth, starts, width) for left_open in open_fields(data.labels, data.examples).T]
    weights = np.zeros((len(data.labels), width, alphabet.max() + 1), np.float32)
    feedback = np.zeros((len(data.labels), 2), np.float32)
    random = np.random.default_rng(data.seed)
    while True:
        for k, known in enumerate(positions):
            order = _shuffled(known, random.random(len(known)))
            descend(weights[k], feedback[k], symbols, truth == k, order, before, loss == "log")
        yield CharacterCutter(alphabet, weights.copy(), feedback.copy(), before, float(threshold))


@kernel
def descend(
    weights: Floats, feedback: Floats, symbols: Ints, inside: Bools, order: Offsets, before: int, log_loss: bool
) -> None:
    """One epoch for one field, in place, over the characters at `order`. The loss is averaged over each batch.

    With y = inside[i], the slope in the activation is σ − y for the log loss, −y·log σ − (1 − y)·log(1 − σ),
    and (1 − 2y)·σ·(1 − σ) for the linear loss, which is the same without the logarithms.
    """
    slopes = np.empty(BATCH)
    for start in range(0, len(order), BATCH):
        size = min(BATCH, len(order) - start)
        for n in range(size):
            i = order[start + n]
            slopes[n] = activation(weights, feedback, symbols, i - before, inside[i - 1])
        for n in range(size):
            sigma, y = sigmoid(slopes[n]), inside[order[start + n]]
            slopes[n] = sigma - y if log_loss else (1 - 2 * y) * sigma * (1 - sigma)
        for n in range(size):
            i, change = order[start + n], np.float32(RATE / size * slopes[n])
            feedback[0] -= change * inside[i - 1]
            feedback[1] -= change
            for slot in range(len(weights)):
                weights[slot, np.uint32(symbols[np.uint64(i - before + slot)])] -= change


@kernel
def _shuffled(items: Offsets, uniform: Doubles) -> Offsets:
    """Fisher and Yates's shuffle, in place. NumPy's own takes as long as the epoch that follows it."""
    for i in range(len(items)):
        j = int(uniform[i] * (i + 1))
        items[i], items[j] = items[j], items[i]
    return items


def _check(data: TrainingData, window: Sequence[int], threshold: float, loss: str) -> None:
    refuse_seeds(data, "characters")
    if not data.examples:
        raise FieldcutError("The characters method learns from examples alone. Give some, or choose another method.")
    if not isinstance(window, tuple | list) or len(window) != 2:
        raise FieldcutError(f"window is {window!r}. Give the characters seen before and after, such as {WINDOW}.")
    for reach in window:
        check_count("A side of the window", reach, 0, limits.WINDOW_REACH)
    check_share("threshold", threshold)
    check_choice("loss", loss, ("log", "linear"))


def _alphabet(texts: Sequence[str]) -> Ints:
    """The symbol of each code point. A letter's two cases share one."""
    seen = Counter("".join("".join(texts).lower().split()))
    symbols = dict.fromkeys(_WHITE_SPACE, SPACE)
    for symbol, (character, _) in enumerate(seen.most_common(ALPHABET), SPACE + 1):
        symbols[ord(character)] = symbol
        if len(character.upper()) == 1:
            symbols.setdefault(ord(character.upper()), symbol)
    alphabet = np.full(max(symbols) + 1, UNKNOWN, np.int32)
    alphabet[list(symbols)] = list(symbols.values())
    return alphabet


def _truth(data: TrainingData, starts: Offsets) -> Ints:
    """The field of each symbol."""
    truth = np.full(starts[-1], _NO_FIELD, np.int32)
    for example, start, end, field in span_table(data.labels, data.examples).tolist():
        truth[starts[example] + start : starts[example] + end] = field
    return truth


def _known(left_open: Bools, truth: Ints, starts: Offsets, margin: int) -> Offsets:
    """The characters of which the examples say whether they are in a field, which some of them leave open."""
    known = truth != _NO_FIELD
    for is_open, start, stop in zip(left_open, starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        known[start : stop - margin] |= not is_open
    return np.flatnonzero(known)
