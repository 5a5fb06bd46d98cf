"""A hidden Markov model over words, whose states belong to fields. Three of the published methods learn one."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from fieldcut.arrays import Hashes, Ints
from fieldcut.lattice.markov import FLOOR, Chain, Tables
from fieldcut.lattice.markov_paths import best_states, confidences
from fieldcut.models.cutter import Stored
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import TOKENISER, tokenise


@dataclass(frozen=True)
class Fit:
    """How EM went. Reaching the limit on passes is not convergence."""

    log_likelihoods: tuple[float, ...]  # For each token, on average, at each pass.
    converged: bool

    def __str__(self) -> str:
        ending = "converged after" if self.converged else "had not converged when it reached its limit of"
        passes, last = len(self.log_likelihoods), self.log_likelihoods[-1]
        return (
            f"EM {ending} {passes:,} {'pass' if passes == 1 else 'passes'}, at a log-likelihood of {last:.4f} a token."
        )


@dataclass(frozen=True, eq=False)
class MarkovCutter:
    """A span is a run of tokens whose states, on the best path, belong to one field."""

    kind: ClassVar[str] = "markov"

    vocabulary: Hashes  # (words,) sorted
    tables: Tables  # The emissions have one more row, for all other words.
    owners: Ints  # (states,) each state's field; the number `fields` stands for text in no field
    fields: int
    fit: Fit | None = None
    tokeniser: int = TOKENISER

    @cached_property
    def _chain(self) -> Chain:
        return Chain.of(self.tables)

    def cut(self, batch: Batch, confidence: bool) -> Cuts:
        tokens = tokenise(batch, self.tokeniser)
        symbols = symbols_of(tokens.words, self.vocabulary)
        fields = self.owners[best_states(self._chain, symbols, tokens.offsets)]
        changes = np.ones(len(fields) + 1, bool)
        changes[1:-1] = fields[1:] != fields[:-1]
        changes[tokens.offsets] = True
        edges = np.flatnonzero(changes)
        kept = fields[edges[:-1]] < self.fields
        first, last = edges[:-1][kept], edges[1:][kept] - 1
        starts, ends = tokens.starts[first].astype(np.int32), tokens.ends[last].astype(np.int32)
        spans = np.searchsorted(first, tokens.offsets), starts, ends, fields[first]
        if not confidence:
            return Cuts(*spans, None, None)
        runs, texts = confidences(self._chain, symbols, tokens.offsets, fields, self.owners)
        return Cuts(*spans, runs[first], texts)

    def stored(self) -> Stored:
        arrays = {"vocabulary": self.vocabulary, "owners": self.owners, **self.tables._asdict()}
        return Stored(arrays, {"fit": self.fit and asdict(self.fit), "tokeniser": self.tokeniser})

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> Self:
        vocabulary, owners = stored.array("vocabulary", np.int64, (None,)), stored.array("owners", np.int32, (None,))
        states = len(owners)
        if not 1 <= states <= 2 * (fields + 1) or owners.min() < 0 or owners.max() > fields:
            raise ValueError("its states do not fit its fields")
        if (vocabulary[1:] <= vocabulary[:-1]).any():
            raise ValueError("its words are out of order")
        tables = Tables(
            stored.array("start", np.float64, (states,)),
            stored.array("transitions", np.float64, (states, states)),
            stored.array("emissions", np.float64, (len(vocabulary) + 1, states)),
        )
        if any(table.min() < 0 or table.max() > 1 for table in tables) or tables.emissions.max(1).min() < FLOOR**1.5:
            raise ValueError("its probabilities are out of range")
        fit = stored.settings["fit"]
        if fit is not None:
            fit = Fit(tuple(map(float, fit["log_likelihoods"])), bool(fit["converged"]))
            if not fit.log_likelihoods:
                raise ValueError("its record of EM is empty")
        return cls(vocabulary, tables, owners, fields, fit, stored.tokeniser())


def symbols_of(words: Hashes, vocabulary: Hashes) -> Ints:
    """Each word's place in `vocabulary`, or the place after the last if it has none."""
    places = np.searchsorted(vocabulary, words).astype(np.int32)
    if len(vocabulary):
        places[vocabulary.take(places, mode="clip") != words] = len(vocabulary)
    return places
