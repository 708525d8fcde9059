"""A penalty on a map's deviation from Euclidean distance at any scale."""

import numpy as np


class IsotropyPenalty:
    """``weight * ||L - s I||^2`` at the best s, as a function of K, where ``L = K @ whitening``.

    Parameters
    ----------
    weight : float
    curvature : ndarray of shape (n_features, n_features)
        The approximate curvature of one term of the loss. With the penalty's, it defines
        `whitening`, which preconditions the solver.
    term_count : float
        The number of terms of the loss.

    Attributes
    ----------
    whitening, identity : ndarray of shape (n_features, n_features)
        `identity` is the K for which L = I, up to a rotation of the outputs.
    """

    def __init__(self, weight: float, curvature: np.ndarray, term_count: float) -> None:
        self._weight = weight
        eigenvalues, eigenvectors = np.linalg.eigh(curvature)
        # The lower bound keeps the scales finite under a negligible weight.
        self._scales = (eigenvalues + max(weight / term_count, 1e-8 * eigenvalues[-1])) ** -0.5
        self.whitening = (eigenvectors * self._scales).T
        self.identity = np.diag(1 / self._scales)

    def __call__(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the value and its gradient."""
        deviation = components * self._scales
        deviation -= np.trace(deviation) / len(deviation) * np.eye(len(deviation))
        gradient = deviation * (2 * self._weight * self._scales)
        return self._weight * np.vdot(deviation, deviation), gradient
