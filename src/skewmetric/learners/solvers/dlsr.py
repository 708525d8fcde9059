"""Ridge regression with epsilon-dragging, the target relaxation of DLSR.

Each iteration regresses on the targets, then moves each target to its fitted value in one
direction only: a target of 1 can increase and a target of 0 can decrease.
"""

from collections.abc import Callable

import numpy as np

from skewmetric.learners.numerics.compilation import compile_kernel
from skewmetric.learners.numerics.decomposition import normalize_signs
from skewmetric.learners.numerics.parallel import (
    compute_gram_matrix,
    map_tiles,
    multiply_matrices,
    split_rows,
)

_MAX_ITER = 30
_TOLERANCE = 1e-4
_TILE_ROWS = 32_768


class Ridge:
    """Ridge regression on `X`, in coordinates where it is one matrix product.

    With Z for `basis`, the coefficients for targets T are C = T' diag(weights) Z, and the
    fitted values Z C'. The last column of Z is the intercept. The weighted mean of `X` must be 0.
    """

    def __init__(self, X: np.ndarray, lam: float, weights: np.ndarray) -> None:
        self.weights = weights
        self._inverse_root = _compute_inverse_root(X * np.sqrt(weights)[:, None], lam)
        self.basis = np.empty((len(X), self._inverse_root.shape[1] + 1))
        multiply_matrices(X, self._inverse_root, out=self.basis[:, :-1])
        self.basis[:, -1] = weights.sum() ** -0.5

    def solve_alternating(
        self, n_outputs: int, regress: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, int]:
        """Iterate `regress`, which maps coefficients to the next coefficients, from zero.

        Returns the map, of shape (n_components, n_features), and the iteration count.
        """
        coefficients = np.zeros((n_outputs, self.basis.shape[1]))
        n_iter, change = 0, np.inf
        while n_iter < _MAX_ITER and change >= _TOLERANCE:
            previous, coefficients = coefficients, regress(coefficients)
            step = coefficients - previous
            slopes = multiply_matrices(step[:, :-1], self._inverse_root.T)
            intercepts = step[:, -1] * self.basis[0, -1]
            change = float(np.vdot(slopes, slopes) + intercepts @ intercepts)
            n_iter += 1
        slopes = coefficients[:, :-1]
        if np.abs(slopes).max(initial=0) <= 1e-9 * self.weights.max() * self.basis[:, :-1].max():
            # The targets are uncorrelated with `X`, so the slopes are rounding error.
            return np.zeros((len(self._inverse_root), len(self._inverse_root))), n_iter
        return normalize_signs(
            multiply_matrices(self._inverse_root, _reduce_outputs(slopes).T)
        ).T, n_iter


def solve_class_targets(ridge: Ridge, labels: np.ndarray) -> tuple[np.ndarray, int]:
    """Solve DLSR with one output per class.

    Parameters
    ----------
    ridge : Ridge
    labels : ndarray of shape (n_samples,)
        Class indices.

    Returns
    -------
    components : ndarray of shape (n_components, n_features)
    n_iter : int
    """
    one_hot = labels[:, None] == np.arange(labels.max() + 1)
    lower_bounds, upper_bounds = np.where(one_hot, 1.0, -np.inf), np.where(one_hot, np.inf, 0.0)

    def regress(coefficients: np.ndarray) -> np.ndarray:
        targets = ridge.basis @ coefficients.T
        np.minimum(np.maximum(targets, lower_bounds, out=targets), upper_bounds, out=targets)
        targets *= ridge.weights[:, None]
        return targets.T @ ridge.basis

    return ridge.solve_alternating(one_hot.shape[1], regress)


def solve_pair_targets(
    ridge: Ridge, similar: np.ndarray, dissimilar: np.ndarray
) -> tuple[np.ndarray, int]:
    """Solve DLSR with one output per sample.

    The output of a sample that is absent from `similar` has only zero targets and remains zero,
    so it is omitted, with every pair that refers to it.

    Parameters
    ----------
    ridge : Ridge
    similar, dissimilar : ndarray of shape (n_samples, k)
        Neighbor indices, padded with -1.

    Returns
    -------
    components : ndarray of shape (n_components, n_features)
    n_iter : int
    """
    has_output = np.zeros(len(similar) + 1, bool)
    has_output[similar] = True
    has_output[-1] = False
    output_indices = np.where(has_output, np.cumsum(has_output) - 1, -1)
    similar_outputs, dissimilar_outputs = output_indices[similar], output_indices[dissimilar]
    tiles = split_rows(len(similar), _TILE_ROWS)

    def regress(coefficients: np.ndarray) -> np.ndarray:
        def regress_tile(tile: slice) -> np.ndarray:
            total = np.zeros_like(coefficients)
            _regress_pairs(
                ridge.basis[tile],
                ridge.weights[tile],
                similar_outputs[tile],
                dissimilar_outputs[tile],
                coefficients,
                total,
            )
            return total

        if len(tiles) == 1:
            return regress_tile(tiles[0])
        return sum(map_tiles(regress_tile, tiles), np.zeros_like(coefficients))

    return ridge.solve_alternating(int(has_output.sum()), regress)


@compile_kernel(fastmath={"reassoc", "contract"})
def _regress_pairs(
    basis: np.ndarray,
    weights: np.ndarray,
    similar_outputs: np.ndarray,
    dissimilar_outputs: np.ndarray,
    coefficients: np.ndarray,
    total: np.ndarray,
) -> None:
    n_rows, n_columns = basis.shape
    k = similar_outputs.shape[1]
    for row in range(n_rows):
        for pair in range(2 * k):
            output = similar_outputs[row, pair] if pair < k else dissimilar_outputs[row, pair - k]
            if output < 0:
                continue
            prediction = 0.0
            for column in range(n_columns):
                prediction += basis[row, column] * coefficients[output, column]
            target = max(prediction, 1.0) if pair < k else min(prediction, 0.0)
            target *= weights[row]
            for column in range(n_columns):
                total[output, column] += target * basis[row, column]


def _compute_inverse_root(X: np.ndarray, lam: float) -> np.ndarray:
    """Return R such that R R' X' = inverse(X'X + lam I) X'."""
    if X.shape[1] > len(X):
        span = np.linalg.qr(X.T)[0]
        return span @ _compute_inverse_root(X @ span, lam)
    scatter = compute_gram_matrix(X) + lam * np.eye(X.shape[1])
    # Scaling to a unit diagonal preserves precision when feature scales differ widely.
    feature_scales = np.sqrt(scatter.diagonal())
    eigenvalues, eigenvectors = np.linalg.eigh(scatter / feature_scales / feature_scales[:, None])
    return (
        eigenvectors
        / feature_scales[:, None]
        / np.sqrt(np.maximum(eigenvalues, 1e-14 * eigenvalues[-1]))
    )


def _reduce_outputs(slopes: np.ndarray) -> np.ndarray:
    """Return a map with the same distances and full row rank, by decreasing singular value."""
    _, singular_values, directions = np.linalg.svd(slopes, full_matrices=False)
    # The outputs of two classes are opposite, so the second singular value is rounding error.
    keep_mask = singular_values >= 1e-10 * singular_values[0]
    return singular_values[keep_mask, None] * directions[keep_mask]
