"""Calibration and the threshold-free scores, against scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from helpers.results import make_fold_predictions, make_fold_result, make_results
from skewmetric.calibration import fit_calibrator
from skewmetric.report.analysis.predictions import batch_predictions
from skewmetric.report.analysis.ranking import rank_pipelines
from skewmetric.report.analysis.scores import get_score_sign
from skewmetric.report.analysis.selection import select_best_candidate
from skewmetric.report.render.writer import build_fold_table


def calibrate(scores, y, has_probabilities=False):
    calibrator = fit_calibrator(scores[None], y, np.array([has_probabilities]))
    return calibrator.compute_probabilities(scores[None])[0]


def make_margins(row_count=4000):
    rng = np.random.default_rng(0)
    margins = rng.normal(size=row_count)
    return margins, (rng.random(row_count) < expit(2 * margins - 3)).astype(int)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_binary_calibration_is_platt_scaling_at_any_scale(scale):
    margins, y = make_margins()
    expected = LogisticRegression(C=1e9).fit(margins[:, None], y).predict_proba(margins[:, None])
    np.testing.assert_allclose(calibrate(scale * np.c_[-margins, margins], y), expected, atol=2e-3)


def test_calibration_undoes_class_weights_and_overconfidence():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(20_000, 3)) + np.array([2, 0, -1])
    y = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    distorted = softmax(3 * logits + [-6, 0, 3], axis=1)
    np.testing.assert_allclose(calibrate(distorted, y, True), softmax(logits, axis=1), atol=0.025)


def test_calibration_of_degenerate_scores():
    margins, y = make_margins()
    constant = calibrate(np.tile([0.3, 0.7], (len(y), 1)), y, True)
    np.testing.assert_allclose(constant[:, 1], y.mean(), atol=1e-3)
    inverted = calibrate(np.c_[margins, -margins], y)[:, 1]
    np.testing.assert_allclose(inverted, y.mean(), atol=2e-3)
    assert (np.diff(inverted[np.argsort(-margins)]) > 0).all()
    for separated in (np.eye(2)[y], np.where(np.eye(2)[y], np.inf, np.nan)):
        assert 0.99 < calibrate(separated, y)[np.arange(len(y)), y].min() < 1


@pytest.mark.parametrize(
    ("class_sizes", "positive"), [((90, 30), 1), ((30, 90), 0), ((60, 40, 20), 2)]
)
def test_weighted_scores_equal_scikit_learn(class_sizes, positive):
    rows = make_fold_predictions(0.5, class_sizes, repeats=1, positive=(positive,))
    rows += [row | {"class_scores": row["class_scores"].round(1)} for row in rows]  # ties
    [batch] = batch_predictions(make_results(rows).fold_results, np.repeat([0, 1], 5))
    weights = np.random.default_rng(0).poisson(size=(120, 3)).astype(float)
    y, columns = batch.y_true, [positive] if len(class_sizes) == 2 else [0, 1, 2]
    for series, weighting in np.ndindex(2, 3):
        weight = {"sample_weight": weights[:, weighting]}
        ranked = np.eye(len(class_sizes))[y][:, columns], batch.class_scores[series][:, columns]
        expected = {
            "average_precision": metrics.average_precision_score(*ranked, **weight),
            "roc_auc": metrics.roc_auc_score(*ranked, **weight),
            "log_loss": metrics.log_loss(y, batch.probabilities[series], **weight),
            "brier": metrics.brier_score_loss(y, batch.probabilities[series], **weight),
            "f1_macro": metrics.f1_score(y, batch.y_pred[series], average="macro", **weight),
            "mcc": metrics.matthews_corrcoef(y, batch.y_pred[series], **weight),
        }
        actual = {name: batch.compute_score(name, weights)[series, weighting] for name in expected}
        assert actual == pytest.approx(expected)


def test_fold_scores_use_a_calibrator_of_the_other_folds():
    rows = make_fold_predictions(0.5, repeats=1)
    y, scores = (
        np.concatenate([row[key] for row in rows[1:]]) for key in ("y_true", "class_scores")
    )
    y_test, test_scores = rows[0]["y_true"], rows[0]["class_scores"]
    platt = LogisticRegression(C=1e9).fit(np.diff(scores), y)
    actual = build_fold_table(make_results(rows)).iloc[0]
    expected = metrics.log_loss(y_test, platt.predict_proba(np.diff(test_scores)))
    assert actual["log_loss"] == pytest.approx(expected, abs=1e-3)
    assert actual["roc_auc"] == pytest.approx(metrics.roc_auc_score(y_test, test_scores[:, 1]))


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_class_smaller_than_the_fold_count_is_pooled():
    rows = make_fold_predictions(0.5, class_sizes=(57, 3), repeats=1)
    y, scores = (np.concatenate([row[key] for row in rows]) for key in ("y_true", "class_scores"))
    results = make_results(rows)
    expected = metrics.average_precision_score(y, scores[:, 1])
    assert results.summary["average_precision"].item() == pytest.approx(expected)
    assert build_fold_table(results)["average_precision"].isna().sum() == 2


@pytest.mark.parametrize("score", ["average_precision", "roc_auc", "log_loss", "brier"])
def test_the_stronger_signal_ranks_first_and_is_selected(score):
    rows = [
        row | {"learner": str(signal), "candidate": {"signal": signal}}
        for signal in (0.1, 0.8, 0.4)
        for row in make_fold_predictions(signal, repeats=1)
    ]
    ranking = rank_pipelines(make_results(rows, score=score))
    assert [pipeline.learner for pipeline in ranking.pipelines] == ["0.8", "0.4", "0.1"]
    assert ranking.frame["average_rank"].tolist() == [1, 2, 3]
    assert (get_score_sign(score) * ranking.frame[score]).is_monotonic_decreasing
    assert select_best_candidate(make_results(rows).fold_results, score) == {"signal": 0.8}


def test_scores_are_missing_without_class_scores():
    summary = make_results([make_fold_result([0, 1], [0, 1])]).summary
    assert summary[["average_precision", "log_loss"]].isna().all(axis=None)
