"""`python -m fieldcut.money.rebuild`: derive the lexicon, generate text, and learn the built-in models again."""

import argparse
from dataclasses import replace

import numpy as np

from fieldcut.atomic import replacing
from fieldcut.learning.learn import learn
from fieldcut.models.calibration import Calibration
from fieldcut.models.cutter import Stored
from fieldcut.models.fields import FieldCutter
from fieldcut.models.model import BUILT_IN, Model
from fieldcut.money.cldr import lexicon_text
from fieldcut.money.generator import generate
from fieldcut.values.lexicon import LEXICON_FILE
from fieldcut.values.schema import Schema

# More records show each rare currency more often, and take longer to learn from.
RECORDS = {"money": 180_000, "price": 50_000}
# What each model's features may take. More are a little more accurate, and slower to load. Both must fit in 2 MB.
FEATURE_BYTES = {"money": 600_000, "price": 250_000}


def built(name: str, seed: int) -> Model:
    """The built-in model `name`, learned afresh."""
    model: Model = learn(examples=generate(name, RECORDS[name], seed), seed=seed)
    schema = Schema({"money": "money"}, refines=True)
    # Generated text says nothing of real text: a summary of it would report drift, and its calibration would mislead.
    model = replace(_pruned(model, FEATURE_BYTES[name]), summary=None, schema=schema)
    assert isinstance(model.cutter, FieldCutter)
    return replace(model, cutter=replace(model.cutter, calibration=Calibration.identity(len(model.labels))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the shipped files use 0")
    seed = parser.parse_args().seed
    with replacing(LEXICON_FILE) as file:
        file.write(lexicon_text().encode())
    for name, path in BUILT_IN.items():
        built(name, seed).save(path)
        print(f"{path.name}: {path.stat().st_size:,} bytes")


def _pruned(model: Model, size: int) -> Model:
    """`model` with as many of its strongest features as fit in `size` bytes. Most others belong to made-up words."""
    stored = model.cutter.stored()
    keys, weights = stored.arrays["keys"], stored.arrays["weights"]
    # Features come commonest first, so by Zipf's law this is weight × √frequency. Weight alone costs recall.
    strength = np.abs(weights.reshape(len(keys), -1).astype(np.float32)).sum(axis=1) / np.sqrt(1 + np.arange(len(keys)))
    kept = np.sort(np.argsort(-strength, kind="stable")[: size // (keys[0].nbytes + weights[0].nbytes)])
    arrays = {**stored.arrays, **{name: stored.arrays[name][kept] for name in ("keys", "weights", "novelty_features")}}
    return replace(model, cutter=model.cutter.restored(Stored(arrays, stored.settings), len(model.labels)))


if __name__ == "__main__":
    main()
