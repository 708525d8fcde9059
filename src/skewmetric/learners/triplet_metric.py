"""A metric learned from relative comparisons."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from skewmetric.learners.constraints import ConstraintMetric
from skewmetric.learners.solvers.constraints import compute_triplet_loss
from skewmetric.learners.transformer import check_sample_weight


class TripletMetric(ConstraintMetric):
    """A metric learned from triplets in which an anchor is nearer a positive than a negative.

    With ``d = sqrt(1 + squared learned distance)``, minimizes over the map L::

        sum over triplets of log(1 + exp(d(anchor, positive) - d(anchor, negative)))

    plus a penalty toward Euclidean distance.

    Parameters
    ----------
    n_components : int or None, default=None
        Maximum number of outputs: the leading principal axes of the full map's. None keeps all.
    penalty : float, default=0.03
        Weight of ``v * ||L - s I||^2``, where v is the mean squared Euclidean distance within the
        constraints and s the mean diagonal entry of L. Larger is nearer Euclidean distance.
    max_iter : int, default=1000
        Maximum number of L-BFGS iterations.
    tol : float, default=1e-4
        Stop when an iteration decreases the loss by less than this fraction.
    preprocessor : {array-like, sparse matrix} of shape (n_points, n_features) or callable, optional
        A table of points, or a function from a vector of identifiers to such a table. With it,
        every method also accepts row indices or identifiers instead of points.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.

    Attributes
    ----------
    n_iter_ : int
        Number of iterations run.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import TripletMetric
    >>> X, labels = load_wine(return_X_y=True)
    >>> triplets = np.random.default_rng(0).integers(len(X), size=(3000, 3))
    >>> anchor, positive, negative = labels[triplets.T]
    >>> triplets = triplets[(anchor == positive) & (anchor != negative)]
    >>> TripletMetric(preprocessor=X).fit(triplets[:300]).score(triplets[300:]) > 0.95
    True
    """

    def fit(
        self, triplets: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn the metric.

        Parameters
        ----------
        triplets : array-like of shape (n_triplets, 3, n_features)
            The anchor, the positive and the negative. With `preprocessor`, (n_triplets, 3).
        y : ignored
        sample_weight : array-like of shape (n_triplets,), optional
            Non-negative weights. An integer weight is equivalent to repeating the triplet.

        Returns
        -------
        self
        """
        self.check_parameters()
        points, indices = self._resolve_tuples(triplets, "triplets", 3)
        return self._fit_constraints(
            points,
            indices,
            np.ones(len(indices)),
            check_sample_weight(sample_weight, len(indices)),
            lambda _, weights: partial(compute_triplet_loss, weights=weights),
        )

    def decision_function(self, triplets: ArrayLike) -> np.ndarray:
        """Compute the anchor's distance to the negative minus its distance to the positive.

        Parameters
        ----------
        triplets : array-like
            As in `fit`.

        Returns
        -------
        ndarray of shape (n_triplets,)
        """
        distances = self._compute_tuple_distances(triplets, "triplets", 3)
        return distances[:, 1] - distances[:, 0]

    def predict(self, triplets: ArrayLike) -> np.ndarray:
        """Predict whether each triplet is in the correct order.

        Parameters
        ----------
        triplets : array-like
            As in `fit`.

        Returns
        -------
        ndarray of shape (n_triplets,)
            1 where the anchor is strictly nearer the second point than the third, and otherwise -1.
        """
        return np.where(self.decision_function(triplets) > 0, 1, -1)

    def score(
        self, triplets: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Compute the fraction of triplets for which `predict` returns 1.

        Parameters
        ----------
        triplets, y, sample_weight : array-like
            As in `fit`.

        Returns
        -------
        float
        """
        is_correct = self.predict(triplets) == 1
        weights = check_sample_weight(sample_weight, len(is_correct))
        return float(np.average(is_correct, weights=weights))
