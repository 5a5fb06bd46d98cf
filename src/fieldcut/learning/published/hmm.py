"""The `hmm` method: options in, parts composed, EM run."""

from collections.abc import Collection
from dataclasses import replace
from string import punctuation

import numpy as np

from fieldcut.errors import FieldcutError
from fieldcut.learning.data import TrainingData
from fieldcut.learning.options import LEAST, check_choice, check_number, check_share, refuse_seeds
from fieldcut.learning.published.corpus import Corpus, token_list
from fieldcut.learning.published.em import PASSES, SMOOTHING, TOLERANCE, fit_by_em, normalised, random_emissions
from fieldcut.learning.published.parts import Boundaries, CommonWords, Distribution, Hmm, diagonal
from fieldcut.models.markov import MarkovCutter

# The lists that "given" means, unless the user brings their own.
BOUNDARY_TOKENS = tuple(".,;:!?。、，；：！？")
_STOP_WORDS = "a an and are as at be but by for from has have in is it its of on or that the this to was will with"
COMMON_TOKENS = (*punctuation, *_STOP_WORDS.split())

# Added to each learned start and transition. More evens out the order of fields; less trusts a few examples.
TRANSITION_SMOOTHING = 0.1
# The least σ that is chosen unasked, and the usual one after a boundary. Lower, states turn into parts of speech.
LEAST_STAY = 0.5


def learn_hmm(
    data: TrainingData,
    *,
    transitions: str | None = None,
    stay: float | None = None,
    stickiness: float = 0.3,
    common_words: str | None = None,
    common_tokens: Collection[str] | None = None,
    common_share: float = 0.5,
    boundaries: str | None = None,
    boundary_tokens: Collection[str] | None = None,
    inner_stay: float = 0.995,
    boundary_share: float = 0.1,
    smoothing: float = SMOOTHING,
    passes: int = PASSES,
    tolerance: float = TOLERANCE,
) -> MarkovCutter:
    """Grenager, Klein and Manning's HMM, from unlabelled texts, from examples or from both.

    `stay` is σ, `inner_stay` λ, `boundary_share` μ and `common_share` α. Unless told otherwise, transitions are
    learned where there are examples to anchor them, and are diagonal where there are none.
    """
    refuse_seeds(data, "hmm")
    for name, share in ("common_share", common_share), ("inner_stay", inner_stay), ("boundary_share", boundary_share):
        check_share(name, share)
    check_number("smoothing", smoothing)
    common_list = _listed("common_words", common_words, "common_tokens", common_tokens, COMMON_TOKENS)
    boundary_list = _listed("boundaries", boundaries, "boundary_tokens", boundary_tokens, BOUNDARY_TOKENS)
    corpus = Corpus.of(data, (*(common_list or ()), *(boundary_list or ())))
    if transitions is None:
        transitions = "learned" if data.examples else "diagonal"
    if stay is None:
        stay = _usual_stay(corpus) if boundary_list is None else LEAST_STAY
    words = Distribution(random_emissions(corpus, data.seed), smoothing)
    model = Hmm(*_order(corpus, transitions, stay, stickiness), words)
    if common_list is not None:
        model = replace(model, common=CommonWords(_shared(corpus, common_list, smoothing), common_share))
    if boundary_list is not None:
        finals = Boundaries(_shared(corpus, boundary_list, smoothing), inner_stay, boundary_share)
        model = replace(model, boundaries=finals)
    return fit_by_em(model, corpus, data, passes, tolerance)


def _usual_stay(corpus: Corpus) -> float:
    """A field lasts about 1 / (1 − σ) tokens; this σ fits each field into an average record once."""
    return max(LEAST_STAY, 1 - max(LEAST, corpus.fields * corpus.records / corpus.tokens))


def _order(corpus: Corpus, transitions: str, stay: float, stickiness: float) -> tuple[Distribution, Distribution]:
    """Which field starts a record, and which follows which."""
    check_choice("transitions", transitions, ("learned", "diagonal", "sticky"))
    check_share("stay", stay)
    check_number("stickiness", stickiness)
    fields = corpus.fields
    even, sticking = np.full(fields, 1 / fields), diagonal(fields, stay)
    if transitions == "diagonal":
        return Distribution(even), Distribution(sticking)
    start = Distribution(even, TRANSITION_SMOOTHING)
    if transitions == "learned":
        return start, Distribution(diagonal(fields, 0), TRANSITION_SMOOTHING)
    # The prior is centred on the diagonal matrix, and grows with the text so that no amount of it swamps the prior.
    return start, Distribution(sticking, stickiness * corpus.tokens / fields * sticking)


def _listed(
    part: str, source: str | None, option: str, tokens: Collection[str] | None, usual: tuple[str, ...]
) -> tuple[str, ...] | None:
    """The tokens that a part is fixed on: none of them if it is learned, and None if it is left out."""
    if source is None:
        source = "none" if tokens is None else "given"
    check_choice(part, source, ("none", "given", "learned"))
    if tokens is None:
        return {"none": None, "given": usual, "learned": ()}[source]
    if source != "given":
        raise FieldcutError(f'{option} lists tokens, but {part} is "{source}". Make it "given", or drop the list.')
    return token_list(option, tokens)


def _shared(corpus: Corpus, listed: tuple[str, ...], smoothing: float) -> Distribution:
    """A distribution for all fields: fixed on the `listed` tokens by frequency, or else learned from all words'."""
    frequencies = corpus.frequencies() + smoothing
    if listed:
        return Distribution(normalised(frequencies * corpus.among(listed)))
    return Distribution(normalised(frequencies), smoothing)
