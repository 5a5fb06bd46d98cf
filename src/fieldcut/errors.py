"""What fieldcut raises and warns with. A message names the place, the cause and the remedy."""

from numbers import Integral


def counted(count: int, noun: str) -> str:
    """`1 row`, or `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class FieldcutError(ValueError):
    """Input that fieldcut cannot use."""


class FieldcutWarning(UserWarning):
    """Input that fieldcut can use, but that is probably not what was meant."""


class LabelWarning(FieldcutWarning):
    """A label that has few examples, or that looks like a misspelling of another."""


def check_count(name: str, value: object, least: int = 0, most: int | None = None) -> None:
    """Refuse all but a whole number from `least` to `most`. NumPy's integers are whole numbers."""
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        allowed = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise FieldcutError(f"{name} is {value!r}. Give a whole number {allowed}.")
