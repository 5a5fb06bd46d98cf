"""Twenty rows chosen by `suggest` in four rounds of five, and how many tokens that asks a person to label."""

import numpy as np
from common import SETS, print_table, reference, texts_of
from protocol import DRAWS, arguments, drawn, for_each, learned, mean_over_draws, read, scored, with_mean

import fieldcut

NAMES = (*SETS, "ad_facts")


def tokens_in(records):
    return sum(len(reference.TOKEN.findall(record["text"])) for record in records)


def rounds(name, counts, seed, encoder=False, examples=(), model=None, choose=fieldcut.suggest):
    """The examples and their model after each round. Only `train` has labels to give, so rows are chosen from it."""
    train = read(f"{name}/train")
    for count in counts:
        rows = choose(texts_of(train), count, examples=examples, model=model, seed=seed)
        examples = [*examples, *(train[row] for row in rows)]
        model = learned(name, examples, encoder=encoder, seed=seed)
        yield examples, model


def run(name, encoder, split, seed):
    """F1, and the tokens labelled."""
    *_, (examples, model) = rounds(name, (5, 5, 5, 5), seed, encoder)
    return scored(model, name, split)["f1"], tokens_in(examples)


def figures(name, encoders, split):
    chosen = [figure for encoder in encoders for figure in mean_over_draws(run, name, encoder, split)]
    return [*chosen, np.mean([tokens_in(drawn(name, 20, draw)) for draw in DRAWS])]


if __name__ == "__main__":
    args = arguments(__doc__, encoder="also learn with the encoder")
    titles = ["F1", "tokens", *["F1, encoder", "tokens, encoder"] * args.encoder, "tokens in 20 random rows"]
    found = np.array(for_each(figures, NAMES, [False, True][: 1 + args.encoder], args.split)).T.tolist()
    rows = [
        [title, *(figure if "F1" in title else round(figure) for figure in with_mean(row))]
        for title, row in zip(titles, found, strict=True)
    ]
    print_table(["", *SETS, "mean", "ad_facts"], rows)
