"""The default method with only a number of fields, and with only seed words."""

import json

import numpy as np
from common import SHARED, print_table
from protocol import DRAWS, arguments, for_each, scored, unlabelled

import fieldcut

FIELDS = {"cora": 13, "ads": 11}


def rows_of(name, split):
    seeds = json.loads((SHARED / "data" / name / "seeds.json").read_text(encoding="utf-8"))
    rows = []
    for given, options in ((f"fields={FIELDS[name]}", {"fields": FIELDS[name]}), ("seeds", {"seeds": seeds})):
        models = [fieldcut.learn(unlabelled(name), seed=seed, **options) for seed in DRAWS]
        runs = [scored(model, name, split, mapped="fields" in options) for model in models]
        tokens, f1 = np.array([(run["token"], run["f1"]) for run in runs]).T
        rows.append([name, given, tokens.mean(), tokens.min(), f1.mean()])
    return rows


if __name__ == "__main__":
    tables = for_each(rows_of, list(FIELDS), arguments(__doc__).split)
    print_table(["set", "given", "token accuracy", "worst seed", "span F1"], [row for rows in tables for row in rows])
