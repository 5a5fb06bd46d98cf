import pytest


@pytest.mark.parametrize(
    ("marked", "written", "amount"),
    [
        ("EBIT [£(7)m] in all", "£(7)m", "-7000000"),
        ("EBIT £([7])m in all", "£(7)m", "-7000000"),
        ("EBIT £([7.2m])", "£(7.2m)", "-7200000"),
        ("EBIT ([£7.2])bn", "(£7.2)bn", "-7200000000"),
        ("it came to $ ([3.1]) billion", "$ (3.1) billion", "-3100000000"),
        ("result ([$3.1]) million", "($3.1) million", "-3100000"),
        ("result CHF ([8'400.00]) so far", "CHF (8'400.00)", "-8400.00"),
        ("Ergebnis ([2,5]) Mio. EUR", "(2,5) Mio. EUR", "-2500000"),
        ("solde ([2 310,40]) €", "(2 310,40) €", "-2310.40"),
        ("result ([950.00]) GBP", "(950.00) GBP", "-950.00"),
        ("result Rs. ([4.5]) crore", "Rs. (4.5) crore", "-45000000"),
        ("EPS ([3.4])p", "(3.4)p", "-0.034"),
        ("result $( [64.00] )", "$( 64.00 )", "-64.00"),
        ("損益 ¥（[900]）", "¥（900）", "-900"),
        ("損益▲[900円]", "▲900円", "-900"),
        ("CHARGE [(31.00)] 410.00", "(31.00)", "-31.00"),
        ("CHARGE [(EUR 31)]", "(EUR 31)", "-31"),
        ("Remise : - [4,20 €]", "- 4,20 €", "-4.20"),
        ("Coupon: – [$4.20]", "– $4.20", "-4.20"),
        ("change − [£4] today", "− £4", "-4"),
        ("the balance is - [£4.20]", "- £4.20", "-4.20"),
        ("saldo €- [4,20]", "€- 4,20", "-4.20"),
        ("FEE [- 4.20]", "- 4.20", "-4.20"),
        ("saldo: menos [4 euros]", "menos 4 euros", "-4"),
        ("Storno [4,20 EUR]-", "4,20 EUR-", "-4.20"),
        ("Storno [4,20]- €", "4,20- €", "-4.20"),
        ("Storno [4,20]-€", "4,20-€", "-4.20"),
        ("VOID [$4.20]-\nTAX", "$4.20-", "-4.20"),
        ("VOID [4.20]-  310.00", "4.20-", "-4.20"),
        ("VOID [4.20-] 310.00", "4.20-", "-4.20"),
        ("ATM [60.00] DR", "60.00 DR", "-60.00"),
        ("ATM [60.00DR] 310.00CR", "60.00DR", "-60.00"),
        ("ATM [₹2,500.00] Dr.", "₹2,500.00 Dr", "-2500.00"),
        ("ATM [60.00 GBP] (Dr)", "60.00 GBP (Dr)", "-60.00"),
        ("ATM [DR 60.00]", "DR 60.00", "-60.00"),
        ("Miete [640,00] S", "640,00 S", "-640.00"),
        ("FEE [12.00 debit]", "12.00 debit", "-12.00"),
        ("Miete [640,00 Soll]", "640,00 Soll", "-640.00"),
        ("Balance [£120.00] OD", "£120.00 OD", "-120.00"),
        ("FEE [<12.00>]", "<12.00>", "-12.00"),
        ("FEE [‑12.00]", "‑12.00", "-12.00"),
        ("FEE [—12.00]", "—12.00", "-12.00"),
        ("FEE [minus 12]", "minus 12", "-12"),
        ("a change of -([$5.00]) today", "-($5.00)", "-5.00"),
        ("12/03 [-45.00 EUR]", "-45.00 EUR", "-45.00"),
    ],
)
def test_a_sign_is_read_in_each_of_its_forms(amounts, marked, written, amount):
    [(text, found)] = amounts(marked)
    assert (text, str(found.value), found.doubtful) == (written, amount, False)


@pytest.mark.parametrize(
    "marked",
    [
        "- [$60] for the taxi",
        "Taxi - [$60]",
        "Price:- [Rs 60]",
        "[Rs 60]/-",
        "[Rs 60]-",
        "[$60] - cash only",
        "[$60] Dr. Okafor",
        "[60.00] CR",
        "[60.00 CR] USD",
        "sixty ([60]) dollars",
        "the taxi ([$60]) was late",
        "(1) [$60]",
        "au moins [60 euros]",
        "+/-[$60]",
        "the rent —[$60]— was due",
        "[$60.00] debit card",
        "[$60.00] D batteries",
        "(<[$60.00] each)",
    ],
)
def test_what_only_looks_like_a_sign_is_left_out(amounts, marked):
    [(_, found)] = amounts(marked)
    assert (found.value, found.doubtful) == (60, False)


@pytest.mark.parametrize(
    ("marked", "values"),
    [
        ("- [4,20 €]", ["-4.20"]),
        ("[4.20] -", ["-4.20"]),
        ("[420]-", ["-420"]),
        ("Fee ([4.20])", ["-4.20"]),
        ("Net income ([EUR 4m])", ["-4000000"]),
        ("the bridge ([EUR 4m]) is late", ["4000000"]),
        ("Lunch ([$4.20])", ["4.20"]),
        ("a result of ([$4 million])", ["-4000000"]),
        ("FEE [4.20 D]", ["-4.20"]),
        ("FEE [4.20] Debit", ["-4.20"]),
        ("FEE DR [4.20]", ["-4.20"]),
        ("Miete [4,20 S] Mai", ["-4.20"]),
        ("Amount <[$4.20]>", ["-4.20"]),
        ("[4.20] DR PEPPER", ["-4.20"]),
        ("Zimmer 60 [-85 €]", ["60", "85"]),
        ("[£60] [-£85]", ["60", "85"]),
        ("[$2 –3 million]", ["2000000", "3000000"]),
    ],
)
def test_a_dash_or_bracket_with_two_readings_takes_the_likelier(amounts, marked, values):
    assert [str(found.value) for _, found in amounts(marked)] == values
    assert amounts(marked)[-1][1].doubtful


@pytest.mark.parametrize(
    "marked", ["[$60] -85", "[$60]- 85", "60- [85 €]", "[60 €]-[85 €]", "[60 €]- [85 €]", "[60 €] - [85 €]"]
)
def test_a_range_keeps_both_ends_positive_however_its_dash_is_spaced(amounts, marked):
    assert [found.value for _, found in amounts(marked)] == [60, 85]


def test_a_debit_keeps_its_sign_after_another_amount(amounts):
    assert [found.value for _, found in amounts("[$310.00] [-$45.00]")] == [310, -45]
