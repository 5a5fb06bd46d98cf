from pathlib import Path
from runpy import run_path

import numpy as np
import pytest

import fieldcut

records = run_path(Path(__file__).parents[3] / "benchmarks" / "made_up.py")["records"]
pytestmark = pytest.mark.filterwarnings("ignore:Fewer than")


def f1(domain, texts, examples=8):
    gold = records(domain, 200, "gold")
    return np.mean(
        [fieldcut.evaluate(fieldcut.learn(texts, examples=records(domain, examples, draw)), gold).f1 for draw in (0, 1)]
    )


@pytest.mark.parametrize(("domain", "least"), [("logs", 95), ("products", 85), ("names", 85), ("japanese", 85)])
def test_eight_examples_and_unlabelled_text_cut_a_made_up_domain(domain, least):
    assert f1(domain, [record["text"] for record in records(domain, 400, "text")]) > least


def test_unlabelled_text_improves_on_the_examples_alone():
    assert (
        f1("products", [record["text"] for record in records("products", 400, "text")], 3) > f1("products", [], 3) + 3
    )
