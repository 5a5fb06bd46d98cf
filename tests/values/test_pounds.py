import pytest


@pytest.mark.parametrize(
    ("marked", "doubts"),
    [
        ("the plumber's bill came to [90 pounds]", [False]),
        ("the puppy cost us [900 pounds]", [True]),
        ("it is about [90 pounds]", [True]),
        ("our dog has got up to [90 pounds]", []),
        ("der Karpfen wog gut [20 Pfund]", []),
        ("our dog ate [£90]", [False]),
    ],
)
def test_pounds_are_money_or_weight_by_the_words_around_them(amounts, marked, doubts):
    assert [found.doubtful for _, found in amounts(marked)] == doubts
