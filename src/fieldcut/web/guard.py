"""Who may talk to the server: only a page from its own loopback address that holds its token."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port passes, so that the page works through an SSH tunnel. Any other name may be a site's own, rebound to us.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(app: ASGIApp, token: str) -> ASGIApp:
    """`app`, for requests whose path starts with `token`. Unlike a cookie, a path is not sent to other ports."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"], token)
        await (PlainTextResponse(refusal, 403) if refusal else app)(scope, receive, send_with_headers)

    return guard


def _refusal(headers: Headers, path: str, token: str) -> str | None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return "This page answers only at 127.0.0.1 and localhost."
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return "This page answers no other site."
    if not secrets.compare_digest(path[1:].partition("/")[0].encode(errors="replace"), token.encode()):
        return "Open the whole address that `fieldcut label` printed. It is new each time the command starts."
    return None
