import pytest

from fieldcut.text import attributes
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import tokenise


def runs(text, boundary):
    """The stretches of `text` that this kind of boundary holds together."""
    tokens, found = tokenise(Batch.of([text])), []
    for start, end, before in zip(tokens.starts, tokens.ends, tokens.attributes[:, attributes.BOUNDARY], strict=True):
        if before == getattr(attributes, boundary):
            found[-1][1:] = [end, True]
        else:
            found.append([start, end, False])
    return [text[start:end] for start, end, joined in found if joined]


@pytest.mark.parametrize(
    ("text", "boundary", "expected"),
    [
        ("see https://a.org/x-1?q=2.5. Or (www.b.de), then", "IN_LINK", ["https://a.org/x-1?q=2.5", "www.b.de"]),
        ("doi:10.1103/PhysRevA.79.042308, 10.50/kg", "IN_LINK", ["10.1103/PhysRevA.79.042308"]),
        ("<first.last+1@mail.example.org>. 3@4.50 @home", "IN_LINK", ["first.last+1@mail.example.org"]),
        ("1 1/2 cups, 84½, 2 ¾, 1-3/4, 5/16", "IN_FRACTION", ["1 1/2", "84½", "2 ¾", "1-3/4", "5/16"]),
        ("3/2 house on 1/2/24 or 07/13", "IN_FRACTION", []),
        ("147th and 400g", "IN_ORDINAL", ["147th"]),
        ("McCormick DryerCall", "IN_NAME", ["McCormick"]),
        ("$1,250.50, 12,34", "IN_NUMBER", ["1,250.50"]),
    ],
)
def test_compounds_are_found_whole(text, boundary, expected):
    assert runs(text, boundary) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ref 482913", "ref 770154"),
        ("4111 1111 1111 1234", "5500 3210 9876 4321"),
        ("555-867-5309", "212-736-5000"),
        ("ann.lee7@example.org", "bob.kay9@invalid.net"),
    ],
)
def test_long_numbers_and_addresses_of_one_shape_cannot_be_told_apart(one, other):
    assert tokenise(Batch.of([one])).attributes.tolist() == tokenise(Batch.of([other])).attributes.tolist()


def test_short_numbers_keep_their_spelling():
    assert not tokenise(Batch.of(["60611, 1998; 12 345"])).hidden.any()
