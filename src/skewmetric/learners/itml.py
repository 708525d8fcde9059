"""Information-theoretic metric learning."""

import numpy as np

from skewmetric.learners.base import LinearMetric
from skewmetric.learners.numerics.sampling import Seed
from skewmetric.learners.solvers.itml import sample_constraints, solve_itml
from skewmetric.validation import check_integer, check_number


class ITML(LinearMetric):
    """Information-theoretic metric learning (Davis, Kulis, Jain, Sra and Dhillon).

    Finds the matrix M nearest the identity, in LogDet divergence, under which same-class pairs
    have squared distances below one bound and other pairs above another. With r the ratio of a
    pair's squared distance to the bound that it violates, it minimizes::

        trace(M) - log det(M) + gamma * sum(r - log(r) - 1)

    The bounds are the 5th and 95th percentiles of squared distances between distinct rows.

    Parameters
    ----------
    n_constraints : int or None, default=None
        Number of sampled pairs of each kind, equally many per class. None is
        ``20 * n_classes**2``, up to 250,000. Duplicate pairs are dropped.
    max_iter : int, default=1000
        Maximum number of L-BFGS iterations.
    tol : float, default=1e-3
        Approximate relative error of M. The solver stops at a relative decrease of ``tol**2``.
    gamma : float, default=1.0
        Weight of the constraints against the identity.
    n_components : int or None, default=None
        Maximum number of outputs: the leading principal axes of the full map's. None keeps all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.
    random_state : int, RandomState or None, default=0
        Seed for sampling the pairs.

    Attributes
    ----------
    n_iter_ : int
        Number of iterations run.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import ITML
    >>> X, y = load_wine(return_X_y=True)
    >>> same, other = ITML().fit(X, y).pair_distance([X[[0, 1]], X[[0, -1]]])
    >>> bool(same < other)
    True
    """

    _learns_in_row_span = True

    def __init__(
        self,
        n_constraints: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-3,
        *,
        gamma: float = 1.0,
        n_components: int | None = None,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_constraints = n_constraints
        self.max_iter = max_iter
        self.tol = tol
        self.gamma = gamma
        self.n_components = n_components
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.n_constraints is not None:
            check_integer("n_constraints", self.n_constraints, 1)
        check_integer("max_iter", self.max_iter, 1)
        check_number("gamma", self.gamma, 0, exclusive=True)

    def _learn(self, X: np.ndarray, labels: np.ndarray) -> np.ndarray:
        constraints = sample_constraints(X, labels, self.n_constraints, self.random_state)
        solution = solve_itml(X, *constraints, self.gamma, self.max_iter, self.tol)
        self._record_convergence(solution, self.max_iter)
        return solution.components
