"""Data frames: a column in and a table out, beside `Model.parse` on a list of the same texts.

python benchmarks/frames.py [--rows N] [--threads N ...]
"""

import argparse
import os

import pandas as pd
import polars as pl
import pyarrow as pa
from common import print_table, seconds
from tables import citations, training_data

import fieldcut


def routes(model, texts, **options):
    """Each route, from a column that is already in memory to the finished table."""
    in_pandas, as_objects = pd.Series(texts, dtype="string[pyarrow]"), pd.Series(texts, dtype=object)
    in_polars, in_arrow = pl.Series(texts), pa.array(texts)
    return {
        "Model.parse, a list to span arrays": lambda: model.parse(texts, **options),
        "Arrow": lambda: model.parse(in_arrow, **options).to_arrow(),
        "pandas": lambda: model.parse(in_pandas, **options).to_pandas(),
        "pandas, dtype object": lambda: model.parse(as_objects, **options).to_pandas(),
        "Polars": lambda: model.parse(in_polars, **options).to_polars(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, nargs="+", default=sorted({1, os.cpu_count()}))
    args = parser.parse_args()
    examples, unlabelled = training_data(0)
    model, texts, results = fieldcut.learn(unlabelled, examples=examples), citations(args.rows), []
    for route in routes(model, texts[:1000]).values():  # Compile every kernel before any clock starts.
        route()
    for threads in args.threads:
        times = {name: seconds(route, 1) for name, route in routes(model, texts, threads=threads).items()}
        alone = next(iter(times.values()))
        results += [[name, threads, f"{args.rows / t:,.0f}", f"{alone / t:.2f}"] for name, t in times.items()]
    print_table([f"{args.rows:,} citations", "threads", "rows a second", "share of Model.parse"], results)
