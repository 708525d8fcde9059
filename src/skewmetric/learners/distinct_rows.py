"""Weighted training rows in a form that is independent of row order, repetition and label names."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from skewmetric.errors import InputError
from skewmetric.learners.base import check_label_types, encode_labels
from skewmetric.learners.transformer import check_sample_weight

_MAX_CONTINGENCY_ROWS, _MIN_LABELS_PER_ROW = 16, 1.25


class LabeledRows(NamedTuple):
    """The validated labels and weights of the rows that have a positive weight."""

    indices: np.ndarray  # of these rows in the input
    classes: np.ndarray
    labels: np.ndarray  # indices into classes
    weights: np.ndarray


class DistinctRows(NamedTuple):
    """The distinct pairs of a row and a label, sorted by their values."""

    indices: np.ndarray  # of one occurrence in the input
    labels: np.ndarray  # 0..c-1, numbered by the rows of each class
    class_order: np.ndarray  # the input's class index of each label
    weights: np.ndarray  # summed over the occurrences
    counts: np.ndarray  # the weights, in units of a typical single row of the class


def validate_labels(X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> LabeledRows:
    """Check `y` and `sample_weight` against the rows of `X`, and drop the rows of weight 0."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    check_label_types(y)
    labels = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
    check_consistent_length(X, labels)
    weights = check_sample_weight(sample_weight, len(labels))
    indices = np.flatnonzero(weights)
    labels = labels[indices]
    return LabeledRows(indices, np.unique(labels), encode_labels(labels), weights[indices])


def merge_duplicate_rows(X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> DistinctRows:
    """Merge the rows of the float matrix `X` that have equal values and labels."""
    row_ranks = _rank_rows(X)
    row_count = row_ranks.max() + 1
    pairs, indices, inverse = np.unique(
        labels * row_count + row_ranks, return_index=True, return_inverse=True
    )
    weight_order = np.argsort(weights)  # fixes the order of the additions
    merged = np.bincount(inverse[weight_order], weights[weight_order])
    class_rows = np.split(np.arange(len(pairs)), np.cumsum(np.bincount(labels[indices]))[:-1])
    class_order = sorted(
        range(len(class_rows)),
        key=lambda c: ((pairs[class_rows[c]] % row_count).tolist(), merged[class_rows[c]].tolist()),
    )
    class_rows = [class_rows[c] for c in class_order]
    order = np.concatenate(class_rows)
    sorted_labels = np.repeat(np.arange(len(class_rows)), [len(rows) for rows in class_rows])
    # A factor that a whole class shares changes the class prior, but adds no evidence.
    unit_weights = np.array([np.quantile(merged[rows], 0.1, method="lower") for rows in class_rows])
    # In a contingency table, however, every row repeats, and the repetitions are the evidence.
    if row_count <= _MAX_CONTINGENCY_ROWS or len(pairs) > _MIN_LABELS_PER_ROW * row_count:
        unit_weights = np.minimum(unit_weights, 1)
    counts = np.clip(merged[order] / unit_weights[sorted_labels], 1e-6, 1e6)
    return DistinctRows(indices[order], sorted_labels, np.array(class_order), merged[order], counts)


def _rank_rows(X: np.ndarray) -> np.ndarray:
    """Return the dense lexicographic rank of each row, with NaN as the largest value."""
    values = np.add(X, 0, order="C")  # replaces -0.0 by 0.0
    values[np.isnan(values)] = np.inf
    # After these bit flips, floats sort as their big-endian bytes do.
    bits = values.view(f"i{values.itemsize}")
    negative = bits < 0
    np.invert(bits, out=bits, where=negative)
    np.bitwise_xor(bits, np.iinfo(bits.dtype).min, out=bits, where=~negative)
    keys = bits.astype(bits.dtype.newbyteorder(">")).view(f"V{values[0].nbytes}").ravel()
    del values, bits, negative
    order = np.argsort(keys, stable=True)
    keys = keys[order]
    ranks = np.empty(len(X), np.intp)
    ranks[order] = np.append(0, np.cumsum(keys[1:] != keys[:-1]))
    return ranks
