"""Stopping on a signal, even while a kernel or the compiler keeps Python from running its handler."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fieldcut.atomic import discard_drafts

# How long a command may take to stop by itself: longer lets it tidy up, shorter feels more prompt.
GRACE_SECONDS = 0.7

_STOPS = (signal.SIGINT, signal.SIGTERM)


class Stopped(KeyboardInterrupt):
    """A signal has asked the command to stop."""

    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number  # As a shell reports a program that the signal ended.


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """SIGINT or SIGTERM raises `Stopped`. If the block is still running a moment later, the process ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    finished = threading.Event()
    sender, receiver = socket.socketpair()
    sender.setblocking(False)
    threading.Thread(target=_exit_if_stuck, args=(receiver, finished), daemon=True).start()

    def stop(number: int, _: object) -> None:
        received.append(number)
        sys.unraisablehook = lambda _: None  # The compiler's callbacks would print the interrupt and carry on.
        raise Stopped(number)

    handled = [number for number in _STOPS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, stop) for number in handled}
    wakeup, hook = signal.set_wakeup_fd(sender.fileno()), sys.unraisablehook
    try:
        yield
    except Exception:
        if received:  # Some libraries turn an interrupt into an error of their own.
            raise Stopped(received[0]) from None
        raise
    finally:
        finished.set()
        signal.set_wakeup_fd(wakeup)
        sys.unraisablehook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
        sender.close()


def _exit_if_stuck(receiver: socket.socket, finished: threading.Event) -> None:
    """Python writes each signal's number to the socket, even while the main thread is busy in compiled code."""
    with receiver:
        while numbers := receiver.recv(1):
            if numbers[0] in _STOPS and not finished.wait(GRACE_SECONDS):
                discard_drafts()
                os._exit(Stopped(numbers[0]).exit_code)
