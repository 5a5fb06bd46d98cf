"""The input, the answers and the model at one moment, and the rows and values that the page is shown from them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.evaluation.scores import score
from fieldcut.jobs.streaming import completed
from fieldcut.models.model import Model
from fieldcut.records import Record
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import tokenise
from fieldcut.web.answers import Answer, Json, Rename, field_counts
from fieldcut.web.distinct import oddest_first, texts_by_value
from fieldcut.web.inputs import Rows
from fieldcut.web.relearner import Learned

_ROW_NUMBER = re.compile(r"(?:row|#)? ?(\d[\d,]{0,14})", re.IGNORECASE)


@dataclass(frozen=True)
class Snapshot:
    """Rows are named by their text, which still means the same after a restart or a change to the input."""

    rows: Rows
    answers: dict[str, Answer]
    renames: Sequence[Rename]
    learned: Learned
    asked: Mapping[str, Record]  # What a language model has said

    @cached_property
    def examples(self) -> tuple[Record, ...]:
        return tuple(answer.record for answer in self.answers.values())

    @cached_property
    def fields(self) -> dict[str, int]:
        return field_counts(self.answers.values())

    @cached_property
    def answered(self) -> set[str]:
        """The texts whose answers leave no field unknown."""
        return {text for text, answer in self.answers.items() if answer.is_whole}

    @cached_property
    def left(self) -> int:
        """How many distinct rows are not answered."""
        return len(self.rows.copies) - sum(text in self.rows.copies for text in self.answered)

    @cached_property
    def model(self) -> Model | None:
        """The latest model, unless it would propose a field that has since been renamed or deleted."""
        model = self.learned.model
        return model if model and set(model.labels) <= self.fields.keys() else None

    @cached_property
    def unchecked(self) -> list[str]:
        """The rows that a language model has answered, and the user has not."""
        return [text for text in self.asked if text in self.rows.copies and text not in self.answered]

    def row(self, text: str, is_drawn: bool = False) -> Json:
        """A row to edit: its spans, its tokens and its answer. A spot check gets only fieldcut's own guess."""
        if len(text) > limits.LABELLED_CHARACTERS:
            raise FieldcutError(f"The page shows rows of up to {limits.LABELLED_CHARACTERS:,} characters.")
        tokens, answer = tokenise(Batch.of([text])), self.answers.get(text)
        (record,) = self._cut([text])
        is_asked = text in self.asked and text not in self.answered and not is_drawn
        return self._described(self._as_asked(record) if is_asked else record) | {
            "proposed": is_asked or record.confidence is not None,
            "asked": is_asked,
            "learned": self.model.labels if self.model else (),  # The fields that the model could have proposed
            "tokens": list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)),
            "answer": answer and answer.to_json(),
        }

    def least_confident(self, search: str, length: int) -> Json:
        """The rows that are still the model's to cut. A search also finds those that are answered."""
        ranked = self.learned.ranking if self.model else ()
        order = chain(ranked, range(len(ranked), len(self.rows.texts)))
        texts = (text for text in map(self.rows.texts.__getitem__, order) if text not in self.answered)
        if search:
            return self._listed([*texts, *filter(self.answered.__contains__, self.rows.copies)], search, length)
        records = sorted(self._cut(list(islice(texts, length))), key=lambda record: record.confidence or 0)
        return {"rows": list(map(self._described, records)), "total": self.left}

    def latest_answers(self, search: str, length: int) -> Json:
        return self._listed(reversed(self.answers), search, length)

    def asked_rows(self, search: str, length: int) -> Json:
        """The language model's unchecked answers. First come those that the model is surest are wrong."""
        guesses = self._cut(_matching(self.unchecked, search))
        pairs = [(self._as_asked(guess), guess) for guess in guesses]
        pairs.sort(key=lambda pair: -(pair[1].confidence or 0) if score([pair[0]], [pair[1]]).mistakes else 1)
        return {"rows": [self._described(record) for record, _ in pairs[:length]], "total": len(pairs)}

    def values(self, field: str | None, value: str | None, search: str, length: int) -> Json:
        """The distinct values of `field`, the oddest first, or else the rows that have `value`."""
        own = [text for text in self.answers if text in self.rows.copies]
        found = texts_by_value(field, self.learned.parsed, dict(zip(own, self._cut(own), strict=True)))
        if value is not None:
            return self._listed(found.get(value, ()), search, length)
        counts = {value: sum(self.rows.copies[text] for text in texts) for value, texts in found.items()}
        values = _matching(oddest_first(counts), search)
        return {"values": [{"value": value, "rows": counts[value]} for value in values[:length]], "total": len(values)}

    def _listed(self, texts: Iterable[str], search: str, length: int) -> Json:
        """Those of `texts` that hold `search`. If it is a row's number, that row comes first."""
        found = _matching(texts, search)
        if (number := _ROW_NUMBER.fullmatch(search)) and (text := self.rows.numbered(int(number[1].replace(",", "")))):
            found = [text, *(other for other in found if other != text)]
        return {"rows": list(map(self._described, self._cut(found[:length]))), "total": len(found)}

    def _cut(self, texts: Sequence[str]) -> list[Record]:
        """Each text's answer, with the model's guess at whatever that leaves unknown. Only a guess has a confidence."""
        records = {text: self.answers[text].record if text in self.answers else Record(text) for text in texts}
        if self.model and (unsettled := [text for text in texts if text not in self.answered]):
            for guess in self.model.parse(unsettled, threads=1):
                records[guess.text] = completed(records[guess.text], guess) if guess.text in self.answers else guess
        return list(records.values())

    def _as_asked(self, guess: Record) -> Record:
        """The language model's answer, under any fields that the user has filled in, and over `guess`."""
        record = completed(self.asked[guess.text], guess)
        if guess.text in self.answers:
            record = completed(self.answers[guess.text].record, record)
        return replace(record, confidence=None)

    def _described(self, record: Record) -> Json:
        spans = [{"start": s.start, "end": s.end, "label": s.label, "confidence": s.confidence} for s in record.spans]
        number = self.rows.number(record.text)
        return {"text": record.text, "number": number, "spans": spans, "confidence": record.confidence}


def _matching(texts: Iterable[str], search: str) -> list[str]:
    wanted = search.casefold()
    return [text for text in texts if wanted in text.casefold()] if wanted else list(texts)
