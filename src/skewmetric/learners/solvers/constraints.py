"""The logistic losses of `PairMetric` and `TripletMetric`, and their common solver."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from skewmetric.learners.numerics.pair_kernels import compute_pair_distances, compute_row_gradients
from skewmetric.learners.numerics.parallel import multiply_matrices
from skewmetric.learners.solvers.isotropy import IsotropyPenalty
from skewmetric.learners.solvers.lbfgs import Solution, minimize_lbfgs

# The distance is sqrt(squared distance + this), which is differentiable at duplicate rows.
_SMOOTHING = 1.0
_INITIAL_DISTANCE = 3.0
# The typical second derivative of a constraint's loss. It affects only the speed.
_CURVATURE = 0.02

type DistanceLoss = Callable[[np.ndarray], tuple[float, np.ndarray]]


def compute_triplet_loss(distances: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the loss and its gradient. `distances` alternates between positives and negatives."""
    margins = distances[::2] - distances[1::2]
    slopes = weights * expit(margins)
    return weights @ np.logaddexp(0, margins), np.column_stack([slopes, -slopes]).ravel()


class PairLoss:
    """The logistic loss of thresholding the distances, at the best threshold.

    `signs` is 1 for similar and -1 for dissimilar pairs. Both kinds get the same total weight.
    """

    def __init__(self, signs: np.ndarray, weights: np.ndarray) -> None:
        kinds = (signs > 0).astype(np.intp)
        self._signs = signs
        self._weights = weights * weights.sum() / (2 * np.bincount(kinds, weights))[kinds]

    def __call__(self, distances: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the loss and its gradient. The threshold is optimal, so it adds no gradient."""
        half_weight = self._weights.sum() / 2
        threshold = brentq(
            lambda value: self._weights @ expit(value - distances) - half_weight,
            distances.min() - 1,
            distances.max() + 1,
            xtol=1e-9,
        )
        margins = self._signs * (distances - threshold)
        return self._weights @ np.logaddexp(0, margins), self._weights * self._signs * expit(
            margins
        )


def solve_constraints(
    X: np.ndarray,
    pairs: np.ndarray,
    weights: np.ndarray,
    loss: DistanceLoss,
    penalty: float,
    max_iter: int,
    tol: float,
) -> Solution:
    """Minimize a loss of the distances within `pairs`, plus a penalty toward Euclidean distance.

    Parameters
    ----------
    X : ndarray of shape (n_points, n_features)
    pairs : ndarray of shape (n_pairs, 2)
        Row indices.
    weights : ndarray of shape (n_pairs,)
        The weights with which `loss` sums. They scale the penalty and precondition the solver.
    loss : callable
        Returns the value and the gradient at the smoothed distances of `pairs`.
    penalty, max_iter, tol
        As in `PairMetric`.

    Returns
    -------
    Solution
    """
    scatter = multiply_matrices(compute_row_gradients(X, pairs, weights).T, X) / weights.sum()
    mean_distance = np.trace(scatter)
    isotropy = IsotropyPenalty(penalty * mean_distance, _CURVATURE * scatter, weights.sum())
    X_whitened = multiply_matrices(X, isotropy.whitening.T)

    def compute_objective(components: np.ndarray) -> tuple[float, np.ndarray]:
        X_transformed = multiply_matrices(X_whitened, components.T)
        distances = np.sqrt(compute_pair_distances(X_transformed, pairs) + _SMOOTHING)
        value, slopes = loss(distances)
        row_gradients = compute_row_gradients(X_transformed, pairs, slopes / distances)
        penalty_value, gradient = isotropy(components)
        return value + penalty_value, gradient + multiply_matrices(row_gradients.T, X_whitened)

    initial = isotropy.identity * _INITIAL_DISTANCE / np.sqrt(mean_distance)
    solution = minimize_lbfgs(compute_objective, initial, max_iter, tol)
    return solution._replace(components=solution.components @ isotropy.whitening)
