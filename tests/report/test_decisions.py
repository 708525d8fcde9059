"""The bias-corrected estimate, thresholds, operating points and the time-order check."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_score, recall_score

from helpers.results import make_fold_predictions, make_results
from skewmetric.errors import InputError
from skewmetric.report.analysis.decisions import collect_decisions, compute_calibration_error
from skewmetric.report.analysis.threshold import DecisionTarget
from skewmetric.report.analysis.unbiased import check_time_order, estimate_selections
from skewmetric.report.columns import Pipeline
from skewmetric.report.overview.reporter import report_overview

PIPELINE = Pipeline("none", "euclidean", "knn7")
PROBABILITIES = np.random.default_rng(0).random(2000) ** 3
IS_POSITIVE = np.random.default_rng(1).random(2000) < 0.9 * PROBABILITIES


def make_competitors(signals, seed=0, **fields):
    """Return results whose pipelines share their test rows, as those of the harness do."""
    splits = make_fold_predictions(0, (240, 60), repeats=1)
    rows = [
        row | {key: split[key] for key in ("y_true", "group_ids")}
        for index, signal in enumerate(signals)
        for split, row in zip(
            splits,
            make_fold_predictions(signal, (240, 60), 1, (seed, index), learner=str(index)),
            strict=True,
        )
    ]
    return make_results(rows, **fields)


@pytest.mark.parametrize(
    ("score", "chance", "min_bias"),
    [("balanced_accuracy", 0.5, 0.04), ("average_precision", 0.2, 0.06)],
)
def test_estimate_is_at_chance_on_random_labels(score, chance, min_bias):
    selections = [
        estimate_selections(make_competitors([0] * 15, seed, score=score))[0] for seed in range(6)
    ]
    assert np.mean([s.cv_score for s in selections]) > chance + min_bias
    assert np.mean([s.unbiased_score for s in selections]) == pytest.approx(chance, abs=0.025)
    assert sum(s.low <= chance <= s.high for s in selections) >= 5


@pytest.mark.parametrize("score", ["accuracy", "brier"])
def test_clearly_best_pipeline_is_not_corrected(score):
    [selection] = estimate_selections(make_competitors([0, 0.7, 0.1], score=score))
    assert selection.pipeline.learner == "1"
    assert selection.unbiased_score == pytest.approx(selection.cv_score, abs=1e-9)


def test_interval_is_binomial_and_counts_groups_not_rows():
    rows = make_fold_predictions(0.4, (600, 400), repeats=1)
    [selection] = estimate_selections(make_results(rows, score="accuracy"))
    expected = binomtest(round(1000 * selection.cv_score), 1000).proportion_ci(method="wilson")
    assert (selection.low, selection.high) == pytest.approx(expected, abs=0.005)
    names = ("y_true", "y_pred", "class_scores", "group_ids")
    copies = [row | {name: row[name].repeat(4, axis=0) for name in names} for row in rows]
    [grouped] = estimate_selections(make_results(copies, score="accuracy"))
    assert (grouped.low, grouped.high) == pytest.approx(expected, abs=0.005)


def test_recall_and_precision_targets_select_the_extreme_threshold():
    def measure(threshold):
        alerts = threshold <= PROBABILITIES
        return precision_score(IS_POSITIVE, alerts), recall_score(IS_POSITIVE, alerts)

    threshold = DecisionTarget(min_recall=0.8).find_threshold(PROBABILITIES, IS_POSITIVE)
    assert 0.8 <= measure(threshold)[1] < 0.8 + 1 / IS_POSITIVE.sum()
    threshold = DecisionTarget(min_precision=0.6).find_threshold(PROBABILITIES, IS_POSITIVE)
    assert measure(threshold)[0] >= 0.6 > measure(threshold - 0.01)[0]
    precision, recall = measure(
        DecisionTarget(0.5, 0.62).find_threshold(PROBABILITIES, IS_POSITIVE)
    )
    assert precision >= 0.62 and recall >= 0.5
    assert DecisionTarget(false_negative_cost=9).find_threshold(PROBABILITIES, IS_POSITIVE) == 0.1


@pytest.mark.parametrize("min_recall", [None, 0.9])
def test_unreachable_target_names_the_highest_reachable_precision(min_recall):
    is_positive = IS_POSITIVE & (np.arange(2000) % 2 == 0)
    with pytest.raises(InputError, match="reachable precision") as error:
        DecisionTarget(min_recall, 0.99).find_threshold(PROBABILITIES, is_positive)
    maximum = float(str(error.value).split(" to ")[1][:5])
    assert 0 < DecisionTarget(min_recall, maximum).find_threshold(PROBABILITIES, is_positive) < 1
    with pytest.raises(InputError):
        DecisionTarget(min_recall, maximum + 0.002).find_threshold(PROBABILITIES, is_positive)


@pytest.mark.parametrize("values", [(1.5,), (0,), (None, "high"), (None, None, -1), (0.8, None, 5)])
def test_invalid_target(values):
    with pytest.raises(InputError, match="decision"):
        DecisionTarget(*values)


def test_operating_point_without_a_target_has_wilson_intervals():
    rows = make_fold_predictions(0.5, repeats=1)
    y_true, y_pred = (np.concatenate([row[key] for row in rows]) for key in ("y_true", "y_pred"))
    repeated = make_results(rows + [row | {"repeat": 1} for row in rows])
    point = collect_decisions(repeated, PIPELINE).estimate_operating_point()
    counts = [(y_true @ y_pred, y_pred.sum()), (y_true @ y_pred, y_true.sum()), (y_pred.sum(), 200)]
    for actual, (k, n) in zip(point, counts, strict=True):
        assert actual == pytest.approx((k / n, *binomtest(k, n).proportion_ci(method="wilson")))


def test_operating_point_and_reliability_are_not_optimistic():
    """On random scores, a threshold meets a precision on its own rows but not on others."""
    target, precisions = DecisionTarget(min_precision=0.33), []
    for seed in range(10):
        results = make_results(make_fold_predictions(0, seed=seed), decision_target=target)
        precisions.append(
            collect_decisions(results, PIPELINE).estimate_operating_point().precision.value
        )
    assert np.mean(precisions) == pytest.approx(0.25, abs=0.04)
    reliability = collect_decisions(results, PIPELINE).compute_reliability()
    assert reliability["rows"].sum() == 200
    assert compute_calibration_error(reliability) < 0.05


@pytest.mark.parametrize(("signal", "is_worse"), [(0.1, True), (0.8, False)])
def test_report_leads_with_the_time_order_only_if_it_is_worse(signal, is_worse):
    results = make_competitors([0.8])
    results = replace(results, time_ordered_results={"day": make_competitors([signal], seed=1)})
    [check] = check_time_order(results, estimate_selections(results)[0])
    assert check.is_worse == is_worse
    assert ("'day'" in report_overview(results).text[0]) == is_worse
