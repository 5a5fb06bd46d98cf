"""Where compiled kernels are kept between runs."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

# How long a folder may lie unused before it goes. Longer spares an idle install a compile; shorter saves a few MB.
STALE_SECONDS = 30 * 24 * 3600

_IMPORT = re.compile(rb"^from fieldcut\.([\w.]+) import", re.MULTILINE)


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

    A kernel holds its callees and its constants, but Numba notices a change only in the kernel's own file.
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
    """Other versions may still be installed, so only those that nobody has run for a while lose their kernels."""
    for folder in root.glob("kernels-*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder)
