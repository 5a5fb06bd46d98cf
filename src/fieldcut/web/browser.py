"""Opening the page in a browser. Other users can read a browser's arguments, so the token must not be among them."""

import html
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def browsing(address: str, folder: Path) -> Iterator[None]:
    """Open a private file that leads on to `address`, and remove it when the block ends.

    The file goes under `folder`, since a sandboxed browser cannot see the system's temporary one.
    """
    with TemporaryDirectory(prefix=".fieldcut-", dir=folder) as private:
        page = Path(private, "open.html").resolve()
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(address)}">', "utf-8")
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
