"""`fieldcut inspect`: what each field learned, and renaming and merging fields."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

import fieldcut
from fieldcut.atomic import check_writable, protecting, replacing
from fieldcut.cli.terminal import say
from fieldcut.errors import FieldcutError

EXAMPLE = "fieldcut inspect refs.fieldcut --rename 3=author 5=author -o named.fieldcut"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file saved by `fieldcut learn`")
    parser.add_argument(
        "--rename",
        metavar="OLD=NEW",
        type=_pair,
        nargs="+",
        action="extend",
        default=[],
        help="give a field a new name; fields given one name are merged",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="where the renamed model goes (default: over MODEL, unless fields merge), or an .html page",
    )
    parser.add_argument("--html", metavar="PAGE", help="also write the report as one self-contained page")


def run(args: Namespace) -> None:
    from fieldcut.cli.overwriting import check_model_name
    from fieldcut.formats.opening import check_output
    from fieldcut.jobs.corrections import check_keeps_corrections

    is_page = args.output is not None and Path(args.output).suffix.lower() in (".html", ".htm")
    pages = [page for page in (args.html, is_page and args.output) if page]
    target = args.model if is_page or args.output is None else args.output
    if {Path(page).resolve() for page in pages} & {Path(args.model).resolve(), Path(target).resolve()}:
        raise FieldcutError(f"{pages[0]}: the page would overwrite the model. Give it another name.")
    names = dict(args.rename)
    if target != args.model and not names:
        raise FieldcutError(f"{target}: with no --rename, the only output is the page. End its name with .html.")
    if target != args.model:
        check_model_name(target)
    if len(names) < len(set(args.rename)):
        raise FieldcutError("--rename gives one field two names. Give each field one.")
    check_output("-")
    for path in [*pages, target] if names else pages:
        check_writable(path)
        check_keeps_corrections(path)
    with protecting(target, *pages):
        given = fieldcut.load(args.model)
        model = given.rename(names)
        if len(set(model.labels)) < len(set(given.labels)) and (is_page or args.output is None):
            raise FieldcutError(f"{args.model}: merging fields cannot be undone. Say where the new model goes with -o.")
        report = fieldcut.inspect(model)
        for page in pages:
            with replacing(page) as file:
                file.write(report.to_html(Path(target).name).encode())
        if names:
            model.save(target)
            say(f"Saved the model as {target}.")
    print(report)


def _pair(text: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in text.partition("="))
    if not old or not new:
        raise ArgumentTypeError(f"{text!r} is not OLD=NEW, as in 3=author")
    return old, new
