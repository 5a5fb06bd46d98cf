"""What typed fields cost: the time and memory of a parse with a type, beside the same parse without it.

Times are CPU seconds on one thread. The readers forget what they have seen before each run.
"""

import argparse
import csv
import datetime
import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from common import print_table, seconds

import fieldcut
from fieldcut.values import dates, numeric

WORDS = (  # noqa: SIM905
    "oak pine steel wool garden kitchen travel winter table lamp kettle shelf coat hose "
    "train flour coffee paint rope cable honey rice soap candle jacket ladder pillow basket"
).split()
DATE_FORMS = ("%d/%m/%Y", "%Y-%m-%d", "%d %b %Y", "%B %d, %Y", "%d.%m.%y")
UNITS = ("kg", "g", "oz", "OZ", "fl oz", "ml", "L", "lbs", "cm", "sq ft", "m2", "inches")


def date(draw):
    return (datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(29_000))).strftime(draw.choice(DATE_FORMS))


def number(draw):
    return f"{draw.uniform(1, 10 ** draw.randint(1, 4)):,.{draw.choice((0, 0, 1, 2))}f}"


def quantity(draw):
    return f"{number(draw)}{draw.choice(('', ' '))}{draw.choice(UNITS)}"


def money(draw):
    return f"{draw.choice(('$', '£', '€', '-$', 'USD '))}{draw.uniform(1, 10 ** draw.randint(1, 4)):,.2f}"


KINDS = {"date": date, "quantity": quantity, "number": number, "money": money}


def rows(kind, count, marked=False):
    """Short rows, such as "oak kettle lamp; 12.5 kg; ref 80412", where reading the value is much of the work."""
    draw = random.Random(count)
    form = "[{}](item); [{}](value); ref [{}](ref)" if marked else "{}; {}; ref {}"
    return [
        form.format(" ".join(draw.sample(WORDS, 3)), KINDS[kind](draw), draw.randrange(10**5)) for _ in range(count)
    ]


def in_memory(model, texts, **options):
    numeric.readings_seen.cache_clear()
    dates.layouts_seen.cache_clear()
    start = time.process_time()
    model.parse(texts, threads=1, **options)
    return time.process_time() - start


def each_call(model, texts, **options):
    """The microseconds that `parse` takes for one string."""
    with warnings.catch_warnings(action="ignore"):  # One date seldom shows its order.
        return (
            1e6 * seconds(lambda: [model.parse(text, **options) for text in texts], 5, time.process_time) / len(texts)
        )


def command(*arguments):
    """The CPU seconds and the peak megabytes of `fieldcut parse`."""
    # The child of a small process, since a child's peak memory starts from its parent's.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    line = [sys.executable, "-m", "fieldcut", "parse", *map(os.fspath, arguments), "--threads", "1"]
    return tuple(map(float, subprocess.check_output([sys.executable, "-c", script, *line]).split()))


def measure(kind, count, parts, folder):
    texts = rows(kind, count)
    model = fieldcut.learn(texts[:2000], examples=rows(kind, 40, marked=True))
    typed, options = model.typed({"value": kind}), {"reference_date": 2024} if kind == "date" else {}
    unread = sum(typed.parse(texts[:10_000], **options).unread().values()) / min(count, 10_000)
    row = [kind, f"{unread:.1%}"]
    if "memory" in parts:
        runs = [(in_memory(model, texts), in_memory(typed, texts, **options)) for _ in range(3)]
        plain, valued = map(min, zip(*runs, strict=True))
        row += [f"{plain:.2f}", f"{valued / plain:.2f}"]
        row += [f"{each_call(typed, texts[:2000], **options) / each_call(model, texts[:2000]):.1f}"]
    if "files" in parts:
        model.save(folder / "model")
        for name, some in (("all.csv", texts), ("quarter.csv", texts[: count // 4])):
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(zip(["text", *some]))
        flags = ["--type", f"value={kind}", *(["--reference-date", "2024"] if options else [])]
        runs = (("all.csv", []), ("all.csv", flags), ("quarter.csv", flags))
        plain, valued, quarter = (
            command(folder / "model", folder / name, *more, "-o", folder / f"{kind}{at}.csv")
            for at, (name, more) in enumerate(runs)
        )
        row += [f"{plain[0]:.1f}", f"{valued[0] / plain[0]:.2f}", f"{quarter[1]:.0f}, {valued[1]:.0f}"]
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["memory", "files"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--types", nargs="*", default=list(KINDS))
    args = parser.parse_args()
    header = ["Type", "Unread"]
    header += ["Untyped, s", "Typed ÷ untyped", "The same, one string a call"] * ("memory" in args.parts)
    header += ["CSV untyped, s", "CSV typed ÷ untyped", "Peak MB, a quarter and all"] * ("files" in args.parts)
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, [measure(kind, args.rows, args.parts, Path(folder)) for kind in args.types])
