"""What a model found in a sample of the text that it learned from. `inspect` shows it, and drift is measured from it.

It holds counts and no record: a word is kept as a hash only if several different records have it, and spelled out
only if many do.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fieldcut.arrays import Bools, Floats, Hashes, Ints, Offsets
from fieldcut.models.cutter import Stored
from fieldcut.text.tokens import TOKENISER

TYPICAL_WORDS = 12


@dataclass(frozen=True, eq=False)
class Summary:
    """With K fields, index K stands for no field, and in `follows` for the start or the end of a record."""

    sizes: Offsets  # (K + 1,) words in each field
    follows: Offsets  # (K + 1, K + 1) how often the column's field comes next after the row's
    typical: tuple[Mapping[str, float], ...]  # For each field, how typical its most typical words are
    holds: Bools  # (rows, K) whether a sampled row has the field
    lengths: Offsets  # (rows,) in characters
    unseen: Floats  # (rows,) the share of a row's words that would be unfamiliar had it not been learned from
    confidence: Floats  # For each sampled row that was not an example, since a model is sure of those
    familiar: Hashes  # Sorted hashes of the words that several records have
    tokeniser: int = TOKENISER

    def merged(self, targets: Ints) -> Summary:
        """The summary once field k has become field `targets[k]`. Neighbours that merge count as one span."""
        count = int(targets.max()) + 1
        into = np.eye(count + 1, dtype=np.int64)[np.append(targets, count)]  # (K + 1, count + 1)
        joined = into @ into.T - np.eye(len(into), dtype=np.int64)
        typical = [Counter[str]() for _ in range(count)]
        for target, words in zip(targets, self.typical, strict=True):
            typical[target].update(words)
        return replace(
            self,
            sizes=self.sizes @ into,
            follows=into.T @ (self.follows * (1 - joined)) @ into,
            typical=tuple(dict(words.most_common(TYPICAL_WORDS)) for words in typical),
            holds=self.holds @ into[:-1, :-1] > 0,
        )

    def stored(self) -> Stored:
        """All that `restored` needs."""
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return Stored(arrays, {"typical": [list(words.items()) for words in self.typical], "tokeniser": self.tokeniser})

    @staticmethod
    def restored(stored: Stored, fields: int) -> Summary:
        """The summary of `fields` fields that was stored. Unsound data raises KeyError, TypeError or ValueError."""
        holds = stored.array("holds", np.bool_, (None, fields))
        summary = Summary(
            sizes=stored.array("sizes", np.int64, (fields + 1,)),
            follows=stored.array("follows", np.int64, (fields + 1, fields + 1)),
            typical=tuple({word: float(score) for word, score in words} for words in stored.settings["typical"]),
            holds=holds,
            lengths=stored.array("lengths", np.int64, (len(holds),)),
            unseen=stored.array("unseen", np.float32, (len(holds),)),
            confidence=stored.array("confidence", np.float32, (None,)),
            familiar=stored.array("familiar", np.int64, (None,)),
            tokeniser=stored.tokeniser(),
        )
        counts = np.concatenate([summary.sizes, summary.follows.ravel(), summary.lengths])
        shares = np.concatenate([summary.unseen, summary.confidence])
        if not len(holds) or not ((counts >= 0) & (counts < 1 << 40)).all() or ((shares < 0) | (shares > 1)).any():
            raise ValueError("its summary has impossible figures")
        if len(summary.typical) != fields or not all(isinstance(w, str) for words in summary.typical for w in words):
            raise ValueError("its summary's words do not fit its fields")
        if (summary.familiar[1:] < summary.familiar[:-1]).any():
            raise ValueError("its summary's words are out of order")
        return summary
