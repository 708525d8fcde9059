"""The names of all scores, and those that confusion counts determine.

Each evaluation is reduced to four counts per class. Counts are additive, so pooling is a sum.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

# Display labels by score name.
COUNT_SCORES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "f1_macro": "Macro-F1",
    "precision_macro": "Macro precision",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F-measure",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "g_mean": "G-mean",
    "mcc": "MCC",
}
THRESHOLD_FREE_SCORES = {
    "average_precision": "Average precision",
    "roc_auc": "ROC AUC",
    "log_loss": "Log loss",
    "brier": "Brier score",
}
SCORES = COUNT_SCORES | THRESHOLD_FREE_SCORES
# Indices along axis 1 of the confusion counts. The last counts the rows of a class that were
# predicted as any positive class.
TRUE_POSITIVES, SUPPORT, PREDICTED, PREDICTED_POSITIVE = range(4)
_BLOCK_SIZE = 1 << 20  # labels and matrix entries in memory at a time


def get_score_sign(score: str) -> int:
    """Return 1 if a higher value of `score` is better, and -1 if a lower one is."""
    return -1 if score in ("log_loss", "brier") else 1


def get_score_range(score: str) -> tuple[float, float]:
    """Return the smallest and the largest possible value of `score`."""
    return {"mcc": (-1, 1), "log_loss": (0, np.inf), "brier": (0, 2)}.get(score, (0, 1))


def compute_confusion_matrices(fold_results: pd.DataFrame, class_count: int) -> np.ndarray:
    """Return counts of shape (evaluations, true classes, predicted classes)."""
    y_true = fold_results["y_true"].tolist()
    indices = np.repeat(np.arange(len(y_true)), [len(labels) for labels in y_true])
    indices = indices * class_count + np.concatenate(y_true)
    indices = indices * class_count + np.concatenate(fold_results["y_pred"].tolist())
    counts = np.bincount(indices, minlength=len(y_true) * class_count**2)
    return counts.reshape(len(y_true), class_count, class_count)


def count_confusions(fold_results: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return counts of shape (evaluations, 4, classes), and the mask of the positive classes."""
    test_sizes = np.array([len(labels) for labels in fold_results["y_true"]], dtype=int)
    set_indices, positive_sets = fold_results["positive"].factorize()
    class_count = 1 + max((max(classes, default=0) for classes in positive_sets), default=0)
    for block in _split_blocks(test_sizes):
        labels = [*fold_results["y_true"].iloc[block], *fold_results["y_pred"].iloc[block]]
        class_count = max(class_count, 1 + int(np.concatenate(labels).max()))

    masks = np.zeros((len(positive_sets), class_count), dtype=bool)
    for mask, classes in zip(masks, positive_sets, strict=True):
        mask[list(classes)] = True
    positive_mask = masks[set_indices]

    counts = np.empty((len(fold_results), 4, class_count))
    for block in _split_blocks(test_sizes + class_count**2):
        matrices = compute_confusion_matrices(fold_results.iloc[block], class_count)
        counts[block, TRUE_POSITIVES] = np.einsum("nii->ni", matrices)
        counts[block, SUPPORT] = np.einsum("nij->ni", matrices)
        counts[block, PREDICTED] = np.einsum("nij->nj", matrices)
        counts[block, PREDICTED_POSITIVE] = np.einsum("nij,nj->ni", matrices, positive_mask[block])
    return counts, positive_mask


def sum_within_groups(values: np.ndarray, group_ids: np.ndarray) -> np.ndarray:
    """Replace each row of `values` by the sum over its group. `group_ids` are non-negative."""
    sums = np.zeros((group_ids.max(initial=0) + 1, *values.shape[1:]))
    np.add.at(sums, group_ids, values)
    return sums[group_ids]


def compute_scores(counts: np.ndarray, positive_mask: np.ndarray) -> dict[str, np.ndarray]:
    """Compute every score of `COUNT_SCORES` from the output of `count_confusions`.

    A class without support is excluded from macro averages, and a score that requires it is NaN.
    A class with support but no prediction has precision 0, as in scikit-learn, because excluding
    it would reward a classifier that never predicts it.
    """
    true_positives, support, predicted, predicted_positive = counts.swapaxes(0, 1)
    has_support = support > 0
    total, correct = support.sum(1), true_positives.sum(1)

    def average_classes(values: np.ndarray) -> np.ndarray:
        return divide(np.where(has_support, values, 0).sum(1), has_support.sum(1))

    recalls = divide(true_positives, support)
    with np.errstate(divide="ignore"):
        g_mean = np.exp(average_classes(np.log(recalls)))
    positive_correct, positive_support, positive_predicted, positive_detected = np.einsum(
        "nkc,nc->kn", counts, positive_mask
    )
    nan_if_undefined = np.where(positive_support > 0, 1, np.nan)
    true_negatives = ((support - predicted_positive) * ~positive_mask).sum(1)
    variances = (total**2 - (support**2).sum(1)) * (total**2 - (predicted**2).sum(1))
    mcc = divide(correct * total - (support * predicted).sum(1), np.sqrt(variances.clip(0)), 0)
    f1 = divide(2 * positive_correct, positive_support + positive_predicted)
    return {
        "accuracy": divide(correct, total),
        "balanced_accuracy": average_classes(recalls),
        "f1_macro": average_classes(divide(2 * true_positives, support + predicted)),
        "precision_macro": average_classes(divide(true_positives, predicted, 0)),
        "precision": divide(positive_correct, positive_predicted, 0) * nan_if_undefined,
        "recall": divide(positive_correct, positive_support),
        "f1": f1 * nan_if_undefined,
        "sensitivity": divide(positive_detected, positive_support),
        "specificity": divide(true_negatives, (support * ~positive_mask).sum(1)),
        "g_mean": g_mean,
        "mcc": np.where(has_support.sum(1) > 1, mcc, np.nan),
    }


def divide(numerator: np.ndarray, denominator: np.ndarray, default: float = np.nan) -> np.ndarray:
    """Divide, with `default` where `denominator` is not positive."""
    quotient = np.full(numerator.shape, float(default))
    return np.divide(numerator, denominator, out=quotient, where=denominator > 0)


def _split_blocks(sizes: np.ndarray) -> list[slice]:
    _, starts = np.unique(np.cumsum(sizes) // _BLOCK_SIZE, return_index=True)
    return [slice(start, stop) for start, stop in pairwise([*starts, len(sizes)])]
