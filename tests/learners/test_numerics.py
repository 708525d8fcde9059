"""Sampling per class, whitening and tile threads."""

import threading

import numpy as np
import pytest
from sklearn.covariance import ledoit_wolf
from threadpoolctl import threadpool_info, threadpool_limits

from skewmetric.learners.numerics.covariance import (
    compute_inverse_sqrt,
    compute_span_whitening,
    estimate_within_covariance,
)
from skewmetric.learners.numerics.parallel import compute_gram_matrix, map_tiles, multiply_matrices
from skewmetric.learners.numerics.sampling import sample_pairs, subsample_classes


def test_only_largest_classes_are_undersampled():
    labels = np.repeat(np.arange(4), [5000, 10, 400, 90])
    rows, weights = subsample_classes(labels, 500, 0)
    assert np.bincount(labels[rows]).tolist() == [200, 10, 200, 90]
    assert np.bincount(labels[rows], weights) == pytest.approx([5000, 10, 400, 90])
    assert np.all(np.diff(rows) > 0)


@pytest.mark.parametrize("seed", range(20))
def test_pairs_are_balanced_across_classes(seed):
    labels = np.repeat([0, 1, 2], [490, 10, 1])
    similar, dissimilar = sample_pairs(labels, 80, np.random.RandomState(seed))
    assert np.all(labels[similar[:, 0]] == labels[similar[:, 1]])
    assert np.all(similar[:, 0] != similar[:, 1])
    assert np.all(labels[dissimilar[:, 0]] != labels[dissimilar[:, 1]])
    assert np.sum(labels[similar[:, 0]] == 1) >= 20


def test_default_shrinkage_is_ledoit_and_wolfs():
    labels = np.repeat([0, 1], [30, 12])
    X = np.random.default_rng(0).normal(size=(42, 8)) * np.arange(1, 9) + 9 * labels[:, None]
    residuals = np.vstack([part - part.mean(axis=0) for part in np.split(X, [30])])
    covariance = estimate_within_covariance(X, labels)
    np.testing.assert_allclose(covariance, ledoit_wolf(residuals)[0])
    root = compute_inverse_sqrt(covariance)
    np.testing.assert_allclose(root @ covariance @ root, np.eye(8), atol=1e-12)


def test_span_whitening_drops_collinear_directions():
    X_independent = np.random.default_rng(0).normal(size=(50, 3))
    X = np.column_stack([X_independent, X_independent.sum(axis=1)]) * [1e-6, 1, 1e9, 1]
    scatter = X[:20].T @ X[:20]
    whitening = compute_span_whitening(X, scatter, eigenvalue_floor=1e-6)
    np.testing.assert_allclose(whitening @ scatter @ whitening.T, np.eye(3), atol=1e-9)


def get_blas_thread_counts():
    """Count NumPy's and SciPy's only: other tests load OpenCV, which bundles another BLAS."""
    pools = [pool for pool in threadpool_info() if "opencv" not in pool["filepath"]]
    return {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"}


def test_tiles_run_concurrently_and_restore_blas_threads():
    barrier = threading.Barrier(2, timeout=30)  # passes only if two tiles run at once

    def process_tile(tile):
        barrier.wait()
        return tile, get_blas_thread_counts()

    with threadpool_limits(2):
        assert list(map_tiles(process_tile, range(10))) == [(tile, {1}) for tile in range(10)]
        with pytest.raises(ZeroDivisionError):
            list(map_tiles(lambda tile: 1 / tile, range(3)))
        assert get_blas_thread_counts() == {2}


def test_thread_limit_of_one_runs_in_calling_thread():
    with threadpool_limits(1):
        assert set(map_tiles(lambda _: threading.get_ident(), range(5))) == {threading.get_ident()}


def test_large_products_equal_numpys_and_ignore_the_thread_count():
    rng = np.random.default_rng(0)
    rows, right = rng.normal(size=(2501, 300)), rng.normal(size=(300, 290))
    results = []
    for threads in (1, 3):
        output = np.ones((2501, 291))
        with threadpool_limits(threads):
            multiply_matrices(rows, right, out=output[:, :-1])
            results.append((compute_gram_matrix(rows), multiply_matrices(rows, right), output))
    np.testing.assert_equal(*results)
    expected = rows.T @ rows, rows @ right, np.c_[rows @ right, np.ones(2501)]
    for result, reference in zip(results[0], expected, strict=True):
        np.testing.assert_allclose(result, reference, atol=1e-10)
