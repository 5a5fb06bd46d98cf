"""`inspect`: what each field of a model has learned, for a terminal, a notebook or a page of its own."""

import shutil
from dataclasses import dataclass

import numpy as np

from fieldcut.errors import FieldcutError
from fieldcut.models.model import Model
from fieldcut.models.summary import Summary
from fieldcut.text.display import FIELD_STYLE, escaped, harmless, tinted

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · fieldcut</title>
<style>
:root {{ color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }}
body {{ max-width: 1080px; margin: 32px auto; padding: 0 20px }}
h1 {{ margin: 0; font-size: 24px }}
h2 {{ margin: 36px 0 0; font-size: 18px }}
p {{ margin: 4px 0 16px; opacity: .7 }}
div {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: 8px 10px; border-bottom: 1px solid #8883; text-align: start; white-space: nowrap }}
thead th {{ font-size: 13px }}
th:first-child {{ position: sticky; left: 0; background: Canvas }}
td:last-child {{ white-space: normal }}
.fields {{ width: 100% }}
.fields td:last-child {{ min-width: 260px }}
.follows td, .follows thead th {{ min-width: 34px; text-align: center; font-size: 13px }}
</style>
<h1>{title}</h1>
<p>{caption} Name or merge fields with <code>fieldcut inspect MODEL --rename OLD=NEW</code>.</p>
<div>{fields}</div>
<h2>What follows what</h2>
<p>After a field on the left, how often each field along the top comes next, in per cent.</p>
<div>{follows}</div>
</html>
"""
_HEADINGS = ("field", "words", "rows", "then", "typical words")


@dataclass(frozen=True)
class FieldReport:
    """What one field holds."""

    label: str
    share: float  # Of all words
    rows: float  # The share of rows that have it
    successor: str | None  # The field that most often comes next, or None for the end of the record
    successor_share: float
    words: tuple[str, ...]  # The most typical first


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    """A model's fields, as it cuts a sample of its learning text. Print it, or save `to_html()`."""

    fields: tuple[FieldReport, ...]
    summary: Summary

    def __repr__(self) -> str:
        cells = [_HEADINGS[:-1]] + [
            (harmless(field.label), f"{field.share:.0%}", f"{field.rows:.0%}", harmless(_successor_text(field)))
            for field in self.fields
        ]
        a, b, c, d = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = [f"{label:<{a}}  {share:>{b}}  {rows:>{c}}  {then:<{d}}  " for label, share, rows, then in cells]
        room = shutil.get_terminal_size((120, 0)).columns - len(lines[0])
        words = [_HEADINGS[-1], *(_words_that_fit(field.words, room) for field in self.fields)]
        return "\n".join([*((line + last).rstrip() for line, last in zip(lines, words, strict=True)), self._caption()])

    def to_html(self, title: str = "Fields") -> str:
        """One page that needs no other file."""
        parts = {"caption": self._caption(), "fields": self._repr_html_(), "follows": self._follows_table()}
        return _PAGE.format(title=escaped(title), **parts)

    def _repr_html_(self) -> str:
        lines, largest = [], max(field.share for field in self.fields) or 1
        for k, field in enumerate(self.fields):
            bar = f"display:inline-block;height:9px;border-radius:3px;width:{1 + 90 * field.share / largest:.0f}px"
            words = " · ".join(f"<bdi>{escaped(word)}</bdi>" for word in field.words)
            lines.append(
                f'<tr><th>{self._name(k)}<td><span style="{bar};background:{tinted(k, 0.7)}"></span> {field.share:.0%}'
                f"<td>{field.rows:.0%}<td>{escaped(_successor_text(field))}<td>{words}"
            )
        head = "".join(f"<th>{heading}" for heading in _HEADINGS)
        return f'<table class="fields"><thead><tr>{head}<tbody>{"".join(lines)}</table>'

    def _follows_table(self) -> str:
        count = len(self.fields)
        names = [self._name(k) for k in range(count)]
        shares = _successors(self.summary)
        lines = [
            f"<tr><th>{[*names, 'start'][k]}"
            + "".join(
                f'<td style="background:{tinted(0, 0.7 * share)}">{100 * share:.0f}' if share >= 0.005 else "<td>"
                for share in shares[k]
            )
            for k in (count, *range(count))
        ]
        head = "".join(f"<th>{name}" for name in ("", *names, "end"))
        return f'<table class="follows"><thead><tr>{head}<tbody>{"".join(lines)}</table>'

    def _name(self, k: int) -> str:
        return f'<bdi style="{FIELD_STYLE};background:{tinted(k, 0.22)}">{escaped(self.fields[k].label)}</bdi>'

    def _caption(self) -> str:
        outside = 1 - sum(field.share for field in self.fields)
        return (
            f"From {len(self.summary.holds):,} rows of the learning text; {abs(outside):.0%} of words are in no field."
        )


def inspect(model: Model) -> Inspection:
    """Each field's share of the text, its typical words and its usual successor."""
    summary = summary_of(model)
    shares, rows = (summary.sizes / max(summary.sizes.sum(), 1)).tolist(), summary.holds.mean(axis=0).tolist()
    successors, names = _successors(summary), (*model.labels, None)
    fields = []
    for k, label in enumerate(model.labels):
        share = max(successors[k])
        successor = names[successors[k].index(share)] if share else None
        fields.append(FieldReport(label, shares[k], rows[k], successor, share, tuple(summary.typical[k])))
    return Inspection(tuple(fields), summary)


def summary_of(model: Model) -> Summary:
    """The statistics that `model` keeps of its learning text."""
    if model.summary is None:
        raise FieldcutError("this model keeps no summary of its learning text. Use one made by `fieldcut learn`.")
    return model.summary


def _successors(summary: Summary) -> list[list[float]]:
    """For each field, the share of its spans that each field follows. The last index is the record's start or end."""
    shares: list[list[float]] = (summary.follows / np.maximum(summary.follows.sum(axis=1, keepdims=True), 1)).tolist()
    return shares


def _successor_text(field: FieldReport) -> str:
    return f"{field.successor or '(end)'} {field.successor_share:.0%}" if field.successor_share else "-"


def _words_that_fit(words: tuple[str, ...], room: int) -> str:
    """As many words as fit in `room` columns, and never fewer than three."""
    lines = [harmless(" ".join(words[:count])) for count in range(3, max(len(words), 3) + 1)]
    return max((line for line in lines if len(line) < room), key=len, default=lines[0])
