from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut.text.attributes import FIRST, NEW_LINE, SPACED, TOUCHING, WIDE
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import SPLIT, tokenise


def pieces(text):
    tokens = tokenise(Batch.of([text]))
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2014;37(2):211", "2014 ; 37 ( 2 ) : 211"),
        ("400g", "400 g"),
        ("DryerCall: NASA", "Dryer Call : NASA"),
        ("1\u202f250\0x", "1 250 x"),
        ("東京タワーへ行く", "東 京 タ ワ ー へ 行 く"),
        ("cafe\u0301s नमस्ते", "cafe\u0301s नमस्ते"),
        ("👩🏽\u200d🚀£40", "👩🏽\u200d🚀 £ 40"),
        ("🇯🇵🇫🇷x", "🇯🇵 🇫🇷 x"),
        ("ﾄﾞｱ น้ำ ក្ក", "ﾄﾞ ｱ น้ำ ក្ក"),
    ],
)
def test_a_cut_is_possible_wherever_a_field_may_end(text, expected):
    assert pieces(text) == expected.split(" ")


@given(st.lists(st.text(st.characters(), max_size=20), max_size=5))
def test_tokens_are_ordered_and_cover_every_letter_and_digit(texts):
    tokens = tokenise(Batch.of(texts))
    for text, (first, stop) in zip(texts, pairwise(tokens.offsets), strict=True):
        covered = [i for t in range(first, stop) for i in range(tokens.starts[t], tokens.ends[t])]
        assert covered == sorted(set(covered)) and set(covered) <= set(range(len(text)))
        assert all(i in covered for i, character in enumerate(text) if character.isalnum())
        assert not any(text[i].isspace() for i in covered)


def test_the_first_tokeniser_is_kept_for_the_models_that_name_it():
    assert tokenise(Batch.of(["タワー🇯🇵"]), 1).ends.tolist() == [3, 4, 5]


def test_case_width_and_the_script_of_digits_do_not_change_a_word():
    words = tokenise(Batch.of(["Éte ÉTE éｔｅ 42; ٤٢; 24"])).words.tolist()
    assert words[0] == words[1] == words[2] != words[3] == words[5] != words[7]


def test_spacing_tells_what_came_before():
    assert tokenise(Batch.of([" a, b\tc \nd"])).spacing.tolist() == [FIRST, TOUCHING, SPACED, WIDE, NEW_LINE]


def test_a_marked_character_starts_a_token():
    batch = Batch.of(["abcd"])
    characters = batch.characters.copy()
    characters[2] |= SPLIT
    assert tokenise(batch._replace(characters=characters)).ends.tolist() == [2, 4]
