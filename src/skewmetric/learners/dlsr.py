"""Discriminative least squares regression."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.solvers.dlsr import Ridge, solve_class_targets
from skewmetric.validation import check_number


class DLSR(WeightedMetric):
    """Discriminative least squares regression (Xiang, Nie, Meng, Pan and Zhang, 2012).

    With Y the one-hot labels and B = 2Y - 1, it minimizes over W, t and M >= 0::

        ||X W + t - Y - B * M||^2 + lam ||W||^2

    by at most 30 alternations from M = 0. The learned distance is ``||W'(a - b)||``.

    Parameters
    ----------
    lam : float, default=1.0
        The ridge penalty.
    n_components : int or None, default=None
        Maximum number of outputs: the leading principal axes of the full map's. None keeps all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.

    Attributes
    ----------
    components_ : ndarray of shape (n_outputs, n_features)
        W', rotated to order the outputs by singular value. There is at most one per class.
    n_iter_ : int
        The number of alternations.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import DLSR
    >>> X, y = load_wine(return_X_y=True)
    >>> DLSR().fit_transform(X, y).shape
    (178, 3)
    """

    _merges_duplicates = True

    def __init__(
        self, lam: float = 1.0, standardize: bool = True, *, n_components: int | None = None
    ) -> None:
        self.lam = lam
        self.n_components = n_components
        self.standardize = standardize

    def check_parameters(self) -> None:
        super().check_parameters()
        check_number("lam", self.lam, 0, exclusive=True)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        components, self.n_iter_ = solve_class_targets(Ridge(X, self.lam, weights), labels)
        return components
