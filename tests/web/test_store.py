import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import FieldcutError, Record, Span
from fieldcut.web.answers import Answer, Change
from fieldcut.web.store import AnswersFile, ConflictError


def answer(text, *labels):
    return Answer(Record(text, tuple(Span(at, at + 1, label) for at, label in enumerate(labels))))


def adding(text, *labels):
    return [Change(text, None, answer(text, *labels))]


@given(st.text(min_size=1) | st.sampled_from(["a\ud83d", "a\u2028b\x85", "\\\udc00"]))
def test_any_text_comes_back_as_it_was(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("answers") / "answers.jsonl"
    AnswersFile(path).apply(adding(text, "é"))
    assert AnswersFile(path).read() == {text: answer(text, "é")}


def test_writers_that_share_a_file_keep_each_others_answers(answers):
    def write(writer):
        file = AnswersFile(answers)
        for row in range(15):
            file.apply(adding(f"{writer} {row}", "x"))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    assert len(AnswersFile(answers).read()) == 45


def test_an_answer_may_be_sent_twice_but_not_over_another(answers):
    file = AnswersFile(answers)
    file.apply(adding("ab", "x"))
    file.apply(adding("ab", "x"))
    with pytest.raises(ConflictError):
        file.apply([*adding("cd", "x"), *adding("ab", "y")])
    assert file.read() == {"ab": answer("ab", "x")}


def test_a_persons_own_keys_and_untouched_lines_survive(answers):
    untouched = b'{"spans":[],  "text":"cd"}'
    answers.write_bytes(b'\xef\xbb\xbf{"id": 7, "text": "ab", "spans": []}\r\n\r\n' + untouched)
    AnswersFile(answers).apply([Change("ab", answer("ab"), answer("ab", "x"))])
    first, second = answers.read_bytes().splitlines()
    assert json.loads(first) == {"id": 7, "text": "ab", "spans": [{"start": 0, "end": 1, "label": "x"}]}
    assert second == untouched


def test_a_damaged_line_is_named_and_nothing_is_overwritten(answers):
    answers.write_text('{"text": "ab", "spans": []}\n{"text": \n')
    with pytest.raises(FieldcutError, match="line 2: not JSON"):
        AnswersFile(answers).apply(adding("cd"))
    assert answers.read_text().endswith('{"text": \n')


@pytest.mark.parametrize(("new", "labels"), [("z", ["z", "y"]), ("y", ["y", "y"]), (None, ["y"])])
def test_renaming_merging_and_deleting_a_field_can_be_undone(answers, new, labels):
    file = AnswersFile(answers)
    file.apply([*adding("ab", "x", "y"), *adding("cd", "y")])
    before = answers.read_bytes()
    changes = file.rename("x", new)
    assert [span.label for span in file.read()["ab"].record.spans] == labels
    file.apply([Change(change.text, change.after, change.before) for change in changes])
    assert answers.read_bytes() == before


def test_an_answer_written_before_some_renames_follows_them(answers):
    file = AnswersFile(answers)
    file.apply(adding("ab", "x", "y"))
    for old, new in [("x", "spare"), ("y", "x"), ("spare", "y"), ("w", None)]:
        AnswersFile(answers).rename(old, new)
    file.apply(adding("cde", "x", "y", "w"), renames=0)
    file.apply(adding("fg", "x", "y"), renames=4)
    assert list(file.read().values()) == [answer("ab", "y", "x"), answer("cde", "y", "x"), answer("fg", "x", "y")]


def test_a_merge_that_was_undone_is_not_followed(answers):
    file = AnswersFile(answers)
    file.apply(adding("ab", "x", "y"))
    file.apply([Change(change.text, change.after, change.before) for change in file.rename("x", "y")], cancel=0)
    file.apply(adding("cd", "x"), renames=0)
    assert file.read()["cd"] == answer("cd", "x")


def test_in_a_filled_row_every_field_without_a_column_is_unknown(answers):
    file = AnswersFile(answers)
    file.apply([Change("ab", None, Answer(answer("ab", "x").record, known=("x",))), *adding("cd", "x", "y")])
    assert file.read()["ab"].record.unknown == ("y",)
    file.rename("x", None)
    assert list(file.read()) == ["cd"]


def test_deleting_the_answers_starts_their_history_afresh(answers):
    file = AnswersFile(answers)
    file.rename("x", "y")
    answers.unlink()
    file.apply(adding("ab", "x"))
    assert AnswersFile(answers).history().renames == []
