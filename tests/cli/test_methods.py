from argparse import ArgumentParser
from inspect import signature
from pkgutil import resolve_name

import pytest

import fieldcut
from fieldcut.cli.methods import add_methods
from fieldcut.learning.learn import METHODS

pytestmark = pytest.mark.usefixtures("files")


def test_every_method_and_every_option_of_a_published_one_can_be_typed():
    parser = ArgumentParser()
    add_methods(parser)
    for method, learner in METHODS.items():
        assert parser.parse_args(["--method", method]).method == method
        if ".published." in learner:
            _, *options = signature(resolve_name(learner)).parameters
            assert all(f"--{option.replace('_', '-')} " in parser.format_help() for option in options)


def test_options_reach_the_method_and_em_reports_how_it_went(run):
    result = run("learn stock.txt --fields 2 --method hmm --stay 0.6 --boundary-tokens ; -o m")
    assert "EM converged after" in result.err
    assert fieldcut.load("m").cutter.tables.transitions[2, 1] == pytest.approx(0.2)


def test_cut_runs_the_character_model_on_augmented_examples(run):
    records = run("cut stock.txt --examples five.txt --method characters --window 2,3 --augment 10").records
    assert [span["text"] for span in records[-1]["spans"] if span["label"] == "year"] == ["2009"]


def test_an_option_of_another_method_is_refused(run):
    assert "no option 'stay'" in run("cut stock.txt --examples five.txt --stay 0.5").err
