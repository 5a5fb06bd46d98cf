"""Stopping when asked, even while a kernel or the compiler keeps Python from noticing."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fieldcut.atomic import discard_drafts

# How long a command may take to stop by itself: longer lets it tidy up, shorter feels more prompt.
GRACE_SECONDS = 0.7

_STOPS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """Ctrl-C or a polite kill raises KeyboardInterrupt. If the block outlasts that, the process ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    finished = threading.Event()
    bell, ear = socket.socketpair()
    bell.setblocking(False)
    threading.Thread(target=_watch, args=(ear, finished), daemon=True).start()
    handler, wakeup = signal.signal(signal.SIGTERM, signal.default_int_handler), signal.set_wakeup_fd(bell.fileno())
    try:
        yield
    finally:
        finished.set()
        signal.set_wakeup_fd(wakeup)
        signal.signal(signal.SIGTERM, handler)
        bell.close()


def _watch(ear: socket.socket, finished: threading.Event) -> None:
    with ear:
        while heard := ear.recv(1):
            if heard[0] in _STOPS and not finished.wait(GRACE_SECONDS):
                discard_drafts()
                os._exit(128 + heard[0])
