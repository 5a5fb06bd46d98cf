"""Rerun both published studies, and write their tables and plots into docs/replication.md.

python benchmarks/papers.py [STUDY ...]      about six minutes of CPU time for all of them
python benchmarks/papers.py --quick          one run of each; prints, and writes nothing
"""

import argparse
import io
import re
import warnings
from contextlib import redirect_stdout

import papers_characters
import papers_fields
from common import DOCS, print_table

from fieldcut import FieldcutWarning
from fieldcut.atomic import replacing

STUDIES = {
    "all-text": papers_fields.from_all_text,
    "400-records": papers_fields.from_400_records,
    "semi-supervised": papers_fields.semi_supervised,
    "characters": papers_characters.leave_one_out,
}


def publish(study, table):
    """Replace what stands between the study's two comments in the page."""
    page = DOCS / "replication.md"
    block = re.compile(f"(<!-- {study} -->).*?(<!-- end -->)", re.DOTALL)
    text, found = block.subn(lambda match: f"{match[1]}\n\n{table}{match[2]}", page.read_text(encoding="utf-8"))
    if found != 1:
        raise SystemExit(f"{page} needs one <!-- {study} --> comment, and an <!-- end --> after it.")
    with replacing(page) as file:
        file.write(text.encode())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", metavar="STUDY", nargs="*", help=", ".join(STUDIES))
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    if not set(args.studies) <= set(STUDIES):
        parser.error(f"choose from: {', '.join(STUDIES)}")
    warnings.filterwarnings("ignore", "Fewer than", FieldcutWarning)  # Small draws are meant to be small.
    for study in args.studies or STUDIES:
        with redirect_stdout(io.StringIO()) as table:
            print_table(*STUDIES[study](args.quick))
        print(f"{study}\n\n{table.getvalue()}", end="", flush=True)
        if not args.quick:
            publish(study, table.getvalue())


if __name__ == "__main__":
    main()
