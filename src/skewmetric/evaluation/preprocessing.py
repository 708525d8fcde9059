"""Imputation, encoding, scaling and PCA, all fitted on training rows."""

from contextlib import AbstractContextManager, nullcontext
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

_MAX_BATCH_VALUES = 4_000_000


class Preprocessor(BaseEstimator):
    """Convert a dataset's rows to finite floats.

    A missing number becomes the training median. Each column in `categorical` becomes one
    indicator per level seen in training, where missing is a level and an unseen one sets none.
    Indicators are not scaled, or the rarest levels would dominate every distance.
    The fitted attributes are plain arrays, and part of the model format.

    Parameters
    ----------
    categorical : tuple of int, default=()
        Indices of the columns that hold category codes.
    standardize : bool, default=True
        Center all columns, and scale the numeric ones to unit variance.
    pca : int, optional
        The number of principal components, or the maximum that the data allow.
    random_state : int, optional
        Seed for randomized PCA.
    """

    def __init__(
        self,
        categorical: tuple[int, ...] = (),
        standardize: bool = True,
        pca: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.categorical = categorical
        self.standardize = standardize
        self.pca = pca
        self.random_state = random_state

    def fit(self, X: np.ndarray, expect_missing: bool = True) -> Self:
        """Fit on training rows.

        Parameters
        ----------
        X : ndarray of shape (n_samples, n_features)
        expect_missing : bool, default=True
            False skips the medians, which are slow to compute, and so disables imputation.

        Returns
        -------
        self
        """
        self.numeric_ = np.setdiff1d(np.arange(X.shape[1]), self.categorical)
        self.levels_ = [np.unique(_encode_levels(X[:, column])) for column in self.categorical]
        self.medians_ = None
        if expect_missing:
            observed = [values[~np.isnan(values)] for values in X[:, self.numeric_].T]
            self.medians_ = np.array([np.median(v) if len(v) else 0.0 for v in observed])
        self.mean_ = self.scale_ = self.centre_ = self.axes_ = None
        encoded = self._encode(X)
        if self.standardize:
            scaler = StandardScaler().fit(encoded)
            self.mean_, self.scale_ = scaler.mean_, scaler.scale_
            # Unscaled, two levels are as far apart as two random standardized numbers.
            self.scale_[len(self.numeric_) :] = 1
        if self.pca is not None:
            component_count = min(self.pca, *encoded.shape)
            with self._limit_threads():
                pca = PCA(component_count, random_state=self.random_state).fit(self._scale(encoded))
            self.centre_, self.axes_ = pca.mean_ @ pca.components_.T, pca.components_
        return self

    def transform(self, X: np.ndarray, row_indices: np.ndarray | None = None) -> np.ndarray:
        """Transform rows in batches, so that a wide matrix is never copied whole.

        Parameters
        ----------
        X : ndarray of shape (n_samples, n_features)
        row_indices : ndarray of shape (n_selected,), optional
            The rows to transform. The default is all rows.

        Returns
        -------
        ndarray of shape (n_selected, n_outputs)
        """
        row_indices = np.arange(len(X)) if row_indices is None else row_indices
        output_count = len(self.get_source_columns()) if self.axes_ is None else len(self.axes_)
        X_transformed = np.empty((len(row_indices), output_count))
        with self._limit_threads():
            for batch in gen_batches(len(row_indices), max(1, _MAX_BATCH_VALUES // X.shape[1])):
                scaled = self._scale(self._encode(X[row_indices[batch]]))
                X_transformed[batch] = (
                    scaled if self.axes_ is None else scaled @ self.axes_.T - self.centre_
                )
        return X_transformed

    def get_source_columns(self) -> np.ndarray:
        """Return the index of the input column of each encoded column."""
        level_counts = [len(levels) for levels in self.levels_]
        return np.concatenate([self.numeric_, np.repeat(self.categorical, level_counts)]).astype(
            int
        )

    def _limit_threads(self) -> AbstractContextManager:
        """Make PCA's rounding, which iterative learners amplify, independent of thread count."""
        return nullcontext() if self.pca is None else threadpool_limits(1)

    def _encode(self, X: np.ndarray) -> np.ndarray:
        numbers = X[:, self.numeric_] if self.categorical else X
        if self.medians_ is not None:
            numbers = np.where(np.isnan(numbers), self.medians_, numbers)
        indicators = [
            _encode_levels(X[:, [column]]) == levels
            for column, levels in zip(self.categorical, self.levels_, strict=True)
        ]
        return np.hstack([numbers, *indicators]) if indicators else numbers

    def _scale(self, X: np.ndarray) -> np.ndarray:
        return X if self.mean_ is None else (X - self.mean_) / self.scale_


def _encode_levels(codes: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(codes), np.inf, codes)
