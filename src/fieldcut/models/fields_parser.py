"""Calling the parsing kernel: a model's tables in the form that it reads, and room for it to work and write in."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Floats, Hashes, Ints, Offsets, aligned_zeros
from fieldcut.compiled import entry_point
from fieldcut.compiled.lanes import LANES, padded
from fieldcut.lattice.forward_backward import links_of
from fieldcut.models.evidence import ENDS, EVIDENCE, FIELDS, STARTS, Novelty
from fieldcut.models.fields_kernel import Workspace, cut_batch
from fieldcut.models.key_table import KeyTable
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.characters import TABLE
from fieldcut.text.lexicon import NO_LISTS, word_classes
from fieldcut.text.tokens import TOKENISER

_USUAL = 20_000, 2_000  # A workspace for so many characters and tokens is kept between calls. A larger one is not.


class Parser:
    """The kernel, bound to one model. Any number of threads may use it."""

    def __init__(
        self,
        keys: Hashes,
        weights: NDArray[np.float16],
        transitions: Floats,
        edge_keys: Hashes,
        edge_weights: Floats,
        lists: Hashes,
        novelty: Novelty,
        tokeniser: int,
    ) -> None:
        states = len(transitions)
        self._fields, widened = states - 1, aligned_zeros(states, padded(states))
        widened[:, :states] = transitions
        # Row 0 stands for unknown features, and the lanes that are read from the last row run past its end.
        rows = np.pad(weights.reshape(-1, 3 * states), ((1, LANES), (0, 0))).view(np.int16)
        # Copies are writeable. A file's arrays are not, and Numba would compile again for those.
        novelty = Novelty(np.pad(novelty.features, ((1, 0), (0, 0))), novelty.transitions.copy(), novelty.counts.copy())
        text = TABLE, tokeniser, *word_classes(), lists.copy()
        lattice = KeyTable.of(keys), rows, (0,) * (padded(states) // LANES), widened, links_of(widened)
        tables = *text, *lattice, KeyTable.of(edge_keys), np.pad(edge_weights, (1, 0)), novelty
        self._idle = [Workspace.of(*_USUAL, self._fields)]  # Those that no thread is using.
        compiled = entry_point(cut_batch, *tables, self._idle[0], *Batch.of([]), *_outputs(0, 0, False))
        self._cut = partial(compiled, *tables)

    def parse(self, batch: Batch, weigh: bool) -> tuple[Cuts, Floats, Floats]:
        """The spans and, if `weigh`, the evidence about each span and each record."""
        characters, edges = np.ascontiguousarray(batch[0], np.uint32), np.ascontiguousarray(batch[1], np.int64)
        offsets, spans, span_evidence, record_evidence = _outputs(len(characters), len(edges) - 1, weigh)
        try:
            room = usual = self._idle.pop()
        except IndexError:
            room = usual = Workspace.of(*_USUAL, self._fields)
        while tokens := self._cut(room, characters, edges, offsets, spans, span_evidence, record_evidence):
            room = Workspace.of(np.diff(edges).max(), tokens + tokens // 2, self._fields)
        self._idle.append(usual)
        count = offsets.item(-1)
        spans = spans[:, :count].copy()
        cuts = Cuts(offsets, spans[STARTS], spans[ENDS], spans[FIELDS], None, None)
        return cuts, span_evidence[:count], record_evidence


def compile_kernel() -> None:
    """Compile the kernel for models of up to fifteen fields, which is most of them."""
    keys, weights, transitions = np.empty(0, np.int64), np.empty((0, 3, 2), np.float16), np.zeros((2, 2), np.float32)
    Parser(
        keys, weights, transitions, keys, np.empty(0, np.float32), NO_LISTS, Novelty.everywhere(False, 0, 1), TOKENISER
    )


def _outputs(characters: int, records: int, weigh: bool) -> tuple[Offsets, Ints, Floats, Floats]:
    """These have room for a span at each character. Pages that are never reached cost nothing."""
    return (
        np.empty(records + 1, np.int64),
        np.empty((3, characters), np.int32),
        np.empty((weigh * characters, EVIDENCE), np.float32),
        np.empty((weigh * records, EVIDENCE), np.float32),
    )
