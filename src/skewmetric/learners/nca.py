"""Neighborhood components analysis."""

from functools import partial

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed, subsample_classes
from skewmetric.learners.solvers.lbfgs import minimize_lbfgs
from skewmetric.learners.solvers.nca import compute_nca_loss
from skewmetric.validation import check_integer


class NCA(WeightedMetric):
    """Neighborhood components analysis (Goldberger, Roweis, Hinton and Salakhutdinov).

    Each row selects a neighbor with probability proportional to ``exp(-||L x_i - L x_j||^2)``.
    L-BFGS minimizes the expected number of rows that select one of another class.

    Parameters
    ----------
    n_components : int or None, default=None
        Number of outputs. If below n_features, the initial map is the leading principal axes.
    max_iter : int, default=50
        L-BFGS iterations. The loss decreases as the map grows and overfits, so this limit is
        part of the method, and reaching it raises no warning.
    tol : float, default=1e-5
        Stop when an iteration increases the expected accuracy by less than this.
    max_rows : int or None, default=10000
        Maximum number of training rows. The largest classes are undersampled. None uses all.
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
    >>> from skewmetric import NCA
    >>> X, y = load_wine(return_X_y=True)
    >>> NCA(n_components=2).fit_transform(X, y).shape
    (178, 2)
    """

    _learns_in_row_span = True

    def __init__(
        self,
        n_components: int | None = None,
        *,
        max_iter: int = 50,
        tol: float = 1e-5,
        max_rows: int | None = MAX_ROWS,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.max_rows = max_rows
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("max_iter", self.max_iter, 1)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        n_outputs = self._resolve_output_count(X)
        initial = np.eye(X.shape[1])
        if n_outputs < len(initial):
            initial = np.linalg.eigh(X.T @ X)[1].T[::-1][:n_outputs]
        # At very large or small scales the softmax is saturated or flat, with zero gradient.
        feature_scale = X.std()
        row_indices, _ = subsample_classes(labels, self.max_rows, self.random_state)
        loss = partial(
            compute_nca_loss,
            X=X[row_indices] / feature_scale,
            labels=labels[row_indices],
            weights=weights[row_indices] / weights[row_indices].sum(),
        )
        components, self.n_iter_, _ = minimize_lbfgs(loss, initial, self.max_iter, self.tol)
        return components / feature_scale
