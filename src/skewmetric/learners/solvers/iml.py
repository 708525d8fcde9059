"""The objective of IML."""

import numpy as np

from skewmetric.learners.numerics.neighbors import MISSING, NeighborIndex


class PairHingeLoss:
    """IML's loss and gradient as a function of the map. `IML` describes the parameters."""

    def __init__(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        k: int,
        margin: float,
        pull: float,
        lam: float,
        sample_weight: np.ndarray | None = None,
    ) -> None:
        self._X, self._labels, self._k = X, labels, min(k, len(X))
        self._margin, self._pull, self._lam = margin, pull, lam
        weights = np.ones(len(X)) if sample_weight is None else sample_weight
        self._weights = weights / np.bincount(labels, weights)[labels]
        self._similar = NeighborIndex(X, labels).find_nearest_same_class(self._k)

    def __call__(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        X_transformed = self._X @ components.T
        dissimilar = NeighborIndex(X_transformed, self._labels).find_nearest_other_class(self._k)
        similar_loss, similar_gradient = self._compute_hinge_loss(
            X_transformed, self._similar, 1, 1
        )
        dissimilar_loss, dissimilar_gradient = self._compute_hinge_loss(
            X_transformed, dissimilar, -1, 1 + self._margin
        )
        deviation = components.T @ components - np.eye(components.shape[1])
        similar_weight, dissimilar_weight = self._pull, 1 - self._pull
        return (
            similar_weight * similar_loss
            + dissimilar_weight * dissimilar_loss
            + self._lam * np.sum(deviation**2),
            similar_weight * similar_gradient
            + dissimilar_weight * dissimilar_gradient
            + 4 * self._lam * components @ deviation,
        )

    def _compute_hinge_loss(
        self, X_transformed: np.ndarray, neighbor_indices: np.ndarray, sign: int, bound: float
    ) -> tuple[float, np.ndarray]:
        """Sum ``max(0, sign * (q - bound))`` over each row and its neighbors, with the gradient."""
        transformed_differences = X_transformed[:, None] - X_transformed[neighbor_indices]
        excess = sign * (
            np.einsum("ijk,ijk->ij", transformed_differences, transformed_differences) - bound
        )
        active = (excess > 0) & (neighbor_indices != MISSING)
        row_indices = active.nonzero()[0]
        weights = self._weights[row_indices]
        differences = (self._X[row_indices] - self._X[neighbor_indices[active]]) * weights[:, None]
        return weights @ excess[active], 2 * sign * transformed_differences[active].T @ differences
