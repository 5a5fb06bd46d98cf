"""Generated domains that no setting was tuned on. Each function gives one record as (text, label or None) pieces."""

from random import Random

SYLLABLES = ["an", "bel", "cor", "da", "el", "fin", "gar", "ha", "is", "jo", "ka", "lin", "mor", "na", "os", "ri", "ta"]


def word(rng, syllables=SYLLABLES, most=3):
    """One of a few hundred made-up words, of which some are common and most are rare."""
    own = Random(int(rng.paretovariate(0.25)) % 600 + most * 1000)
    return "".join(own.choices(syllables, k=own.randint(2, most)))


def maybe(rng, chance, *pieces):
    return list(pieces) if rng.random() < chance else []


def log_line(rng):
    time = (
        f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02} {rng.randint(0, 23):02}:{rng.randint(0, 59):02}",
        "time",
    )
    level = (rng.choice(["INFO", "INFO", "WARN", "ERROR", "DEBUG", "notice"]), "level")
    service = (word(rng) + rng.choice(["", "d", "-api", "-worker"]), "service")
    phrases = ["connection reset", "job {} finished", "retry {} of 5", "cache miss for key {}", "disk is {}% full"]
    message = (rng.choice(phrases).format(rng.randint(1, 99)), "message")
    user = maybe(rng, 0.4, (" user=", None), (word(rng, most=4), "user"))
    if rng.random() < 0.6:
        return [time, (" ", None), level, (" [", None), service, ("] ", None), message, *user]
    return [service, (f"[{rng.randint(100, 9999)}]: ", None), level, (": ", None), message, *user, (" at ", None), time]


def product_title(rng):
    item = rng.choice(["Running Shoes", "Kettle", "Desk Lamp", "Wool Scarf", "Phone Case", "Backpack", "Frying Pan"])
    colour = rng.choice(["Black", "Navy Blue", "Red", "Olive", "White", "Light Grey", "Teal", "Rose Gold"])
    size = f"{rng.randint(1, 60)}{rng.choice(['cm', ' L', ' inch', 'oz'])}"
    details = [(colour, "colour"), (size, "size"), (rng.choice(["NEW", "Free Delivery", "Sale"]), None)]
    pieces = [*maybe(rng, 0.9, (word(rng).title(), "brand"), (" ", None)), (item, "item")]
    for detail in rng.sample(details, rng.randint(0, 3)):
        pieces += [(rng.choice([" ", ", ", " - "]), None), detail]
    return pieces


def personal_name(rng):
    given, family, space = (word(rng, most=2).title(), "given"), (word(rng, most=4).title(), "family"), (" ", None)
    middle = maybe(rng, 0.3, space, (rng.choice("ABCDEJKLM") + ".", "middle"))
    if rng.random() < 0.3:
        return [family, (", ", None), given, *middle]
    title = maybe(rng, 0.3, (rng.choice(["Dr", "Ms", "Mr", "Prof"]), "title"), space)
    return [
        *title,
        given,
        *middle,
        space,
        family,
        *maybe(rng, 0.1, space, (rng.choice(["Jr", "III", "PhD"]), "suffix")),
    ]


def journey(rng):
    """Both places come from one list, so only the words before them tell them apart."""
    parts = [
        [(rng.choice([" from ", " leaving ", " out of "]), None), (word(rng).title(), "origin")],
        [(rng.choice([" to ", " for ", " arriving in "]), None), (word(rng).title(), "destination")],
        [(" on ", None), (rng.choice(["Monday", "Friday", "3 May", "12 June", "Sunday"]), "day")],
    ]
    opening = (rng.choice(["I need a ticket", "Book a seat", "Any trains", "Two returns please"]), None)
    return [opening, *(piece for part in rng.sample(parts, rng.randint(2, 3)) for piece in part)]


def japanese_address(rng):
    signs = list("山川田中本野原松井上北南東西")
    return [
        *maybe(rng, 0.5, ("〒", None), (f"{rng.randint(100, 999)}-{rng.randint(0, 9999):04}", "postcode"), (" ", None)),
        *maybe(rng, 0.8, (rng.choice(["東京都", "大阪府", "北海道", "愛知県", "福岡県", "神奈川県"]), "prefecture")),
        (word(rng, signs, 2) + rng.choice("市区町"), "city"),
        (word(rng, signs), "district"),
        ("-".join(str(rng.randint(1, 30)) for _ in range(rng.randint(2, 3))), "number"),
        *maybe(rng, 0.3, (" ", None), (word(rng, list("サンメゾパークヒル"), 4) + "ビル", "building")),
    ]


DOMAINS = {
    "logs": log_line,
    "products": product_title,
    "names": personal_name,
    "journeys": journey,
    "japanese": japanese_address,
}


def records(domain, count, seed):
    rng, found = Random(seed), []
    for _ in range(count):
        text, spans = "", []
        for piece, label in DOMAINS[domain](rng):
            if label:
                spans.append({"start": len(text), "end": len(text) + len(piece), "label": label})
            text += piece
        found.append({"text": text, "spans": spans})
    return found
