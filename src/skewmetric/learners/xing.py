"""Xing's metric for clustering, learned from all pairs."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.covariance import compute_span_whitening
from skewmetric.learners.numerics.pairwise import compute_within_pair_scatter
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed
from skewmetric.learners.solvers.between_class_distance import BetweenClassDistance
from skewmetric.learners.solvers.xing import solve_penalized_xing, solve_xing
from skewmetric.validation import check_integer, check_number


class Xing(WeightedMetric):
    """The metric of Xing, Ng, Jordan and Russell, also known as MMC.

    Maximizes the sum of distances between rows of different classes, subject to the squared
    distances between rows of the same class summing to at most 1. That optimum often has low rank
    and overfits, so by default a penalty keeps the map near Euclidean distance.

    Parameters
    ----------
    penalty : float, default=1.0
        Weight of the deviation from Euclidean distance, which is also scaled by the ratio of
        features to rows. 0 is the published method.
    max_iter : int, default=200
        Maximum number of L-BFGS iterations.
    tol : float, default=1e-4
        Stop when an iteration improves the objective by less than this fraction.
    max_rows : int or None, default=10000
        Estimate the between-class sum from at most this many rows. The largest classes are
        undersampled. None uses all.
    n_components : int or None, default=None
        Maximum number of outputs: the leading principal axes of the full map's. None keeps all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.
    random_state : int, RandomState or None, default=0
        Seed for subsampling to `max_rows` rows.

    Attributes
    ----------
    n_iter_ : int
        Number of iterations run.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import Xing
    >>> X, y = load_wine(return_X_y=True)
    >>> Xing().fit(X, y).get_mahalanobis_matrix().shape
    (13, 13)
    """

    _learns_in_row_span = True
    _merges_duplicates = True
    penalty = 0.0  # for models of format 1, which lack the attribute

    def __init__(
        self,
        *,
        penalty: float = 1.0,
        max_iter: int = 200,
        tol: float = 1e-4,
        max_rows: int | None = MAX_ROWS,
        n_components: int | None = None,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.penalty = penalty
        self.max_iter = max_iter
        self.tol = tol
        self.max_rows = max_rows
        self.n_components = n_components
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_number("penalty", self.penalty, 0)
        check_integer("max_iter", self.max_iter, 1)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        within = compute_within_pair_scatter(X, labels, weights)
        X_weighted = X * np.sqrt(weights)[:, None]
        # In whitened coordinates the constraint is the unit sphere.
        basis = (
            np.eye(X.shape[1])
            if self.penalty
            else compute_span_whitening(X_weighted, within, eigenvalue_floor=1e-6)
        )
        distance = BetweenClassDistance(
            X @ basis.T, labels, self.max_rows, self.random_state, weights
        )
        if self.penalty:
            # The total scatter term keeps the objective bounded if the within-class scatter is 0.
            within += 1e-6 * (X_weighted.T @ X_weighted)
            penalty_weight = self.penalty * (0.5 / X.shape[1] + 2 / weights.sum())
            solution = solve_penalized_xing(
                distance, within, penalty_weight, self.max_iter, self.tol
            )
        else:
            solution = solve_xing(distance, len(basis), self.max_iter, self.tol)
        self._record_convergence(solution, self.max_iter)
        return solution.components @ basis
