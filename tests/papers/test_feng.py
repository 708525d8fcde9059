"""The reporters and claims of Feng's paper."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier

from helpers.dataset_configs import make_image_bytes, make_source, write_files
from helpers.results import make_fold_result, make_results
from skewmetric.papers.feng.claims import (
    evaluate_majority_bias,
    evaluate_recall_stability,
    evaluate_superiority,
)
from skewmetric.papers.feng.differences import (
    compute_mean_difference,
    compute_pooled_difference,
    get_split_scores,
)
from skewmetric.papers.feng.lambda_sweep import report_lambda_sweep
from skewmetric.papers.feng.methods import COMPETITORS, DISPLAY_NAMES
from skewmetric.papers.feng.scores import report_imbalance_series, report_means
from skewmetric.papers.feng.times import report_fit_times, report_speed

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
Y_TRUE = np.repeat([0, 1], 100)


def make_rows(true_positives, repeats=10, **columns):
    """Return results with `true_positives[learner]` ± 1 of 100, and no false positive."""
    rng = np.random.default_rng(0)
    return [
        make_fold_result(
            Y_TRUE,
            Y_TRUE * (np.arange(200) < 100 + count + rng.integers(-1, 2)),
            learner=learner,
            repeat=repeat,
            **columns,
        )
        for learner, count in true_positives.items()
        for repeat in range(repeats)
    ]


def make_holdout_results(rows, **fields):
    return make_results(rows, partition_protocols=frozenset(), **fields)


def list_verdicts(claims):
    return [claim.verdict for claim in claims]


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_figure_3_equals_scikit_learn(run_cli):
    arguments = "experiment=feng_figure3 learners=[euclidean] protocol.repeats=3 n_jobs=1 output=o"
    assert run_cli(*arguments.split()).exit_code == 0

    def score_positive_classes(model, X, y):
        scores = precision_recall_fscore_support(
            y, model.predict(X), labels=[0, 2], average="micro"
        )
        return dict(zip(("Precision", "Recall", "F-measure"), scores, strict=False))

    wine = make_source("wine").load()
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    expected = cross_validate(
        KNeighborsClassifier(1), wine.X, wine.y, cv=folds, scoring=score_positive_classes
    )
    table = pd.read_csv("o/table.csv").set_index("score")
    for score in ("Precision", "Recall", "F-measure"):
        repeats = expected[f"test_{score}"].reshape(3, 5).mean(axis=1)
        actual = table.loc[score, ["mean", "maximum"]].tolist()
        assert actual == pytest.approx([repeats.mean(), repeats.max()], abs=1e-4)
    assert Path("o/figure.pdf").read_bytes().startswith(b"%PDF-")


@pytest.mark.parametrize("name", [*(f"table{number}" for number in range(6, 14)), "summary_times"])
def test_unavailable_dataset_is_listed_as_not_run(run_cli, monkeypatch, name):
    monkeypatch.delenv("SKEWMETRIC_DATA", raising=False)
    result = run_cli(f"experiment=feng_{name}", "output=o")
    assert result.exit_code == 0
    assert "not run" in Path("o/table.md").read_text(encoding="utf-8")
    assert "SKEWMETRIC_DATA" in result.stdout
    assert {row["verdict"] for row in read_rows(Path("o/claims.csv"))} == {"not run"}


def test_table_4_checks_the_published_ratios(run_cli, working_directory, monkeypatch):
    faces = {
        f"orl/s{n // 10 + 1}/{n % 10 + 1}.pgm": make_image_bytes(n, "PPM", (4, 4))
        for n in range(400)
    }
    monkeypatch.setenv("SKEWMETRIC_DATA", str(write_files(working_directory / "data", faces)))
    assert run_cli("experiment=feng_table4", "output=o").exit_code == 0
    table = pd.read_csv("o/table.csv").set_index("Dataset")
    assert table.loc["glass", ["Rows", "Smallest", "Largest"]].tolist() == [214, 9, 76]
    assert table.Status[["orl", "ar"]].tolist() == ["read", "not run"]
    assert [row["verdict"] for row in read_rows(Path("o/claims.csv"))] == [
        *["holds"] * 2,
        "not run",
    ]
    assert Path("o/figure.png").exists()


def test_conclusion_uses_the_splits_of_the_tables():
    def list_splits(grid):
        entries = (
            {"use": entry} if isinstance(entry, str) else entry for entry in grid["protocols"]
        )
        return grid["datasets"], [entry | {"name": None} for entry in entries]

    def load_experiment(name):
        return yaml.safe_load((EXPERIMENTS / f"feng_{name}.yaml").read_text())

    experiments = [
        load_experiment(name)
        for name in ("figure3", "figure5", "table6", "table7", "table8", "table9")
    ]
    experiments[0]["datasets"] += load_experiment("figure4")["datasets"]
    assert list(map(list_splits, load_experiment("summary")["grids"])) == list(
        map(list_splits, experiments)
    )


@pytest.mark.parametrize(
    ("lmnn", "expected"),
    [(60, ["does not hold", "holds"]), (80, ["does not hold", "cannot tell"])],
)
def test_superiority_requires_every_competitor(lmnn, expected):
    true_positives = dict.fromkeys(COMPETITORS, 50) | {"lmnn": lmnn, "dmbk_paper": 55, "dmbk": 80}
    claims = evaluate_superiority(make_holdout_results(make_rows(true_positives)), "data")
    assert list_verdicts(claims) == expected
    assert "best competitor, LMNN" in claims[1].measurement


def test_missing_competitor_gives_no_verdict():
    true_positives = dict.fromkeys(COMPETITORS[1:], 50) | {"dmbk": 90}
    assert set(
        list_verdicts(evaluate_superiority(make_holdout_results(make_rows(true_positives)), "data"))
    ) == {"not run"}


def test_subsets_of_one_table_count_once():
    gains = {"a1": 10, "a2": 30, "b": 5, "c": 8}
    rows = [
        row
        for name, gain in gains.items()
        for row in make_rows({"dmbk": 50 + gain}, 1, dataset=name)
    ]
    results = make_holdout_results(rows, source_tables={"a1": "a", "a2": "a"})
    recall = get_split_scores(results, "recall")["dmbk"]
    expected = stats.ttest_1samp([recall.iloc[:2].mean(), *recall.iloc[2:]], 0)
    actual = compute_mean_difference(results, recall)
    assert (actual.low, actual.high) == pytest.approx(expected.confidence_interval())


def test_pooled_difference_equals_welch_interval():
    rows = make_rows({"dmbk": 50}, 10, dataset="a") + make_rows({"dmbk": 70}, 6, dataset="b")
    results = make_holdout_results([row | {"n_train": 10**12} for row in rows])
    recall = get_split_scores(results, "recall")["dmbk"]
    expected = stats.ttest_ind(recall["a"] / 2, -recall["b"] / 2, equal_var=False)
    actual = compute_pooled_difference(results, recall)
    assert (actual.low, actual.high) == pytest.approx(expected.confidence_interval())


def test_time_summary_uses_the_splits_of_both_tables():
    def list_protocols(name):
        protocols = yaml.safe_load((EXPERIMENTS / f"feng_{name}.yaml").read_text())["protocols"]
        return {(p.get("train_rows", 2000), p.get("pca", 30), p["repeats"]) for p in protocols}

    assert list_protocols("summary_times") == list_protocols("table11") | list_protocols("table12")


def test_imbalance_series_compares_the_first_and_last_protocol():
    protocols = {
        "5 and 7": dict.fromkeys(DISPLAY_NAMES, 80),
        "5 and 9": dict.fromkeys(DISPLAY_NAMES, 10),
        "5 and 11": dict.fromkeys(DISPLAY_NAMES, 60) | {"dmbk": 79},
    }
    rows = [
        row
        for name, true_positives in protocols.items()
        for row in make_rows(true_positives, protocol=name)
    ]
    results = make_holdout_results(rows)
    claims = evaluate_recall_stability(results)
    assert list_verdicts(claims) == ["holds", "does not hold", "holds"]
    assert claims[0].estimate.startswith("+0.200")
    section = report_imbalance_series(results, Path(), "faces", "")
    recall = section.tables[0].display_frame.query("Score == 'Recall'")
    assert recall["Images"].tolist() == list(protocols)
    assert recall["BalancedMetric"].tolist() == pytest.approx([0.8, 0.1, 0.6], abs=0.01)


def test_substitute_features_are_labeled_and_give_no_verdict():
    results = make_holdout_results(
        make_rows(dict.fromkeys(COMPETITORS, 50) | {"dmbk": 90, "dmbk_paper": 10})
    )
    original = report_means(results, Path(), "Corel", "", macro=True)
    assert list_verdicts(original.claims) == ["does not hold", "holds"]
    datasets = {"data": replace(results.datasets["data"], notes=("Texture.",), is_substitute=True)}
    section = report_means(replace(results, datasets=datasets), Path(), "Corel", "", macro=True)
    assert list_verdicts(section.claims) == ["not run"] * 2
    [table] = section.tables
    assert "substitute" in table.title and table.note.startswith("Texture.")
    assert set(table.data["dataset"]) == {"data (substitute)"}


def test_speed_claims_use_time_ratios():
    seconds = {
        "xing": (1, 2),
        "cmm": (0.01, 0.02),
        "itml": (1, 1),
        "lmnn": (1, 8),
        "dmbk_paper": (4, 16),
        "dmbk": (0.5, 1),
    }
    rows = [
        make_fold_result(
            [0, 1], [0, 1], learner=name, protocol=str(size), repeat=repeat, fit_time=times[size]
        )
        for size in (0, 1)
        for name, times in seconds.items()
        for repeat in range(3)
    ]
    results = make_holdout_results(rows)
    claims = report_speed(results, Path()).claims
    claims += report_fit_times(results, Path(), "rows", "", ["lmnn", "dmbk"]).claims
    assert list_verdicts(claims) == ["does not hold", "holds", "holds", "holds", "does not hold"]
    assert "Xing 2 (" in claims[1].measurement and "LMNN 4 (" in claims[1].measurement


def test_published_lambda_is_compared_with_every_other_value():
    counts = {"dmbk_paper": {0: 20, 0.05: 50, 1: 80}, "dmbk": {0: 20, 0.05: 50, 1: 30}}
    rows = [
        row
        for solver in counts
        for lam, count in counts[solver].items()
        for row in make_rows(
            {f"{solver} lam={lam}": count},
            base_key=("data", "cv", "none", solver, "knn7"),
            swept_values={"learner.lam": lam},
        )
    ]
    results = make_holdout_results(rows + make_rows({"dmbk_start": 99}))
    section = report_lambda_sweep(results, Path(), 0.05)
    assert [figure.name for figure in section.figures] == ["sweep"]
    assert list_verdicts(section.claims) == ["does not hold", "holds", "holds", "holds"]
    assert "best other value, 1:" in section.claims[0].measurement
    frame = section.tables[0].display_frame
    assert list(frame) == ["Lambda", "DMBK paper", "DMBK validated", "DMBK start"]
    assert list(frame["Lambda"]) == ["0", "0.05", "1", "none"]


def test_low_positive_recall_counts_as_majority_bias():
    true_positives = dict.fromkeys(COMPETITORS, 50) | {"dmbk_paper": 5, "dmbk": 90}
    claims = evaluate_majority_bias(make_holdout_results(make_rows(true_positives)))
    assert list_verdicts(claims) == ["holds", "does not hold", "holds"]
    assert "+0.33" in claims[0].measurement
