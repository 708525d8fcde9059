"""LMNN's loss, and an active-set solver over the pairs near a margin."""

from functools import partial

import numpy as np

from skewmetric.learners.numerics.compilation import compile_kernel
from skewmetric.learners.numerics.neighbors import MISSING
from skewmetric.learners.numerics.pair_kernels import (
    accumulate_pair_gradient,
    compute_squared_distance,
)
from skewmetric.learners.numerics.pairwise import BetweenClassPairs
from skewmetric.learners.numerics.parallel import multiply_matrices
from skewmetric.learners.numerics.sampling import sort_unique
from skewmetric.learners.solvers.lbfgs import Objective, Solution, minimize_lbfgs

# The active set extends to this multiple of a row's largest margin, in squared distance.
_SEARCH_RADIUS_FACTOR = 1.3
# With a larger active set, tiles are faster or memory is no longer linear.
_MAX_ACTIVE_FRACTION, _MAX_ACTIVE_PER_ROW = 0.15, 500
# Minimum iterations between searches, on the active set and on all pairs.
_MIN_ACTIVE_ITER, _MIN_DENSE_ITER = 20, 6
# With fewer pairs, the searches and restarts are slower than evaluating all pairs.
_MIN_ACTIVE_SET_PAIRS = 300_000


class MarginLoss:
    """LMNN's loss and gradient for fixed `targets`, n_samples x k. `labels` must be ascending."""

    def __init__(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        targets: np.ndarray,
        regularization: float,
        penalty: Objective | None = None,
        sample_weight: np.ndarray | None = None,
    ) -> None:
        self.pairs = BetweenClassPairs(X, labels)
        self._targets = np.ascontiguousarray(targets.T)
        self._target_weight = regularization
        self._penalty = penalty
        self._weights = np.ones(len(X)) if sample_weight is None else sample_weight

    def __call__(
        self, components: np.ndarray, active_set: np.ndarray | None = None
    ) -> tuple[float, np.ndarray]:
        """Return the loss and gradient, with impostors from `active_set` or from all pairs."""
        X, impostor_weight = self.pairs.X, 1 - self._target_weight
        X_transformed = multiply_matrices(X, components.T)
        radii = _compute_radii(X_transformed, self._targets)
        row_gradients = np.zeros(X_transformed.shape)
        if active_set is None:
            scatter, violations = self.pairs.compute_scatter(
                X_transformed, _count_violations, radii, self._weights, n_counters=len(radii)
            )
            half_gradient = -impostor_weight * components @ scatter
        else:
            violations, half_gradient = np.zeros(radii.shape), 0.0
            _accumulate_impostor_gradients(
                X_transformed,
                active_set,
                radii,
                impostor_weight * self._weights,
                violations,
                row_gradients,
            )
        _accumulate_target_gradients(
            X_transformed,
            self._targets,
            (self._target_weight + impostor_weight * violations) * self._weights,
            row_gradients,
        )
        half_gradient = half_gradient + multiply_matrices(row_gradients.T, X)
        loss = np.vdot(half_gradient, components) + impostor_weight * np.sum(
            violations * self._weights
        )
        penalty, penalty_gradient = self._penalty(components) if self._penalty else (0.0, 0.0)
        return loss + penalty, 2 * half_gradient + penalty_gradient

    def find_active_set(self, components: np.ndarray) -> np.ndarray | None:
        """Return the pairs near a margin, as i * n + j, or None if there are too many."""
        X_transformed = multiply_matrices(self.pairs.X, components.T)
        max_pairs = min(
            int(_MAX_ACTIVE_FRACTION * self.pairs.pair_count),
            _MAX_ACTIVE_PER_ROW * len(X_transformed),
        )
        radii = _SEARCH_RADIUS_FACTOR * _compute_radii(X_transformed, self._targets).max(axis=0)
        return self.pairs.find_pairs_within(X_transformed, radii, max_pairs)


def solve_lmnn(loss: MarginLoss, initial: np.ndarray, max_iter: int, tol: float) -> Solution:
    """Minimize `loss` until the pairs outside the active set no longer contribute to it.

    Parameters
    ----------
    loss : MarginLoss
    initial : ndarray of shape (n_components, n_features)
    max_iter : int
    tol : float
        Relative tolerance on the loss.

    Returns
    -------
    Solution
    """
    if loss.pairs.pair_count < _MIN_ACTIVE_SET_PAIRS:
        return minimize_lbfgs(loss, initial, max_iter, tol)
    components, n_iter, active_set, converged = initial, 0, None, False
    while True:
        candidates = loss.find_active_set(components)
        if converged and candidates is not None:
            relative_error = (
                loss(components, candidates)[0] / max(loss(components, active_set)[0], 1e-300) - 1
            )
            if relative_error <= tol:
                return Solution(components, n_iter, True)
        if n_iter >= max_iter:
            return Solution(components, n_iter, False)
        # The active set only grows, which prevents cycling.
        active_set = (
            candidates
            if candidates is None or active_set is None
            else sort_unique(np.append(active_set, candidates))
        )
        iteration_limit = (
            max(_MIN_DENSE_ITER, n_iter)
            if active_set is None
            else max(_MIN_ACTIVE_ITER, n_iter // 2)
        )
        iteration_limit = min(iteration_limit, max_iter - n_iter)
        solution = minimize_lbfgs(
            partial(loss, active_set=active_set), components, iteration_limit, tol
        )
        components, n_iter, converged = (
            solution.components,
            n_iter + max(solution.n_iter, 1),
            solution.converged,
        )
        if converged and active_set is None:
            return Solution(components, n_iter, True)


@compile_kernel(fastmath=True)
def _compute_radii(X_transformed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return each target's squared distance plus the margin; below any distance if missing."""
    radii = np.empty(targets.shape)
    for k in range(len(targets)):
        for i in range(len(X_transformed)):
            j = targets[k, i]
            radii[k, i] = (
                -1e300 if j == MISSING else 1 + compute_squared_distance(X_transformed, i, j)
            )
    return radii


@compile_kernel(fastmath=True)
def _accumulate_target_gradients(
    X_transformed: np.ndarray, targets: np.ndarray, weights: np.ndarray, row_gradients: np.ndarray
) -> None:
    for k in range(len(targets)):
        for i in range(len(X_transformed)):
            if targets[k, i] != MISSING:
                accumulate_pair_gradient(
                    X_transformed, i, targets[k, i], weights[k, i], row_gradients
                )


@compile_kernel(fastmath=True)
def _accumulate_impostor_gradients(
    X_transformed: np.ndarray,
    active_set: np.ndarray,
    radii: np.ndarray,
    weights: np.ndarray,
    violations: np.ndarray,
    row_gradients: np.ndarray,
) -> None:
    for code in active_set:
        i, j = divmod(code, len(X_transformed))
        squared_distance, count_i, count_j = compute_squared_distance(X_transformed, i, j), 0, 0
        for k in range(len(radii)):
            violates_i, violates_j = squared_distance < radii[k, i], squared_distance < radii[k, j]
            violations[k, i] += violates_i
            violations[k, j] += violates_j
            count_i += violates_i
            count_j += violates_j
        if count_i or count_j:
            weight = weights[i] * count_i + weights[j] * count_j
            accumulate_pair_gradient(X_transformed, i, j, -weight, row_gradients)


@compile_kernel(fastmath=True)
def _count_violations(
    tile: np.ndarray,
    row: int,
    column: int,
    class_ends: np.ndarray,
    violations: np.ndarray,
    radii: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Set each pair's weight to its weighted margin violations, and count them per target."""
    width = tile.shape[1]
    counts, column_weights = np.zeros(width), weights[column:]
    for offset in range(len(tile)):
        i = row + offset
        squared_distances, first, weight = tile[offset], class_ends[i] - column, weights[i]
        for j in range(min(first, width)):
            squared_distances[j] = 1e300
        for k in range(len(radii)):
            radius, column_radii, column_violations = (
                radii[k, i],
                radii[k, column:],
                violations[k, column:],
            )
            row_violations = 0.0
            for j in range(width):
                violates_row = 1.0 if squared_distances[j] < radius else 0.0
                violates_column = 1.0 if squared_distances[j] < column_radii[j] else 0.0
                row_violations += violates_row
                column_violations[j] += violates_column
                counts[j] += violates_row * weight + violates_column * column_weights[j]
            violations[k, i] += row_violations
        for j in range(width):
            squared_distances[j] = counts[j]
            counts[j] = 0.0
