"""What fieldcut raises and warns with. A message names the place, the cause and the remedy."""


class FieldcutError(ValueError):
    """Input that fieldcut cannot use."""


class FieldcutWarning(UserWarning):
    """Input that fieldcut can use, but that is probably not what was meant."""
