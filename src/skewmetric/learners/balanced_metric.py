"""A metric learned from a class-balanced soft nearest-neighbor vote."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.covariance import compute_inverse_sqrt, estimate_within_covariance
from skewmetric.learners.numerics.decomposition import compute_principal_axes
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed, subsample_classes
from skewmetric.learners.solvers.balanced_metric import RegularizedVoteLoss, VoteLoss
from skewmetric.learners.solvers.lbfgs import minimize_lbfgs
from skewmetric.validation import check_boolean, check_integer, check_number

_MAX_ANCHORS = 1000
# The total variance after the initial map. It sets the effective number of voting neighbors.
_INITIAL_VARIANCE = 6.0
_TOLERANCE = 1e-4


class BalancedMetric(WeightedMetric):
    """A metric that minimizes the class-balanced log loss of a soft nearest-neighbor vote.

    The map is ``L = (W + D) diag(exp(g))``. W whitens the mean of the classes' covariances. From
    D = 0 and g = 0, a few L-BFGS steps minimize::

        mean over classes of mean over their rows of -log p_i  +  lam * (||D||^2 + ||g||^2) / m

    where p_i is the probability of row i's class in a soft vote of the other rows, and m is
    the effective number of rows. The rarest classes determine m, so the smaller they are, the
    closer L stays to W.

    Parameters
    ----------
    balanced : bool, default=True
        Weight classes equally, in W and in the loss. False weights rows equally.
    shrinkage : float, default=0.05
        Fraction of the covariance that is replaced by a multiple of the identity, from 0 to 1.
        At 1 nothing is whitened.
    weigh_features : bool, default=True
        Learn the gains g, each of which can suppress an uninformative feature.
    lam : float, default=2.0
        Weight of the penalty on the deviation from W.
    max_iter : int, default=8
        L-BFGS iterations; 0 returns W. Early stopping regularizes the fit, so this limit
        is part of the method, and reaching it raises no warning.
    max_rows : int or None, default=10000
        Maximum number of voting rows. The largest classes are undersampled. None uses all.
    n_components : int or None, default=None
        Maximum number of outputs: the leading principal axes of the full map's. None keeps all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.
    random_state : int, RandomState or None, default=0
        Seed for subsampling the voting rows and the 1,000 anchors at which the loss is evaluated.

    Attributes
    ----------
    n_iter_ : int
        Number of iterations run.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from skewmetric import BalancedMetric
    >>> X, y = load_wine(return_X_y=True)
    >>> model = make_pipeline(BalancedMetric(), KNeighborsClassifier(7)).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.95
    True
    """

    def __init__(
        self,
        *,
        balanced: bool = True,
        shrinkage: float = 0.05,
        weigh_features: bool = True,
        lam: float = 2.0,
        max_iter: int = 8,
        max_rows: int | None = MAX_ROWS,
        n_components: int | None = None,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.balanced = balanced
        self.shrinkage = shrinkage
        self.weigh_features = weigh_features
        self.lam = lam
        self.max_iter = max_iter
        self.max_rows = max_rows
        self.n_components = n_components
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_boolean("balanced", self.balanced)
        check_boolean("weigh_features", self.weigh_features)
        check_number("shrinkage", self.shrinkage, 0, 1)
        check_number("lam", self.lam, 0)
        check_integer("max_iter", self.max_iter, 0)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        # The penalty assumes features of unit scale, also with standardize=False.
        rms = np.sqrt(np.vdot(X, X) / X.size)
        X = X / rms
        # Fit wide data in its row space, to avoid arrays of shape (n_features, n_features).
        basis = compute_principal_axes(X) if X.shape[1] >= len(X) else np.eye(X.shape[1])
        whitening = compute_inverse_sqrt(
            estimate_within_covariance(X @ basis, labels, self.balanced, self.shrinkage, weights)
        )
        whitening *= np.sqrt(_INITIAL_VARIANCE / (X @ (basis @ whitening)).var(axis=0).sum())

        row_indices, multiplicities = subsample_classes(labels, self.max_rows, self.random_state)
        anchors, anchor_weights = self._sample_anchors(
            labels[row_indices], multiplicities, weights[row_indices]
        )
        if self.max_iter == 0 or len(anchors) == 0:
            self.n_iter_ = 0
            return whitening @ basis.T / rms
        loss = VoteLoss(
            labels[row_indices], multiplicities * weights[row_indices], anchors, anchor_weights
        )
        penalty_weight = self.lam * (anchor_weights @ anchor_weights)
        objective = RegularizedVoteLoss(
            X[row_indices], loss, whitening, basis, penalty_weight, self.weigh_features
        )
        parameters, self.n_iter_, _ = minimize_lbfgs(
            objective, objective.initial_parameters, self.max_iter, _TOLERANCE
        )
        return objective.compute_components(parameters) / rms

    def _sample_anchors(
        self, labels: np.ndarray, multiplicities: np.ndarray, sample_weight: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Sample the rows at which the loss is evaluated, with weights that sum to 1."""
        anchors, anchor_multiplicities = subsample_classes(labels, _MAX_ANCHORS, self.random_state)
        labels, weights = labels[anchors], sample_weight[anchors]
        if self.balanced:
            weights /= np.bincount(labels, weights)[labels]
        else:
            weights *= anchor_multiplicities * multiplicities[anchors]
        # A singleton class has zero probability under every metric.
        keep_mask = np.bincount(labels)[labels] > 1
        return anchors[keep_mask], weights[keep_mask] / weights[keep_mask].sum()
