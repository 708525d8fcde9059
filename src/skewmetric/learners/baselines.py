"""Baselines that reduce the features without learning a metric."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.learners.embeddings import UNSUPERVISED_EMBEDDINGS, Embedder, EmbeddingParameters
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.numerics.covariance import compute_class_means
from skewmetric.learners.numerics.parallel import limit_blas_threads
from skewmetric.learners.numerics.sampling import Seed
from skewmetric.learners.paths import PathMetric, PathMixin
from skewmetric.learners.training_set import build_training_set
from skewmetric.learners.transformer import (
    FLOAT_DTYPES,
    check_column_order,
    convert_to_dense,
    set_input_tags,
)
from skewmetric.validation import check_boolean, check_choice, check_integer


class Reduction(ClassNamePrefixFeaturesOutMixin, TransformerMixin, PathMixin):
    """An unsupervised embedding: one of those in which `ManifoldDLSR` finds its neighbors.

    Parameters
    ----------
    embedding : {"pca", "mds", "isomap", "lle", "kernel_pca", "autoencoder"}, default="pca"
        The last four train on at most 1,000 distinct rows, and extend to other rows.
    latent_dim : int, default=5
        The number of outputs, or the maximum that the data allow.
    graph_neighbors : int, default=12
        Number of neighbors in the graphs of Isomap and LLE.
    gamma : float, optional
        Kernel PCA uses exp(-gamma * squared distance). The default is 1 / total variance.
    standardize : bool, default=True
        Scale features to unit variance, which makes the embedding invariant to their units.
    random_state : int or RandomState, optional
        Seed for sampling the landmarks.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric.learners.baselines import Reduction
    >>> X, _ = load_wine(return_X_y=True)
    >>> Reduction("lle", latent_dim=2).fit_transform(X).shape
    (178, 2)
    """

    def __init__(
        self,
        embedding: str = "pca",
        latent_dim: int = 5,
        graph_neighbors: int = 12,
        gamma: float | None = None,
        standardize: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.embedding = embedding
        self.latent_dim = latent_dim
        self.graph_neighbors = graph_neighbors
        self.gamma = gamma
        self.standardize = standardize
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Fit the embedding.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
        y : ignored

        Returns
        -------
        self
        """
        return self._fit(X, y, FitCache())

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Embed samples.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_outputs)
        """
        check_is_fitted(self, "map_")
        check_column_order(X, self._columns)
        X_checked = validate_data(self, X, accept_sparse="csr", dtype=FLOAT_DTYPES, reset=False)
        X_centered = (convert_to_dense(X_checked) - self.mean_).compress(self.varying_, axis=1)
        return self.map_(X_centered / self.scale_).astype(X_checked.dtype, copy=False)

    def check_parameters(self) -> None:
        """Raise `ValueError` for an invalid parameter."""
        check_boolean("standardize", self.standardize)
        self._get_embedding_parameters().check(UNSUPERVISED_EMBEDDINGS)

    def _get_embedding_parameters(self) -> EmbeddingParameters:
        return EmbeddingParameters(
            self.embedding, self.latent_dim, self.graph_neighbors, self.gamma
        )

    def _fit(self, X: ArrayLike, y: Any, cache: FitCache) -> Self:
        self.check_parameters()
        X_checked = convert_to_dense(
            validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2)
        )
        self._columns = list(getattr(X, "columns", ()))
        cache = cache.get_scope(self.standardize)
        labels = np.zeros(len(X_checked), int)
        training = cache.get_or_compute(
            "training", lambda: build_training_set(X_checked, labels, self.standardize)
        )
        seed = cache.get_seed(self.random_state)
        embedder = cache.get_or_compute(seed, lambda: Embedder(training.X, labels, seed))
        with limit_blas_threads():
            self.map_ = embedder.fit(self._get_embedding_parameters())
        self.mean_, self.varying_, self.scale_ = training.mean, training.varying, training.scale
        return self

    @property
    def _n_features_out(self) -> int:
        return self.map_(np.zeros((1, len(self.scale_)))).shape[1]

    def __sklearn_tags__(self) -> Tags:
        return set_input_tags(super().__sklearn_tags__())


class FeatureSelection(PathMetric):
    """Euclidean distance over the features with the best univariate scores.

    Parameters
    ----------
    criterion : {"fisher", "gini"}, default="fisher"
        "fisher" is a column's variance between classes over its variance within them. "gini" is
        the impurity that remains after the best single split of the column.
    latent_dim : int, default=5
        The number of selected features, or all non-constant ones if there are fewer.
    standardize : bool, default=True
        Scale the selected features to unit variance. It does not affect the selection.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric.learners.baselines import FeatureSelection
    >>> X, y = load_wine(return_X_y=True)
    >>> FeatureSelection(latent_dim=2).fit(X, y).components_.argmax(axis=1).tolist()
    [6, 12]
    """

    def __init__(
        self, criterion: str = "fisher", latent_dim: int = 5, standardize: bool = True
    ) -> None:
        self.criterion = criterion
        self.latent_dim = latent_dim
        self.standardize = standardize

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("criterion", self.criterion, _CRITERIA)
        check_integer("latent_dim", self.latent_dim, 1)

    def _learn(
        self, X: np.ndarray, labels: np.ndarray, cache: FitCache | None = None
    ) -> np.ndarray:
        cache = cache or FitCache()
        scores = cache.get_or_compute(self.criterion, lambda: _CRITERIA[self.criterion](X, labels))
        # Rounding resolves ties in favor of the lower feature index, at any feature scale.
        selected_indices = np.argsort(-scores.round(12), kind="stable")[: self.latent_dim]
        return (selected_indices[:, None] == np.arange(X.shape[1])).astype(float)


def _compute_variance_ratios(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return between-class over total variance, which ranks as Fisher's ratio but stays finite."""
    return np.bincount(labels) @ compute_class_means(X, labels) ** 2 / np.einsum("ij,ij->j", X, X)


def _compute_split_purities(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return 1 minus the minimum Gini impurity that one split of each column leaves."""
    class_sizes = np.bincount(labels)
    purities = []
    for column in X.T:
        order = np.argsort(column)
        n_left = np.flatnonzero(np.diff(column[order])) + 1
        sorted_labels = labels[order]
        total = np.zeros(len(n_left))
        for label, count in enumerate(class_sizes):
            left = np.cumsum(sorted_labels == label)[n_left - 1]
            total += left**2 / n_left + (count - left) ** 2 / (len(X) - n_left)
        purities.append(total.max() / len(X))
    return np.array(purities)


_CRITERIA = {"fisher": _compute_variance_ratios, "gini": _compute_split_purities}
