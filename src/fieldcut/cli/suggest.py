"""`fieldcut suggest`: the rows most worth labelling next."""

from argparse import ArgumentParser, Namespace

from fieldcut.atomic import protecting
from fieldcut.cli import options
from fieldcut.cli.terminal import say

EXAMPLE = """fieldcut suggest refs.txt -n 5 -o five.txt
  fieldcut suggest refs.txt -n 5 --examples five.txt -o more.txt"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-n", type=options.count, default=5, help="how many rows (default: 5)")
    parser.add_argument(
        "-o", "--output", metavar="OUT", default="-", help="a .txt file to mark up, a table to fill in, or .jsonl"
    )
    options.add_learning(parser)
    options.add_texts(parser)


def run(args: Namespace) -> None:
    import fieldcut
    from fieldcut.cli.overwriting import check_holds_no_examples, check_target
    from fieldcut.cli.training import learn_from, read_inputs
    from fieldcut.formats.registry import BY_SUFFIX, examples_suffix
    from fieldcut.jobs.examples import write_examples

    suffix = examples_suffix(args.output, ".txt")
    with protecting(args.output):
        check_target(args.output, [args.texts, *args.examples, args.seeds])
        check_holds_no_examples(args.output)
        inputs = read_inputs(args)
        if not inputs.texts:
            raise fieldcut.FieldcutError(f"{inputs.job.source.name}: every row is blank or labelled already.")
        examples = inputs.job.examples
        model = learn_from(args, inputs) if examples or inputs.seeds or args.fields else None
        rows = fieldcut.suggest(
            inputs.texts, args.n, examples=examples, model=model, encoder=args.encoder, seed=args.seed
        )
        write_examples(
            [inputs.texts[row] for row in rows], args.output, model.labels if model else (), BY_SUFFIX[suffix]
        )
    how = {".txt": "Mark each field as [text](name)"}.get(suffix, 'Give each record its "spans"')
    if BY_SUFFIX[suffix].is_table:
        how = "Copy each field into a column that has its name"
    say(f"Chose {len(rows):,} of the rows. {how}, then pass the file to `fieldcut cut` as --examples.")
