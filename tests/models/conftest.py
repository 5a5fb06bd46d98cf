import pytest

import fieldcut

ITEMS, TOWNS = ["oak table", "red bicycle", "wool coat", "desk lamp"], ["Leeds", "York", "Köln"]
ROWS = [(ITEMS[row % 4], TOWNS[row % 3], 1950 + row) for row in range(30)]


@pytest.fixture(scope="session")
def stock_texts():
    return [f"{item}; {town} ({year})" for item, town, year in ROWS]


@pytest.fixture(scope="session")
def stock_models(stock_texts):
    """A small model with each kind of cutter, and one with typed fields."""
    examples = [f"[{item}](item); [{town}](town) ([{year}](year))" for item, town, year in ROWS[:6]]
    default = fieldcut.learn(stock_texts, examples=examples)
    return {
        "fields": default,
        "typed": default.typed({"year": "year"}, ["year"], "en_GB"),
        "merged": default.rename({"town": "item"}),
        "markov": fieldcut.learn(stock_texts, examples=examples, method="hmm"),
        "characters": fieldcut.learn(examples=examples, method="characters", epochs=20),
    }


@pytest.fixture(params=["fields", "typed", "merged", "markov", "characters"], scope="session")
def any_model(request, stock_models):
    return stock_models[request.param]
