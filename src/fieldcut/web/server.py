"""The labelling page's routes, and the loopback socket that serves them."""

from __future__ import annotations

import hashlib
import json
import mimetypes
import secrets
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from fieldcut.errors import FieldcutError
from fieldcut.web.answers import Answer, Change, ConflictError
from fieldcut.web.guard import guarded
from fieldcut.web.session import Json, Session

EXPORTS = (".csv", ".xlsx", ".parquet", ".jsonl")
_PORTS = range(20_000, 30_000)  # Below the ports that systems hand out for outgoing connections


def serve(session: Session, port: int | None, ready: Callable[[str], None]) -> None:
    """Serve the page until interrupted. `ready` is given its address."""
    key = hashlib.sha256(bytes(session.answers.path.resolve())).hexdigest()[:16]
    token = secrets.token_urlsafe(18)
    app = guarded(_application(session, key, token), token)
    # The browser keeps unsent answers by port, so one answers file gets the same port each time if it can.
    with _listening(port, usual=_PORTS[int(key, 16) % len(_PORTS)]) as listener:
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False)
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int | None, usual: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", usual if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listening(0, usual)
        raise FieldcutError(f"port {port} cannot be used ({error}). Choose another, or leave --port out.") from error
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _application(session: Session, key: str, token: str) -> ASGIApp:
    def change(body: Json) -> Json:
        session.change([_change(data) for data in body["changes"]])
        return {"row": session.next_row() if body.get("next") else None, "state": session.state()}

    def rename(body: Json) -> Json:
        new = body["new"]
        if new is not None and not (isinstance(new, str) and new.strip()):
            raise FieldcutError("A field needs a name.")
        changes = [
            {"before": change.before and change.before.to_json(), "after": change.after and change.after.to_json()}
            for change in session.rename(body["old"], new)
        ]
        return {"changes": changes, "state": session.state()}

    actions: dict[str, Callable[[Json], object]] = {
        "about": lambda _: {
            "name": Path(session.source.name).name,
            "key": key,
            "answers": session.answers.path.name,
            "exports": EXPORTS,
        },
        "state": lambda _: session.state(),
        "next": lambda body: session.next_row(body.get("skip")),
        "row": lambda body: session.row(body["text"]),
        "table": lambda body: session.table(body["rows"], body["answered"]),
        "change": change,
        "rename": rename,
        "model": lambda _: _download(".fieldcut", session.finished_model().save),
        "export": lambda body: _download(body["suffix"], session.export),
    }
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say text/plain, which no browser will run.
    routes = [Route(f"/api/{path}", _endpoint(action), methods=["POST"]) for path, action in actions.items()]
    static = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Starlette(routes=[Mount(f"/{token}", routes=[*routes, static])])


def _endpoint(action: Callable[[Json], object]) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        try:
            result = await run_in_threadpool(action, await request.json())
        except FieldcutError as error:
            return _json({"error": str(error)}, 409 if isinstance(error, ConflictError) else 422)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            return _json({"error": f"The request was not understood ({error!r}). Reload the page."}, 400)
        return result if isinstance(result, Response) else _json(result)

    return respond


def _json(value: object, status: int = 200) -> Response:
    # Escaped to ASCII, since a text may hold a lone surrogate.
    return Response(json.dumps(value), status, media_type="application/json")


def _change(data: Any) -> Change:
    before, after = (data[side] and Answer.from_json(data[side], "The answer") for side in ("before", "after"))
    (text,) = {answer.record.text for answer in (before, after) if answer}
    return Change(text, before, after)


def _download(suffix: str, write: Callable[[Path], None]) -> Response:
    if suffix not in (*EXPORTS, ".fieldcut"):
        raise ValueError(suffix)
    folder = TemporaryDirectory(prefix="fieldcut-")  # Its finaliser tidies up if `write` fails.
    path = Path(folder.name, f"download{suffix}")
    write(path)
    return FileResponse(path, media_type="application/octet-stream", background=BackgroundTask(folder.cleanup))
