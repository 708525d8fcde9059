"""The sum of between-class distances, which Xing and DMBK maximize."""

import numpy as np

from skewmetric.learners.numerics.compilation import compile_kernel
from skewmetric.learners.numerics.pairwise import BetweenClassPairs
from skewmetric.learners.numerics.parallel import multiply_matrices
from skewmetric.learners.numerics.sampling import Seed, subsample_classes

# A squared distance below this fraction of the squared row norm is rounding error.
_ZERO_DISTANCE_TOLERANCE = 1e-13


class BetweenClassDistance:
    """The sum of unsquared distances between rows of different classes, as a function of the map.

    With more than `max_rows` rows, it is an unbiased estimate from a per-class sample.
    """

    def __init__(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        max_rows: int | None = None,
        random_state: Seed = None,
        sample_weight: np.ndarray | None = None,
    ) -> None:
        row_indices, self._weights = subsample_classes(labels, max_rows, random_state)
        if sample_weight is not None:
            self._weights *= sample_weight[row_indices]
        self._pairs = BetweenClassPairs(X[row_indices], labels[row_indices])

    def __call__(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the value and its gradient."""
        X_transformed = multiply_matrices(self._pairs.X, components.T)
        thresholds = _ZERO_DISTANCE_TOLERANCE * np.einsum("ij,ij->i", X_transformed, X_transformed)
        scatter, _ = self._pairs.compute_scatter(
            X_transformed, _invert_distances, thresholds, self._weights
        )
        gradient = components @ scatter
        # The sum is homogeneous of degree one in the map, so Euler's identity gives its value.
        return float(np.vdot(gradient, components)), gradient


@compile_kernel(fastmath=True, error_model="numpy")
def _invert_distances(
    tile: np.ndarray,
    row: int,
    column: int,
    class_ends: np.ndarray,
    counters: np.ndarray,
    thresholds: np.ndarray,
    weights: np.ndarray,
) -> None:
    column_weights = weights[column:]
    for offset in range(len(tile)):
        i = row + offset
        squared_distances, first, threshold, weight = (
            tile[offset],
            class_ends[i] - column,
            thresholds[i],
            weights[i],
        )
        for j in range(len(squared_distances)):
            is_included = (j >= first) & (squared_distances[j] > threshold)
            inverse = (
                weight * column_weights[j] / np.sqrt(squared_distances[j] if is_included else 1.0)
            )
            squared_distances[j] = inverse if is_included else 0.0
