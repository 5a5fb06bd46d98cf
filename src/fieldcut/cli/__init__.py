"""The `fieldcut` command.

Each command is a module here, with `EXAMPLE`, `configure(parser)` and `run(args)`, which may return an exit code.
A command imports the library inside `run`, so that `--help` loads neither NumPy nor Numba.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from fieldcut import __version__
from fieldcut.cli.help import CommandParser
from fieldcut.errors import FieldcutError, FieldcutWarning

COMMANDS: dict[str, str] = {
    "cut": "cut a file into fields, learning from a few examples",
    "learn": "learn from examples, seed words or nothing, and save the model",
    "parse": "cut a file with a saved or built-in model",
    "evaluate": "score a model on labelled records, or cross-validate",
    "suggest": "choose the rows most worth labelling next",
    "label": "label rows on a local page, where the model proposes and you correct",
    "inspect": "show what each field learned; rename and merge fields",
    "convert": "convert examples between label formats",
}

_EXAMPLE = """example:
  Copy five rows of refs.txt into five.txt, and mark their fields:
    [A. Okafor](author), [Tides](title), [1998](date)
  Then cut the whole file:
    fieldcut cut refs.txt --examples five.txt -o refs.csv"""

# The garbage collector's threshold. Higher starts faster, since imports make many objects; lower frees memory sooner.
COLLECT_AFTER = 200_000

# A shell reports 128 plus the number of the signal that ended a program.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _WithoutPandas:
    """Hides pandas. No command needs it, but Arrow imports it wherever it is installed, which is slow."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    if argv is None:  # Run as a program, so settings of the whole process may change.
        _fill_closed_streams()
        if isinstance(sys.stdout, io.TextIOWrapper):  # A report may quote text that the locale cannot encode.
            sys.stdout.reconfigure(errors="backslashreplace")
        sys.meta_path.insert(0, _WithoutPandas())
        gc.set_threshold(COLLECT_AFTER)
        atexit.register(gc.freeze)  # Skips a slow garbage collection of Numba's objects at exit.
    try:
        try:
            return _run(_arguments(list(sys.argv[1:] if argv is None else argv)))
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except KeyboardInterrupt as stop:
        return getattr(stop, "exit_code", _INTERRUPTED)
    except BrokenPipeError:
        _abandon_output()
        return _PIPE_CLOSED
    except FieldcutError as error:
        return _fail(str(error))
    except OSError as error:
        if error.filename is None:
            _abandon_output()
        return _fail(f"{error.filename or 'input or output failed'}: {error.strerror or error}.")
    except MemoryError:
        return _fail("out of memory. Close other programs, or split the input.")


def _arguments(words: list[str]) -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "fieldcut", description="Cut messy strings into labelled fields.", epilog=_EXAMPLE, formatter_class=layout
    )
    parser.add_argument("--version", action="version", version=f"fieldcut {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True, parser_class=CommandParser)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words[:1] == [name]:
            module = import_module(f"fieldcut.cli.{name}")
            module.configure(command)
            command.finish(module.EXAMPLE)
            command.set_defaults(run=module.run)
    return parser.parse_args(words or ["--help"])


def _run(args: argparse.Namespace) -> int:
    from fieldcut.cli import terminal
    from fieldcut.cli.stopping import stopping_promptly

    with stopping_promptly(), warnings.catch_warnings(), terminal.compile_notice():
        warnings.simplefilter("default", FieldcutWarning)
        warnings.showwarning = lambda message, *_, **__: terminal.say(f"warning: {message}")
        return args.run(args) or 0


def _fail(message: str) -> int:
    from fieldcut.cli.terminal import say

    say(f"error: {message}")
    return 1


def _fill_closed_streams() -> None:
    """Give each closed standard stream's descriptor to the null device, or the next file opened would take it."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    if sys.stderr is None:  # `print` would send messages to standard output instead.
        sys.stderr = os.fdopen(2, "w", errors="backslashreplace")


def _abandon_output() -> None:
    """Discard standard output, or Python's flush at exit would report the same failure again."""
    if sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
