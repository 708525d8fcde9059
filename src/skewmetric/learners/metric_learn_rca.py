"""metric-learn's RCA, adapted to the size and the rank of the data."""

from typing import Any, Self

import numpy as np
from scipy.linalg import null_space, orth
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_X_y

from skewmetric.learners.base import encode_labels
from skewmetric.learners.numerics.covariance import compute_class_means
from skewmetric.learners.training_set import build_training_set
from skewmetric.metric_learn_adapter import metric_learn
from skewmetric.validation import check_integer

# RCA inverts the squares of the singular values, so smaller ones lose too much precision.
_RANK_TOLERANCE = 1e-6


class SizedRCA(TransformerMixin, BaseEstimator):
    """Relevant components analysis, which whitens the covariance within same-class chunks.

    That covariance is singular for one-hot or collinear features, so metric-learn's `RCA` is
    fitted in its range. A direction that varies only between chunks, whose weight would be
    infinite, gets the largest finite weight.

    Parameters
    ----------
    n_components : int or None, default=None
        Number of outputs, at most the rank of the covariance. None keeps all directions.
    n_chunks : int or None, default=None
        None is ``max(100, 2 * n_features)``, or as many as the class sizes allow.
    chunk_size : int, default=2
        Number of rows per chunk.
    random_state : int, RandomState or None, default=None
        Seed for sampling the chunks.
    """

    def __init__(
        self,
        n_components: int | None = None,
        n_chunks: int | None = None,
        chunk_size: int = 2,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.n_chunks = n_chunks
        self.chunk_size = chunk_size
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Sample the chunks from the classes `y`, and learn the map of `X`."""
        X, y = check_X_y(X, y, dtype=np.float64)
        training = build_training_set(X, encode_labels(y), standardize=True)
        class_sizes = np.bincount(training.labels)
        check_integer("chunk_size", self.chunk_size, 2, int(class_sizes.max()))
        if self.n_components is not None:
            check_integer("n_components", self.n_components, 1, X.shape[1])
        max_chunks = int(np.sum(class_sizes // self.chunk_size))
        chunks = metric_learn.Constraints(training.labels).chunks(
            n_chunks=self.n_chunks or min(max_chunks, max(100, 2 * X.shape[1])),
            chunk_size=self.chunk_size,
            random_state=self.random_state,
        )
        basis = orth(training.X.T, _RANK_TOLERANCE)
        components = self._fit_chunks(training.X[chunks >= 0] @ basis, chunks[chunks >= 0])
        self.components_ = training.convert_to_input_units(components @ basis.T)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Map the samples `X` to the learned space."""
        return X @ self.components_.T

    def _fit_chunks(self, X: np.ndarray, chunks: np.ndarray) -> np.ndarray:
        residuals = X - compute_class_means(X, chunks)[chunks]
        if np.abs(residuals).max() < _RANK_TOLERANCE:  # every chunk is a single point
            return np.eye(X.shape[1])[: self.n_components]
        span = orth(residuals.T, _RANK_TOLERANCE)
        rca = metric_learn.RCA(self.n_components and min(self.n_components, span.shape[1]))
        components = rca.fit(X @ span, chunks).components_.real @ span.T
        if self.n_components is not None:
            return components
        return np.vstack([components, np.linalg.norm(components, 2) * null_space(span.T).T])
