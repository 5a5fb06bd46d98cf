"""The labelling page's routes, and the loopback socket that serves them."""

from __future__ import annotations

import hashlib
import json
import mimetypes
import secrets
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from fieldcut.errors import FieldcutError
from fieldcut.web.actions import actions
from fieldcut.web.answers import Json
from fieldcut.web.guard import guarded
from fieldcut.web.session import Session
from fieldcut.web.store import ConflictError

_PORTS = range(20_000, 30_000)  # Below the ports that systems hand out for outgoing connections


class Server:
    """The page of one session, at `address`. The port is taken at once, and `run` serves it."""

    def __init__(self, session: Session, port: int | None) -> None:
        key = hashlib.sha256(bytes(session.answers.path.resolve())).hexdigest()[:16]
        token = secrets.token_urlsafe(18)
        # The browser keeps unsent answers by port, so one answers file gets the same port each time if it can.
        self._listener = _listening(port, usual=_PORTS[int(key, 16) % len(_PORTS)])
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}/{token}/"
        app = guarded(_application(session, key, token), token)
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False)
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until interrupted or stopped."""
        with self._listener:
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True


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
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say text/plain, which no browser will run.
    routes = [
        Route(f"/api/{path}", _endpoint(action), methods=["POST"]) for path, action in actions(session, key).items()
    ]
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
