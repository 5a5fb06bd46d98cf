import pytest


@pytest.mark.parametrize(
    ("marked", "amount"),
    [
        ("la moto cuesta [$80] mil", 80_000),
        ("lo dejo en [$80mil]", 80_000),
        ("un premio de [US$ 25 mil]", 25_000),
        ("[Q 15 mil]", 15_000),
        ("[₡300 mil]", 300_000),
        ("casa por [€ 180 mil]", 180_000),
        ("[R$ 2,5 mil]", 2_500),
        ("[$3 mil millones]", 3 * 10**9),
        ("the house sold for [$3 mil]", 3_000_000),
        ("[4 mil. Kč]", 4_000_000),
        ("[4 mil Kč]", 4_000_000),
        ("[Rs 6.5] Crs", 65_000_000),
        ("[₹6.5] Cr", 65_000_000),
        ("[6.25 cr] rupees", 62_500_000),
        ("[PKR 2] arab", 2 * 10**9),
        ("[Fr. 3,5] Mia.", 3_500_000_000),
        ("[7 mia. kr.]", 7 * 10**9),
        ("[7 mdr kr]", 7 * 10**9),
        ("[12 mkr]", 12_000_000),
        ("[350 tkr]", 350_000),
        ("[90 tis. Kč]", 90_000),
        ("[90 тис. грн]", 90_000),
        ("[90 bin TL]", 90_000),
        ("[3 milijuna EUR]", 3_000_000),
        ("[40 mdp]", 40_000_000),
        ("[$2] tril", 2 * 10**12),
        ("[€ 4] Bio. Schulden", 4 * 10**12),
        ("[2 €] Bio Milch", 2),
        ("[$9] bin liners", 9),
        ("give [$9] Mia said", 9),
        ("[$9]ea", 9),
        ("[£900]pcm", 900),
        ("[$4e6]", 4_000_000),
        ("[1.25E+04 EUR]", 12_500),
        ("[€3,5]e3", 3_500),
        ("[$2.5] × 10^6", 2_500_000),
        ("2.5×[10⁶ USD]", 2_500_000),
    ],
)
def test_a_scale_is_read_in_its_language(amounts, marked, amount):
    [(_, found)] = amounts(marked)
    assert (found.value, found.doubtful) == (amount, False)


@pytest.mark.parametrize("marked", ["[7.5e-4 USD]", "7.5E-[04 USD]", "[$7.5] x 10⁻⁴"])
def test_a_negative_exponent_is_neither_a_sign_nor_a_range(amounts, marked):
    assert [str(found.value) for _, found in amounts(marked)] == ["0.00075"]


@pytest.mark.parametrize("marked", ["[$8]zn", "[€8]Qd", "[$8] milllion", "[€8] biljardia", "[$2]^8", "[10]⁶ USD"])
def test_an_unknown_scale_leaves_the_amount_null(amounts, marked):
    assert [found.value for _, found in amounts(marked)] == [None]


@pytest.mark.parametrize(
    ("marked", "amount"),
    [
        ("[$80 mil]", 80_000),
        ("[$1.5 mil]", 1_500_000),
        ("[₹6.25 CR]", 62_500_000),
        ("[₹2,500.00] Cr", 2500),
        ("[6.5 Cr]", 65_000_000),
        ("[$850]Deposit", 850),
        ("[8 zork EUR]", 8),
    ],
)
def test_a_scale_with_two_readings_is_doubtful(amounts, marked, amount):
    [(_, found)] = amounts(marked)
    assert (found.value, found.doubtful) == (amount, True)
