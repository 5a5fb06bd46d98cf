import pytest


@pytest.mark.parametrize(
    ("marked", "amount"),
    [
        ("[three £ 20] notes", "20"),
        ("[zwei € 50] Scheine", "50"),
        ("[4 € 25] vouchers", "25"),
        ("[five USD 100] bills", "100"),
        ("[6 $ 150] prizes", "150"),
        ("[20 €] 3 Stück", "20"),
        ("[£7]\n.49 a pack", "7.49"),
        ("[$1,349]\r\n.00", "1349.00"),
        ("[$7]\n.\n49", "7.49"),
        ("[$7].\n49", "7.49"),
        ("7\n,[49 €]", "7.49"),
        ("7,\n[49 €]", "7.49"),
        ("[$7].\n49 people came", "7"),
        ("[$7.25]\n.49", "7.25"),
        ("2\u200b[450 €]", "2450"),
        ("[$2],\u200b450", "2450"),
        ("[£18]\u2060.75", "18.75"),
        ("[2\ufeff450,\u200c50 €]", "2450.50"),
        ("[2\u2007450 kr]", "2450"),
        ("[$7]⁴⁹", "7.49"),
        ("[$6 3/4]", "6.75"),
        ("[$6] and 1/4", "6.25"),
        ("[$6] 1/2 off", "6"),
        ("[$600] 1/2", "600"),
        ("[5] Litre [$32.00]", "32.00"),
        ("[55] inch [£399]", "399"),
        ("Prix [2 450 €]", "2450"),
        ("Galaxy A54 [349 €]", "349"),
        ("Model 3 [41 000 €]", "41000"),
    ],
)
def test_digits_are_joined_or_parted_as_the_writer_meant(amounts, marked, amount):
    [(_, found)] = amounts(marked)
    assert (str(found.value), found.doubtful) == (amount, False)


@pytest.mark.parametrize("locale", [None, "fr"])
@pytest.mark.parametrize(
    "marked", ["Pixel [8 649 €]", "taille 42 [120 €]", "Nikon [P950]", "[$6] 1/2", "[$7]\n49", "[7\u200b49 €]"]
)
def test_a_gap_that_may_join_or_part_digits_is_doubtful(amounts, marked, locale):
    [(_, found)] = amounts(marked, locale)
    assert found.doubtful


@pytest.mark.parametrize(
    ("marked", "code"),
    [
        ("BRL [$75]", "BRL"),
        ("brl [$75]", "BRL"),
        ("[$75] BRL", "BRL"),
        ("NIO [$ 75]", "NIO"),
        ("EGP [£75]", "EGP"),
        ("JPY [¥75]", "JPY"),
        ("CNY[￥75]", "CNY"),
        ("RMB [¥75]", "CNY"),
        ("NOK [kr 75]", "NOK"),
        ("PKR [Rs. 75]", "PKR"),
    ],
)
def test_a_code_says_which_currency_a_shared_symbol_is(amounts, marked, code):
    [(_, found)] = amounts(marked)
    assert (found.value, found.currencies) == (75, (code,))


@pytest.mark.parametrize(
    ("marked", "locale", "amount", "doubtful"),
    [
        ("$1,0000", None, "None", False),
        ("£25,00000", "en_GB", "None", False),
        ("1,0850 USD", None, "1.0850", True),
        ("1,0850 USD", "de", "1.0850", False),
        ("1,6899 €", None, "1.6899", False),
        ("$0,0005", None, "0.0005", False),
    ],
)
def test_four_digits_after_a_comma_that_usually_groups_may_be_mistyped(amounts, marked, locale, amount, doubtful):
    [(_, found)] = amounts(marked, locale)
    assert (str(found.value), found.doubtful) == (amount, doubtful)
