"""Operations on pairs of rows: inlined ones for one pair, and compiled loops over index pairs."""

import numpy as np
from numba import njit

from skewmetric.learners.numerics.compilation import compile_kernel


@njit(fastmath=True, inline="always")
def compute_squared_distance(X: np.ndarray, i: int, j: int) -> float:
    """Return the squared distance between rows i and j."""
    total = 0.0
    for k in range(X.shape[1]):
        total += (X[i, k] - X[j, k]) ** 2
    return total


@njit(fastmath=True, inline="always")
def accumulate_pair_gradient(
    X: np.ndarray, i: int, j: int, weight: float, row_gradients: np.ndarray
) -> None:
    """Add half the gradient of ``weight * ||X[i] - X[j]||^2`` to `row_gradients`."""
    for k in range(X.shape[1]):
        row_gradients[i, k] += weight * (X[i, k] - X[j, k])
    for k in range(X.shape[1]):
        row_gradients[j, k] -= weight * (X[i, k] - X[j, k])


@compile_kernel(fastmath=True)
def compute_pair_distances(X: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Return the squared distance within each pair of row indices."""
    squared_distances = np.empty(len(pairs))
    for pair in range(len(pairs)):
        squared_distances[pair] = compute_squared_distance(X, pairs[pair, 0], pairs[pair, 1])
    return squared_distances


@compile_kernel(fastmath=True)
def compute_row_gradients(X: np.ndarray, pairs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return half the gradient in `X` of the weighted sum of the squared distances in `pairs`."""
    row_gradients = np.zeros(X.shape)
    for pair in range(len(pairs)):
        accumulate_pair_gradient(X, pairs[pair, 0], pairs[pair, 1], weights[pair], row_gradients)
    return row_gradients
