"""The base classes of linear metrics that learn from class labels, and their input checks."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from skewmetric.errors import InputError
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.training_set import TrainingSet, build_training_set
from skewmetric.learners.transformer import (
    MahalanobisTransformer,
    check_sample_weight,
    convert_to_dense,
)


class LinearMetric(MahalanobisTransformer, ABC):
    """A distance ``||L (a - b)||`` learned from labeled rows.

    A subclass stores its parameters, `standardize` among them, and implements `_learn`. If it
    stores `n_components` and `_learn` returns more outputs, they are reduced to their leading
    principal axes, with every class weighted equally.

    Attributes
    ----------
    components_ : ndarray of shape (n_outputs, n_features)
        The map L, in the units of the input.
    mean_ : ndarray of shape (n_features,)
        The training mean, which `transform` subtracts.
    """

    # Whether a row of weight w equals w duplicates, so that duplicates can be merged.
    _merges_duplicates = False

    @abstractmethod
    def _learn(self, X: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Compute the linear map.

        Parameters
        ----------
        X : ndarray of shape (n_samples, n_features)
            Centered samples without constant columns, at unit variance if `standardize` is True.
        labels : ndarray of shape (n_samples,)
            Class indices, ascending from 0.

        Returns
        -------
        ndarray of shape (n_outputs, n_features)
        """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the metric.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Finite samples. Sparse input is converted to a dense array.
        y : array-like of shape (n_samples,)
            Class labels of one type.

        Returns
        -------
        self
        """
        return self._fit(X, y, FitCache())

    def _fit(
        self, X: ArrayLike, y: Any, cache: FitCache, sample_weight: ArrayLike | None = None
    ) -> Self:
        self.check_parameters()
        check_label_types(y)
        X_checked, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        self._columns = list(getattr(X, "columns", ()))
        weights = None
        if sample_weight is not None:
            weights = check_sample_weight(sample_weight, len(y))
            X_checked, y, weights = X_checked[weights > 0], y[weights > 0], weights[weights > 0]
        cache = cache.get_scope(self.standardize)
        training = cache.get_or_compute(
            "training",
            lambda: build_training_set(
                convert_to_dense(X_checked),
                encode_labels(y),
                self.standardize,
                weights,
                self._merges_duplicates,
            ),
        )
        return self._fit_components(
            training, lambda X: self._call_learn(replace(training, X=X), cache), cache
        )

    def _call_learn(self, training: TrainingSet, cache: FitCache) -> np.ndarray:
        """Call `_learn` with the arguments that it accepts in this class."""
        return self._learn(training.X, training.labels)

    def _resolve_output_count(self, X: np.ndarray) -> int:
        """Cap `n_components` at the columns of `X`, which lacks the constant ones."""
        return min(self.n_components or X.shape[1], X.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class WeightedMetric(LinearMetric):
    """A linear metric that accepts `sample_weight`. A subclass implements `_learn_weighted`."""

    @abstractmethod
    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the map, as `_learn` does, given a positive weight for each row."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the metric.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Finite samples. Sparse input is converted to a dense array.
        y : array-like of shape (n_samples,)
            Class labels of one type.
        sample_weight : array-like of shape (n_samples,), optional
            The non-negative factor of each row's terms in the objective, and in standardization.
            0 removes the row. Weights are frequencies, so their scale matters against a penalty.

        Returns
        -------
        self
        """
        return self._fit(X, y, FitCache(), sample_weight)

    def _learn(self, X: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return self._learn_weighted(X, labels, np.ones(len(X)))

    def _call_learn(self, training: TrainingSet, cache: FitCache) -> np.ndarray:
        return self._learn_weighted(training.X, training.labels, training.weights)


def check_label_types(y: ArrayLike) -> None:
    """Raise `InputError` if `y` mixes types that cannot be sorted."""
    labels = np.asarray(y).ravel()
    if labels.dtype != object:
        return
    try:
        sorted(set(labels))
    except TypeError as error:
        type_names = ", ".join(sorted({type(label).__name__ for label in labels}))
        raise InputError(
            f"y mixes labels of types {type_names}. Drop rows with no label, and use one type."
        ) from error


def encode_labels(y: np.ndarray) -> np.ndarray:
    """Return the class index of each label, or raise `InputError` if `y` has no usable classes."""
    classes, class_indices = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise InputError(
            f"y holds only one class, {classes.tolist()[0]!r}. A metric needs two classes or more."
        )
    if y.dtype.kind == "f" and 2 * len(classes) > len(y) and (classes % 1).any():
        raise InputError(
            f"y looks continuous: {len(classes)} different values in {len(y)} rows. "
            "Pass class labels, for example by binning it."
        )
    if len(classes) == len(y):
        raise InputError(
            f"Every class has a single row: y has {len(y)} different values. "
            "At least one class needs two or more."
        )
    return class_indices
