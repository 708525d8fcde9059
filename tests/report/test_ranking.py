"""The ranking, the best pipeline and its significance tests."""

import numpy as np
import pandas as pd
import pytest

from helpers.results import make_fold_predictions, make_results
from skewmetric.errors import InputError
from skewmetric.report.analysis.ranking import (
    build_ranking_frame,
    rank_pipelines,
    select_best_pipeline,
)
from skewmetric.report.analysis.significance import compare_on_dataset, compare_over_tables
from skewmetric.report.columns import Pipeline
from skewmetric.report.overview.findings import describe_ranking
from skewmetric.report.stats import ALPHA, compute_paired_difference


def make_pipeline(learner):
    return Pipeline("none", learner, "knn7")


def make_comparison(signals):
    return [
        row
        for seed, (learner, signal) in enumerate(signals.items())
        for row in make_fold_predictions(signal, seed=seed, learner=learner)
    ]


def make_suite(dataset_count):
    return [
        row
        for d in range(dataset_count)
        for i, learner in enumerate(["euclidean", "middle", "best"])
        for row in make_fold_predictions(
            0.1 + 0.3 * i, repeats=1, seed=3 * d + i, dataset=f"d{d}", learner=learner
        )
    ]


def compute_differences(results):
    return compare_on_dataset(rank_pipelines(results), results.estimates, results.score)


def test_only_a_large_difference_is_significant():
    results = make_results(make_comparison({"euclidean": 0.2, "a": 0.9, "b": 0.88}))
    frame = build_ranking_frame(results)
    assert list(frame["rank"]) == [1, 2, 3]
    assert frame["f1_macro"].is_monotonic_decreasing
    best, second, baseline = map(make_pipeline, frame["learner"])
    assert select_best_pipeline(results) == best
    differences = compute_differences(results)
    assert {p: d.p < ALPHA for p, d in differences.items()} == {second: False, baseline: True}
    assert describe_ranking(results, rank_pipelines(results))[1:4] == [
        "A learned metric helped: it significantly outperforms the best pipeline without one.",
        f"Its difference from {second}, ranked second, is not significant: {differences[second]}.",
        "Its difference from euclidean + knn7, the best without a learned metric, is significant: "
        f"{differences[baseline]}.",
    ]


def test_selection_among_equivalent_pipelines_is_corrected():
    rows = make_comparison({f"learner{i}": 0.5 for i in range(60)})
    results = make_results(rows)
    folds = dict(iter(results.estimates.groupby("learner")))
    best_folds = folds[select_best_pipeline(results).learner]
    p_values = {n: compute_paired_difference(best_folds, folds[n], "f1_macro").p for n in folds}
    # The baseline is the pipeline with the smallest uncorrected p-value.
    baseline = min(p_values, key=p_values.get)
    assert p_values[baseline] < ALPHA
    rows = [row | {"learner": "euclidean"} if row["learner"] == baseline else row for row in rows]
    p = compute_differences(make_results(rows))[make_pipeline("euclidean")].p
    assert p == pytest.approx(min(1, 59 * p_values[baseline]))
    assert p >= ALPHA


def test_tied_pipelines_have_equal_ranks_and_keep_plan_order():
    rows = make_fold_predictions(0.5, learner="z") + make_fold_predictions(0.5, learner="a")
    assert list(build_ranking_frame(make_results(rows))["rank"]) == [1, 1]
    assert select_best_pipeline(make_results(rows)).learner == "z"


def test_pipeline_with_a_missing_fold_is_unranked():
    rows = make_fold_predictions(1, learner="partial")[1:] + make_fold_predictions(0.3)
    ranking = rank_pipelines(make_results(rows))
    assert ranking.pipelines == [make_pipeline("euclidean")]
    assert ranking.unranked_pipelines == [make_pipeline("partial")]
    assert ranking.describe_exclusions() == [
        "Not ranked because of missing scores: partial + knn7."
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (make_fold_predictions(1, learner="a")[1:] + make_fold_predictions(1)[:-1], "every fold"),
        ([], "every fold"),
        (make_fold_predictions(1) + make_fold_predictions(1, dataset="other"), "data, other"),
    ],
)
def test_selection_requires_one_nonempty_ranking(rows, message):
    with pytest.raises(InputError, match=message):
        select_best_pipeline(make_results(rows))


def test_datasets_with_one_source_table_count_once():
    results = make_results(make_suite(4), source_tables={"d0": "t", "d1": "t", "d2": "t"})
    scores = results.summary.query("learner == 'best'")["f1_macro"].to_numpy()
    ranking = rank_pipelines(results)
    expected = np.mean([scores[:3].mean(), scores[3]])
    assert ranking.frame["f1_macro"].iloc[0] == pytest.approx(expected)
    test = compare_over_tables(ranking)[make_pipeline("euclidean")]
    assert (test.win_count, test.p) == (2, 1)
    assert "this test cannot reach significance" in describe_ranking(results, ranking)[4]


def test_rank_tests_exclude_incomplete_datasets():
    results = make_results(make_suite(9)[:-1])
    ranking = rank_pipelines(results)
    assert ranking.excluded_datasets == ["d8"]
    expected = rank_pipelines(make_results(make_suite(8))).scores
    pd.testing.assert_frame_equal(ranking.scores, expected)
    # Eight positive differences have p = 2 / 2**8, which Holm's correction doubles for two tests.
    assert [(t.win_count, t.p) for t in compare_over_tables(ranking).values()] == [
        (8, 4 / 2**8)
    ] * 2
    paragraphs = describe_ranking(results, ranking)
    assert paragraphs[2].endswith("8 of 8 tables (Wilcoxon with Holm's correction, p = 0.016).")
    assert "exclude d8" in paragraphs[-1]
