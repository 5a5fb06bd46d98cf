"""The `kernel` decorator: Numba, without the GIL, cached in the user's own folder."""

import hashlib
import os
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

F = TypeVar("F", bound=Callable[..., Any])

# Reordering lets sums vectorise. The flags that assume away infinities and NaNs are left off.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "arcp", "nsz"}}
_CONFIG_LOCK = threading.Lock()


def kernel(function: F) -> F:
    """Compile `function` on its first call, or load it from the cache. It does not check bounds."""
    folder = _cache_folder()
    # Numba reads its cache folder from a global as it decorates; other libraries' kernels must not see ours.
    with _CONFIG_LOCK:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder or ""
        try:
            return cast(F, numba.njit(cache=folder is not None, **_OPTIONS)(function))
        finally:
            numba.config.CACHE_DIR = theirs


def step(function: F) -> F:
    """A part of a kernel: only other kernels call it, it allocates no array, and it is inlined into them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(F, numba.njit(**options, **_OPTIONS)(function))


@cache
def _cache_folder() -> str | None:
    """A writable folder named after all kernel sources, since Numba misses a change in a callee's file."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    kernels = b"".join(source for source in sources if b"fieldcut.compiled" in source or b"import numba" in source)
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("fieldcut")
    folder = Path(root, f"kernels-{hashlib.sha256(kernels).hexdigest()[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return str(folder) if os.access(folder, os.W_OK) else None
