"""Large margin nearest neighbors."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.covariance import compute_span_whitening
from skewmetric.learners.numerics.neighbors import MISSING, NeighborIndex
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed, subsample_classes
from skewmetric.learners.solvers.isotropy import IsotropyPenalty
from skewmetric.learners.solvers.lmnn import MarginLoss, solve_lmnn
from skewmetric.validation import check_integer, check_number


class LMNN(WeightedMetric):
    """Large margin nearest neighbors (Weinberger and Saul).

    With q the squared learned distance, minimizes over each row i, its nearest same-class rows j
    and all rows l of other classes::

        r * sum q(i, j) + (1 - r) * sum max(0, 1 + q(i, j) - q(i, l))

    By default a penalty keeps the map near a multiple of the identity.

    Parameters
    ----------
    n_neighbors : int, default=3
        Number of target neighbors per row, or all available ones in a smaller class.
    regularization : float, default=0.5
        The weight r of the target distances, in (0, 1).
    penalty : float, default=10.0
        Weight of ``v * ||L - s I||^2``, where v is the mean squared Euclidean distance to a target
        and s the mean diagonal entry of L. It prevents overfitting where features are about as
        many as rows. 0 is the published method.
    max_iter : int, default=1000
        Maximum number of L-BFGS iterations.
    tol : float, default=1e-5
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
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from skewmetric import LMNN
    >>> X, y = load_wine(return_X_y=True)
    >>> model = make_pipeline(LMNN(), KNeighborsClassifier(3)).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    """

    _learns_in_row_span = True
    penalty = 0.0  # for models of format 1, which lack the attribute

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        regularization: float = 0.5,
        penalty: float = 10.0,
        max_iter: int = 1000,
        tol: float = 1e-5,
        max_rows: int | None = MAX_ROWS,
        n_components: int | None = None,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.regularization = regularization
        self.penalty = penalty
        self.max_iter = max_iter
        self.tol = tol
        self.max_rows = max_rows
        self.n_components = n_components
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_neighbors", self.n_neighbors, 1)
        check_number("regularization", self.regularization, 1e-6, 1 - 1e-6)
        check_number("penalty", self.penalty, 0)
        check_integer("max_iter", self.max_iter, 1)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        row_indices, _ = subsample_classes(labels, self.max_rows, self.random_state)
        X_sampled, labels, weights = X[row_indices], labels[row_indices], weights[row_indices]
        targets = NeighborIndex(X_sampled, labels).find_nearest_same_class(
            min(self.n_neighbors, len(row_indices))
        )
        anchors, ranks = np.nonzero(targets != MISSING)
        differences = X_sampled[anchors] - X_sampled[targets[anchors, ranks]]
        differences *= np.sqrt(weights[anchors])[:, None]
        target_count = weights[anchors].sum()
        target_scatter = differences.T @ differences / target_count
        if self.penalty:
            # The lower bound applies if every row is a duplicate of its targets.
            mean_distance = max(np.trace(target_scatter), 1e-2 * np.vdot(X, X) / len(X))
            penalty = IsotropyPenalty(
                self.penalty * mean_distance, self.regularization * target_scatter, target_count
            )
            whitening, initial = penalty.whitening, penalty.identity / np.sqrt(mean_distance)
        else:
            whitening = compute_span_whitening(X, target_scatter, eigenvalue_floor=1e-2)
            penalty, initial = None, np.eye(len(whitening)) / np.sqrt(len(whitening))
        loss = MarginLoss(
            X_sampled @ whitening.T, labels, targets, self.regularization, penalty, weights
        )
        solution = solve_lmnn(loss, initial, self.max_iter, self.tol)
        self._record_convergence(solution, self.max_iter)
        return solution.components @ whitening
