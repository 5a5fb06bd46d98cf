import pytest

from fieldcut import FieldcutError, Record, Span, limits
from fieldcut.formats.source import Reading
from fieldcut.web.answers import Answer, Change
from fieldcut.web.inputs import Input
from fieldcut.web.session import Session
from fieldcut.web.store import AnswersFile

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")


@pytest.fixture
def session(texts, answers):
    with texts.open("a", encoding="utf-8") as file:
        file.write("\n\n" + "x" * (limits.LABELLED_CHARACTERS + 1) + "\n" + texts.read_text(encoding="utf-8"))
    opened = Session(Input(str(texts), Reading(records="lines")), AnswersFile(answers))
    opened.look()
    opened.relearner.caught_up()
    yield opened
    opened.close()


def answer(session, text, spans):
    session.answers.apply([Change(text, None, Answer(Record(text, tuple(Span(*span) for span in spans))))])
    session.look()
    return session.relearner.caught_up()


def next_text(session):
    row = session.next_row(session.look())
    return row and row["text"]


def test_each_distinct_row_that_fits_the_page_is_offered_once(session, stock):
    offered = []
    while text := next_text(session):
        offered.append(text)
        session.skip(text)
    assert sorted(offered) == sorted(stock)


def test_a_skip_outlives_the_command(session, stock):
    *skipped, last = stock
    for text in skipped:
        session.skip(text)
    again = Session(session.input, session.answers)
    again.close()
    assert next_text(again) == last
    again.skip(last)
    assert next_text(again) is None


def test_the_next_row_is_the_one_that_suggest_picks(session, stock, monkeypatch):
    first, *_, last = stock
    monkeypatch.setattr("fieldcut.web.relearner.suggest", lambda texts, *_, **__: [texts.index(last)])
    answer(session, first, stock[first])
    assert next_text(session) == last


def test_a_renamed_field_is_never_proposed_under_its_old_name(session, stock):
    first, second, *_ = stock
    answer(session, first, stock[first])
    session.answers.rename("town", "place")
    assert "town" not in [span["label"] for span in session.look().row(second)["spans"]]
    assert session.finished_model().labels == ("item", "price", "place")


def test_answers_with_no_fields_give_no_model_and_say_so(session, stock):
    assert answer(session, next(iter(stock)), []).problem is None
    with pytest.raises(FieldcutError, match="no model yet"):
        session.finished_model()


def test_a_failure_to_learn_is_shown_and_the_next_answer_tries_again(session, stock, monkeypatch):
    first, second, *_ = stock
    with monkeypatch.context() as patch:
        patch.setattr("fieldcut.web.relearner.learn", lambda *_, **__: 1 / 0)
        answer(session, first, stock[first])
    assert "ZeroDivisionError" in session.state(session.look())["problem"]
    assert answer(session, second, stock[second]).problem is None
