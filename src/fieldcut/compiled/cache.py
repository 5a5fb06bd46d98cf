"""Keeping compiled kernels between runs. A cache that is damaged or cannot be written costs only a compile."""

import hashlib
import os
import pickle
import re
import shutil
import subprocess
import threading
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, serialize

# A folder unused for this long is deleted. Longer saves a rarely used install a compile; shorter saves a few MB.
STALE_SECONDS = 30 * 24 * 3600

_IMPORT = re.compile(rb"^from fieldcut\.([\w.]+) import", re.MULTILINE)
_CONFIG_LOCK = threading.Lock()


def enable_cache(dispatcher: Any, folder: Path) -> None:
    """Keep the compiled forms of a Numba function in `folder`, if they can be written there."""
    # Numba reads its cache folder from a global; other libraries' kernels must not see ours.
    with _CONFIG_LOCK:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            with suppress(OSError, RuntimeError):  # Numba raises the second when it has nowhere to write.
                cache = KernelCache(dispatcher.py_func)
                cache._cache_file = _CheckedFiles(cache._cache_file)
                dispatcher._cache = cache
        finally:
            numba.config.CACHE_DIR = theirs


def cache_folder(package: Path) -> Path | None:
    """A writable folder for the kernels of `package`, outside it, or None if there can be none."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen, "fieldcut") if chosen else platformdirs.user_cache_path("fieldcut")
    folder = root / f"kernels-{fingerprint(package)}"
    try:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            _remove_stale(root)
        os.utime(folder)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def fingerprint(package: Path) -> str:
    """A hash of each module that has compiled code, and of all that those import.

    A compiled kernel includes its callees and constants, but Numba notices a change only in the kernel's own file.
    """
    sources = {}
    for folder, _, names in os.walk(package):
        prefix = Path(folder).relative_to(package).parts
        for name in names:
            if name.endswith(".py"):
                module = ".".join((*prefix, name[:-3])).removesuffix(".__init__")
                sources[module] = Path(folder, name).read_bytes()
    needed = [module for module, source in sources.items() if b"\nfrom fieldcut.compiled" in source]
    for module in needed:  # The list grows as it is read.
        needed += {name.decode() for name in _IMPORT.findall(sources[module])}.difference(needed) & sources.keys()
    return hashlib.sha256(b"".join(sources[module] for module in sorted(needed))).hexdigest()[:16]


def _remove_stale(root: Path) -> None:
    """Delete the kernels of versions that have not run for a while. Other versions may still be in use."""
    for folder in root.glob("kernels-*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, without its fallback folders, where a kernel would outlive a change to its callees."""

    writer: subprocess.Popen[bytes] | None = None  # A process that is compiling this kernel

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = caching.CompileResultCacheImpl._locator_classes[:1]

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self.writer:
            self.writer.wait()
        return super().load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _CheckedFiles:
    """The cache files of one kernel. Each entry has a checksum, since damaged machine code would crash the process."""

    def __init__(self, files: Any) -> None:
        self._files = files
        self.flush = files.flush

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # Unpickling damaged bytes can raise anything.
            checksum, entry = self._files.load(key)
            if zlib.crc32(entry) == checksum:
                saved_key, data = pickle.loads(entry)
                return data if saved_key == key else None  # After a failed save, the index may name another's file.
        return None

    def save(self, key: Any, data: Any) -> None:
        entry = serialize.dumps((key, data))
        checked = zlib.crc32(entry), entry
        try:
            self._files.save(key, checked)
        except Exception:  # The index is damaged, so start a new one.
            self.flush()
            self._files.save(key, checked)
