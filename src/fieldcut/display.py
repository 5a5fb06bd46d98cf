"""Users' text as a terminal may safely show it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fieldcut.records import Record

# Controls can drive a terminal, overrides can reorder a line, and a lone surrogate cannot be encoded.
_RANGES = ((0x00, 0x20), (0x7F, 0xA0), (0x2028, 0x202F), (0x2066, 0x206A), (0xD800, 0xE000))
_ESCAPES = {code: ascii(chr(code))[1:-1] for first, stop in _RANGES for code in range(first, stop)}
_COLOURS = (36, 33, 32, 35, 34, 31, 96, 93, 92, 95, 94, 91)


def harmless(text: str) -> str:
    """`text` on one line, with its control characters spelled out."""
    return text.translate(_ESCAPES)


def painted(record: Record, labels: Sequence[str], colour: bool = True) -> str:
    """`record` on one line, with each field marked and named, in the colour that its place in `labels` gives it."""
    pieces, done = [], 0
    for span in record.spans:
        text, name = harmless(record.text[span.start : span.end]), harmless(span.label)
        code = _COLOURS[labels.index(span.label) % len(_COLOURS)]
        pieces.append(harmless(record.text[done : span.start]))
        pieces.append(f"\x1b[{code}m[{text}]\x1b[2m({name})\x1b[0m" if colour else f"[{text}]({name})")
        done = span.end
    return "".join(pieces) + harmless(record.text[done:])
