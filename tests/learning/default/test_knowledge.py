"""What the learner gets right with little or no help from the examples."""

from random import Random

import pytest

import fieldcut
from fieldcut.formats.inline import parse_inline

pytestmark = pytest.mark.filterwarnings("ignore:Fewer than")

ITEMS = ["oak table", "desk lamp", "wool coat", "garden hose", "toy train", "red bicycle", "kettle"]
TOWNS = ["Leeds", "York", "Hull", "Bath", "Perth", "Derby"]


def rows(pattern, count, seed, *choices):
    rng = Random(seed)
    return [parse_inline(pattern.format(*map(rng.choice, choices))) for _ in range(count)]


def learned(pattern, *choices, examples=8, **options):
    texts = [row.text for row in rows(pattern, 200, 0, *choices)]
    return fieldcut.learn(texts, examples=rows(pattern, examples, 1, *choices), **options)


def fields(model, text):
    return [(span.label, span.text) for span in model.parse(text).spans]


@pytest.fixture(scope="module")
def stock():
    return learned("[{}](item) [{}](town) [{}](year)", ITEMS, TOWNS, range(1950, 2000))


@pytest.mark.parametrize(
    "whole",
    [
        "147th",
        "McCormick",
        "1 1/2",
        "84½",
        "1,250",
        "http://example.org/a-b/1.html",
        "10.1000/xyz.12",
        "a.b@example.org",
    ],
)
def test_a_compound_is_not_cut_where_no_example_cuts_one(stock, whole):
    for before, after in (("", " Leeds 1970"), ("kettle ", " 1970"), ("kettle Leeds ", "")):
        inner = range(len(before) + 1, len(before) + len(whole))
        spans = stock.parse(before + whole + after).spans
        assert not [span for span in spans if span.start in inner or span.end in inner]


def test_a_compound_is_cut_where_the_examples_cut_it():
    model = learned("[{}](item) [{}](top)/[{}](bottom)", ITEMS, range(1, 10), range(2, 30))
    assert fields(model, "kettle 3/4") == [("item", "kettle"), ("top", "3"), ("bottom", "4")]


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_a_row_in_one_case_is_cut_like_the_others(stock, recase):
    expected = [("item", recase("garden hose")), ("town", recase("Perth")), ("year", "1961")]
    assert fields(stock, recase("garden hose Perth 1961")) == expected


def test_word_classes_tell_apart_words_that_were_never_seen():
    cities = [f"[{name}](city)" for name in ("Leeds", "Osaka", "Lyon", "Munich", "Toronto", "Madrid", "Chicago")]
    countries = [f"[{name}](country)" for name in ("France", "Japan", "Kenya", "Brazil", "Norway", "Egypt", "India")]
    model = learned("[{}](item) from {}", ITEMS, cities + countries, examples=12)
    places = ["Warsaw", "Hungary", "Nairobi", "Thailand"]
    assert [fields(model, f"kettle from {place}")[1][0] for place in places] == ["city", "country"] * 2


def test_a_long_list_of_seeds_finds_values_that_the_text_never_had():
    rng = Random(0)
    names = ["".join(rng.choice("bdgklmprstvz") + rng.choice("aeiou") for _ in range(3)).title() for _ in range(1200)]
    brands, others = names[:1000], names[1000:]
    either = [f"[{name}](brand)" for name in brands[:100]] + [f"[{name}](range)" for name in others[:100]]
    model = learned("{} [{}](item)", either, ITEMS, examples=30, seeds={"brand": brands})
    listed, unlisted = ([fields(model, f"{name} kettle")[0][0] for name in new[-100:]] for new in (brands, others))
    assert listed.count("brand") > 95
    assert unlisted.count("brand") < 30


@pytest.mark.filterwarnings("error")
def test_a_seed_is_found_whatever_its_case_and_spacing():
    pattern = "[{}](item); {} ([{}](year))[](?)"
    seeds = {"shop": ["mcdonald", "walmart"]}
    model = learned(pattern, ITEMS, ["McDonald", "WAL-MART"], range(1950, 2000), seeds=seeds)
    assert ("shop", "McDonald") in fields(model, "kettle; McDonald (1961)")
    assert ("shop", "WAL-MART") in fields(model, "kettle; WAL-MART (1961)")


def test_many_partial_examples_do_not_drown_a_few_whole_ones():
    choices, whole = (ITEMS, TOWNS, range(1950, 2000)), "[{}](item) [{}](town) [{}](year)"
    examples = rows(whole, 6, 1, *choices) + rows("{} {} [{}](year)[](?)", 100, 2, *choices)
    gold = rows(whole, 200, 0, *choices)
    model = fieldcut.learn([row.text for row in gold], examples=examples)
    assert fieldcut.evaluate(model, gold).f1 > 95


def test_a_field_s_name_is_a_cue_for_a_number_that_no_example_words_so():
    rents, deposits = ("rent ${}", "${} a month"), ("deposit ${}", "${} security deposit")
    rng = Random(0)

    def line(deposit):
        parts = [rng.choice(rents).format("[{}](rent)"), deposit.format("[{}](deposit)"), "no pets", "near the park"]
        rng.shuffle(parts)
        return parse_inline(", ".join(parts).format(rng.randrange(500, 999), rng.randrange(500, 999)))

    model = fieldcut.learn([line(kind).text for kind in deposits * 100], examples=[line(deposits[0]) for _ in range(6)])
    assert fieldcut.evaluate(model, [line(deposits[1]) for _ in range(50)]).f1 > 95
