import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

from helpers.user_files import (
    load_wine_frame,
    read_fit_log,
    read_scores,
    write_custom_learner,
    write_dataset_file,
)
from skewmetric.cli.main import main
from skewmetric.filesystem import get_cache_directory


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("dataset=glas", "Did you mean 'glass'"),
        ("dataset=ecoli1", "keel/ecoli1"),
        ("lerner=dmbk", "Did you mean 'learner'"),
        ("learner=dmbk learner.lamda=1", "lam, n_components, solver"),
        ("-m learner=dmbk,lmnn,dbmk", "manifold_dlsr"),
        ("-m learner=dmbk learner.solver=paper,papr", "validated"),
        ("-m learner=dmbk learner.lam=1,-1", "lam must be"),
        ("-m learner=manifold_dlsr learner.embedding=pca,tsne", "isomap"),
        ("-m learner=lmnn learner.n_neighbors=3,0", "n_neighbors must be"),
        ("learner=dlsr learner.search={lamb:[1,2]}", "Did you mean 'lam'"),
        ("learner=euclidean learner.lam=1", "standardize"),
        ("learner=chebyshev evaluator=svm", "knn1"),
        ("-m sampler=smote sampler.k_neighbors=5,many", "k_neighbors"),
        ("sampler=smote_enn sampler.smote.k=3", "smote__k_neighbors"),
        ("-m evaluator.n_neighbors=3,0", "n_neighbors must be"),
        ("protocol.folds=1", "folds must be"),
        ("protocol.standardize=maybe", "true or false"),
        ("experiment=razavi_table22", "razavi_table2"),
        ("score=f2", "g_mean"),
        ("seed=x", "seed must be an integer >= 0"),
        ("n_jobs=0", "-1 for all cores"),
        ("learner=dmbk,lmnn", "Add -m"),
        ("-m score=accuracy,mcc", "cannot be swept"),
        ("glass", "key=value"),
        ("evaluator=svm evaluator.max_rows=100", "weighted_knn"),
        ("dataset=ar", "ARdatabase.html"),
        ("report={_target_:skewmetric.report.leaderboard.ablation,full:a,b:1}", "argument 'b'"),
    ],
)
def test_invalid_override_exits_before_fitting(run_cli, arguments, expected_message):
    result = run_cli(*arguments.split())
    assert result.exit_code == 2
    assert expected_message in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert not list(get_cache_directory().rglob("*.pack"))


def test_sweep_writes_one_table_and_plot(run_cli):
    sweep = ["learner=manifold_dlsr", "learner.latent_dim=range(1,6,4)", "learner.lam=0.1,10"]
    assert run_cli("-m", *sweep, "output=out").exit_code == 0
    assert read_scores("out")["learner"].nunique() == 4
    assert {".csv", ".md", ".tex", ".png", ".pdf"} <= {p.suffix for p in Path("out").glob("sweep*")}
    result = run_cli("learner=manifold_dlsr", "learner.latent_dim=5", "learner.lam=10")
    assert "Evaluations: 5 in the store, 0 to compute." in result.stderr


def test_resolved_config_is_printed_and_written(run_cli):
    overrides = "learner=dlsr", "learner.lam=3", "seed=7", "output=out"
    run_cli(*overrides)
    config = yaml.safe_load(Path("out/config.yaml").read_text())
    assert (config["seed"], config["learners"]["dlsr"]["lam"]) == (7, 3)
    assert config.pop("versions")["numpy"] == np.__version__
    assert config.pop("command") == f"skewmetric {' '.join(overrides)}"
    assert yaml.safe_load(run_cli(*overrides, "--cfg").stdout) == config


def test_default_output_directory_depends_on_the_config(run_harness):
    runs = [run_harness(f"learner={name}") for name in ("euclidean", "dlsr", "euclidean")]
    assert runs[0].output_directory == runs[2].output_directory != runs[1].output_directory


@pytest.mark.parametrize("name", ["Größe (cm)", "007", "a,b", "${oc.env:HOME}", "null", "[b]x"])
def test_column_names_on_the_command_line_are_literal(run_cli, name):
    frame = load_wine_frame().rename(columns={"target": name, "hue": "tönung"})
    arguments = [*write_dataset_file(frame, "my data (1).csv"), f"dataset.target={name}"]
    result = run_cli(*arguments, "dataset.drop=[tönung,ash]", "learner=euclidean", "output=o ut")
    assert result.exit_code == 0, result.stderr
    assert read_scores("o ut")["accuracy"].mean() > 0.9


def test_learner_is_appended_to_an_experiment_with_its_overrides(run_harness, working_directory):
    write_custom_learner(working_directory)
    experiment = ["experiment=compare", "learners=[euclidean]", "samplers=[none]", "evaluator=knn7"]
    run = run_harness(*experiment, "learner=custom", "learner.log=fits.log")
    assert set(run.results.summary["learner"]) == {"euclidean", "custom"}
    assert len(read_fit_log("fits.log")) == 10
    assert not list(working_directory.rglob("__pycache__"))


def test_dataset_listing_has_size_terms_and_presence(run_cli):
    lines = [" ".join(line.split()) for line in run_cli("datasets", "--all").stdout.splitlines()]
    assert "glass 214 9 6 8.4 yes" in lines
    assert "keel/ecoli1 336 7 2 3.4 yes" in lines
    assert any("CC BY 4.0" in line for line in lines)


def test_help_imports_no_heavy_library():
    command_line = [sys.executable, "-X", "importtime", "-m", "skewmetric", "--help"]
    result = subprocess.run(command_line, capture_output=True, text=True, check=True)
    assert "manifold_dlsr" in result.stdout
    assert not [name for name in ("numpy", "hydra") if name in result.stderr]


def test_published_dataset_accepts_one_positive_class(run_harness):
    run = run_harness("dataset=wdbc", "dataset.positive=benign", "learner=euclidean")
    [positive] = run.results.fold_results["positive"][0]
    assert run.results.datasets["wdbc"].classes[positive] == "benign"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_stream_may_have_any_encoding(working_directory, monkeypatch, encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", stream)
    assert main(["learner=euclidean", "output=結果"]) == 0
    assert rb"Written to \u7d50\u679c" in stream.buffer.getvalue()


@pytest.mark.parametrize(("override", "exit_code"), [("seed=0", 0), ("dataset.positive=x", 2)])
def test_control_characters_do_not_reach_the_terminal(run_cli, override, exit_code):
    frame = load_wine_frame()
    frame["target"] = frame["target"].map({0: "a\x1b[2Jb", 1: "c\x9b2Jd", 2: "e\x07\u202ef"})
    result = run_cli(*write_dataset_file(frame), "learner=euclidean", override)
    assert result.exit_code == exit_code
    assert r"a\x1b[2Jb" in result.stderr
    assert not set("\x1b\x9b\x07\u202e") & set(result.stdout + result.stderr)
