"""Fill in by example, then correct and run again."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from fieldcut.jobs.examples import read_examples

FIELDS = ["item", "town", "year"]
both = pytest.mark.parametrize("kind", ["csv", "xlsx"])


@pytest.fixture
def edit(save, table):
    def edit(name, changes):
        rows = table(name)
        for (row, column), value in changes.items():
            rows[row][column] = value
        save(name, [list(rows[0]), *(list(row.values()) for row in rows)])

    return edit


@both
def test_the_rest_of_a_table_is_filled_in(run, save, table, rows, stock, kind):
    save(f"in.{kind}", rows)
    result = run(f"cut in.{kind} -o done.{kind}")
    assert "Field columns: 'item', 'town', 'year', with 5 rows" in result.err
    done = table(f"done.{kind}")
    assert [row["id"] for row in done] == [row[0] for row in rows[1:]]
    assert [(row["raw"], *map(row.get, FIELDS)) for row in done] == stock


def test_typed_cells_keep_their_own_spelling_and_type(run, save, table, rows):
    rows[1][2], rows[1][4] = rows[1][2].upper(), 1950
    save("in.xlsx", rows)
    assert run("cut in.xlsx -o done.xlsx").code == 0
    assert [table("done.xlsx")[0][name] for name in FIELDS] == rows[1][2:]


@both
def test_a_value_that_is_not_in_the_text_is_named_by_its_cell(run, save, rows, kind):
    rows[3][4] = "1889"
    save(f"in.{kind}", [["Stock list"], [], *rows])
    result = run(f"cut in.{kind} -o done.{kind}")
    assert result.code == 1 and "row 6, cell E6" in result.err and "1889" in result.err
    assert not Path(f"done.{kind}").exists()


@both
def test_edits_and_ticks_are_kept_and_guesses_are_never_examples(run, save, table, edit, rows, kind):
    done = f"done.{kind}"
    save(f"in.{kind}", rows)
    run(f"cut in.{kind} -o {done}")
    first = table(done)
    short = first[10]["item"].split()[1]
    edit(done, {(10, "item"): short, (11, "town"): "", (12, "checked"): "x"} | {(13, name): "" for name in FIELDS})
    for _ in range(2):
        result = run(f"cut {done} -o {done}")
        again = table(done)
        assert "with 9 rows filled in or checked" in result.err and "Predicted 51 rows afresh" in result.err
        assert (again[10]["item"], again[11]["town"], again[12]["checked"]) == (short, "", "x")
        assert not any(again[13][name] for name in FIELDS)
        assert list(again[0]) == list(first[0])


@both
def test_repeating_the_first_command_does_not_lose_corrections(run, save, table, edit, rows, kind):
    first, done = f"cut in.{kind} -o done.{kind}", f"done.{kind}"
    rows[2][3] = "?"
    save(f"in.{kind}", rows)
    assert run(first).code == run(first).code == 0
    edit(done, {(11, "town"): ""})
    for _ in range(2):
        assert "row 13: you have corrected" in run(first).err and table(done)[11]["town"] == ""
        assert run(f"cut {done} -o {done}").code == run(f"cut {done} -o again.{kind}").code == 0


def test_the_summary_counts_the_rows_that_changed(run, save, table, edit, rows):
    save("in.csv", rows)
    run("cut in.csv -o done.csv")
    edit("done.csv", {(20, "raw"): "tin bath; Hull (1901)"})
    assert "Predicted 55 rows afresh, and 1 changed" in run("cut done.csv -o again.csv").err
    assert table("again.csv")[20]["year"] == "1901"


@both
def test_an_unknown_cell_is_filled_but_never_learned(run, save, table, rows, stock, kind):
    rows[2][3] = "?"
    save(f"in.{kind}", rows)
    run(f"cut in.{kind} -o done.{kind}")
    assert table(f"done.{kind}")[1]["town"] == stock[1][2]
    with pytest.warns(match="55 rows of unchecked guesses"):
        example = read_examples(f"done.{kind}")[1]
    assert example.unknown == ("town",) and [span.label for span in example.spans] == ["item", "year"]


def test_a_number_that_a_spreadsheet_respelled_is_no_correction(run, save, table, edit, rows):
    rows[21][1] = "oak table; York (0070)"
    save("in.csv", rows)
    run("cut in.csv -o done.csv")
    edit("done.csv", {(20, "year"): "70"})
    assert "with 5 rows" in run("cut done.csv -o again.csv").err
    assert table("again.csv")[20]["year"] == "0070"


def test_sorting_rows_and_moving_columns_are_no_corrections(run, save, table, rows):
    save("in.csv", rows)
    run("cut in.csv -o done.csv")
    done = table("done.csv")
    save("done.csv", [list(done[0])[::-1], *(list(row.values())[::-1] for row in done[::-1])])
    assert "with 5 rows" in run("cut done.csv -o again.csv").err


@pytest.mark.parametrize("gone", ["town", -1])
def test_guesses_are_not_learned_once_a_column_is_deleted(run, save, table, rows, gone):
    save("in.csv", rows)
    run("cut in.csv -o done.csv")
    done = table("done.csv")
    names = [name for name in done[0] if name not in (gone, gone == -1 and list(done[0])[-1])]
    save("done.csv", [names, *([row[name] for name in names] for row in done)])
    assert run("cut done.csv -o again.csv").code == 1


def test_notes_and_full_columns_are_not_fields(run, save, table, rows, stock):
    rows[0] += ["notes", "shop"]
    for number, row in enumerate(rows[1:]):
        row += ["ring back" if number == 30 else "", stock[number][2]]
    save("in.csv", rows)
    result = run("cut in.csv --column raw -o done.csv")
    assert "Field columns: 'item', 'town', 'year'," in result.err and "did not take 'notes'" in result.err
    assert table("done.csv")[30]["notes"] == "ring back"
    with pytest.warns(match="did not take 'notes'|55 rows of unchecked guesses"):
        assert len(read_examples("done.csv", column="raw")) == 5


def test_filled_columns_that_match_no_field_are_pointed_out(run, save, rows, files):
    save("in.csv", [["id", "raw", "thing", "place", "made"], *rows[1:]])
    result = run("cut in.csv --examples five.txt -o done.csv")
    assert result.code == 0 and "did not learn from 'thing', 'place', 'made', since the fields are called" in result.err


def test_a_slip_in_a_field_that_one_example_has_is_an_error(run, save, rows):
    rows[0].append("colour"), rows[2].append("mauve")
    save("in.csv", rows)
    assert "cell F3" in run("cut in.csv -o done.csv").err


def test_field_columns_can_be_named(run, save, table, rows):
    save("in.csv", rows)
    assert "Field columns: 'year'," in run("cut in.csv --field-columns Year -o done.csv").err
    assert (table("done.csv")[20]["year"], table("done.csv")[20]["town"]) == ("1970", "")


def test_most_of_a_short_table_may_be_filled_in(run, save, rows):
    save("in.csv", rows[:8])
    assert "with 5 rows" in run("cut in.csv -o done.csv").err


def test_a_filled_table_serves_as_examples(run, save, rows, files, stock):
    save("five.csv", rows[:6])
    records = run("cut stock.txt --examples five.csv").records
    assert [span["text"] for span in records[40]["spans"]] == list(stock[40][1:])


def test_parse_leaves_typed_cells_alone(run, save, table, rows, model):
    rows[1][2] = rows[1][2].split()[1]
    save("in.csv", rows)
    run("parse stock.fieldcut in.csv -o done.csv")
    assert (table("done.csv")[0]["item"], table("done.csv")[20]["year"]) == (rows[1][2], "1970")


def test_parquet_that_was_filled_in_can_be_cut_again(run, save, rows):
    save("in.csv", rows)
    run("cut in.csv -o done.parquet")
    assert "with 5 rows" in run("cut done.parquet -o again.parquet").err
    assert pq.read_table("again.parquet").to_pylist() == pq.read_table("done.parquet").to_pylist()


@both
def test_a_corrected_value_is_kept_while_the_others_follow_their_fields(run, save, table, edit, rows, kind):
    done = f"done.{kind}"
    save(f"in.{kind}", rows)
    run(f"cut in.{kind} --type year=year -o {done}")
    edit(done, {(1, "year_value"): "1800", (20, "year_value"): "1801", (21, "raw"): "tin bath; Hull (1901)"})
    for _ in range(2):
        assert "with 5 rows" in run(f"cut {done} --type year=year -o {done}").err
        assert [str(table(done)[row]["year_value"]) for row in (1, 20, 21, 22)] == ["1800", "1801", "1901", "1972"]
    run(f"cut {done} --type year=year -o done.parquet")
    assert pq.read_table("done.parquet")["year_value"].to_pylist()[20:22] == [1801, 1901]
    edit(done, {(1, "year_value"): "early", (20, "year_value"): ""})
    assert "'year_value' must hold numbers" in run(f"cut {done} --type year=year -o done.parquet").err
    run(f"cut {done} --type year=year -o {done}")
    assert [str(table(done)[row]["year_value"]) for row in (1, 20)] == ["early", "1970"]


def test_the_guesses_in_a_parquet_output_are_neither_examples_nor_a_warning(run, model):
    run("parse stock.fieldcut stock.txt -o done.parquet")
    result = run("cut done.parquet --examples five.txt -o again.parquet")
    assert result.code == 0 and "warning" not in result.err and "Field columns" not in result.err
