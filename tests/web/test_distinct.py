import fieldcut
from fieldcut import Record, Span
from fieldcut.web.distinct import oddest_first, texts_by_value


def test_a_word_among_years_comes_before_any_rare_year():
    years = {str(year): 1 + year % 7 for year in range(1950, 2020)}
    assert set(oddest_first(years | {"Wiley": 3, "199": 1})[:2]) == {"Wiley", "199"}


def test_values_are_those_of_the_records_with_answers_in_place_of_guesses(stock):
    examples = [Record(text, tuple(Span(*span) for span in stock[text])) for text in list(stock)[:5]]
    texts = ["- -", *(f"{text} (sold)" for text in stock), *stock]
    model, answer = fieldcut.learn(texts, examples=examples), Record(texts[1], (Span(2, 4, "town"),))
    records = [answer if record.text == answer.text else record for record in model.parse(texts)]
    for field in (*model.labels, None):
        expected = {}
        for record in records:
            for piece in (piece for piece, label in record.pieces() if label == field):
                expected.setdefault(piece if field else piece.strip("🚲-,£() "), set()).add(record.text)
        found = texts_by_value(field, [model.parse(texts[:9]), model.parse(texts[9:])], {answer.text: answer})
        assert {value: set(rows) for value, rows in found.items()} == {k: rows for k, rows in expected.items() if k}
