"""The `kernel` decorator: Numba, without the GIL, cached in the user's own folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from fieldcut.compiled.cache import cache_folder, enable_cache
from fieldcut.compiled.compiler import KernelCompiler, Step, StepCompiler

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
# A kernel makes arrays only with these. One that makes none need not count references, and compiles much sooner.
_ALLOCATORS = {"empty", "zeros", "ones", "full", "arange", "copy"}
_CACHE = cache_folder(Path(__file__).parents[1])


def kernel(function: F) -> F:
    """Compile `function` on its first call, or load it from the cache. No index is checked, or may be negative."""
    allocates = not _ALLOCATORS.isdisjoint(function.__code__.co_names)
    compiled = numba.njit(pipeline_class=KernelCompiler, _nrt=allocates, **_OPTIONS)(function)
    if _CACHE is not None:
        enable_cache(compiled, _CACHE)
    return cast(F, compiled)


def entry_point(function: Any, *arguments: Any) -> Any:
    """A kernel, compiled for the types of these arguments. It is quicker to call, since it does not check its own."""
    return function.compile(tuple(map(numba.typeof, arguments)))


def step(function: F) -> F:
    """A part of a kernel: only other kernels call it, it allocates no array, and it is inlined into them."""
    options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": True, "_nrt": False, **_OPTIONS}
    return cast(F, Step(function, targetoptions=options, pipeline_class=StepCompiler))
