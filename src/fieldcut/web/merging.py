"""Keeping the answers up to date with the examples that they were copied from. A person may correct either.

The history holds what each example said when it was last read. A field that has changed in its file since then
replaces the answer's. Any other field of the answer stays, and so a correction on the page outlives the file's cell.
"""

from __future__ import annotations

from dataclasses import replace

from fieldcut.formats.header import folded
from fieldcut.jobs.job import Job
from fieldcut.records import Record
from fieldcut.web.answers import Answer, field_counts
from fieldcut.web.history import InputHistory
from fieldcut.web.inputs import Input, Rows
from fieldcut.web.store import AnswersFile


def merge_examples(file: AnswersFile, given: Input, rows: Rows) -> int:
    """Bring an input's examples, and those given with it, into `file`. Returns how many answers that changed."""
    name, others = given.name, given.other_examples()
    examples = [own_example(rows.job, row) for row in rows.job.marked]
    # With no history to compare with, the file that was saved later is taken to be right.
    is_newer = file.path.exists() and any(changed > file.path.stat().st_mtime_ns for changed, _ in rows.stamp)
    with file.editing() as (answers, history):
        history.owner = history.owner or given.place
        is_trusted = is_newer or name in history.inputs
        seen = history.inputs.setdefault(name, InputHistory())
        spellings = {folded(label): label for label in field_counts(filter(None, answers.values()))}
        for label in [*rows.job.filling.fields, *field_counts([*examples, *others.values()])]:
            seen.fields.setdefault(label, (spellings.get(folded(label), label), len(history.renames)))
        names = history.field_names(name)
        before = {data["text"]: Answer.from_json(data, name).relabelled(names) for data in seen.examples}
        now = {example.record.text: example.relabelled(names) for example in examples}
        seen.examples = [example.to_json() for example in examples]
        for text, example in others.items():  # Unlike the input's own, these stay when they are no longer given.
            if text not in now:
                now[text] = example.relabelled(names)
                earlier = Answer.from_json(seen.others[text], name) if text in seen.others else example
                before.setdefault(text, earlier.relabelled(names))
            seen.others[text] = example.to_json()
        updated = 0
        for text in now | before:
            answer, old, new = answers.get(text), before.get(text), now.get(text)
            if answer is None:
                answers[text] = new
            elif old != new and is_trusted and (new or text in rows.first_rows):
                answers[text] = merged = _merged(answer, old, new)
                updated += merged is not None and merged.record.spans != answer.record.spans
    return updated


def asked_in(job: Job, names: dict[str, str | None]) -> dict[str, Record]:
    """The answers that a language model has left in the input, with their fields' current `names`."""
    return {text: Answer(record).relabelled(names).record for text, record in job.asked.items()}


def own_example(job: Job, row: int) -> Answer:
    """One of the input's examples, as an answer. A table's row answers only for the cells that it has."""
    record, typed = job.marked[row], job.filling.typed.get(row)
    known = None if typed is None else tuple(label for label in typed.cells if label not in record.unknown)
    return Answer(record, known=known)


def _merged(answer: Answer, old: Answer | None, new: Answer | None) -> Answer | None:
    """`answer`, with each field that differs between its example's `old` and `new` forms taken from `new`."""
    if answer.known is not None or answer == old:  # Nobody has touched it on the page.
        return new
    if new is None:
        return answer
    labels = field_counts([answer, new])
    changed = {label for label in labels if new.spans_of(label) not in (None, old and old.spans_of(label))}
    taken = [span for span in new.record.spans if span.label in changed]
    kept = [
        span
        for span in answer.record.spans
        if span.label not in changed and not any(span.start < other.end and other.start < span.end for other in taken)
    ]
    spans = tuple(sorted(taken + kept, key=lambda span: span.start))
    if spans == answer.record.spans:
        return answer
    return replace(answer, record=replace(answer.record, spans=spans), accepted=answer.accepted and False)
