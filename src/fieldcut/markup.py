"""Records as HTML, for notebooks. Styles are inline and translucent, so they suit any theme and touch nothing else."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fieldcut.display import harmless

if TYPE_CHECKING:
    from fieldcut.records import Parsed, Record

# How much a notebook shows. More would swell the saved notebook.
SHOWN_ROWS, SHOWN_CHARACTERS = 20, 3_000

FIELD_STYLE = "padding:2px 5px;border-radius:4px;color:inherit"
_NAME_STYLE = "margin-inline-start:6px;font-size:.72em;font-weight:700;opacity:.75;user-select:none"
_TEXT_STYLE = "line-height:2;white-space:pre-wrap;text-align:start"
_NO_MATHS = "tex2jax_ignore mathjax_ignore"  # Notebooks would typeset whatever lies between two dollar signs.


def escaped(text: str) -> str:
    """`text` as HTML that shows it, line breaks included."""
    return "\n".join(html.escape(harmless(line)) for line in text.replace("\r\n", "\n").expandtabs(4).split("\n"))


def tinted(field: int, opacity: float) -> str:
    """The colour of the field with this number. Steps of the golden angle keep each hue far from those before it."""
    return f"hsla({(215 + 137.5 * field) % 360:.0f},75%,55%,{opacity:.2f})"


def record_html(record: Record, labels: Sequence[str] = ()) -> str:
    """`record` with each field coloured and named. Its place in `labels` gives a field its colour."""
    labels = labels or list(dict.fromkeys(span.label for span in record.spans))
    text, pieces, done = record.text[:SHOWN_CHARACTERS], [], 0
    for span in record.spans:
        if span.start >= len(text):
            break
        style = f"{FIELD_STYLE};background:{tinted(labels.index(span.label), 0.22)}"
        title = "" if span.confidence is None else f' title="{span.confidence:.0%} sure"'
        name = f'<bdi style="{_NAME_STYLE}">{escaped(span.label)}</bdi>'
        pieces.append(escaped(text[done : span.start]))
        pieces.append(f'<mark style="{style}"{title}>{escaped(text[span.start : span.end])}{name}</mark>')
        done = span.end
    pieces.append(escaped(text[done:]) + ("…" if len(text) < len(record.text) else ""))
    if record.error:
        pieces.append(f"\n<em>Not parsed: {escaped(record.error)}</em>")
    return f'<div dir="auto" class="{_NO_MATHS}" style="{_TEXT_STYLE}">{"".join(pieces)}</div>'


def parsed_html(parsed: Parsed) -> str:
    """The first records, each with its row and confidence."""
    lines = [
        f"<tr><th>{row}</th><td>{record_html(record, parsed.labels)}</td>"
        f"<td>{'' if record.confidence is None else f'{record.confidence:.0%}'}</td></tr>"
        for row, record in enumerate(parsed[:SHOWN_ROWS])
    ]
    more = f"<p>The first {SHOWN_ROWS} of {len(parsed):,} records</p>" if len(parsed) > SHOWN_ROWS else ""
    return f"<table>{''.join(lines)}</table>{more}"
