"""The built-in `money` and `price` models, and the generated text that is all they learn from."""

from pathlib import Path

BUILT_IN = {name: Path(__file__).with_name(f"{name}.fieldcut") for name in ("money", "price")}
