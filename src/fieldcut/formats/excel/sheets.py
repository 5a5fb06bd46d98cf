"""Reading a table from an Excel workbook."""

import pickle
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any
from zipfile import ZipFile

import numpy as np

from fieldcut import limits
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.excel.number_formats import GENERAL, is_identifier, shown, unambiguous
from fieldcut.formats.excel.workbook import Cells, Formatted, Sheet, Workbook
from fieldcut.formats.header import HEAD_ROWS, cell_text, find_column, find_header, note_title, text_column
from fieldcut.formats.opening import Input
from fieldcut.formats.source import CHUNK_CHARACTERS, CHUNK_ROWS, Reading, Rows, Source


@dataclass(frozen=True)
class Origin:
    """The workbook and sheet that a table came from."""

    file: Input
    book: Workbook
    sheet: Sheet


def read(file: Input, reading: Reading) -> Source:
    """The table on the sheet that is asked for, or else on the fullest sheet that has the text column."""
    file.keep()
    with damage_named(file.name):
        book = _workbook(file)
        sheet = _choose_sheet(file.name, book, reading)
        head = list(islice(book.rows(sheet), HEAD_ROWS))
        at, header, column = _layout(file.name, head, reading.column)
        body = _Spool(file.name, book.cells(sheet), at + 2, max(map(len, head[at:])))
    header += [""] * (body.width - len(header))
    above = [list(map(_value, row)) for row in head[:at]]
    note_title(file.name, above)

    def chunks() -> Iterator[Rows]:
        for first, cells in body:
            texts = [cell if type(cell) is str else _text(cell) for cell in cells[column]]
            columns = [list(map(_value, each)) if Formatted in set(map(type, each)) else each for each in cells]
            done = (first + len(texts)) / body.height
            yield Rows(first, texts, columns, done=done, shown=partial(_shown_column, cells))

    source = Source(
        file.name,
        "excel",
        chunks,
        header=tuple(header),
        column=column,
        above=above,
        size=body.height,
        detail=Origin(file, book, sheet),
    )
    check_computed(source, [column])
    return source


def shown_rows(file: Input) -> list[list[str]]:
    """What the cells of a workbook's first sheet show."""
    file.keep()
    with damage_named(file.name):
        book = _workbook(file)
        return [list(map(_shown, row)) for row in book.rows(book.sheets[0])]


def check_computed(source: Source, columns: Iterable[int] | None = None) -> None:
    """Refuse a sheet whose `columns`, or any of them, have a formula with no stored result."""
    cells = source.detail.sheet.uncomputed
    if missing := [cells[at] for at in (cells if columns is None else columns) if at in cells]:
        raise FieldcutError(
            f"{source.name}, cell {missing[0]}: its formula has no stored result. "
            "Open the workbook in a spreadsheet, recalculate it, and save it."
        )


class _Spool:
    """A sheet's cells in a temporary file that has no name, so that its XML is parsed once and memory stays small."""

    def __init__(self, name: str, runs: Iterable[Cells], top: int, width: int) -> None:
        """Keep the rows from `top` on."""
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[int] = []
        self._top, self.height, self.width = top, 0, width
        for rows, cells in _chunks(runs, top):
            self.height, self.width = rows.stop - top, int(cells.columns.max(initial=self.width))
            if self.height * self.width > limits.SHEET_CELLS:
                raise FieldcutError(
                    f"{name}: the sheet spans more than the limit of {limits.SHEET_CELLS:,} cells. "
                    "Clear stray cells far from the table, or save the sheet as CSV."
                )
            self._starts.append(self._file.tell())
            pickle.dump((rows, cells), self._file)

    def __iter__(self) -> Iterator[tuple[int, list[list[Any]]]]:
        """The index of each chunk's first row, and its columns."""
        for start in self._starts:
            self._file.seek(start)
            rows, cells = pickle.load(self._file)
            columns = np.full((self.width, len(rows)), None)
            columns[cells.columns - 1, cells.rows - rows.start] = cells.values
            yield rows.start - self._top, columns.tolist()


def _chunks(runs: Iterable[Cells], start: int) -> Iterator[tuple[range, Cells]]:
    """The rows from `start` to the last that holds a value, in chunks of the usual size."""
    held, sizes = Cells(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, object)), np.zeros(0, np.int64)
    for run in runs:
        run = run.part(start, run.rows[-1] + 1)
        held = Cells._make(map(np.append, held, run))
        sizes = np.append(sizes, [len(cell) if type(cell) is str else 1 for cell in run.values.tolist()])
        while held.rows.size:
            full = held.rows[np.cumsum(sizes) >= CHUNK_CHARACTERS]
            if (stop := int(full.min(initial=start + CHUNK_ROWS - 1)) + 1) > held.rows[-1] + 1:
                break
            yield range(start, stop), (chunk := held.part(start, stop))
            start, held, sizes = stop, held.part(stop, held.rows[-1] + 1), sizes[len(chunk.rows) :]
    if held.rows.size:
        yield range(start, held.rows[-1] + 1), held


def _workbook(file: Input) -> Workbook:
    archive = ZipFile(file.rewound())
    if (size := sum(part.file_size for part in archive.infolist())) > limits.WORKBOOK_BYTES:
        raise FieldcutError(
            f"{file.name}: unpacks to {size:,} bytes and the limit is {limits.WORKBOOK_BYTES:,}. "
            "Save the sheet as CSV, which has no limit."
        )
    return Workbook(archive)


def _choose_sheet(name: str, book: Workbook, reading: Reading) -> Sheet:
    titles = [sheet.title for sheet in book.sheets]
    if reading.sheet is not None:
        try:
            return book.sheets[find_column(name, titles, reading.sheet)]
        except FieldcutError:
            raise FieldcutError(f"{name}: no sheet is called {reading.sheet!r}. The sheets are {titles}.") from None
    visible = [sheet for sheet in book.sheets if sheet.is_visible] or book.sheets
    heads = [(sheet, list(islice(book.rows(sheet), HEAD_ROWS))) for sheet in visible]
    heads.sort(key=lambda pair: -sum(map(len, pair[1])))
    usable = [sheet for sheet, head in heads if _has_text(head, reading.column)]
    chosen = usable[0] if usable and reading.column else heads[0][0]
    if chosen in usable and len(usable) > 1:
        message = f"{name}: read the sheet {chosen.title!r}. Choose another with --sheet."
        warnings.warn(message, FieldcutWarning, stacklevel=2)
    return chosen


def _has_text(head: list[list[Any]], column: str | None) -> bool:
    try:
        _layout("", head, column)
    except FieldcutError:
        return False
    return True


def _layout(name: str, head: list[list[Any]], column: str | None) -> tuple[int, list[str], int]:
    values = [list(map(_value, row)) for row in head]
    at = find_header(values, column)
    header = list(map(_shown, head[at])) if head else []
    return at, header, text_column(name, header, values[at + 1 :], column)


def _value(cell: Any) -> Any:
    """What a cell holds. Digits that are formatted as a postcode or the like are text."""
    if type(cell) is not Formatted:
        return cell
    return shown(*cell) if type(cell.value) is int and is_identifier(cell.code) else cell.value


def _shown(cell: Any) -> str:
    """What a cell shows."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return shown(cell, GENERAL)
    return shown(*cell) if type(cell) is Formatted else cell_text(cell)


def _shown_column(cells: Sequence[Sequence[Any]], column: int) -> list[str]:
    return list(map(_shown, cells[column]))


def _text(cell: Any) -> str | None:
    """A cell as the text to cut."""
    if type(value := _value(cell)) in (int, float):
        return unambiguous(value, cell.code if type(cell) is Formatted else GENERAL)
    return None if cell is None else _shown(cell)


@contextmanager
def damage_named(name: str, passed: type[Exception] = FieldcutError) -> Iterator[None]:
    try:
        yield
    except (FieldcutError, MemoryError, passed):
        raise
    except Exception as error:  # A damaged workbook surfaces as whatever the zip, XML or cell parser happens to raise.
        raise FieldcutError(
            f"{name}: not a readable .xlsx workbook ({error}). Open it in a spreadsheet, and save it again as .xlsx "
            "with no password."
        ) from error
