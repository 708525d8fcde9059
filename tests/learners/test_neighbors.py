import numpy as np
import pytest
from scipy.spatial.distance import cdist

from skewmetric.learners.numerics.neighbors import MISSING, NeighborIndex, compute_row_signatures

SEARCHES = ["find_nearest_same_class", "find_nearest_other_class", "find_farthest_same_class"]


def search_by_sorting(X, labels, search, k):
    """Sort all distances, with ties going to the earlier row."""
    values = cdist(X, X, "sqeuclidean") * (-1 if search == "find_farthest_same_class" else 1)
    values[(labels[:, None] == labels) == (search == "find_nearest_other_class")] = np.inf
    np.fill_diagonal(values, np.inf)
    indices = np.argsort(values, axis=1, stable=True)[:, :k]
    return np.where(np.isinf(np.take_along_axis(values, indices, axis=1)), MISSING, indices)


def make_dataset(kind, n_rows, n_features):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_features))
    labels = rng.choice(3, n_rows, p=[0.7, 0.2, 0.1])
    labels[:6] = [3, 4, 4, 5, 5, 5]
    if kind == "ties":
        X = X.round()
    if kind == "duplicates":
        X = X[np.sort(rng.zipf(1.5, n_rows) % n_rows)]
    if kind == "distant clusters":
        X[::2] += 1e8
    return X, labels


@pytest.mark.parametrize("kind", ["gaussian", "ties", "duplicates", "distant clusters"])
@pytest.mark.parametrize("shape", [(40, 1), (90, 30), (1300, 3), (1300, 20)])
def test_searches_equal_a_full_sort(kind, shape):
    X, labels = make_dataset(kind, *shape)
    order = np.argsort(compute_row_signatures(X), stable=True)
    X, labels = X[order], labels[order]
    index = NeighborIndex(X, labels)
    for search in SEARCHES:
        actual, expected = getattr(index, search)(4), search_by_sorting(X, labels, search, 4)
        if kind == "distant clusters":  # distances between the clusters can agree to 13 digits
            actual, expected = (
                ((X[:, None] - X[indices]) ** 2).sum(2) for indices in (actual, expected)
            )
            np.testing.assert_allclose(actual, expected, rtol=1e-12)
        else:
            np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("shape", [(200, 3), (1300, 3), (600, 20)])
@pytest.mark.parametrize("search", SEARCHES)
def test_ties_depend_on_neither_row_order_nor_offsets(shape, search):
    X, labels = make_dataset("ties", *shape)
    order = np.random.default_rng(1).permutation(len(X))
    actual = getattr(NeighborIndex(X, labels), search)(3)[order]
    permuted = getattr(NeighborIndex(X[order] + 1.1, labels[order]), search)(3)
    np.testing.assert_array_equal(actual == MISSING, permuted == MISSING)
    np.testing.assert_array_equal(X[actual][actual >= 0], X[order][permuted][permuted >= 0])


@pytest.mark.parametrize("shape", [(50, 4), (1300, 4), (1300, 20)])
def test_new_points_find_their_nearest_rows(shape):
    X, labels = make_dataset("gaussian", *shape)
    queries = np.random.default_rng(2).normal(size=(300, shape[1]))
    expected = np.argsort(cdist(queries, X), axis=1)[:, :5]
    np.testing.assert_array_equal(NeighborIndex(X, labels).find_nearest(queries, 5), expected)
