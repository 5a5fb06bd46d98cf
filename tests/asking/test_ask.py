import pytest

import fieldcut
from fieldcut import FieldcutError, FieldcutWarning, Record, ask
from fieldcut.learning import checks

DESCRIBED = {"item": "what is sold", "town": "where it is", "year": "when it was made"}


def rows_right(sales, examples):
    return fieldcut.evaluate(fieldcut.learn(sales.texts, examples=examples), sales.records).record_accuracy


def test_a_few_answers_teach_the_forms_that_the_examples_lack(sales):
    answers = ask(sales.texts, sales.expert, examples=sales.examples, budget=24)
    assert len(sales.asked) == len(set(sales.asked)) == 24
    assert all(answer == sales.by_text[answer.text] and 0 < answer.confidence < 1 for answer in answers)
    assert not set(answers) & set(sales.examples)
    assert rows_right(sales, sales.examples) < 70 < 95 < rows_right(sales, [*sales.examples, *answers])


def test_descriptions_alone_are_enough(sales):
    assert rows_right(sales, ask(sales.texts, sales.expert, describe=DESCRIBED, budget=24)) > 95


def test_a_described_field_that_no_answer_has_is_named(sales):
    with pytest.warns(FieldcutWarning, match="No answer has 'price'"):
        ask(sales.texts, sales.expert, describe=DESCRIBED | {"price": "what it costs"}, budget=4)


def test_asking_stops_once_the_guesses_agree_and_a_second_run_sends_nothing(sales):
    first = ask(sales.texts, sales.expert, examples=sales.examples, answers="a.jsonl")
    sent = len(sales.asked)
    assert ask(sales.texts, sales.expert, examples=sales.examples, answers="a.jsonl") == first
    assert len(sales.asked) == sent < 100


def test_a_larger_budget_sends_only_the_difference_and_other_rows_have_their_own(sales):
    for texts, budget, sent in [(sales.texts[:60], 8, 8), (sales.texts[:60], 12, 12), (sales.texts[60:], 8, 20)]:
        answers = ask(texts * 2, sales.expert, describe=DESCRIBED, budget=budget, answers="a.jsonl")
        assert len(sales.asked) == len(set(sales.asked)) == sent
        assert len(answers) == budget and {answer.text for answer in answers} <= set(texts)


def test_the_last_of_the_budget_goes_to_doubtful_rows_outside_the_sample(sales, monkeypatch):
    monkeypatch.setattr(checks, "SAMPLE_ROWS", 30)
    odd = "Lot 17 -- 3 chairs & 1 stool?? ask Jo"
    ask([*sales.texts, None, odd, " "], sales.expert, examples=sales.examples, budget=32)
    assert odd in sales.asked[24:]


def test_a_poor_labeller_is_tested_and_dropped(sales):
    with pytest.warns(FieldcutWarning, match=r"muddler scored an F1 of 33, and fieldcut alone 100. Going on without"):
        assert ask(sales.texts, sales.muddler, examples=sales.examples) == []
    assert set(sales.asked) <= {example.text for example in sales.examples}


def test_the_trial_does_not_show_the_labeller_the_examples_that_it_is_tested_on(sales):
    def copier(messages):
        assert not any(text in messages[1]["content"] and text in messages[-1]["content"] for text in sales.by_text)
        return sales.expert(messages)

    ask(sales.texts, copier, examples=sales.examples, budget=6)
    assert sales.asked[:2] == [example.text for example in sales.examples[:2]]


def test_one_empty_reply_does_not_fail_the_trial(sales):
    replies = iter([""])
    answers = ask(sales.texts, lambda chat: next(replies, sales.expert(chat)), examples=sales.examples, budget=18)
    assert len(answers) == 12


def test_a_labeller_that_never_answers_is_not_sent_the_whole_budget(sales):
    with pytest.warns(FieldcutWarning, match="could be used"):
        assert ask(sales.texts, lambda chat: sales.expert(chat) and "I cannot.", describe=DESCRIBED) == []
    assert len(sales.asked) == 60


def test_a_labeller_whose_values_are_mostly_not_in_their_rows_is_dropped_even_without_a_trial(sales):
    def inventor(chat):
        return sales.expert(chat).replace('"text": "1', '"text": "0').replace('m", "text": "', 'm", "text": "the ')

    with pytest.warns(FieldcutWarning, match="could be used. Going on without it"):
        assert ask(sales.texts, inventor, examples=sales.examples[:1], budget=16) == []


def test_a_labeller_that_passes_the_trial_and_fails_on_other_rows_is_dropped(sales):
    def imitator(chat):
        reply = sales.expert(chat)
        is_trial = sales.asked[-1] in {example.text for example in sales.examples}
        return reply if is_trial else reply.replace('"text": "', '"text": "the ').replace('"the 1', '"1', 1)

    with pytest.warns(FieldcutWarning, match="could be used. Going on without it"):
        assert ask(sales.texts, imitator, examples=sales.examples, budget=6) == []


def test_an_answer_that_the_other_answers_contradict_is_the_least_confident(sales):
    replies = iter([sales.expert, sales.expert, lambda chat: sales.expert(chat).replace('"year"', '"town"', 1)])
    answers = ask(sales.texts, lambda chat: next(replies, sales.expert)(chat), describe=DESCRIBED, budget=48)
    wrong = [answer for answer in answers if answer != sales.by_text[answer.text]]
    assert wrong == [min(answers, key=lambda answer: answer.confidence)]


def test_the_users_example_outranks_an_earlier_answer(sales):
    first, *others = ask(sales.texts, sales.expert, describe=DESCRIBED, budget=8, answers="a.jsonl")
    corrected = [Record(first.text, first.spans[:1])]
    assert ask(sales.texts, sales.expert, examples=corrected, describe=DESCRIBED, budget=8, answers="a.jsonl") == others


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ({"describe": None}, "must be told the fields"),
        ({"describe": ["year"]}, "describe must say"),
        ({"budget": 0}, "budget is 0"),
        ({"model": None}, "Give a model's name"),
        ({"model": lambda _: {"year": "1900"}}, "returned a dict"),
    ],
)
def test_bad_arguments_name_the_remedy(sales, arguments, remedy):
    with pytest.raises(FieldcutError, match=remedy):
        ask(sales.texts, **{"model": sales.expert, "describe": DESCRIBED} | arguments)
