"""Scores against scikit-learn and imbalanced-learn."""

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score, sensitivity_score, specificity_score
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier

from helpers.results import make_fold_predictions, make_fold_result, make_results
from skewmetric.report.analysis import scores
from skewmetric.report.analysis.estimates import score_folds
from skewmetric.report.analysis.per_class import (
    compute_class_recalls,
    compute_precision_recall,
    list_confusion_counts,
)
from skewmetric.report.render.writer import build_fold_table, write_report


def compute_expected_scores(y_true, y_pred, positive):
    pooled = {"labels": list(positive), "average": "micro", "zero_division": 0}
    binary = np.isin(y_true, positive), np.isin(y_pred, positive)
    return {
        "accuracy": metrics.accuracy_score(y_true, y_pred),
        "balanced_accuracy": metrics.balanced_accuracy_score(y_true, y_pred),
        "f1_macro": metrics.f1_score(y_true, y_pred, average="macro"),
        "precision_macro": metrics.precision_score(
            y_true, y_pred, average="macro", zero_division=0
        ),
        "precision": metrics.precision_score(y_true, y_pred, **pooled),
        "recall": metrics.recall_score(y_true, y_pred, **pooled),
        "f1": metrics.f1_score(y_true, y_pred, **pooled),
        "sensitivity": sensitivity_score(*binary),
        "specificity": specificity_score(*binary),
        "g_mean": geometric_mean_score(y_true, y_pred),
        "mcc": metrics.matthews_corrcoef(y_true, y_pred),
    }


@pytest.mark.parametrize("block_size", [1, 300, 1 << 20])
def test_scores_equal_the_reference_libraries(monkeypatch, block_size):
    monkeypatch.setattr(scores, "_BLOCK_SIZE", block_size)
    rng = np.random.default_rng(0)
    rows = [make_fold_result([0, 0, 1, 2], [0, 0, 0, 0], positive=(1, 2))]  # a constant prediction
    for class_count, positive in [(2, (1,)), (2, (0,)), (3, (0, 2)), (6, (2, 3, 4)), (40, (7, 39))]:
        y_true = np.r_[np.arange(class_count), rng.integers(class_count, size=150)].astype(np.int8)
        y_pred = np.where(rng.random(len(y_true)) < 0.6, y_true, rng.permutation(y_true))
        rows.append(make_fold_result(y_true, y_pred, positive=positive))
    for row in score_folds(pd.DataFrame(rows)).to_dict("records"):
        expected = compute_expected_scores(row["y_true"], row["y_pred"], row["positive"])
        assert {name: row[name] for name in scores.COUNT_SCORES} == pytest.approx(expected)


def test_confusion_between_positive_classes_is_not_a_true_positive():
    row = score_folds(pd.DataFrame([make_fold_result([0, 1, 2], [0, 2, 2], positive=(1, 2))])).iloc[
        0
    ]
    assert (row["precision"], row["recall"], row["sensitivity"]) == (0.5, 0.5, 1)


def test_fold_scores_equal_cross_validate():
    X, y = load_wine(return_X_y=True)
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))
    names = ["accuracy", "balanced_accuracy", "f1_macro", "precision_macro"]
    expected = cross_validate(KNeighborsClassifier(), X, y, cv=splits, scoring=names)
    results = make_results(
        [
            make_fold_result(
                y[test], KNeighborsClassifier().fit(X[train], y[train]).predict(X[test]), fold=i
            )
            for i, (train, test) in enumerate(splits)
        ]
    )
    for name in names:
        assert build_fold_table(results)[name].to_numpy() == pytest.approx(expected[f"test_{name}"])
        assert results.summary[name].item() == pytest.approx(expected[f"test_{name}"].mean())
    assert not results.summary["pooled"].item()


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("min_class_size", [1, 2, 4])
def test_class_smaller_than_the_fold_count_is_scored_on_pooled_predictions(min_class_size):
    rows = make_fold_predictions(
        0.6, class_sizes=(60 - min_class_size, 30, min_class_size), positive=(2,)
    )
    results = make_results(rows)
    repeats = [
        compute_expected_scores(
            *(np.concatenate([r[key] for r in repeat_rows]) for key in ("y_true", "y_pred")), (2,)
        )
        for repeat_rows in (rows[:5], rows[5:])
    ]
    summary = results.summary.iloc[0]
    assert summary[list(scores.COUNT_SCORES)].to_dict() == pytest.approx(
        pd.DataFrame(repeats).mean().to_dict()
    )
    # Accuracy is linear, so its pseudo-values equal the per-fold scores.
    folds = build_fold_table(results)
    assert results.estimates["accuracy"].to_numpy() == pytest.approx(folds["accuracy"], abs=1e-5)
    assert folds["recall"].isna().sum() == 2 * (5 - min_class_size)
    assert summary["pooled"]


def test_report_discloses_pooling(tmp_path):
    rows = [make_fold_result([0, 1, 2], [0, 1, 2]), make_fold_result([0, 1], [0, 1], fold=1)]
    expected = "On data, some test folds lack a class."
    assert expected in write_report(make_results(rows), tmp_path)
    assert expected in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_class_absent_from_a_holdout_is_not_averaged_as_zero():
    rows = [
        make_fold_result([0, 1, 2], [0, 1, 2], positive=(2,)),
        make_fold_result([0, 1], [0, 1], positive=(2,), repeat=1),
    ]
    summary = make_results(rows, partition_protocols=frozenset()).summary.iloc[0]
    assert (summary[list(scores.COUNT_SCORES)] == 1).all()


def test_recall_and_confusion_per_class():
    rows = make_fold_predictions(0.5, class_sizes=(40, 25, 10))
    y_true, y_pred = (np.concatenate([r[key] for r in rows]) for key in ("y_true", "y_pred"))
    results = make_results(
        rows + make_fold_predictions(0.9, class_sizes=(40, 25, 10), learner="other")
    )
    recalls = compute_class_recalls(results).query("learner == 'euclidean'")
    assert list(recalls["recall"]) == pytest.approx(
        metrics.recall_score(y_true, y_pred, average=None)
    )
    counts = list_confusion_counts(results).query("learner == 'euclidean'")
    matrix = counts.pivot(index="true", columns="predicted", values="count").fillna(0)
    assert (matrix.to_numpy() == metrics.confusion_matrix(y_true[:75], y_pred[:75])).all()


def test_precision_recall_curve_with_tied_scores():
    rng = np.random.default_rng(0)
    is_class = rng.random(300) < 0.2
    class_scores = (is_class + rng.normal(size=300)).round(1)
    precision, recall, average = compute_precision_recall(is_class, class_scores)
    expected = metrics.precision_recall_curve(is_class, class_scores)
    assert precision == pytest.approx(expected[0][-2::-1])
    assert recall == pytest.approx(expected[1][-2::-1])
    assert average == pytest.approx(metrics.average_precision_score(is_class, class_scores))


def test_precision_recall_curve_ranks_nan_last():
    is_class = np.array([True, False, True, False])
    precision, recall, _ = compute_precision_recall(
        is_class, np.array([np.inf, 0, np.nan, -np.inf])
    )
    assert (list(precision), list(recall)) == ([1, 0.5, 0.5], [0.5, 0.5, 1])
