"""The command as a real process: pipes, terminals, signals and a full disk."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import fieldcut
from fieldcut.cli import COMMANDS

pty = pytest.importorskip("pty", reason="needs POSIX signals and terminals")
resource = pytest.importorskip("resource", reason="needs POSIX resource limits")

ROW = b"oak table; Hull (1999)\n"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def python(*words, env=None, **options):
    env = {**os.environ, "PYTHONPATH": str(Path(fieldcut.__file__).parents[1]), **(env or {})}
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # A background job ignores Ctrl-C.
    return subprocess.Popen([sys.executable, *words], env=env, **(PIPES | heeding | options))


def start(line, **options):
    return python("-m", "fieldcut", *line.split(), **options)


def in_frame(body, **options):
    """A process whose command is `body`."""
    code = f"import sys, fieldcut.cli.parse as command\ndef run(args):\n{body}\ncommand.run = run\n"
    return python("-c", code + "sys.exit(sys.modules['fieldcut.cli'].main(['parse', 'a', 'b']))", **options)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_an_example_without_loading_numpy(command):
    out, imports = python("-X", "importtime", "-m", "fieldcut", *command.split(), "--help").communicate()
    assert b"example:" in out and b"numpy" not in imports


def test_cut_reads_and_writes_pipes(files):
    out, err = start("cut - --examples five.txt").communicate(Path("stock.txt").read_bytes())
    assert out.count(b'"label": "year"') == 60 and b"\x1b" not in out + err


def test_a_terminal_gets_colour_but_never_the_texts_own_controls(model):
    ours, theirs = pty.openpty()
    start("parse stock.fieldcut -", stdout=theirs, env={"NO_COLOR": ""}).communicate(ROW + b"\x1b]0;title\x07 lamp\n")
    shown = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert b"[Hull]\x1b[2m(town)" in shown and b"\x1b]" not in shown and b"\x07" not in shown


def test_a_report_survives_a_locale_that_cannot_spell_it(model):
    fieldcut.load("stock.fieldcut").rename({"town": "Köln"}).save("stock.fieldcut")
    out, err = start("inspect stock.fieldcut", env={"PYTHONIOENCODING": "ascii"}).communicate()
    assert rb"K\xf6ln" in out and not err


def test_a_closed_pipe_is_quiet(model):
    Path("big.txt").write_bytes(ROW * 30_000)
    with start("parse stock.fieldcut big.txt") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_half_way_keeps_the_old_output(model, stop):
    Path("out.jsonl").write_text("old")
    before = set(Path().iterdir())
    with start("parse stock.fieldcut - -o out.jsonl") as process:
        process.stdin.write(ROW * 40_000)  # More than a pipe holds, so this returns once the command is at work.
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait(30) == (-stop if stop == signal.SIGKILL else 128 + stop) and process.stderr.read() == b""
    assert Path("out.jsonl").read_text() == "old"
    assert set(Path().iterdir()) == before or (stop == signal.SIGKILL and sys.platform != "linux")


def test_ctrl_c_stops_a_command_that_does_not_notice_it():
    body = """
    from fieldcut.atomic import replacing
    with replacing("out.csv"):
        while True:
            try:
                print(flush=True), sys.stdin.read()
            except KeyboardInterrupt:
                pass"""
    with in_frame(body) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130 and not list(Path().iterdir())


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_full_disk_keeps_the_old_output(run, model, name):
    run(f"parse stock.fieldcut stock.txt -o {name}")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    process = start(
        f"parse stock.fieldcut stock.txt -o {name}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    _, err = process.communicate()
    assert process.returncode == 1 and err.startswith(f"error: {name}: cannot be written".encode())
    assert err.count(b"\n") == 1 and {path: path.read_bytes() for path in Path().iterdir()} == before


def test_compiling_is_announced_once():
    _, err = in_frame("    import numba; numba.njit(lambda: 1)(), numba.njit(lambda: 2)()").communicate()
    assert err.count(b"Compiling") == 1


@pytest.mark.parametrize(
    ("closed", "line", "code", "message"),
    [
        (1, "parse stock.fieldcut stock.txt", 1, b"error: Standard output is closed"),
        (1, "evaluate stock.fieldcut five.txt", 1, b"error: Standard output is closed"),
        (1, "convert five.txt -o five.jsonl", 0, b"Converted 5 records."),
        (0, "convert - -o five.jsonl", 1, b"error: Standard input is closed"),
        (2, "convert five.txt -o five.jsonl", 0, b""),
    ],
)
def test_a_closed_standard_stream_matters_only_if_it_is_needed(model, closed, line, code, message):
    process = start(line, preexec_fn=lambda: os.close(closed))
    out, err = process.communicate()
    assert (process.returncode, out) == (code, b"") and err.startswith(message) and err.count(b"\n") <= 1
