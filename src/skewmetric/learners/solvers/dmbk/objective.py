"""DMBK's objective (Feng, Wang, Jin, Li and Xue, Eq. 11) and its gradient."""

import numpy as np

from skewmetric.learners.numerics.covariance import compute_class_means
from skewmetric.learners.numerics.pairwise import compute_within_pair_scatter
from skewmetric.learners.numerics.sampling import Seed
from skewmetric.learners.solvers.between_class_distance import BetweenClassDistance


class DMBKObjective:
    """The mean log of normalized KL divergences, plus `lam` times the between-class distances.

    Classes are Gaussians that share the pooled within-class covariance. `labels` must be
    ascending. The constraint is ``trace(L @ within @ L.T) <= 1``.
    """

    def __init__(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        lam: float,
        max_rows: int | None = None,
        random_state: Seed = None,
    ) -> None:
        # The total scatter term keeps the constraint bounded if the within-class scatter is 0.
        self.within = compute_within_pair_scatter(X, labels) + 1e-14 * (X.T @ X)
        self._lam = lam
        self._between_class_distance = BetweenClassDistance(X, labels, max_rows, random_state)
        self.class_sizes = np.bincount(labels).astype(np.float64)
        self._means = compute_class_means(X, labels)
        residuals = X - self._means[labels]
        self._covariance = residuals.T @ residuals / len(X)

    def __call__(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the value and its gradient."""
        balance, balance_gradient = self.compute_balance(components)
        distance, distance_gradient = self._between_class_distance(components)
        return balance + self._lam * distance, balance_gradient + self._lam * distance_gradient

    def scale_to_constraint(self, components: np.ndarray) -> np.ndarray:
        """Scale the map so that the within-class sum is exactly 1."""
        return components / np.sqrt(np.vdot(components @ self.within, components))

    def compute_constrained_distance(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the between-class sum after `scale_to_constraint`, and its gradient."""
        distance, gradient = self._between_class_distance(components)
        half_within_gradient = components @ self.within
        within_sum = np.vdot(half_within_gradient, components)
        gradient -= distance / within_sum * half_within_gradient
        return distance / np.sqrt(within_sum), gradient / np.sqrt(within_sum)

    def compute_divergences(self, components: np.ndarray) -> np.ndarray:
        """Return the KL divergence between each pair of transformed classes."""
        return self._compute_whitened_divergences(self._compute_whitening(components) @ components)

    def compute_balance(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the first term and its gradient."""
        if len(self.class_sizes) == 2:  # the only divergence is normalized to 1
            return 0.0, np.zeros_like(components)
        whitening = self._compute_whitening(components)
        whitened = whitening @ components
        divergences = self._compute_whitened_divergences(whitened)
        # Avoid log(0) for classes with equal means.
        divergences += 1e-14 * divergences.max() + 1e-100
        pair_counts = np.outer(self.class_sizes, self.class_sizes)
        np.fill_diagonal(pair_counts, 0)
        weighted = pair_counts * divergences
        total = weighted.sum() / 2
        np.fill_diagonal(weighted, total)
        n_ordered = len(pair_counts) * (len(pair_counts) - 1)
        value = np.log(weighted / total).sum() / (2 * n_ordered)

        derivatives = 1 / (n_ordered * divergences) - pair_counts / (2 * total)
        np.fill_diagonal(derivatives, 0)
        means_transformed = self._means @ whitened.T
        mean_gradient = (
            derivatives.sum(axis=1)[:, None] * means_transformed - derivatives @ means_transformed
        ).T @ self._means
        return value, whitening.T @ (
            mean_gradient - mean_gradient @ whitened.T @ (whitened @ self._covariance)
        )

    def _compute_whitening(self, components: np.ndarray) -> np.ndarray:
        """Whiten the transformed covariance by its pseudoinverse, as the paper does."""
        eigenvalues, eigenvectors = np.linalg.eigh(components @ self._covariance @ components.T)
        keep_mask = eigenvalues > max(1e-12 * eigenvalues[-1], 1e-200)
        return (eigenvectors[:, keep_mask] / np.sqrt(eigenvalues[keep_mask])).T

    def _compute_whitened_divergences(self, whitened: np.ndarray) -> np.ndarray:
        means_transformed = self._means @ whitened.T
        products = means_transformed @ means_transformed.T
        half_squared_norms = np.diag(products) / 2
        return np.maximum(half_squared_norms[:, None] + half_squared_norms - products, 0)
