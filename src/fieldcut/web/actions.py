"""What the page can ask for. Each action takes a JSON object, and returns another or a file."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from fieldcut.errors import FieldcutError
from fieldcut.formats.registry import WRITERS
from fieldcut.records import is_name
from fieldcut.values.schema import TYPES
from fieldcut.web.answers import Change, Json
from fieldcut.web.export import Settings
from fieldcut.web.session import Session
from fieldcut.web.snapshot import Snapshot

# The format of an export whose input has no extension that can be written, by the kind of input. Text becomes CSV.
_USUAL_EXPORTS = {"excel": ".xlsx", "parquet": ".parquet", "json": ".jsonl"}


def actions(session: Session, key: str) -> dict[str, Callable[[Json], object]]:
    """Each action by its name. `key` identifies the answers file in the browser's storage."""

    def reply(row: Callable[[Snapshot], Json | None] = lambda _: None, changes: Sequence[Change] = ()) -> Json:
        """A row and the state from one snapshot, so that they agree on the fields' names."""
        now = session.look()
        return {"row": row(now), "state": session.state(now), "changes": [change.to_json() for change in changes]}

    def about(_: Json) -> Json:
        source = session.input.source
        suffix = Path(source.name).suffix.lower()
        return {
            "name": Path(source.name).name,
            "column": session.input.column if len(source.header) > 1 else None,
            "key": key,
            "asker": session.asker and session.asker.model,
            "answers": session.answers.path.name,
            "exports": WRITERS,
            "suffix": suffix if suffix in WRITERS and suffix != ".txt" else _USUAL_EXPORTS.get(source.kind, ".csv"),
            "types": TYPES,
        }

    def state(_: Json) -> Json:
        session.follow_input()
        return reply()

    def next_row(body: Json) -> Json:
        if body.get("skip") is not None:
            session.skip(body["skip"])
        return reply(lambda now: session.next_row(now, body.get("check")))

    def change(body: Json) -> Json:
        changes, wanted = list(map(Change.from_json, body["changes"])), body.get("next")
        made = session.answers.apply(changes, body.get("renames"), body.get("cancel"))
        return reply(lambda now: None if wanted is None else session.next_row(now, wanted.get("check")), made)

    def rename(body: Json) -> Json:
        if not is_name(body["old"]) or not (body["new"] is None or is_name(body["new"])):
            raise FieldcutError("A field needs a name.")
        return reply(changes=session.answers.rename(body["old"], body["new"]))

    def table(body: Json) -> Json:
        now, search, length = session.look(), body["search"], body["length"]
        if body["view"] == "values":
            return now.values(body["field"], body["value"], search, length)
        views = {"unsure": now.least_confident, "answered": now.latest_answers, "asked": now.asked_rows}
        return views[body["view"]](search, length)

    def export(body: Json) -> Response:
        suffix = body.pop("suffix")
        if suffix not in WRITERS:
            raise ValueError(suffix)
        return _download(suffix, lambda path: session.export(path, Settings(**body)))

    return {
        "about": about,
        "state": state,
        "next": next_row,
        "row": lambda body: reply(lambda now: now.row(body["text"], bool(body.get("drawn")))),
        "change": change,
        "rename": rename,
        "table": table,
        "columns": lambda body: session.decline(body["declined"]),
        "model": lambda _: _download(".fieldcut", session.finished_model().save),
        "export": export,
    }


def _download(suffix: str, write: Callable[[Path], Sequence[str] | None]) -> Response:
    """The file that `write` makes, with the notes that it returns in a header."""
    folder = TemporaryDirectory(prefix="fieldcut-")  # Its finaliser tidies up if `write` fails.
    path = Path(folder.name, f"download{suffix}")
    headers = {"Fieldcut-Notes": json.dumps(write(path) or [])}
    return FileResponse(path, 200, headers, "application/octet-stream", BackgroundTask(folder.cleanup))
