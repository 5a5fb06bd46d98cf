from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.text.attributes import LISTED, PHRASE
from fieldcut.text.batch import Batch
from fieldcut.text.features import features_of
from fieldcut.text.lexicon import MAIN, NO_LISTS, PLACE_BITS, WORD_CLASSES, table_of, word_classes
from fieldcut.text.tokens import tokenise

WORDS = st.sampled_from(["ab", "cd", "ef", "gh"])


def values(text, column, lists=NO_LISTS):
    tokens = tokenise(Batch.of([text]))
    features_of(tokens, lists)
    return (tokens.attributes[:, column] >> PLACE_BITS).tolist()


def main_class(phrase):
    (value,) = set(values(phrase, PHRASE))
    return word_classes().classes[value, MAIN]


def longest_matches(words, phrases):
    found = []
    while rest := words[len(found) :]:
        matches = [phrase for phrase in phrases if rest[: len(phrase)] == phrase]
        longest = max(matches, key=len, default=None)
        found += [phrases.index(longest) + 1] * len(longest) if longest else [0]
    return found


@settings(derandomize=True, max_examples=100)
@given(st.lists(WORDS, max_size=8), st.lists(st.lists(WORDS, min_size=1, max_size=3), min_size=1, max_size=6))
def test_each_token_gets_the_longest_phrase_from_the_left(words, phrases):
    table = table_of([" ".join(phrase) for phrase in phrases], range(1, len(phrases) + 1))
    assert values(" ".join(words), LISTED, table) == longest_matches(words, phrases)


def test_a_phrase_matches_despite_case_and_inner_marks():
    assert values("WAL-MART near", LISTED, table_of(["wal mart"], [7])) == [7, 7, 7, 0]


def test_words_of_a_kind_share_a_class_across_languages():
    kinds = [
        ["Germany", "new zealand", "Allemagne", "ESPAÑA"],
        ["Leeds", "San Francisco", "Osaka"],
        ["October", "Oktober", "enero"],
        ["mozzarella", "sausages"],
        ["ounces", "Kilogramm"],
    ]
    classes = [{main_class(phrase) for phrase in kind} for kind in kinds]
    assert list(map(len, classes)) == [1] * len(kinds)
    assert len(set.union(*classes) - {0}) == len(kinds)


def test_the_table_is_small_enough_to_ship():
    assert WORD_CLASSES.stat().st_size < 5_000_000
