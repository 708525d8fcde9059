"""Imbalanced metric learning."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed, subsample_classes
from skewmetric.learners.solvers.iml import PairHingeLoss
from skewmetric.learners.solvers.lbfgs import minimize_lbfgs
from skewmetric.validation import check_integer, check_number


class IML(WeightedMetric):
    """Imbalanced metric learning (Gautheron, Habrard, Morvant and Sebban), for two or more classes.

    Each row is paired with its nearest rows of its own class, fixed before fitting, and with its
    currently nearest rows of other classes. With q the squared learned distance and n_c the size
    of the row's class, L-BFGS minimizes::

        a * sum max(0, q - 1) / n_c + (1 - a) * sum max(0, 1 + m - q) / n_c + lam * ||M - I||^2

    over the similar and the dissimilar pairs in turn.

    Parameters
    ----------
    n_neighbors : int, default=3
        Number of pairs of each kind per row, or all available pairs in a smaller class.
    margin : float, default=1.0
        The margin m.
    pull : float, default=0.5
        The weight a of the similar pairs, from 0 to 1.
    lam : float, default=0.01
        Weight of the penalty on the deviation from the Euclidean metric.
    max_iter : int, default=1000
        Maximum number of L-BFGS iterations.
    tol : float, default=1e-4
        Stop when an iteration decreases the loss by less than this fraction.
    max_rows : int or None, default=10000
        Maximum number of training rows. The largest classes are undersampled. None uses all.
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
    >>> from skewmetric import IML
    >>> X, y = load_wine(return_X_y=True)
    >>> IML().fit_transform(X, y).shape
    (178, 13)
    """

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        margin: float = 1.0,
        pull: float = 0.5,
        lam: float = 0.01,
        max_iter: int = 1000,
        tol: float = 1e-4,
        max_rows: int | None = MAX_ROWS,
        n_components: int | None = None,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.margin = margin
        self.pull = pull
        self.lam = lam
        self.max_iter = max_iter
        self.tol = tol
        self.max_rows = max_rows
        self.n_components = n_components
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_neighbors", self.n_neighbors, 1)
        check_number("margin", self.margin, 0)
        check_number("pull", self.pull, 0, 1)
        check_number("lam", self.lam, 0)
        check_integer("max_iter", self.max_iter, 1)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        row_indices, _ = subsample_classes(labels, self.max_rows, self.random_state)
        loss = PairHingeLoss(
            X[row_indices],
            labels[row_indices],
            self.n_neighbors,
            self.margin,
            self.pull,
            self.lam,
            weights[row_indices],
        )
        solution = minimize_lbfgs(loss, np.eye(X.shape[1]), self.max_iter, self.tol)
        self._record_convergence(solution, self.max_iter)
        return solution.components
