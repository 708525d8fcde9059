"""Constraint-margin maximization."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.pairwise import compute_within_pair_scatter
from skewmetric.validation import check_number


class CMM(WeightedMetric):
    """Constraint-margin maximization (Wang).

    With C the covariance, and B and W the means of ``(a - b)(a - b)'`` over the cannot-link
    (between-class) and must-link (within-class) pairs, projects on the leading eigenvectors of::

        variance_weight * C + cannot_link_weight * B - must_link_weight * W

    Parameters
    ----------
    n_components : int or None, default=None
        Number of leading directions. None keeps those with a positive eigenvalue, and at least one.
    variance_weight : float, default=1.0
        Weight of PCA's objective.
    cannot_link_weight, must_link_weight : float, default=4.0
        Weights of the two kinds of pairs. Only the ratios of the three weights matter.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import CMM
    >>> X, y = load_wine(return_X_y=True)
    >>> CMM(n_components=2).fit_transform(X, y).shape
    (178, 2)
    """

    _learns_in_row_span = True
    _merges_duplicates = True
    # Models of format 1 lack these attributes, and were fitted with these values.
    variance_weight, cannot_link_weight, must_link_weight = 0.0, 1.0, 1.0

    def __init__(
        self,
        n_components: int | None = None,
        *,
        variance_weight: float = 1.0,
        cannot_link_weight: float = 4.0,
        must_link_weight: float = 4.0,
        standardize: bool = True,
    ) -> None:
        self.n_components = n_components
        self.variance_weight = variance_weight
        self.cannot_link_weight = cannot_link_weight
        self.must_link_weight = must_link_weight
        self.standardize = standardize

    def check_parameters(self) -> None:
        super().check_parameters()
        for name in ("variance_weight", "cannot_link_weight", "must_link_weight"):
            check_number(name, getattr(self, name), 0)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        n_outputs = self._resolve_output_count(X)
        class_sizes, total_weight = np.bincount(labels, weights), weights.sum()
        # A row is not paired with itself, but the copies that an integer weight stands for are.
        n_within = (class_sizes @ class_sizes - weights @ np.minimum(weights, 1)) / 2
        n_between = (total_weight**2 - class_sizes @ class_sizes) / 2
        within = compute_within_pair_scatter(X, labels, weights)
        total = (X.T * weights) @ X
        margins, directions = np.linalg.eigh(
            self.variance_weight * total / total_weight
            + self.cannot_link_weight * (total_weight * total - within) / n_between
            - self.must_link_weight * within / max(n_within, 1e-12 * n_between)
        )
        if self.n_components is None:
            n_outputs = max(1, int(np.sum(margins > 1e-13 * np.abs(margins).max())))
        return directions.T[::-1][:n_outputs]
