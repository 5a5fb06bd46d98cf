from random import Random

import pytest

from fieldcut.formats.inline import parse_inline

WORDS = {
    "fruit": ["apple", "pear", "plum", "fig", "lime"],
    "metal": ["iron", "tin", "zinc", "gold", "lead"],
    "river": ["nile", "rhine", "volga", "seine", "indus"],
}


@pytest.fixture(scope="session")
def lists():
    """120 records of three fields in a fixed order, each a few words of its own and then a semicolon."""
    random = Random(0)

    def marked(label):
        return f"[{' '.join(random.choices(WORDS[label], k=random.randint(3, 7)))};]({label})"

    return [parse_inline(" ".join(map(marked, WORDS)), "lists") for _ in range(120)]


@pytest.fixture(scope="session")
def texts(lists):
    return [record.text for record in lists]
