"""What fieldcut raises and warns with. A message names the place, the cause and the remedy."""


def counted(count: int, noun: str) -> str:
    """`1 row`, or `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class FieldcutError(ValueError):
    """Input that fieldcut cannot use."""


class FieldcutWarning(UserWarning):
    """Input that fieldcut can use, but that is probably not what was meant."""
