"""`KernelMetric` followed by `KernelRidgeClassifier`, as one estimator for raw tables."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.learners.kernel_metric import KernelMetric
from skewmetric.learners.kernel_ridge import KernelRidgeClassifier
from skewmetric.learners.numerics.neighbors import NeighborIndex
from skewmetric.learners.numerics.sampling import Seed
from skewmetric.learners.table_input import convert_to_frame
from skewmetric.validation import check_integer


class KernelMetricClassifier(ClassifierMixin, BaseEstimator):
    """A classifier for imbalanced tables: a learned nonlinear metric under a kernel classifier.

    It accepts numbers, times, text, categories and missing values, and needs no tuning. By default
    `predict` maximizes the expected macro-F1, so it can return a rare class whose probability is
    not the largest.

    Parameters
    ----------
    decision_rule : {"macro_f1", "max_probability"}, default="macro_f1"
        What `predict` maximizes: the expected macro-F1, or the class probability.
    categorical_features : sequence of int or None, default=None
        See `KernelMetric`.
    n_components : int or None, default=None
        See `KernelMetric`.
    n_bins : int or None, default=None
        See `KernelMetric`.
    linear_map : bool, default=True
        See `KernelMetric`.
    increments : bool, default=True
        See `KernelMetric`.
    max_iter : int, default=27
        See `KernelMetric`.
    max_centers : int, default=5000
        See `KernelRidgeClassifier`.
    random_state : int, RandomState or None, default=None
        Draws the batches and the centers. None is the same as 0, so that fits are reproducible.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    metric_ : KernelMetric
    classifier_ : KernelRidgeClassifier
    feature_importances_ : ndarray of shape (n_features,)
        Those of `metric_`.
    embedding_ : ndarray of shape (n_samples, n_outputs)
        The transformed training rows, which `kneighbors` searches.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import KernelMetricClassifier
    >>> X, y = load_wine(return_X_y=True, as_frame=True)
    >>> model = KernelMetricClassifier().fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    """

    def __init__(
        self,
        *,
        decision_rule: str = "macro_f1",
        categorical_features: Sequence[int] | None = None,
        n_components: int | None = None,
        n_bins: int | None = None,
        linear_map: bool = True,
        increments: bool = True,
        max_iter: int = 27,
        max_centers: int = 5000,
        random_state: Seed = None,
    ) -> None:
        self.decision_rule = decision_rule
        self.categorical_features = categorical_features
        self.n_components = n_components
        self.n_bins = n_bins
        self.linear_map = linear_map
        self.increments = increments
        self.max_iter = max_iter
        self.max_centers = max_centers
        self.random_state = random_state

    def check_parameters(self) -> None:
        """Raise `ValueError` for an invalid parameter."""
        self._build_step(KernelMetric).check_parameters()
        self._build_step(KernelRidgeClassifier).check_parameters()

    def _build_step[Step: BaseEstimator](self, step_class: type[Step]) -> Step:
        # KernelRidgeClassifier would ignore the class scores.
        parameters = self.get_params() | {"class_score_weight": 0.0}
        return step_class(**{name: parameters[name] for name in step_class().get_params()})

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the metric and the classifier.

        Parameters
        ----------
        X : data frame or array-like of shape (n_samples, n_features)
            Numbers, times, text, categories and missing values.
        y : array-like of shape (n_samples,)
            Class labels of one type.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights. An integer weight is equivalent to repeating the row.

        Returns
        -------
        self
        """
        self.check_parameters()
        validate_data(self, convert_to_frame(X), skip_check_array=True)
        self.metric_ = self._build_step(KernelMetric).set_output(transform="default")
        Z = self.metric_.fit(X, y, sample_weight).transform(X)
        self.classifier_ = self._build_step(KernelRidgeClassifier).fit(Z, y, sample_weight)
        self.embedding_ = Z.astype(np.float32, copy=False)
        self.classes_, self.n_iter_ = self.classifier_.classes_, self.metric_.n_iter_
        self.feature_importances_ = self.metric_.feature_importances_
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Estimate the class probabilities, calibrated on leave-one-out outputs.

        Parameters
        ----------
        X : data frame or array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of `classes_`.
        """
        check_is_fitted(self, "classifier_")
        return self.classifier_.predict_proba(self.metric_.transform(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict the classes by `decision_rule`, for each row independently.

        Parameters
        ----------
        X : data frame or array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        check_is_fitted(self, "classifier_")
        return self.classifier_.predict(self.metric_.transform(X))

    def kneighbors(
        self, X: ArrayLike, n_neighbors: int = 5, return_distance: bool = True
    ) -> tuple[np.ndarray, np.ndarray] | np.ndarray:
        """Find the nearest training rows under the learned metric.

        Parameters
        ----------
        X : data frame or array-like of shape (n_samples, n_features)
        n_neighbors : int, default=5
        return_distance : bool, default=True

        Returns
        -------
        distances : ndarray of shape (n_samples, n_neighbors)
            Ascending. Only if `return_distance`.
        indices : ndarray of shape (n_samples, n_neighbors)
            Positions in the `X` that was passed to `fit`.
        """
        check_is_fitted(self, "classifier_")
        check_integer("n_neighbors", n_neighbors, 1, len(self.embedding_))
        queries = self.metric_.transform(X).astype(np.float32)
        indices = NeighborIndex(self.embedding_).find_nearest(queries, n_neighbors)
        if not return_distance:
            return indices
        distances = [np.linalg.norm(queries - self.embedding_[rows], axis=1) for rows in indices.T]
        return np.column_stack(distances).astype(np.float64), indices

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
