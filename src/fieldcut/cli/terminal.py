"""What a person sees on standard error: messages, progress and the notice that kernels are compiling."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fieldcut.text.display import harmless


def say(message: str) -> None:
    """Print a message on a line of its own, with its control characters made harmless."""
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase + "\n".join(map(harmless, message.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A function to call with a stage and the share of it that is done. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, share: None
        return
    from tqdm import tqdm

    with tqdm(total=1.0, leave=False, miniters=0, bar_format="{desc} {percentage:3.0f}% |{bar:30}| {elapsed}") as bar:

        def show(stage: str, share: float) -> None:
            if stage != bar.desc:
                bar.set_description_str(stage, refresh=False)
                bar.reset()
            bar.update(min(share, 1.0) - bar.n)

        yield show


@contextmanager
def compile_notice() -> Iterator[None]:
    """Say so, once, if a kernel is not in the cache."""
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        given = False

        def on_start(self, _: Any) -> None:
            if not self.given:
                self.given = True
                say("Compiling some code on its first use. It takes a little while, and later runs reuse it.")

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield
