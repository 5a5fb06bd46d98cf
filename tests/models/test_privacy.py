from random import Random

import numpy as np
import pytest

import fieldcut
from fieldcut.text.batch import Batch
from fieldcut.text.features import OWN_WORD, features_of
from fieldcut.text.tokens import tokenise

SHARED_CARD = "4111 2345 6789 0123"


def saved(path, seed, **options):
    """A model of rows that differ, from one seed to another, only in their long numbers and addresses."""
    rng = Random(seed)
    cards = [SHARED_CARD if seed == 0 else "5500 9876 5432 7531"] * 30
    numbers = [str(rng.randrange(480_000, 490_000)) for _ in range(60)]
    names = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(60)]
    rows = [
        f"row {i} order [{number}](order) card [{card}](card) by [{name}@example.org](mail)"
        for i, (number, card, name) in enumerate(zip(numbers, cards * 2, names, strict=True))
    ]
    texts = [row.replace("[", "").replace("](order)", "").replace("](card)", "").replace("](mail)", "") for row in rows]
    fieldcut.learn(texts[20:], examples=rows[:20], **options).save(path)
    return numbers


@pytest.mark.parametrize("method", ["default", "hmm", "cluster"])
def test_a_model_file_does_not_depend_on_long_numbers_or_addresses(tmp_path, method):
    saved(tmp_path / "a", 0, method=method)
    saved(tmp_path / "b", 1, method=method)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert not any(group.encode() + b'\\"' in (tmp_path / "a").read_bytes() for group in SHARED_CARD.split())


@pytest.mark.parametrize("tokeniser", [1, 2])
def test_trying_every_candidate_singles_out_no_long_number(tmp_path, tokeniser):
    saved(tmp_path / "model", 0)
    model, candidates = (
        fieldcut.load(tmp_path / "model"),
        tokenise(Batch.of(list(map(str, range(480_000, 490_000)))), tokeniser),
    )
    hits = np.isin(features_of(candidates)[0][:, OWN_WORD], model.cutter.keys) | np.isin(
        candidates.words, model.summary.familiar
    )
    assert hits.all() or not hits.any()
