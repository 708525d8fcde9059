"""Recall, confusion counts and precision-recall curves of individual classes."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, precision_recall_curve

from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import (
    SUPPORT,
    TRUE_POSITIVES,
    compute_confusion_matrices,
    count_confusions,
)
from skewmetric.report.columns import RESULT_KEY_COLUMNS


def compute_class_recalls(results: Results) -> pd.DataFrame:
    """Return each class's pooled recall, and its standard deviation over folds with support."""
    frames = []
    for name, fold_results in results.selected_results.groupby("dataset", sort=False):
        counts, _ = count_confusions(fold_results)
        row_indices, labels = np.nonzero(counts[:, SUPPORT])
        correct, support = (counts[row_indices, i, labels] for i in (TRUE_POSITIVES, SUPPORT))
        folds = fold_results[RESULT_KEY_COLUMNS].iloc[row_indices]
        folds = folds.assign(label=labels, correct=correct, support=support)
        result_ids = folds.groupby(RESULT_KEY_COLUMNS, sort=False).ngroup().to_numpy()
        groups = folds.assign(recall=correct / support).groupby([result_ids, labels])
        frame, dataset = groups[RESULT_KEY_COLUMNS].first(), results.datasets[name]
        frame["class"] = [dataset.classes[label] for label in groups["label"].first()]
        frame["rows"] = [dataset.class_sizes[label] for label in groups["label"].first()]
        frame["recall"] = groups["correct"].sum() / groups["support"].sum()
        frame["recall_sd"] = groups["recall"].std()
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def sum_confusions(fold_results: pd.DataFrame, class_count: int) -> np.ndarray:
    """Sum one pipeline's confusion matrices over its first repeat, so that no row counts twice."""
    is_first = fold_results["repeat"] == fold_results["repeat"].min()
    return compute_confusion_matrices(fold_results[is_first], class_count).sum(0)


def list_confusion_counts(results: Results) -> pd.DataFrame:
    """Return the nonzero entries of each pipeline's confusion matrix; see `sum_confusions`."""
    rows = []
    for key, fold_results in results.selected_results.groupby(RESULT_KEY_COLUMNS, sort=False):
        classes = results.datasets[fold_results["dataset"].iloc[0]].classes
        matrix = sum_confusions(fold_results, len(classes))
        rows += [(*key, classes[i], classes[j], matrix[i, j]) for i, j in np.argwhere(matrix)]
    return pd.DataFrame(rows, columns=[*RESULT_KEY_COLUMNS, "true", "predicted", "count"])


def compute_precision_recall(
    is_class: np.ndarray, class_scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return precision and recall by decreasing threshold, and the average precision."""
    # scikit-learn rejects infinite scores. Their ranks give the same curve.
    ranks = rankdata(np.where(np.isnan(class_scores), -np.inf, class_scores))
    precision, recall, _ = precision_recall_curve(is_class, ranks)
    return precision[-2::-1], recall[-2::-1], float(average_precision_score(is_class, ranks))
