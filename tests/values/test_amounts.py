from decimal import Decimal, localcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import FieldcutError, limits


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("£19.95", "19.95", "GBP"),
        ("R$ 2.480,15", "2480.15", "BRL"),
        ("7\u202f310,40\u00a0€", "7310.40", "EUR"),
        ("CHF 2’300.–", "2300", "CHF"),
        ("₹45,67,890.10", "4567890.10", "INR"),
        ("٣٤٫٥٠ ر.س", "34.50", "SAR"),
        ("１，８００円", "1800", "JPY"),
        ("US$.75", "0.75", "USD"),
        ("$40 CAD", "40", "CAD"),
        ("eur90", "90", "EUR"),
        ("-£8.20", "-8.20", "GBP"),
        ("€-8,20", "-8.20", "EUR"),
        ("8.20- USD", "-8.20", "USD"),
        ("minus 6 euros", "-6", "EUR"),
        ("£2.4bn", "2400000000", "GBP"),
        ("₹2 lakh crore", "2000000000000", "INR"),
        ("₹7L", "700000", "INR"),
        ("2億3000万円", "230000000", "JPY"),
        ("1,8 Mio. €", "1800000", "EUR"),
        ("Rp 2,5 juta", "2500000", "IDR"),
        ("45 MEUR", "45000000", "EUR"),
        ("45 EUR million", "45000000", "EUR"),
        ("£2½", "2.5", "GBP"),
        ("7 mil euros", "7000", "EUR"),
        ("£7mil", "7000000", "GBP"),
        ("a hundred and ten quid", "110", "GBP"),
        ("two million three hundred thousand and five euros", "2300005", "EUR"),
        ("half a billion yen", "500000000", "JPY"),
        ("a million and a half baht", "1500000", "THB"),
        ("one point two five million Swiss francs", "1250000", "CHF"),
        ("zweihundertvierzig Euro", "240", "EUR"),
        ("anderthalb Milliarden Euro", "1500000000", "EUR"),
        ("quatre-vingt-dix euros", "90", "EUR"),
        ("trois cents euros", "300", "EUR"),
        ("2,3 milliards d'euros", "2300000000", "EUR"),
        ("dos mil quinientos millones de euros", "2500000000", "EUR"),
        ("six euros and five cents", "6.05", "EUR"),
        ("six euros fifty", "6.50", "EUR"),
        ("two thousand and six euros and forty-one cents", "2006.41", "EUR"),
        ("4 €90", "4.90", "EUR"),
        ("£4 90", "4.90", "GBP"),
        ("2 149 ,90 zł", "2149.90", "PLN"),
        ("4€90", "4.90", "EUR"),
        ("85p", "0.85", "GBP"),
        ("£1 1/2 million", "1500000", "GBP"),
        ("3/4 of a million euros", "750000", "EUR"),
        ("eine Billion Euro", "1000000000000", "EUR"),
        ("un billion d'euros", "1000000000000", "EUR"),
        ("T€ 40", "40000", "EUR"),
        ("40 T€", "40000", "EUR"),
        ("R$ 3 mi", "3000000", "BRL"),
        ("Rp15rb", "15000", "IDR"),
    ],
)
def test_an_amount_is_read_whole(amounts, text, amount, currency):
    [(written, found)] = amounts(text)
    assert (written, str(found.value), found.currencies, found.doubtful) == (text, amount, (currency,), False)


@pytest.mark.parametrize(
    ("marked", "written"),
    [
        ("lost -US$[4].6 million today", "-US$4.6 million"),
        ("lost [JP¥] -58", "JP¥ -58"),
        ("got 6 [million euros] back", "6 million euros"),
        ("got two hundred [and six euros] back", "two hundred and six euros"),
        ("2億[3000万円]です", "2億3000万円"),
        ("für 14 [200 EUR]", "14 200 EUR"),
        ("[£4] 300 people came", "£4"),
        ("PA [19124$850] a month", "$850"),
        ("[2\n$1,200]", "$1,200"),
        ("Flat [B\n$750]", "$750"),
        ("[3만] 5천원", "3만 5천원"),
        ("[4 £9] tickets", "£9"),
        ("it's [$9]", "$9"),
        ("send us [$9]", "$9"),
        ("[2br $900]", "$900"),
        ("[$9] T-shirts", "$9"),
        ("[$9] M&Ms", "$9"),
        ("a [$900] grand prize", "$900"),
        ("[$900] CR", "$900"),
        ("[$900] MN", "$900"),
        ("Rent - [$900]", "$900"),
        ("[9 euros 3] times", "9 euros"),
        ("[9 euros 20] minutes ago", "9 euros"),
        ("son [nueve euros] con veinte.", "nueve euros con veinte"),
        ("[$100 200] ml", "$100"),
        ("[€1 200] charges comprises", "€1 200"),
        ("je ,[75 €]", ",75 €"),
        ("[£9] 3 mi away", "£9"),
    ],
)
def test_the_reader_refines_the_edges_of_a_span(amounts, marked, written):
    assert [text for text, _ in amounts(marked)] == [written]


@pytest.mark.parametrize(
    "marked",
    [
        "the [27.1]km road",
        "due [15]/03/2024",
        "due 15/03/[2024]",
        "at [9]:45",
        "[1]st",
        "[one half]",
        "[0042]",
        "[one]",
    ],
)
def test_a_bare_number_that_is_plainly_something_else_is_dropped(amounts, marked):
    assert amounts(marked) == []


@pytest.mark.parametrize(
    ("marked", "values"),
    [
        ("[€3]–4 million", [3_000_000, 4_000_000]),
        ("3-[4 million euros]", [3_000_000, 4_000_000]),
        ("between [€3] and 4 million", [3_000_000, 4_000_000]),
        ("between three and [four million euros]", [3_000_000, 4_000_000]),
        ("[€900] to [€1.2 million]", [900, 1_200_000]),
        ("[€40]-60 a night", [40, 60]),
        ("[€400k]-1m", [400_000, 1_000_000]),
        ("[€120]-150,000", [120_000, 150_000]),
        ("[€500]-1,000", [500, 1000]),
        ("[€40]-10/12", [40]),
        ("[€40] to 50 people", [40]),
        ("in 2019 to [7 million euros]", [7_000_000]),
    ],
)
def test_the_ends_of_a_range_share_a_currency_and_a_scale(amounts, marked, values):
    assert [(found.value, found.currencies) for _, found in amounts(marked)] == [(value, ("EUR",)) for value in values]


@pytest.mark.parametrize(
    "marked",
    [
        "$40,000,00",
        "$1.2.3",
        "$12e50",
        "[$12,5]XX",
        "[$1]O0",
        "2/[3 million euros]",
        "$5 billon",
        "nineteen [ninety-nine dollars]",
        "several [million euros]",
        "two [fifty euros]",
        "3万5円",
        "5 bilion",
        "$" + "9" * 25,
    ],
)
def test_what_cannot_really_be_read_is_null(amounts, marked):
    [(_, found)] = amounts(marked)
    assert found.value is None


@pytest.mark.parametrize(
    ("marked", "locale", "amount", "doubtful"),
    [
        ("1,250 €", "de", "1.250", False),
        ("1,250 €", "en", "1250", False),
        ("$1,250", None, "1250", False),
        ("Rp 1.250", None, "1250", False),
        ("1.250 KWD", None, "1.250", False),
        ("[1,250 €] statt 2,50 €", None, "1.250", False),
        ("[1,250 €] and not 2.50 €", None, "1250", False),
        ("1,250 €", None, "1250", True),
        ("[1,689 €]/l", None, "1.689", False),
        ("[$12 500] reward", None, "12500", True),
        ("[$2.000] and a fee of $9.50", None, "2000", False),
        ("$3.499", None, "3.499", True),
        ("$12.990", None, "12990", True),
        ("€0,125", None, "0.125", False),
        ("($45.10)", None, "-45.10", False),
        ("Net: ([$45.10])", None, "-45.10", True),
        ("$(45.10)", None, "-45.10", False),
        ("forty euros ([$45])", None, "45", False),
        ("£2.760", None, "2.760", True),
        ("bolts at [$2.760] each", None, "2.760", True),
        ("pernos a [$2.760] cada uno", None, "2760", True),
        ("₹7.450", None, "7.450", True),
        ("¥2.760", None, "2760", True),
        ("2.760 Pfund", None, "2760", True),
        ("£12.500", None, "12500", True),
        ("£3.000", None, "3000", True),
        ("2.760 CHF", "fr_CH", "2.760", False),
        ("2,760 CHF", "fr_CH", "2.760", False),
        ("2.760 €", "fr_FR", "2760", False),
    ],
)
def test_marks_are_decided_by_locale_currency_and_record_or_left_in_doubt(amounts, marked, locale, amount, doubtful):
    [(_, found)] = amounts(marked, locale)
    assert (str(found.value), found.doubtful) == (amount, doubtful)


@pytest.mark.parametrize(
    ("text", "locale", "code"),
    [("$5", "en_CA", "CAD"), ("$5", "es-MX", "MXN"), ("5 kr", "sv", "SEK"), ("5 pounds", "ar_EG", "EGP")],
)
def test_a_locale_decides_a_shared_symbol_or_name(amounts, text, locale, code):
    [(_, open_ended)], [(_, localised)] = amounts(text), amounts(text, locale)
    assert len(open_ended.currencies) > 1 and code in open_ended.currencies
    assert localised.currencies == (code,)


@pytest.mark.parametrize(("text", "locale", "code"), [("$20 CAD", "pt", "CAD"), ("$20 GBP", "en_US", "GBP")])
def test_a_written_code_overrides_the_locale(amounts, text, locale, code):
    assert amounts(text, locale)[0][1].currencies == (code,)


def test_a_locale_says_how_large_a_billion_is(amounts):
    assert [amounts("2 Billion Euro", locale)[0][1].value for locale in (None, "de")] == [2 * 10**9, 2 * 10**12]


@pytest.mark.parametrize("name", ["klingon", "", "../en", "en_XX_YY_ZZ_1"])
def test_an_unknown_locale_is_refused(amounts, name):
    with pytest.raises(FieldcutError, match=r"locale .* is not known"):
        amounts("$5", name)


def test_values_ignore_the_callers_decimal_precision(amounts):
    with localcontext(prec=2):
        assert amounts("-$1.2345 million")[0][1].value == Decimal(-1234500)


@given(st.integers(1, 10**limits.VALUE_DIGITS - 1), st.integers(0, 99))
def test_the_longest_amounts_keep_every_digit(amounts, whole, cents):
    assert str(amounts(f"${whole:,}.{cents:02}")[0][1].value) == f"{whole}.{cents:02}"


@pytest.mark.parametrize(
    ("marked", "value", "currency", "doubtful"),
    [
        ("[$1]_000_000", "1000000", "USD", False),
        ("[$ 1], 000, 000", "1000000", "USD", False),
        ("[$5] ,000", "5000", "USD", False),
        ("[$5], 100,000 people came", "5", "USD", False),
        ("[£3.50p]", "3.50", "GBP", False),
        ("[$100]s of savings", "None", "USD", False),
        ("[50]-odd euros", "50", "EUR", False),
        ("costs [7]ish quid", "7", "GBP", False),
        ("[1000]+ EUR", "1000", "EUR", False),
        ("[5 milioni] di euro", "5000000", "EUR", False),
        ("Plan [A-$500]", "500", "USD", False),
        ("[$40 Grand] Canyon tour", "40", "USD", False),
        ("open [$10 M]-F", "10", "USD", False),
        ("a [Rs 5] L budget", "500000", "INR", False),
        ("[DR 60.25]", "-60.25", None, False),
        ("[$15 K] Street", "15000", "USD", True),
        ("[INR 12,345.67 CR]", "12345.67", "INR", True),
        ("Bal [₹8,431.20 Cr]", "8431.20", "INR", True),
        ("Profit of [₹8,431.20 Cr]", "84312000000", "INR", True),
    ],
)
def test_what_stands_beside_an_amount_is_neither_dropped_nor_misread(amounts, marked, value, currency, doubtful):
    [(_, found)] = amounts(marked)
    assert (str(found.value), next(iter(found.currencies), None), found.doubtful) == (value, currency, doubtful)


def test_a_low_end_that_may_have_left_out_its_scale_is_doubtful(amounts):
    assert [(found.value, found.doubtful) for _, found in amounts("[$800]-1.2m")] == [(800, True), (1_200_000, False)]
