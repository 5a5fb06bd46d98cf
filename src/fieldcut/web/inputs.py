"""The file being labelled: reading it afresh whenever it changes, and choosing the answers file for it."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import folded
from fieldcut.formats.registry import open_source
from fieldcut.formats.source import Reading, Source
from fieldcut.formats.stamps import stamped_columns
from fieldcut.jobs.examples import TableExamples
from fieldcut.jobs.job import Job, by_row_text
from fieldcut.jobs.training import Columns
from fieldcut.records import Record
from fieldcut.web.answers import Answer
from fieldcut.web.store import AnswersFile

Stamp = tuple[tuple[int, int], ...]  # When each of an input's files was last changed, and its size


@dataclass(frozen=True)
class Rows:
    """One reading of the input."""

    job: Job
    stamp: Stamp
    all_texts: Sequence[str]  # A text for each row
    texts: Sequence[str]  # The distinct texts that the page can show, shuffled, so that any prefix is a fair sample
    copies: Counter[str]
    columns: dict[str, bool]  # The filled-in columns that were found unasked, and whether each is used as a field

    @cached_property
    def first_rows(self) -> dict[str, int]:
        return {text: row for row, text in reversed(list(enumerate(self.all_texts)))}

    def number(self, text: str) -> int | None:
        """The number of the first row that has `text`, as a spreadsheet shows it."""
        return self.job.source.number(self.first_rows[text]) if text in self.first_rows else None

    def numbered(self, number: int) -> str | None:
        """The text of the row with this number, if the page can show it."""
        row = number - self.job.source.number(0)
        return self.all_texts[row] if 0 <= row < len(self.all_texts) and self.all_texts[row] in self.copies else None


class Input:
    """What the command was told to label."""

    def __init__(
        self,
        path: str,
        reading: Reading,
        files: Sequence[list[Record]] = (),
        field_columns: Sequence[str] | None = None,
        seed: int = 0,
    ) -> None:
        """`files` are the examples of other files, as `read_examples` gives them."""
        self.path, self.reading, self.seed = path, reading, seed
        self._files, self._field_columns = files, field_columns
        self._open(self.stamp())

    @property
    def column(self) -> str:
        """The title of the column that holds the text."""
        return self.source.header[self.source.column]

    @property
    def place(self) -> list[str]:
        """The sheet, if one was named, and the column."""
        return [folded(self.reading.sheet or ""), folded(self.column)]

    @property
    def name(self) -> str:
        """What tells this input from others that share its answers file."""
        return "/".join([Path(self.path).name, *self.place])

    def stamp(self) -> Stamp:
        """A value that changes when the input does. Standard input and other pipes never change."""
        path = Path(self.path)
        files = [] if self.path == "-" else sorted(path.rglob("*")) if path.is_dir() else [path]
        return tuple((stat.st_mtime_ns, stat.st_size) for stat in (file.stat() for file in files if file.is_file()))

    def read(self, declined: Collection[str]) -> Rows:
        """The input as it is now. Filled-in columns are fields, except for those `declined`."""
        if (stamp := self.stamp()) != self._stamp:
            self._open(stamp)
        source = self.source
        job = Columns(fields=self._field_columns).job(source, self._files, ())
        settled = set(map(folded, [*(self._field_columns or ()), *stamped_columns(source.header)]))
        found = [source.header[at] for at in job.filling.fields.values()]
        columns = {title: title not in declined for title in found if folded(title) not in settled}
        if not all(columns.values()):
            job = Columns(fields=[title for title in columns if columns[title]]).job(source, self._files, ())
        all_texts = _texts_of(source)
        copies = Counter(text for text in all_texts if text.strip() and len(text) <= limits.LABELLED_CHARACTERS)
        if not copies:
            raise FieldcutError(
                f"{source.name}: every row is blank, or longer than the {limits.LABELLED_CHARACTERS:,} characters "
                "that the page shows. Check --column and --records."
            )
        texts = list(copies)
        random.Random(self.seed).shuffle(texts)
        return Rows(job, stamp, all_texts, texts, copies, columns)

    def other_examples(self) -> dict[str, Answer]:
        """The examples of the other files, by text. A table's row answers only for the columns that it has."""
        answers = {}
        for file in self._files:
            columns = file.columns if isinstance(file, TableExamples) else None
            for text, record in by_row_text(self.source, file).items():
                known = columns and tuple(label for label in columns if label not in record.unknown)
                answers[text] = Answer(record, known=known)
        return answers

    def default_answers(self) -> AnswersFile:
        """NAME.examples.jsonl beside the input, or NAME.COLUMN.examples.jsonl if that belongs to another column."""
        path = Path(self.path).resolve() if Path(self.path).is_dir() else Path(self.path)
        place = "-".join("".join(c if c.isalnum() else "_" for c in part) for part in self.place if part)
        own, usual = (AnswersFile(path.with_name(f"{path.stem}{part}.examples.jsonl")) for part in (f".{place}", ""))
        return own if own.path.exists() or not self._owns(usual) else usual

    def _owns(self, answers: AnswersFile) -> bool:
        """Whether `answers` was started for this column. Where its history does not settle that, its texts do."""
        owner, texts = answers.history().owner, answers.read().keys()
        if owner == self.place or (owner is None and (not texts or len(self.source.header) == 1)):
            return True
        if owner and owner[1] != self.place[1] and owner[1] in map(folded, self.source.header):
            return False
        return not texts.isdisjoint(_texts_of(self.source))

    def _open(self, stamp: Stamp) -> None:
        self.source = open_source(self.path, self.reading)
        self.source.keep()
        self._stamp = stamp


def _texts_of(source: Source) -> list[str]:
    return [text or "" for rows in source.chunks() for text in rows.texts[:]]
