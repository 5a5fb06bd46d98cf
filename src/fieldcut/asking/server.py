"""Chat with an OpenAI-compatible server, and what each of its faults means."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from fieldcut.asking.prompt import Message
from fieldcut.errors import FieldcutError

# The client waits as long as Retry-After says, or else doubles its wait. Six tries outlast about twenty seconds of
# trouble; more would be slow to give up on a server that is down.
RETRIES = 6
_CONNECT_SECONDS = 10
_REPLY_SECONDS = 1_800  # A model on a laptop may write a few tokens a second, and take the requests one at a time.
_SHOWN_CHARACTERS = 300  # Of what a server says.

_ADDRESSES = "such as http://127.0.0.1:11434/v1 for Ollama"
_OVERFLOW = re.compile(r"context.(length|size|window)|too (long|large|many tokens)", re.IGNORECASE)
_NO_MODEL = re.compile(r"model\b.{0,100}(not found|not exist)|(invalid|unknown|no such) model", re.IGNORECASE)
# The options that a server may refuse, and the words in which it does.
_OPTIONS = {"response_format": re.compile("response.format|schema|grammar"), "temperature": re.compile("temperature")}


class Reply(NamedTuple):
    """What a language model wrote."""

    text: str
    tokens: int = 0  # Read and written, where the server counts them.
    is_cut_off: bool = False


class RequestError(Exception):
    """One request came to nothing, though others may succeed."""


class ContextError(RequestError):
    """A request is longer than the model can read."""


class Server:
    """One model on one server. Many threads may call `reply` at once."""

    def __init__(self, model: str, url: str | None = None) -> None:
        """The address is `url` or OPENAI_BASE_URL, and the key, if any, is OPENAI_API_KEY. Nothing is sent yet."""
        try:
            import openai
        except ImportError:
            raise FieldcutError('Asking needs an extra. In fieldcut\'s folder, run: pip install ".[llm]"') from None
        url = (url or os.environ.get("OPENAI_BASE_URL", "")).strip()
        self.model, self.host = model, _host(url)
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise FieldcutError("OPENAI_API_KEY has a character that no key has. Copy the key again.")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            max_retries=RETRIES,
            timeout=openai.Timeout(_REPLY_SECONDS, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),  # Rows go only to the host that was named.
        )
        self._refused: set[str] = set()
        self._models: list[str] | None = None

    def connect(self) -> None:
        """Refuse a wrong address at once, where a chat request would be retried. It asks only for a list of models."""
        import openai

        if self._models is not None:
            return
        try:
            listing = self._client.with_options(max_retries=0, timeout=_CONNECT_SECONDS).get("models", cast_to=object)
        except openai.APIConnectionError as error:
            raise FieldcutError(
                f"{self.host} does not answer ({self._shown(error.__cause__ or error)}). "
                "Start the server, or correct its address in --ask-url or OPENAI_BASE_URL."
            ) from None
        except (openai.APIError, ValueError):  # A server need not list its models.
            listing = None
        self._models = []
        match listing:
            case {"data": list(models)}:
                self._models = [str(model.get("id")) for model in models if isinstance(model, dict)]

    def reply(self, messages: Sequence[Message], schema: dict[str, Any]) -> Reply:
        """The model's reply. An option that the server refuses is left out from then on."""
        import openai

        wanted = {
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "rows", "strict": True, "schema": schema},
            },
            "temperature": 0,
        }
        options = {name: value for name, value in wanted.items() if name not in self._refused}
        while True:
            body = {"model": self.model, "messages": messages, **options}
            try:
                completion = self._client.post("chat/completions", body=body, cast_to=object)
            except openai.APIStatusError as error:
                del options[self._refused_option(error.status_code, error.message, [*options])]
            except (openai.APIError, ValueError) as error:
                raise RequestError(self._shown(error)) from None
            else:
                self._refused |= wanted.keys() - options.keys()
                return _reply_in(completion)

    def _refused_option(self, status: int, said: str, options: Sequence[str]) -> str:
        """Which of `options` to try without. Raises the error that fits, if none of them can be the cause."""
        if status in (401, 403):  # The server's words are left out, since they may quote part of the key.
            remedy = f"Check that OPENAI_API_KEY may use {self.model}" if self._key else "Put its key in OPENAI_API_KEY"
            raise FieldcutError(f"{self.host} refused access (status {status}). {remedy}.")
        if status < 500 and _NO_MODEL.search(said):
            offered = f" It has: {self._shown(', '.join(self._models))}." if self._models else ""
            raise FieldcutError(f"{self.host} has no model {self.model!r}. Correct the name after --ask.{offered}")
        if status < 400 or status in (404, 405):
            raise FieldcutError(
                f"{self.host} has no chat with {self.model!r} at that address (status {status}). Check the model's "
                f"name, and the address, which usually ends in /v1, {_ADDRESSES}."
            )
        if status == 413 or _OVERFLOW.search(said):
            raise ContextError(self._shown(said))
        named = [option for option in options if _OPTIONS[option].search(said)]
        if suspects := named or (options if status in (400, 422) else ()):
            return suspects[0]
        raise RequestError(self._shown(said))

    def _shown(self, said: object) -> str:
        """What a server or the client said, made short and without the key."""
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        return " ".join(text.split())[:_SHOWN_CHARACTERS].rstrip(".")


def _host(url: str) -> str:
    """The host and port of `url`, without any password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts.netloc.rpartition("@")[2]
    cause = "The server's address is not an http:// or https:// URL" if url else "No server is named"
    raise FieldcutError(f"{cause}. Give its address with --ask-url or OPENAI_BASE_URL, {_ADDRESSES}.")


def _reply_in(completion: object) -> Reply:
    tokens = 0
    match completion:
        case {"usage": {"total_tokens": int(total)}}:
            tokens = total
    match completion:
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            return Reply(str(message.get("content") or ""), tokens, choice.get("finish_reason") == "length")
    raise RequestError("its reply is not a chat completion")
