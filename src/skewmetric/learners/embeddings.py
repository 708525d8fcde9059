"""The embeddings that ManifoldDLSR and the reduction baselines choose from by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skewmetric.learners import spectral
from skewmetric.learners.autoencoder import train_encoder
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.numerics.decomposition import (
    compute_discriminant_axes,
    compute_principal_axes,
)
from skewmetric.learners.numerics.neighbors import compute_row_signatures
from skewmetric.validation import check_choice, check_integer, check_number

Embedding = Callable[[np.ndarray], np.ndarray]

UNSUPERVISED_EMBEDDINGS = ("pca", "mds", "isomap", "lle", "kernel_pca", "autoencoder")
EMBEDDINGS = ("lda", *UNSUPERVISED_EMBEDDINGS)
MAX_LANDMARKS = 1000


class EmbeddingParameters(NamedTuple):
    """The parameters that define an embedding."""

    embedding: str
    latent_dim: int
    graph_neighbors: int
    gamma: float | None

    def check(self, choices: tuple[str, ...]) -> None:
        """Raise `ValueError` for an invalid value, or an embedding outside `choices`."""
        check_choice("embedding", self.embedding, choices)
        check_integer("latent_dim", self.latent_dim, 1)
        check_integer("graph_neighbors", self.graph_neighbors, 1)
        if self.gamma is not None:
            check_number("gamma", self.gamma, 0, exclusive=True)


@dataclass(frozen=True)
class Projection:
    """A linear embedding."""

    axes: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return X @ self.axes


class Embedder:
    """Fits embeddings to centered `X`, and caches their common intermediate results."""

    def __init__(self, X: np.ndarray, labels: np.ndarray, seed: int) -> None:
        self._X, self._labels, self._seed = X, labels, seed
        self._cache = FitCache()

    def fit(self, parameters: EmbeddingParameters) -> Embedding:
        """Return the embedding, with fewer than `latent_dim` outputs if the data allow no more."""
        name, latent_dim = parameters.embedding, parameters.latent_dim
        if name == "lda":
            axes = self._cache.get_or_compute(
                name, lambda: compute_discriminant_axes(self._X, self._labels)
            )
            return Projection(axes[:, :latent_dim].copy())
        if name in ("pca", "mds"):  # Classical scaling of Euclidean distances is PCA.
            return Projection(self._principal_axes[:, :latent_dim].copy())
        if name == "autoencoder":
            return train_encoder(self._landmarks, self._principal_axes[:, :latent_dim])
        key = (name, parameters.graph_neighbors, parameters.gamma)
        embedding = self._cache.get_or_compute(key, lambda: self._fit_spectral(parameters))
        return embedding.truncate(latent_dim)

    def clip_latent_dim(self, parameters: EmbeddingParameters) -> EmbeddingParameters:
        """Limit LDA's `latent_dim` to n_classes - 1, so that equivalent parameters are equal."""
        max_dim = (
            int(self._labels.max()) if parameters.embedding == "lda" else parameters.latent_dim
        )
        return parameters._replace(latent_dim=min(parameters.latent_dim, max_dim))

    def embed_training_rows(self, parameters: EmbeddingParameters) -> np.ndarray:
        """Embed the training rows. Duplicate rows get identical coordinates."""
        unique_rows, inverse_indices = self._unique_rows
        return self.fit(parameters)(unique_rows)[inverse_indices]

    def _fit_spectral(self, parameters: EmbeddingParameters) -> spectral.LandmarkMap:
        landmarks = self._landmarks
        if parameters.embedding == "kernel_pca":
            gamma = parameters.gamma or len(self._X) / float(np.vdot(self._X, self._X))
            return spectral.fit_kernel_pca(landmarks, gamma)
        fit = spectral.fit_isomap if parameters.embedding == "isomap" else spectral.fit_lle
        return fit(landmarks, min(parameters.graph_neighbors, len(landmarks) - 1))

    @cached_property
    def _principal_axes(self) -> np.ndarray:
        return compute_principal_axes(self._X)

    @cached_property
    def _unique_rows(self) -> tuple[np.ndarray, np.ndarray]:
        _, first_indices, inverse_indices = np.unique(
            compute_row_signatures(self._X), return_index=True, return_inverse=True
        )
        return self._X[first_indices], inverse_indices

    @cached_property
    def _landmarks(self) -> np.ndarray:
        """The distinct rows, or a sample of them. Duplicates would fill the neighborhoods."""
        unique_rows = self._unique_rows[0]
        if len(unique_rows) <= MAX_LANDMARKS:
            return unique_rows
        rng = np.random.default_rng(self._seed)
        return unique_rows[rng.choice(len(unique_rows), MAX_LANDMARKS, replace=False)]
