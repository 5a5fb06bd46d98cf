import random
from decimal import Decimal

import pytest
from babel.units import format_unit

LOCALES = "en_US en_GB en_IN de de_CH fr es it pt_BR nl sv pl ru uk tr cs hu ja zh ko he hi th vi id el"
UNITS = """mass-kilogram mass-gram mass-ounce mass-pound volume-liter volume-milliliter volume-fluid-ounce volume-gallon
length-meter length-centimeter length-kilometer length-inch length-foot length-mile area-square-meter area-square-foot
area-hectare duration-hour duration-minute duration-day temperature-celsius speed-kilometer-per-hour digital-gigabyte
power-watt energy-kilowatt-hour concentr-percent"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "16 ounce") for text in ("16 OZ", "16oz.", "16 Ounces", "16-oz can", "16 oz (454 g)", "16 Unzen")),
        *((text, "12 fluid-ounce") for text in ("12 fl oz", "12 FL. OZ.", "12floz", "twelve fluid ounces")),
        *((text, "900 square-foot") for text in ("900 sq. ft.", "900 SF", "900ft²", "900 square feet")),
        *((text, "80 square-meter") for text in ("80 m2", "80m²", "80 m^2", "80 qm", "80 mètres carrés")),
        ("500 ML", "500 milliliter"),
        ("5 m", "5 meter"),
        ("2 million tonnes", "2000000 tonne"),
        ("1 1/2 cups", "1.5 cup"),
        ("½ tsp", "0.5 teaspoon"),
        ("1'250 kg", "1250 kilogram"),
        ("about -3 °C", "-3 celsius"),
        ("low -[3 °C]", "-3 celsius"),
        ("100 Mb", "100 megabit"),
        ("128gb", "128 gigabyte"),
        ("5 ft 11 in", "71 inch"),
        ("5'11\"", "71 inch"),
        ("1 lb 4 oz", "20 ounce"),
        ("1h30", "90 minute"),
        ("3 bags", "3"),
        ("6 pc", "6"),
        ("2 T", "2"),
        ("5 g/L", "5"),
        ("[16] oz", "16"),
        ("2 x 500 ml", None),
        ("12x16 in", None),
        ("large", None),
    ],
)
def test_a_quantity_has_an_amount_and_a_unit(value, text, expected):
    assert value("quantity", text) == expected


@pytest.mark.parametrize("locale", LOCALES.split())
def test_babels_quantities_read_back_in_their_locale(column, locale):
    draw, texts, expected = random.Random(locale), [], []
    for unit in UNITS.split():
        for length in ("long", "short"):
            for digits in (2, 4, 7):
                amount = Decimal(draw.randint(3, 10**digits)).scaleb(-draw.choice((0, 0, 1, 2, 3)))
                amount *= -1 if unit.endswith("celsius") else 1
                texts.append(format_unit(amount, unit, length, locale=locale).replace("[", "("))
                expected.append((texts[-1], amount, unit.partition("-")[2]))
    spans = [record.spans[0] for record in column(texts, "quantity", locale=locale)]
    found = [(span.text, span.amount, span.unit) for span in spans]
    assert [each for each in found if any(map(str.isdecimal, each[0]))] == [
        each
        for each in expected
        if any(map(str.isdecimal, each[0]))  # Hebrew writes "two days" as one word.
    ]
