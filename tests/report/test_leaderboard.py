"""The leaderboard and ablation reporters."""

import pandas as pd
import pytest
from PIL import Image
from scipy.stats import ttest_rel

from helpers.results import make_fold_predictions, make_results
from skewmetric.report.competitors import compare_with_reference
from skewmetric.report.leaderboard import ablation, leaderboard
from skewmetric.report.render.writer import write_report

SIGNALS = {"euclidean": 0.2, "sklearn_nca": 0.4, "balanced_metric": 0.8}
PIPELINES = [
    *(("none", learner, "knn7") for learner in SIGNALS),
    ("smote", "balanced_metric", "knn7"),
    ("none", "euclidean", "logistic"),
]


@pytest.fixture(scope="module")
def results():
    rows = [
        row
        for d in range(6)
        for i, (sampler, learner, evaluator) in enumerate(PIPELINES)
        for row in make_fold_predictions(
            1 if sampler == "smote" else SIGNALS[learner],
            repeats=1,
            seed=9 * d + i,
            dataset=f"d{d}",
            sampler=sampler,
            learner=learner,
            evaluator=evaluator,
            fit_time=0.1 * i + 0.01,
            predict_time=0.09,
        )
    ]
    return make_results(rows, source_tables={"d1": "d0", "d2": "d0"})


def test_each_source_table_counts_once(results, tmp_path):
    rows = results.summary.query("sampler == 'none' and evaluator == 'knn7'")
    scores = rows.pivot(index="dataset", columns="learner", values="f1_macro")
    scores = pd.concat([scores[:3].mean().to_frame().T, scores[3:]])
    interval = ttest_rel(scores["balanced_metric"], scores["euclidean"]).confidence_interval()

    table = leaderboard(results, tmp_path).tables[0].data
    assert list(table["learner"]) == [*reversed(SIGNALS), "logistic (reference)"]
    best = table.iloc[0]
    assert best["f1_macro"] == pytest.approx(scores["balanced_metric"].mean())
    assert (best["gain_over_euclidean_low"], best["gain_over_euclidean_high"]) == pytest.approx(
        interval
    )
    assert (best["average_rank"], best["fit_time"]) == pytest.approx((1, 0.21))


def test_output_files_contain_the_scores(results, tmp_path):
    summary = write_report(results, tmp_path, leaderboard)
    assert "6 datasets from 4 source tables" in summary
    assert "The best of all 5 pipelines is smote + balanced_metric + knn7" in summary
    scores = results.summary.set_index(["sampler", "learner", "evaluator", "dataset"])["f1_macro"]
    scores = scores.unstack()
    expected = scores.T.groupby(["d0", "d0", "d0", "d3", "d4", "d5"]).mean()

    grid = pd.read_csv(tmp_path / "grid.csv", index_col=[0, 1, 2])["f1_macro"]
    assert grid.to_dict() == pytest.approx(expected.mean().to_dict(), abs=1e-6)
    per_table = pd.read_csv(tmp_path / "per_table.csv", index_col="table")["sklearn_nca"]
    expected_scores = expected["none", "sklearn_nca", "knn7"].to_dict()
    assert per_table.to_dict() == pytest.approx(expected_scores, abs=1e-6)
    best_score = grid["none", "balanced_metric", "knn7"]
    assert rf"balanced\_metric & \textbf{{{best_score:.3f}}}" in (tmp_path / "grid.tex").read_text()
    for stem in ("critical_difference", "quality_against_time"):
        assert (tmp_path / f"{stem}.pdf").read_bytes().startswith(b"%PDF-")
        with Image.open(tmp_path / f"{stem}.png") as image:
            darkest, lightest = image.convert("L").getextrema()
        assert darkest < 50 and lightest > 240


def test_ablation_compares_with_the_full_learner(results, tmp_path):
    table = ablation(results, tmp_path).tables[0].data
    expected = table["f1_macro"] - table["f1_macro"][0]
    assert list(table["gain_over_balanced_metric"]) == pytest.approx(list(expected))


def test_leaderboard_without_results(tmp_path):
    assert "Nothing is ranked" in write_report(make_results([]), tmp_path, leaderboard)


def test_competitors_are_compared_with_the_reference(results, tmp_path):
    section = compare_with_reference(results, tmp_path, reference="logistic")
    table = section.tables[0].data.set_index("pipeline")
    scores = results.summary.set_index(["sampler", "learner", "evaluator", "dataset"])
    scores = scores["average_precision"].unstack().T.groupby(["d0"] * 3 + ["d3", "d4", "d5"]).mean()
    test = ttest_rel(scores["none", "sklearn_nca", "knn7"], scores["none", "euclidean", "logistic"])
    actual = table.loc["sklearn_nca + knn7"]
    assert (
        actual["average_precision_difference_low"],
        actual["average_precision_difference_high"],
    ) == pytest.approx(test.confidence_interval())
    assert actual["speedup_mean"] == pytest.approx(0.5 / 0.2)
    assert table.index[0] == "smote + balanced_metric + knn7"
