"""Sending rows to a language model in batches, side by side, so that a fault costs at most its own rows."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from fieldcut.asking.answers import Answer, Answers, Stage
from fieldcut.asking.placing import place
from fieldcut.asking.prompt import Fields, Message, messages, most_useful, read_reply, schema
from fieldcut.asking.server import ContextError, Reply, RequestError, Server
from fieldcut.errors import FieldcutError
from fieldcut.evaluation.scores import score
from fieldcut.formats.opening import PathLike
from fieldcut.records import Record

Chat = Callable[[list[Message]], str]  # From chat messages to the text of the reply.

# A request ends at either size. Larger ones pay for the prompt less often; smaller ones lose less to a fault.
BATCH_ROWS, BATCH_CHARACTERS = 16, 1_500
REQUESTS_AT_ONCE = 4  # More is faster, and meets a rate limit sooner.
FAILURES_IN_A_ROW = 3  # Requests that may fail, each after its retries, before the server is taken to be down.


class Labeller:
    """A language model, the fields that it is asked for, and all that it has answered."""

    def __init__(self, model: str | Chat, fields: Fields, url: str | None = None, path: PathLike | None = None) -> None:
        """`model` is a name on the server at `url`, or a function. Its answers are kept in the file `path`."""
        if not (callable(model) or (isinstance(model, str) and model.strip())):
            raise FieldcutError(f"model is {model!r}. Give a model's name, or a function from messages to a reply.")
        self._model = Server(model, url) if isinstance(model, str) else model
        self.name: str = model if isinstance(model, str) else getattr(model, "__name__", type(model).__name__)
        self.host = self._model.host if isinstance(self._model, Server) else None
        self.fields = fields
        self.answers = Answers(path, self.name, fields)
        self.failed: dict[str, str] = {}  # Each row whose request failed, and why. A later run may send it again.
        self._failures_in_a_row = 0
        self._batch_rows = BATCH_ROWS

    @property
    def is_down(self) -> bool:
        return self._failures_in_a_row >= FAILURES_IN_A_ROW

    def label(
        self,
        texts: Sequence[str],
        examples: Sequence[Record],
        stage: Stage = "sample",
        guesses: Sequence[Record] = (),
        progress: Callable[[], None] = lambda: None,
    ) -> None:
        """Ask about `texts`, and add each to `answers` or `failed`. An answer notes whether it is one of `guesses`."""
        if isinstance(self._model, Server):
            self._model.connect()
        self.answers.add([])
        shown, guessed = most_useful(examples), {guess.text: guess for guess in guesses}
        pool = ThreadPoolExecutor(REQUESTS_AT_ONCE if self.host else 1)  # A function may not be safe in threads.
        try:
            jobs = [pool.submit(self._send, batch, shown, stage, guessed) for batch in self._batches(texts)]
            for job in as_completed(jobs):
                job.result()
                progress()
        finally:
            pool.shutdown(cancel_futures=True)

    def _batches(self, texts: Sequence[str]) -> Iterator[list[str]]:
        batch: list[str] = []
        for text in texts:
            if batch and (len(batch) == self._batch_rows or sum(map(len, batch)) + len(text) > BATCH_CHARACTERS):
                yield batch
                batch = []
            batch.append(text)
        if batch:
            yield batch

    def _send(self, texts: list[str], examples: list[Record], stage: Stage, guesses: dict[str, Record]) -> None:
        """One request. If it is too long for the model, its rows are halved, and then its examples."""
        if self.is_down:
            return
        try:
            reply = self._reply(messages(self.fields, examples, texts), texts)
        except ContextError as error:
            if len(texts) > 1:
                self._send(texts[: len(texts) // 2], examples, stage, guesses)
                self._send(texts[len(texts) // 2 :], examples, stage, guesses)
            elif len(examples) > 1:
                self._send(texts, examples[: len(examples) // 2], stage, guesses)
            else:
                self.failed[texts[0]] = str(error)
        except RequestError as error:
            self.failed |= dict.fromkeys(texts, str(error))
            self._failures_in_a_row += 1
        else:
            self._failures_in_a_row = 0
            if reply.is_cut_off and len(texts) > 1:
                self._batch_rows = min(self._batch_rows, len(texts) // 2)
            self.answers.add(list(self._answers(texts, examples, reply, stage, guesses)))

    def _reply(self, chat: list[Message], texts: Sequence[str]) -> Reply:
        if isinstance(self._model, Server):
            return self._model.reply(chat, schema(self.fields, texts))
        if not isinstance(text := self._model(chat), str | None):
            raise FieldcutError(f"{self.name} returned a {type(text).__name__}. Return the text of the model's reply.")
        return Reply(text or "")

    def _answers(
        self, texts: list[str], examples: list[Record], reply: Reply, stage: Stage, guesses: dict[str, Record]
    ) -> Iterator[Answer]:
        replies = read_reply(reply.text, len(examples), len(texts))
        if examples and all(example.spans for example in examples) and not any(replies):
            replies = [None] * len(texts)  # No field in any row, where every example has some, is no answer.
        placed = place(texts, [values or [] for values in replies], self.fields)
        for text, values, (record, unplaced) in zip(texts, replies, placed, strict=True):
            tokens = round(reply.tokens * len(text) / sum(map(len, texts)))
            if values is None:
                yield Answer(text, stage, tokens=tokens)
            else:
                agreed = text in guesses and not unplaced and not score([record], [guesses[text]]).mistakes
                yield Answer(text, stage, record, unplaced, tokens, agreed)
