import json
import shutil
import subprocess
from pathlib import Path

import pytest

import fieldcut
from fieldcut.cli import main
from fieldcut.records import checked_examples

EXAMPLES = Path(__file__).parents[3] / "examples"
ARTICLE = (
    "[Okafor, A.](Authors), [Rao SB](Authors) [(1998a).](date) [“Tides & 5% of $1,”](title) [Phys. Rev.](journal) "
    "[12(3),](volume) [pp. 403-10.](pages) [doi:10.1/a_b](doi) [Reprinted](remark)"
)


@pytest.fixture
def written(tmp_path):
    def write(suffix, *marked, **options):
        fieldcut.write_references(checked_examples(marked), tmp_path / f"refs{suffix}", **options)
        return (tmp_path / f"refs{suffix}").read_text("utf-8")

    return write


def pandoc(path):
    form = {".ris": "ris", ".bib": "bibtex"}[path.suffix]
    if (
        not shutil.which("pandoc")
        or form not in subprocess.check_output(["pandoc", "--list-input-formats"], text=True).split()
    ):
        pytest.skip(f"needs a Pandoc that reads {form}")
    return json.loads(subprocess.check_output(["pandoc", "-f", form, "-t", "csljson", path]))


def test_ris_has_each_part_under_its_tag(written):
    assert written(".ris", ARTICLE).splitlines() == [
        *("TY  - JOUR", "AU  - Okafor, A.", "AU  - Rao, S. B.", "TI  - Tides & 5% of $1", "T2  - Phys. Rev."),
        *("PY  - 1998", "VL  - 12", "IS  - 3", "SP  - 403", "EP  - 410", "DO  - 10.1/a_b", "N1  - remark: Reprinted"),
        *("ER  - ", ""),
    ]


def test_bibtex_escapes_text_and_keeps_keys_apart(written):
    text = written(".bib", ARTICLE, ARTICLE)
    assert "@article{okafor1998,\n" in text and "@article{okafor1998-2,\n" in text
    for line in (r"title = {{Tides \& 5\% of \$1}}", "pages = {403--410}", "doi = {10.1/a_b}", "number = {3}"):
        assert f"  {line},\n" in text


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("[Nature](venue) [323](volume)", "article"),
        ("[Proceedings of the National Academy](venue) [9](volume)", "article"),
        ("[In Proc. of the Tenth Workshop](venue)", "inproceedings"),
        ("[Essays](booktitle), [Dent](publisher)", "incollection"),
        ("[Tides](title), [Leeds University Press](venue)", "book"),
        ("[PhD thesis](tech), [Leeds](school)", "phdthesis"),
        ("[Leeds](institution)", "techreport"),
        ("Nothing was cut here", "misc"),
    ],
)
def test_the_fields_present_give_the_entry_type(written, marked, kind):
    assert written(".bib", marked).startswith(f"@{kind}{{")


def test_other_names_are_given_a_place(written):
    assert "AU  - Rao, S.\n" in written(".ris", "[S. Rao](writer)", cite={"writer": "author"})
    with pytest.raises(fieldcut.FieldcutError, match="no part 'poet' for 'writer'"):
        written(".ris", "[S. Rao](writer)", cite={"writer": "poet"})


@pytest.mark.parametrize("suffix", [".ris", ".bib"])
def test_braces_backslashes_and_line_breaks_stay_text(tmp_path, suffix):
    title = "a } b \\input{x} { c\nER  - \n@misc{d, ^e_f# g"
    record = fieldcut.Record(title, (fieldcut.Span(0, len(title), "title"),))
    fieldcut.write_references([record, record], tmp_path / f"refs{suffix}")
    assert [entry["title"] for entry in pandoc(tmp_path / f"refs{suffix}")] == [" ".join(title.split())] * 2


@pytest.mark.parametrize("suffix", [".ris", ".bib"])
def test_pandoc_reads_back_every_entry_of_the_example_file(tmp_path, suffix):
    texts, path = EXAMPLES / "citations.txt", tmp_path / f"refs{suffix}"
    assert main(["cut", str(texts), "--examples", str(EXAMPLES / "five.txt"), "-o", str(path)]) == 0
    entries = pandoc(path)
    assert len(entries) == len(texts.read_text("utf-8").splitlines())
    assert sum("author" in entry and "title" in entry and "issued" in entry for entry in entries) > 0.9 * len(entries)


@pytest.mark.parametrize("line", ["suggest {} -o refs.bib", "cut {} --fields 2 --review refs.ris"])
def test_rows_to_label_are_not_written_where_they_could_not_be_read_back(tmp_path, monkeypatch, capsys, line):
    monkeypatch.chdir(tmp_path)
    assert main([word.format(EXAMPLES / "citations.txt") for word in line.split()]) == 1
    assert "cannot be read back as examples" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_link_loses_its_caption_and_the_spaces_of_its_line_breaks(written):
    text = written(".ris", "[10.1186/ s13059](doi) [Available at: https://a. org/b](url)")
    assert "DO  - 10.1186/s13059\nUR  - https://a.org/b\n" in text
