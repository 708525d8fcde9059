"""Canonical orders of rows and classes, independent of file order, units and class names."""

from weakref import WeakKeyDictionary

import numpy as np

from skewmetric.datasets.dataset import Dataset

_BLOCK_COLUMN_COUNT = 64
_dataset_ranks: WeakKeyDictionary[Dataset, np.ndarray] = WeakKeyDictionary()


def rank_rows(X: np.ndarray) -> np.ndarray:
    """Rank rows lexicographically, with NaN last.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)

    Returns
    -------
    ndarray of shape (n_samples,)
        The number of smaller rows, so equal rows have equal ranks.
    """
    ranks, tied = np.zeros(len(X), np.intp), np.arange(len(X))
    # Only rows that are still tied need the next columns, so a wide matrix is never copied whole.
    for start in range(0, X.shape[1], _BLOCK_COLUMN_COUNT):
        block = np.column_stack([ranks[tied], X[tied, start : start + _BLOCK_COLUMN_COUNT]])
        keys = _encode_sort_keys(block)
        order = np.argsort(keys, stable=True)
        tied, keys = tied[order], keys[order]
        ranks[tied] += _find_run_starts(keys) - _find_run_starts(ranks[tied])
        tied = tied[np.bincount(ranks)[ranks[tied]] > 1]
        if not len(tied):
            break
    return ranks


def order_classes(ranks: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Order classes by decreasing size, then by the values of their rows.

    Parameters
    ----------
    ranks : ndarray of shape (n_samples,)
        The result of `rank_rows`.
    y : ndarray of shape (n_samples,)
        Class indices. They decide the order only of classes whose rows are all equal.

    Returns
    -------
    ndarray of shape (n_classes,)
        The distinct values of `y`.
    """
    classes, sizes = np.unique(y, return_counts=True)
    class_ranks = np.split(ranks[np.lexsort((ranks, y))].astype(">i8"), sizes.cumsum()[:-1])
    return classes[sorted(range(len(classes)), key=lambda c: (-sizes[c], class_ranks[c].tobytes()))]


def order_rows(dataset: Dataset, row_indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put a subset of a dataset's rows, and their classes, in canonical order.

    The rows are sorted by value and then shuffled with a fixed seed, because sorted rows would
    bias an estimator that splits or iterates over its input without shuffling.

    Parameters
    ----------
    dataset : Dataset
    row_indices : ndarray of shape (n_selected,)

    Returns
    -------
    row_indices : ndarray of shape (n_selected,)
    classes : ndarray of shape (n_classes,)
        The result of `order_classes` for these rows.
    """
    if dataset not in _dataset_ranks:
        _dataset_ranks[dataset] = rank_rows(dataset.X)
    ranks, y = _dataset_ranks[dataset][row_indices], dataset.y[row_indices]
    classes = order_classes(ranks, y)
    order = np.lexsort((renumber_classes(y, classes), ranks))
    return row_indices[np.random.RandomState(0).permutation(order)], classes


def renumber_classes(y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return the index in `classes` of each value of `y`."""
    return np.argsort(classes)[np.searchsorted(np.sort(classes), y)]


def _encode_sort_keys(X: np.ndarray) -> np.ndarray:
    """Encode each row as one byte string that sorts as its values do."""
    bits = np.where(np.isnan(X), np.inf, X + 0.0).view(np.int64)  # -0.0 + 0.0 is 0.0
    bits ^= (bits >> 63) | np.iinfo(np.int64).min  # invert negative values, and the others' sign
    return bits.astype(">i8", order="C").view(f"S{8 * X.shape[1]}").ravel()


def _find_run_starts(sorted_values: np.ndarray) -> np.ndarray:
    """Return the index of the first occurrence of each element."""
    is_start = np.append(True, sorted_values[1:] != sorted_values[:-1])
    return np.maximum.accumulate(np.arange(len(sorted_values)) * is_start)
