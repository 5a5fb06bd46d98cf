from decimal import Decimal
from pathlib import Path
from random import Random

import pytest
from babel import Locale, localedata
from babel.numbers import format_currency, get_currency_precision, get_territory_currencies

import fieldcut
from fieldcut import limits
from fieldcut.models.model import BUILT_IN
from fieldcut.values.conventions import conventions_of
from fieldcut.values.standalone import is_standalone_amount


@pytest.fixture(scope="module")
def money():
    return fieldcut.load("money")


@pytest.fixture(scope="module")
def price():
    return fieldcut.load("price")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("down from £45 to £27.50 until 3 May", {"£45": "45", "£27.50": "27.50"}),
        ("The 40 km line will cost US$2.3 billion by 2031.", {"US$2.3 billion": "2300000000"}),
        ("They hope to raise €3–4 million.", {"€3": "3000000", "4 million": "4000000"}),
        ("lend me forty bucks till the 12th", {"forty bucks": "40"}),
        ("Die Miete steigt um 4 % auf 1.180,50 Euro.", {"1.180,50 Euro": "1180.50"}),
        ("un contrat de 12 millions d'euros sur 3 ans", {"12 millions d'euros": "12000000"}),
        ("pagó veinte dólares por 2 entradas", {"veinte dólares": "20"}),
        ("入場料は1万2000円です", {"1万2000円": "12000"}),
        ("Deposit: 600, 3 bedrooms", {"600": "600"}),
        ("Ring 020 7946 0018 before 6 pm on 4/11.", {}),
        ("The puppy weighs 12 pounds and ran 5 km.", {}),
        ("J. Chem. Phys. 112, 4415 (2000).", {}),
        ("1 1/2 cups of flour, 3 eggs", {}),
        ("Bathrooms: 2+\n1200 sq ft", {}),
        ("TOP 40 hits reached 3 million listeners", {}),
        ("we spent about 240 on train fares", {"240": "240"}),
        ("I tipped 5", {"5": "5"}),
        ("she chipped in 8 for the present", {"8": "8"}),
        ("we tipped 3 porters", {}),
        ("they billed us 75 twice", {"75": "75"}),
        ("could you put ninety pounds in the link account", {"ninety pounds": "90"}),
        ("the kitten is nearly 4 pounds", {}),
        ("she lost 15 pounds over the winter", {}),
        ("we spent 40 minutes on hold", {}),
        ("see you around 9ish", {}),
        ("a haircut costs R180 here", {"R180": "180"}),
        ("the stock fell to $7 1/4", {"$7 1/4": "7.25"}),
        ("operating income of £(3.4)bn", {"£(3.4)bn": "-3400000000"}),
    ],
)
def test_money_is_found_in_prose_and_other_numbers_are_not(money, text, expected):
    assert {span.text: str(span.amount) for span in money.parse(text).spans} == expected


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("80.00", "80.00"),
        ("Cena: 2 149,90 zł", "2149.90"),
        ("ab 7,- €", "7"),
        ("Free", "0"),
        ("5 Gallon $18.00", "18.00"),
        ("250 Sheets $6.49", "6.49"),
        ("Free delivery", None),
        ("30% off", None),
        ("Sold out", None),
    ],
)
def test_a_price_needs_no_currency(price, text, amount):
    assert [str(span.amount) for span in price.parse(text).spans] == ([amount] if amount else [])


def test_random_amounts_in_every_locale_are_read_back_exactly(money, price):
    rng, wrong = Random(0), []
    for identifier in sorted(localedata.locale_identifiers()):
        locale, cases = Locale.parse(identifier), {}
        for code in (*get_territory_currencies(locale.territory or ""), "USD", "EUR", "JPY", "KWD"):
            units = rng.randrange(1, 10 ** rng.randint(1, 12)) * rng.choice((1, 1, -1))
            amount, system = Decimal(units).scaleb(-get_currency_precision(code)), rng.choice(("latn", "default"))
            cases[format_currency(amount, code, locale=locale, numbering_system=system)] = (amount, code)
        assert all(is_standalone_amount(text, conventions_of(identifier)) for text in cases)
        for name, model in (("money", money), ("price", price)):
            for record in model.parse(list(cases), locale=identifier):
                found = [(span.amount, span.currency) for span in record.spans]
                if found != [cases[record.text]]:
                    wrong.append((name, identifier, record.text, found))
    assert not wrong, wrong


def test_a_saved_copy_parses_like_the_built_in(money, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    money.typed(locale="en_CA").save("price")
    assert fieldcut.load("./price").parse("$3-4k").spans == money.parse("$3-4k", locale="en_CA").spans
    assert fieldcut.load(Path("price")).schema.locale == "en_CA" and fieldcut.load("price").schema.locale is None


def test_every_row_gives_a_record_whatever_it_holds(money):
    rows = [None, "", "$" * 5000, "9" * 50_000 + " €", "€1 " * 400_000, "it cost £7"]
    parsed = money.parse(rows)
    assert len(rows[4]) > limits.RECORD_CHARACTERS and parsed[4].error
    assert [[span.amount for span in record.spans if span.amount] for record in parsed] == [[], [], [], [], [], [7]]


def test_the_shipped_weights_stay_under_two_megabytes():
    assert sum(path.stat().st_size for path in BUILT_IN.values()) < 2_000_000
