import pytest

from fieldcut.records import checked
from fieldcut.values.conventions import conventions_of
from fieldcut.values.spans import amounts_of

generator = pytest.importorskip("fieldcut.money.generator", reason="needs num2words")


@pytest.mark.parametrize("model", ["money", "price"])
def test_a_seed_fixes_the_records_and_all_their_markup_is_expanded(model):
    records = generator.generate(model, 3000, 7)
    assert records == generator.generate(model, 3000, 7) != generator.generate(model, 3000, 8)
    assert all(checked(record, "generated") == record for record in records)
    assert not set("".join(record.text for record in records)) & set("{|}<>⟦⟧")


def test_the_reader_can_read_nearly_all_that_is_generated():
    spans = [(record.text, span) for record in generator.generate("money", 3000, 7) for span in record.spans]
    found = (amounts_of(text, [(span.start, span.end)], conventions_of(None)) for text, span in spans)
    assert sum(any(amount.value is not None for _, amount in amounts) for amounts in found) > 0.99 * len(spans)
