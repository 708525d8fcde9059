"""A metric learned from similar and dissimilar pairs."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_auc_score
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from skewmetric.errors import InputError
from skewmetric.learners.constraints import ConstraintMetric
from skewmetric.learners.solvers.constraints import PairLoss
from skewmetric.learners.transformer import check_sample_weight
from skewmetric.text import format_list
from skewmetric.validation import check_choice, check_number

_STRATEGIES = ("accuracy", "f_beta", "max_tpr", "max_tnr")


class PairMetric(ConstraintMetric):
    """A metric learned from pairs of points that are labeled similar or dissimilar.

    With ``d = sqrt(1 + squared learned distance)``, minimizes over the map L and a threshold t::

        sum over pairs of log(1 + exp(y * (d - t)))

    plus a penalty toward Euclidean distance. Both kinds of pairs have the same total weight.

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
    threshold_ : float
        `predict` labels a pair similar if its distance is at most this.
    classes_ : ndarray of shape (2,)
        The labels -1 and 1.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import PairMetric
    >>> X, labels = load_wine(return_X_y=True)
    >>> pairs = np.random.default_rng(0).integers(len(X), size=(600, 2))
    >>> y = np.where(labels[pairs[:, 0]] == labels[pairs[:, 1]], 1, -1)
    >>> PairMetric(preprocessor=X).fit(pairs[:300], y[:300]).score(pairs[300:], y[300:]) > 0.95
    True
    """

    def fit(
        self,
        pairs: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        calibration_params: Mapping[str, Any] | None = None,
    ) -> Self:
        """Learn the metric, and calibrate `threshold_` on the same pairs.

        Parameters
        ----------
        pairs : array-like of shape (n_pairs, 2, n_features), or (n_pairs, 2) with `preprocessor`
        y : array-like of shape (n_pairs,)
            1 for a similar pair and -1 for a dissimilar one.
        sample_weight : array-like of shape (n_pairs,), optional
            Non-negative weights. An integer weight is equivalent to repeating the pair.
        calibration_params : dict, optional
            Keyword arguments for `calibrate_threshold`.

        Returns
        -------
        self
        """
        self.check_parameters()
        points, indices = self._resolve_tuples(pairs, "pairs", 2)
        signs, weights = _check_labels(y, sample_weight, len(indices))
        self._fit_constraints(points, indices, signs, weights, PairLoss)
        self.classes_ = np.array([-1, 1])
        return self.calibrate_threshold(pairs, y, sample_weight=weights, **calibration_params or {})

    def decision_function(self, pairs: ArrayLike) -> np.ndarray:
        """Return `pair_score`, the negated distance. As in metric-learn, it ignores the threshold.

        Parameters
        ----------
        pairs : array-like
            As in `fit`.

        Returns
        -------
        ndarray of shape (n_pairs,)
        """
        return self.pair_score(pairs)

    def predict(self, pairs: ArrayLike) -> np.ndarray:
        """Classify pairs by their distance.

        Parameters
        ----------
        pairs : array-like
            As in `fit`.

        Returns
        -------
        ndarray of shape (n_pairs,)
            1 where the distance is at most `threshold_`, and -1 elsewhere.
        """
        return np.where(self.pair_distance(pairs).astype(np.float64) <= self.threshold_, 1, -1)

    def score(
        self, pairs: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """Compute the ROC-AUC of `decision_function`.

        Parameters
        ----------
        pairs, y, sample_weight : array-like
            As in `fit`.

        Returns
        -------
        float
        """
        scores = self.decision_function(pairs)
        signs, weights = _check_labels(y, sample_weight, len(scores))
        return float(roc_auc_score(signs, scores, sample_weight=weights))

    def set_threshold(self, threshold: float) -> Self:
        """Set `threshold_`.

        Parameters
        ----------
        threshold : float
            The largest distance of a similar pair.

        Returns
        -------
        self
        """
        check_is_fitted(self, "components_")
        check_number("threshold", threshold, -np.inf)
        self.threshold_ = float(threshold)
        return self

    def calibrate_threshold(
        self,
        pairs_valid: ArrayLike,
        y_valid: ArrayLike,
        strategy: str = "accuracy",
        min_rate: float | None = None,
        beta: float = 1.0,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Set `threshold_` to the best value for labeled pairs, midway between two distances.

        Parameters
        ----------
        pairs_valid, y_valid : array-like
            As `pairs` and `y` in `fit`. Pairs that `fit` has not seen give an unbiased threshold.
        strategy : {"accuracy", "f_beta", "max_tpr", "max_tnr"}, default="accuracy"
            The quantity to maximize. Similar pairs are the positive class.
        min_rate : float, optional
            Required by "max_tpr" as the minimum true negative rate, and by "max_tnr" as the
            minimum true positive rate.
        beta : float, default=1.0
            The weight of recall in "f_beta".
        sample_weight : array-like of shape (n_pairs,), optional

        Returns
        -------
        self
        """
        check_choice("strategy", strategy, _STRATEGIES)
        if strategy.startswith("max_"):
            check_number("min_rate", min_rate, 0, 1)
        elif strategy == "f_beta":
            check_number("beta", beta, 0)
        distances = self.pair_distance(pairs_valid).astype(np.float64)
        signs, weights = _check_labels(y_valid, sample_weight, len(distances))
        signs, distances, weights = signs[weights > 0], distances[weights > 0], weights[weights > 0]
        values, ranks = np.unique(distances, return_inverse=True)
        # Candidate i accepts the i smallest distinct distances.
        true_positives, false_positives = (
            np.cumulative_sum(np.bincount(ranks, weights * (signs == sign)), include_initial=True)
            for sign in (1, -1)
        )
        positives, negatives = true_positives[-1], false_positives[-1]
        tpr, tnr = true_positives / positives, (negatives - false_positives) / negatives
        match strategy:
            case "accuracy":
                scores = true_positives - false_positives
            case "f_beta":
                denominators = beta**2 * positives + true_positives + false_positives
                scores = true_positives / np.where(denominators > 0, denominators, 1)
            case "max_tpr":
                scores = np.where(tnr >= min_rate, tpr, -1)
            case _:
                scores = np.where(tpr >= min_rate, tnr, -1)
        thresholds = np.concatenate([[-1], (values[:-1] + values[1:]) / 2, values[-1:]])
        return self.set_threshold(thresholds[scores.argmax()])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # scikit-learn's scorers and stratified splitters need the estimator to be a classifier.
        tags.estimator_type, tags.target_tags.required = "classifier", True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def _check_labels(
    y: ArrayLike, sample_weight: ArrayLike | None, pair_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the labels and the weights as floats, or raise `InputError`."""
    signs = np.asarray(y)
    if signs.shape != (pair_count,):
        raise InputError(f"y has shape {signs.shape}, but must be ({pair_count},).")
    weights = check_sample_weight(sample_weight, pair_count)
    if (values := set(signs[weights > 0].tolist())) != {-1, 1}:
        raise InputError(
            "y must contain both 1 (similar) and -1 (dissimilar) and no other value, "
            f"got {format_list(sorted(values, key=str))}."
        )
    return signs.astype(np.float64), weights
