"""What the page can ask for. Each action takes a JSON object, and returns another or a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from fieldcut.errors import FieldcutError
from fieldcut.records import is_name
from fieldcut.web.answers import Change, Json
from fieldcut.web.session import Session
from fieldcut.web.snapshot import Snapshot

EXPORTS = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl")
_EXPORT_OF_KIND = {"excel": ".xlsx", "parquet": ".parquet", "json": ".jsonl"}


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
            "exports": EXPORTS,
            "suffix": suffix if suffix in EXPORTS else _EXPORT_OF_KIND.get(source.kind, ".csv"),
            "types": [],
            "typed": {},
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
        "export": lambda body: _download(body["suffix"], session.export),
    }


def _download(suffix: str, write: Callable[[Path], None]) -> Response:
    if suffix not in (*EXPORTS, ".fieldcut"):
        raise ValueError(suffix)
    folder = TemporaryDirectory(prefix="fieldcut-")  # Its finaliser tidies up if `write` fails.
    path = Path(folder.name, f"download{suffix}")
    write(path)
    return FileResponse(path, media_type="application/octet-stream", background=BackgroundTask(folder.cleanup))
