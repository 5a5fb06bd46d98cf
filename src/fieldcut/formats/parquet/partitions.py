"""A table that is stored as a folder of Parquet parts, as Spark, Hive and Arrow write it."""

import os
from pathlib import Path
from urllib.parse import unquote

from fieldcut.errors import FieldcutError
from fieldcut.formats.opening import Input, PathLike

_NULL = "__HIVE_DEFAULT_PARTITION__"


def parquet_parts(folder: PathLike) -> dict[Path, dict[str, str | None]]:
    """Each part in order of name, with the values that folders such as `year=2024` give it. Empty if there are none."""
    names = sorted(file.relative_to(folder) for file in Path(folder).rglob("*") if file.is_file())
    parts = {Path(folder, name): _partition(name) for name in names if not any(map(_is_bookkeeping, name.parts))}
    if not parts or not (any(part.suffix.lower() == ".parquet" for part in parts) or _is_parquet(min(parts))):
        if Path(folder, "_SUCCESS").exists():
            raise FieldcutError(
                f"{os.fspath(folder)}: a job wrote this folder, and it has no Parquet parts. "
                "Write the table as Parquet, or name one part."
            )
        return {}
    if any(Path(folder, log).is_dir() for log in ("_delta_log", ".hoodie")):
        raise FieldcutError(
            f"{os.fspath(folder)}: it is a Delta or Hudi table, whose parts include deleted rows. "
            "Export it as plain Parquet."
        )
    return parts


def _is_bookkeeping(name: str) -> bool:
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _is_parquet(path: Path) -> bool:
    """Hive gives its parts no extension."""
    file = Input(path)
    return file.rewound().read(5) == b"PAR1\x15"  # The mark of the format, then the start of a page header


def _partition(name: Path) -> dict[str, str | None]:
    pairs = (folder.split("=", 1) for folder in name.parent.parts if "=" in folder)
    return {unquote(key): None if value == _NULL else unquote(value) for key, value in pairs}
