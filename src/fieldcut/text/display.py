"""Users' text as a terminal or a notebook may safely show it. HTML styles are inline, and suit any theme."""

import html
from collections.abc import Iterable, Iterator, Sequence

# Controls can drive a terminal, overrides can reorder a line, and a lone surrogate cannot be encoded.
_RANGES = ((0x00, 0x20), (0x7F, 0xA0), (0x2028, 0x202F), (0x2066, 0x206A), (0xD800, 0xE000))
_ESCAPES = {code: ascii(chr(code))[1:-1] for first, stop in _RANGES for code in range(first, stop)}

# How much a notebook shows. More would swell the saved notebook.
SHOWN_ROWS, SHOWN_CHARACTERS = 20, 3_000

FIELD_STYLE = "padding:2px 5px;border-radius:4px;color:inherit"
_NAME_STYLE = "margin-inline-start:6px;font-size:.72em;font-weight:700;opacity:.75;user-select:none"
_TEXT_STYLE = "line-height:2;white-space:pre-wrap;text-align:start"
_NO_MATHS = "tex2jax_ignore mathjax_ignore"  # Notebooks would typeset whatever lies between two dollar signs.


def harmless(text: str) -> str:
    """`text` on one line, with its control characters spelled out."""
    return text.translate(_ESCAPES)


def escaped(text: str) -> str:
    """`text` as HTML that shows it, line breaks included."""
    return "\n".join(html.escape(harmless(line)) for line in text.replace("\r\n", "\n").expandtabs(4).split("\n"))


def tinted(field: int, opacity: float) -> str:
    """The colour of the field with this number. Steps of the golden angle keep each hue far from those before it."""
    return f"hsla({(215 + 137.5 * field) % 360:.0f},75%,55%,{opacity:.2f})"


def fields_html(
    pieces: Iterable[tuple[str, str | None]],
    confidences: Iterator[float | None],
    labels: Sequence[str],
    error: str | None,
) -> str:
    """A record's `pieces`, with each field coloured and named. Its place in `labels` gives a field its colour."""
    parts, room = [], SHOWN_CHARACTERS
    for text, label in pieces:
        shown = escaped(text[:room])
        if label is not None and room:
            style = f"{FIELD_STYLE};background:{tinted(labels.index(label), 0.22)}"
            title = "" if (confidence := next(confidences)) is None else f' title="{confidence:.0%} sure"'
            shown = f'<mark style="{style}"{title}>{shown}<bdi style="{_NAME_STYLE}">{escaped(label)}</bdi></mark>'
        parts.append(shown)
        if (room := room - len(text)) < 0:
            parts.append("…")
            break
    note = f"\n<em>Not parsed: {escaped(error)}</em>" if error else ""
    return f'<div dir="auto" class="{_NO_MATHS}" style="{_TEXT_STYLE}">{"".join(parts)}{note}</div>'
