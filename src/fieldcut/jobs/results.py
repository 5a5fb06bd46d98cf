"""Writing a source's rows with their fields, in the format of the output's extension."""

import os
from collections.abc import Iterator, Mapping, Sequence

from fieldcut.formats.jsonl.reading import tabulated
from fieldcut.formats.opening import PathLike, same_file, writing
from fieldcut.formats.output import WORKING, Output, Result, Shape, Table
from fieldcut.formats.registry import BY_SUFFIX, function, output_suffix
from fieldcut.formats.source import Rows, Source
from fieldcut.jobs.filling import Filling
from fieldcut.jobs.finishing import exploded_records
from fieldcut.jobs.job import Changes
from fieldcut.jobs.tables import laid_out
from fieldcut.models.parsed import Parsed


def fitted(source: Source, path: PathLike) -> Source:
    """`source`, in the shape that the output `path` needs. One that cannot go there is refused before any work."""
    if os.fspath(path) == "-":  # Which also stands for no output at all
        return source
    form = BY_SUFFIX[suffix := output_suffix(path)]
    source = tabulated(source) if source.kind == "json" and form.is_table else source
    _check_formulas(source, suffix)
    if form.check:
        function(form.check)(source)
    return source


def write_results(
    path: PathLike,
    source: Source,
    filling: Filling,
    results: Iterator[Result],
    shape: Shape = WORKING,
    cite: Mapping[str, str] | None = None,
) -> Changes:
    """Write the rows of `source`, which has been `fitted` to `path`, with their fields."""

    def table() -> Table:
        return laid_out(source, results, filling, changes, shape, suffix, in_place)

    changes, suffix, in_place = Changes(), output_suffix(path), same_file(path, source.name)
    if shape.explode and not BY_SUFFIX[suffix].is_table:
        source, results = exploded_records(source, results, shape.explode)
    stale = () if filling.stamp is None else (*filling.fields.values(), *filling.derived, filling.stamp)
    output = Output(source, suffix, results, table, in_place, stale, cite or {})
    _check_formulas(source, output.suffix)
    with writing(path) as file:
        function(BY_SUFFIX[output.suffix].write)(file, output)
    return changes


def write_parsed(parsed: Parsed, path: PathLike, columns: Mapping[str, Sequence[str | None]] | None = None) -> None:
    """Write texts, any other `columns`, and their fields, in any output format."""
    columns = {"text": parsed.texts[:], **(columns or {})}
    rows = Rows(0, parsed.texts, list(columns.values()))
    source = Source("-", "text", lambda: iter([rows]), header=tuple(columns))
    write_results(path, source, Filling(), iter([Result(rows, parsed)]))


def _check_formulas(source: Source, suffix: str) -> None:
    """Only a copy of a workbook keeps its formulas. Any other output with its columns needs their results."""
    if source.kind == "excel" and suffix != ".txt" and not source.keeps_workbook(suffix):
        from fieldcut.formats.excel.sheets import check_computed

        check_computed(source)
