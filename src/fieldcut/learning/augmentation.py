"""Wang's augmentation: copies of each example, with every span replaced by a generated one."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from fieldcut import limits
from fieldcut.errors import FieldcutError, check_count
from fieldcut.records import Record, Span, checked

Generator = Callable[[Random], str]  # Makes up one value of a field, drawing on the randomness that it is given.

_NOT_ROUND = re.compile("[1-46-9]")


def augmented(
    examples: Sequence[Record], copies: int, generators: Mapping[str, Generator] | None = None, seed: int = 0
) -> list[Record]:
    """The examples, then `copies` copies of each. A field with no generator of its own uses `bootstrap`."""
    values = defaultdict(list)
    for example in examples:
        for span in example.spans:
            values[span.label].append(example.text[span.start : span.end])
    generators = generators or {}
    _check(examples, copies, generators, list(values))
    makers = {label: generators.get(label) or partial(bootstrap, seen) for label, seen in values.items()}
    random = Random(seed)
    return [*examples, *(_copy(example, makers, random) for _ in range(copies) for example in examples)]


def bootstrap(values: Sequence[str], random: Random) -> str:
    """One of `values`, with each digit but 0 and 5 drawn afresh from 1 to 9, which keeps its form and roundness."""
    return _NOT_ROUND.sub(lambda _: random.choice("123456789"), random.choice(values))


def _copy(example: Record, makers: Mapping[str, Generator], random: Random) -> Record:
    pieces, spans, done, shift = [], [], 0, 0
    for span in example.spans:
        value = makers[span.label](random)
        if not isinstance(value, str) or not value.strip():
            raise FieldcutError(f"The generator for {span.label!r} returned {value!r}. Make it return some text.")
        pieces += [example.text[done : span.start], value]
        spans.append(Span(span.start + shift, span.start + shift + len(value), span.label))
        done, shift = span.end, spans[-1].end - span.end
    text = "".join(pieces) + example.text[done:]
    return checked(replace(example, text=text, spans=tuple(spans)), "an augmented example")


def _check(examples: Sequence[Record], copies: int, generators: Mapping[str, Generator], labels: list[str]) -> None:
    if not examples:
        raise FieldcutError("augment makes copies of examples, and there are none. Give some, or leave it out.")
    characters = sum(len(example.text) + 1 for example in examples)
    check_count("augment", copies, 1, max(1, limits.AUGMENTED_CHARACTERS // characters))
    if not isinstance(generators, Mapping) or not all(map(callable, generators.values())):
        raise FieldcutError("generators must map each label to a function that takes a random.Random and returns text.")
    for label in generators:
        if label not in labels:
            raise FieldcutError(f"No example has the field {label!r} to generate. Choose from: {', '.join(labels)}.")
