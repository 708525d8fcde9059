"""Duplicate rows, groups of rows that a split must not separate, and sampling by class."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def factorize_rows(X: np.ndarray) -> np.ndarray:
    """Return an id for each row. Equal rows share one, counted from 0 by first occurrence."""
    ids: dict[bytes, int] = {}
    X = np.ascontiguousarray(X + 0.0)  # -0.0 + 0.0 is 0.0
    return np.fromiter((ids.setdefault(row.tobytes(), len(ids)) for row in X), np.intp, len(X))


def merge_duplicates(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the rows, labels and multiplicities of the distinct (row, label) pairs."""
    pair_ids = factorize_rows(X) * (y.max() + 1) + y
    _, first_indices, multiplicities = np.unique(pair_ids, return_index=True, return_counts=True)
    return X[first_indices], y[first_indices], multiplicities


def are_duplicates_random(X: np.ndarray, y: np.ndarray, distinct_count: int) -> bool:
    """Test whether duplicates are about as frequent with each column shuffled within each class.

    They are in a table of a few discrete columns, where equal rows are separate observations.
    The shuffle removes duplicates that are copies of one record.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
        Rows in canonical order, which makes the seeded shuffle independent of file order.
    y : ndarray of shape (n_samples,)
    distinct_count : int
        The number of distinct rows of `X`.

    Returns
    -------
    bool
    """
    rng = np.random.default_rng(0)
    shuffled = np.vstack([rng.permuted(X[y == c], axis=0) for c in list_classes(y)])
    increase = factorize_rows(shuffled).max() + 1 - distinct_count
    return bool(increase <= min(distinct_count, len(X) - distinct_count) / 2)


def merge_groups(first_ids: np.ndarray, second_ids: np.ndarray) -> np.ndarray:
    """Return the group ids of the finest grouping that divides no group of either argument."""
    offset = first_ids.max() + 1
    node_count = offset + second_ids.max() + 1
    edges = first_ids, second_ids + offset
    graph = coo_array((np.ones(len(first_ids)), edges), shape=(node_count, node_count))
    return connected_components(graph, directed=False)[1][first_ids]


def list_classes(y: np.ndarray) -> np.ndarray:
    """Return the classes by first occurrence, as scikit-learn's splitters order them."""
    return y[np.sort(np.unique(y, return_index=True)[1])]


def draw_per_class(y: np.ndarray, counts: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """Return the sorted indices of at most `counts[c]` random rows of each class `c`."""
    shuffled = rng.permutation(len(y))
    return np.sort(
        np.concatenate([shuffled[y[shuffled] == c][:count] for c, count in enumerate(counts)])
    )
