"""No command replaces a person's work."""

import json
import warnings
from pathlib import Path

import pytest

import fieldcut

CUT = "cut stock.txt --examples five.txt"
PARSE = "parse stock.fieldcut stock.txt"
WRITES = [
    (f"{CUT} -o", "out.csv"),
    (f"{CUT} --review", "out.txt"),
    (f"{PARSE} -o", "out.xlsx"),
    (f"{PARSE} --report", "out.json"),
    ("learn stock.txt --examples five.txt -o", "out.fieldcut"),
    ("suggest stock.txt --examples five.txt -o", "out.txt"),
    ("inspect stock.fieldcut --rename item=thing -o", "out.fieldcut"),
    ("inspect stock.fieldcut --html", "out.html"),
]


@pytest.fixture
def during_the_work(monkeypatch):
    """Call a function whenever a model parses or is renamed."""

    def install(action):
        for name in ("find_spans", "rename"):

            def method(*args, original=getattr(fieldcut.Model, name), **options):  # noqa: B008
                action()
                return original(*args, **options)

            monkeypatch.setattr(fieldcut.Model, name, method)
        learn = "fieldcut.jobs.training.learn"
        monkeypatch.setattr(learn, lambda *args, **options: (action(), fieldcut.learn(*args, **options))[1])

    return install


def edit_line(name, number, change):
    lines = Path(name).read_text(encoding="utf-8").splitlines()
    lines[number] = change(lines[number])
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def assert_refused(run, line, name, message):
    before, result = Path(name).read_bytes(), run(line)
    assert result.code == 1 and message in result.err and Path(name).read_bytes() == before


@pytest.mark.parametrize(("line", "name"), WRITES)
def test_an_output_saved_during_the_run_is_kept_and_so_is_the_result(run, model, during_the_work, line, name):
    during_the_work(lambda: Path(name).write_text("mine"))
    result, kept = run(f"{line} {name}"), name.replace(".", ".new-1.")
    assert result.code == 1 and kept in result.err
    assert Path(name).read_text() == "mine" and Path(kept).stat().st_size > 20


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_table_saved_while_it_is_cut_in_place_is_kept(run, rows, save, table, during_the_work, kind):
    save(f"t.{kind}", rows)
    during_the_work(lambda: save(f"t.{kind}", rows[:9]))
    assert run(f"cut t.{kind} --column raw -o t.{kind}").code == 1
    assert [list(row.values()) for row in table(f"t.{kind}")] == rows[1:9]
    assert [str(row["year"]) for row in table(f"t.new-1.{kind}")] == [str(1950 + row) for row in range(60)]


@pytest.mark.parametrize(("line", "name"), [*WRITES, ("convert five.txt -o", "out.jsonl")])
def test_a_read_only_output_is_refused_before_the_work(run, model, during_the_work, line, name):
    during_the_work(pytest.fail)
    Path(name).write_text("mine")
    Path(name).chmod(0o444)
    assert_refused(run, f"{line} {name}", name, "read-only")


def test_convert_keeps_an_output_that_is_saved_while_it_reads(files):
    Path("five.txt").write_text("[oak](item) table\nunmarked\n")
    with warnings.catch_warnings(action="always"), pytest.raises(fieldcut.FieldcutError, match="changed during"):
        warnings.showwarning = lambda *_: Path("out.jsonl").write_text("mine")  # The unmarked line gets a warning.
        fieldcut.convert("five.txt", "out.jsonl")
    assert Path("out.jsonl").read_text() == "mine" and "oak" in Path("out.new-1.jsonl").read_text()


def test_a_read_only_model_is_not_saved_over(model):
    Path("stock.fieldcut").chmod(0o444)
    with pytest.raises(fieldcut.FieldcutError, match="read-only"):
        fieldcut.load("stock.fieldcut").save("stock.fieldcut")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("out.txt", lambda line: line.split(" ", 1)[1]),
        ("out.txt", lambda line: line.replace("(item)", "(town)")),
        ("out.jsonl", lambda line: json.dumps({k: v for k, v in json.loads(line).items() if k != "confidence"})),
        ("out.jsonl", lambda line: line[: line.rindex('"confidence"')] + "}"),
    ],
)
def test_an_output_is_replaced_until_one_of_its_rows_is_accepted_or_corrected(run, files, name, change):
    assert run(f"{CUT} -o {name}").code == run(f"{CUT} -o {name}").code == 0
    edit_line(name, 9, change)
    assert_refused(run, f"{CUT} -o {name}", name, "would lose")


def test_a_correction_is_found_in_a_large_table(run, model, stock, save, table, during_the_work):
    run(f"{PARSE} -o out.csv")
    old = [row | {"notes": "n" * 100_000} for row in table("out.csv") * 4]
    old[-1]["checked"] = "x"
    save("out.csv", [list(old[0]), *(row.values() for row in old)])
    during_the_work(pytest.fail)
    assert_refused(run, f"{CUT} -o out.csv", "out.csv", "out.csv, row 241")


@pytest.mark.parametrize("line", [f"{PARSE} --report", "inspect stock.fieldcut --html", "convert five.txt -o"])
def test_no_other_kind_of_output_replaces_a_corrected_table(run, model, line):
    run(f"{PARSE} -o out.csv")
    edit_line("out.csv", 9, lambda row: row.replace(",,g", ",x,g"))
    assert_refused(run, f"{line} out.csv", "out.csv", "out.csv, row 10")


def test_convert_in_python_does_not_replace_a_corrected_table(run, model):
    run(f"{PARSE} -o out.csv")
    edit_line("out.csv", 9, lambda row: row.replace(",,g", ",x,g"))
    with pytest.raises(fieldcut.FieldcutError, match=r"out\.csv, row 10: you have corrected"):
        fieldcut.convert("five.txt", "out.csv")


def test_a_corrected_amount_is_not_replaced(run, files, save, table):
    line = f"{CUT} --type year=year -o out.csv"
    assert run(line).code == run(line).code == 0
    old = table("out.csv")
    old[9][next(name for name in old[9] if name.startswith("year") and name != "year")] = "1800"
    save("out.csv", [list(old[0]), *(row.values() for row in old)])
    assert_refused(run, line, "out.csv", "out.csv, row 11")
    onwards = "cut out.csv --type year=year -o next.csv"
    assert run(onwards).code == run(onwards).code == 0


@pytest.mark.parametrize("change", [lambda text: text.encode("cp1252"), lambda t: t.replace("town", "x", 1).encode()])
def test_an_earlier_table_that_cannot_be_checked_is_not_replaced(run, files, change):
    run(f"{CUT} -o out.csv")
    Path("out.csv").write_bytes(change(Path("out.csv").read_text(encoding="utf-8")))
    assert_refused(run, f"{CUT} -o out.csv", "out.csv", "may hold corrections")
