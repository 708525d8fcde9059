"""The constraints and the solver of ITML."""

import numpy as np
from sklearn.utils import check_random_state

from skewmetric.learners.numerics.compilation import compile_kernel
from skewmetric.learners.numerics.pair_kernels import (
    accumulate_pair_gradient,
    compute_pair_distances,
    compute_squared_distance,
)
from skewmetric.learners.numerics.parallel import multiply_matrices
from skewmetric.learners.numerics.sampling import Seed, sample_pairs
from skewmetric.learners.solvers.lbfgs import Solution, minimize_lbfgs

# Prevents quadratic growth in n_samples when most classes are very small.
_MAX_DEFAULT_CONSTRAINTS = 250_000
_PAIRS_FOR_BOUNDS = 2000


def sample_constraints(
    X: np.ndarray, labels: np.ndarray, n_constraints: int | None, random_state: Seed
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sample the pairs, and estimate the bounds on their squared distances.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
    labels : ndarray of shape (n_samples,)
        Class indices in ascending order.
    n_constraints, random_state
        As in `ITML`.

    Returns
    -------
    similar, dissimilar : ndarray of shape (n_pairs, 2)
        Row indices.
    bounds : ndarray of shape (2,)
        The upper bound for `similar` and the lower bound for `dissimilar`.
    """
    if n_constraints is None:
        n_constraints = min(20 * (labels[-1] + 1) ** 2, _MAX_DEFAULT_CONSTRAINTS)
    rng = check_random_state(random_state)
    similar, dissimilar = sample_pairs(labels, n_constraints, rng)
    squared_distances = compute_pair_distances(X, rng.randint(len(X), size=(_PAIRS_FOR_BOUNDS, 2)))
    zero_tolerance = 1e-24 * np.vdot(X, X) / len(X)
    if squared_distances.max() <= zero_tolerance:  # nearly all rows are duplicates of one row
        squared_distances = np.einsum("ij,ij->i", X - X[0], X - X[0])
    squared_distances = np.sort(squared_distances[squared_distances > zero_tolerance])
    bounds = squared_distances[[len(squared_distances) // 20, 19 * len(squared_distances) // 20]]
    # No metric can separate equal rows.
    return similar, dissimilar[compute_pair_distances(X, dissimilar) > zero_tolerance], bounds


def solve_itml(
    X: np.ndarray,
    similar: np.ndarray,
    dissimilar: np.ndarray,
    bounds: np.ndarray,
    gamma: float,
    max_iter: int,
    tol: float,
) -> Solution:
    """Minimize ITML's objective, which is smooth once the slack variables are eliminated.

    Bregman projections converge to the same optimum, in O(d^2) time per pair instead of O(d).

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
    similar, dissimilar, bounds : ndarray
        As returned by `sample_constraints`.
    gamma, max_iter, tol
        As in `ITML`.

    Returns
    -------
    Solution
    """
    pairs = np.concatenate([similar, dissimilar])
    row_indices, pairs = np.unique(pairs, return_inverse=True)
    X, pairs = X[row_indices], pairs.reshape(-1, 2)

    # Precondition by the curvature of the prior and of the similar pairs, assumed all violated.
    curvature = np.eye(X.shape[1])
    for start in range(0, len(similar), 4096):
        pair_rows = X[pairs[: len(similar)][start : start + 4096]]
        differences = pair_rows[:, 0] - pair_rows[:, 1]
        curvature += differences.T @ differences * (gamma / bounds[0])
    basis = np.linalg.inv(np.linalg.cholesky(curvature))
    prior, X = basis @ basis.T, X @ basis.T

    def compute_loss(components: np.ndarray) -> tuple[float, np.ndarray]:
        X_transformed = multiply_matrices(X, components.T)
        row_gradients = np.zeros(X_transformed.shape)
        slack = _compute_slack_loss(
            X_transformed, pairs, len(similar), bounds[0], bounds[1], row_gradients
        )
        prior_product = components @ prior
        divergence = np.vdot(prior_product, components) - 2 * np.linalg.slogdet(components)[1]
        gradient = (
            prior_product
            - np.linalg.inv(components).T
            + gamma * multiply_matrices(row_gradients.T, X)
        )
        return divergence + gamma * slack, 2 * gradient

    scale = np.sqrt(1 + gamma * len(pairs) / (2 * len(basis)))
    solution = minimize_lbfgs(compute_loss, scale * np.eye(len(basis)), max_iter, tol**2)
    return solution._replace(components=solution.components @ basis)


@compile_kernel(fastmath=True)
def _compute_slack_loss(
    X_transformed: np.ndarray,
    pairs: np.ndarray,
    n_similar: int,
    similar_bound: float,
    dissimilar_bound: float,
    row_gradients: np.ndarray,
) -> float:
    """Return the loss of the violated bounds, and add half its gradient to `row_gradients`."""
    loss = 0.0
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        squared_distance = compute_squared_distance(X_transformed, i, j) + 1e-300
        bound = similar_bound if pair < n_similar else dissimilar_bound
        if (squared_distance > bound) == (pair < n_similar):
            loss += squared_distance / bound - np.log(squared_distance / bound) - 1
            accumulate_pair_gradient(
                X_transformed, i, j, 1 / bound - 1 / squared_distance, row_gradients
            )
    return loss
