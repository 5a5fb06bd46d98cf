"""The `kernel` decorator: Numba, without the GIL, cached in the user's own folder."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from fieldcut.compiled.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    # Reordering lets sums vectorise. The flags that assume away infinities and NaNs are left off.
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    # Both only shorten the first run: nothing is called from C, and no kernel has an array expression to rewrite.
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}
_CACHE = cache_folder(Path(__file__).parents[1])
_CONFIG_LOCK = threading.Lock()


def kernel(function: F) -> F:
    """Compile `function` on its first call, or load it from the cache. It does not check bounds."""
    # Numba reads its cache folder from a global as it decorates; other libraries' kernels must not see ours.
    with _CONFIG_LOCK:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE or "")
        try:
            return cast(F, numba.njit(cache=_CACHE is not None, **_OPTIONS)(function))
        finally:
            numba.config.CACHE_DIR = theirs


def step(function: F) -> F:
    """A part of a kernel: only other kernels call it, it allocates no array, and it is inlined into them."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_OPTIONS)(function))
