"""The examples of docs/your-learner.md."""

import shlex

import pandas as pd
import pytest

from helpers.doc_blocks import extract_blocks


@pytest.fixture
def blocks(working_directory):
    return dict(extract_blocks("your-learner.md"))


def test_command_writes_the_tables_for_a_paper(blocks, run_cli):
    _, *arguments = shlex.split(blocks["sh"].replace("\\\n", ""))
    result = run_cli(*arguments, "protocol.repeats=1", "n_jobs=1")
    assert result.exit_code == 0, result.stderr
    comparison = pd.read_csv("paper/comparison.csv").groupby("learner").size()
    assert comparison.to_dict() == dict.fromkeys(["dlsr", "euclidean", "fisher_weights"], 3)
    tests = pd.read_csv("paper/competitors.csv")
    assert set(tests["learner"]) == {"fisher_weights"}
    assert sorted(tests["competitor"]) == ["dlsr", "euclidean"]
    tuned_values = pd.read_csv("paper/tuned_values.csv").query("parameter == 'power'")
    assert list(tuned_values.groupby("dataset")["splits"].sum()) == [5] * 3


def test_notebook_example_ranks_the_learner(blocks, working_directory, monkeypatch):
    monkeypatch.syspath_prepend(working_directory)
    exec(blocks["python"], namespace := {})
    assert set(namespace["ranking"]["learner"]) == {"euclidean", "dlsr", "FisherWeights"}


def test_example_accepts_features_without_within_class_variance(blocks, run_harness):
    datasets = "datasets=[keel/zoo,keel/lymphography]"
    results = run_harness(datasets, "learner=fisher_weights", "learner.power=1", "n_jobs=1").results
    assert results.failures == ()
    assert results.summary["f1_macro"].min() > 0.5
