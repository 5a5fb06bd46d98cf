"""Compiling a large kernel in a second process, while this one compiles those that it needs first."""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from numba.core import event

from fieldcut.compiled.cache import KernelCache

# Collecting garbage, and tidying up at the end, would only delay the process that waits for this.
_PROGRAM = "import gc, os; gc.disable(); from {0.__module__} import {0.__name__} as run; run(); os._exit(0)"


@contextmanager
def compiling_ahead(kernel: Any, compile_it: Callable[[], object]) -> Iterator[None]:
    """Once the block compiles anything, run `compile_it` in another process, which puts `kernel` in the cache.

    The block waits for that process when it needs the kernel. If the process fails, the block compiles it as usual.
    """
    cache = kernel._cache

    class Starter(event.Listener):  # type: ignore[misc]
        is_due = isinstance(cache, KernelCache) and (os.cpu_count() or 1) > 1

        def on_start(self, started: Any) -> None:
            if self.is_due and started.data["dispatcher"] is not kernel:
                with suppress(OSError):
                    command, none = [sys.executable, "-BP", "-c", _PROGRAM.format(compile_it)], subprocess.DEVNULL
                    cache.writer = stack.enter_context(subprocess.Popen(command, stdin=none, stdout=none, stderr=none))
                    stack.callback(cache.writer.kill)
            self.is_due = False

        def on_end(self, _: Any) -> None:
            gc.freeze()  # The compiler makes millions of objects, and collecting them would take a tenth of its time.

    with ExitStack() as stack, event.install_listener("numba:compile", Starter()):
        yield
