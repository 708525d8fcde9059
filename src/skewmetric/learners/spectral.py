"""Kernel PCA, Isomap and LLE: eigenvectors of a matrix over landmark rows, extended to any row."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial.distance import cdist

from skewmetric.learners.numerics.decomposition import normalize_signs
from skewmetric.learners.numerics.neighbors import NeighborIndex
from skewmetric.learners.numerics.parallel import map_tiles, split_rows

_TILE_ROWS = 256
_EIGENVALUE_TOLERANCE = 1e-10  # smaller eigenvalues, relative to the largest, are rounding error
_LLE_RIDGE = 1e-3


@dataclass(frozen=True)
class LandmarkMap(ABC):
    """An embedding that is known exactly on its landmarks."""

    landmarks: np.ndarray
    coordinates: np.ndarray

    @abstractmethod
    def _embed_tile(self, X: np.ndarray, index: NeighborIndex) -> np.ndarray:
        """Embed one tile of rows, given an index over the landmarks."""

    def truncate(self, n_dimensions: int) -> Self:
        """Return the embedding in its first dimensions only."""
        return replace(self, coordinates=self.coordinates[:, :n_dimensions].copy())

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if np.array_equal(X, self.landmarks):
            return self.coordinates.copy()
        index = NeighborIndex(self.landmarks)
        tiles = split_rows(len(X), _TILE_ROWS)
        return np.concatenate(list(map_tiles(lambda tile: self._embed_tile(X[tile], index), tiles)))


@dataclass(frozen=True)
class KernelMap(LandmarkMap):
    """Principal components of a kernel. Other rows are embedded by Nystrom's formula."""

    kernel_means: np.ndarray

    def _project(self, kernel: np.ndarray) -> np.ndarray:
        eigenvalues = np.einsum("ij,ij->j", self.coordinates, self.coordinates)
        kernel -= self.kernel_means
        return kernel @ self.coordinates / np.maximum(eigenvalues, np.finfo(float).tiny)


@dataclass(frozen=True)
class GaussianMap(KernelMap):
    """Kernel PCA with the kernel exp(-gamma * squared distance)."""

    gamma: float

    def _embed_tile(self, X: np.ndarray, index: NeighborIndex) -> np.ndarray:
        return self._project(_compute_gaussian_kernel(X, self.landmarks, self.gamma))


@dataclass(frozen=True)
class GeodesicMap(KernelMap):
    """Isomap: classical scaling of the shortest paths through a neighbor graph."""

    geodesics: np.ndarray
    n_neighbors: int

    def _embed_tile(self, X: np.ndarray, index: NeighborIndex) -> np.ndarray:
        neighbor_indices = index.find_nearest(X, self.n_neighbors)
        edge_lengths = np.linalg.norm(self.landmarks[neighbor_indices] - X[:, None], axis=2)
        path_lengths = np.full((len(X), len(self.landmarks)), np.inf)
        for landmark_indices, lengths in zip(neighbor_indices.T, edge_lengths.T, strict=True):
            candidate_lengths = self.geodesics[landmark_indices]
            candidate_lengths += lengths[:, None]
            np.minimum(path_lengths, candidate_lengths, out=path_lengths)
        return self._project(-0.5 * path_lengths**2)


@dataclass(frozen=True)
class LocallyLinearMap(LandmarkMap):
    """LLE: each row preserves the weights that reconstruct it from its neighbors."""

    n_neighbors: int

    def _embed_tile(self, X: np.ndarray, index: NeighborIndex) -> np.ndarray:
        neighbor_indices = index.find_nearest(X, self.n_neighbors)
        offsets = self.landmarks[neighbor_indices] - X[:, None]
        squared_distances = np.einsum("ijk,ijk->ij", offsets, offsets)
        # A landmark keeps its coordinates, which the ridge term would perturb.
        is_new = squared_distances[:, 0] > 1e-10 * squared_distances[:, -1]
        X_embedded = self.coordinates[neighbor_indices[:, 0]]
        weights = _compute_barycentric_weights(offsets[is_new])
        X_embedded[is_new] = (weights[:, None] @ self.coordinates[neighbor_indices[is_new]])[:, 0]
        return X_embedded


def fit_kernel_pca(landmarks: np.ndarray, gamma: float) -> GaussianMap:
    """Fit kernel PCA in all its dimensions."""
    return GaussianMap(
        landmarks, *_decompose_kernel(_compute_gaussian_kernel(landmarks, landmarks, gamma)), gamma
    )


def fit_isomap(landmarks: np.ndarray, n_neighbors: int) -> GeodesicMap:
    """Fit Isomap in all its dimensions."""
    distances = cdist(landmarks, landmarks)
    adjacency = np.zeros(distances.shape, bool)
    np.put_along_axis(
        adjacency, NeighborIndex(landmarks).find_nearest_same_class(n_neighbors), True, axis=1
    )
    adjacency |= _connect_components(adjacency, distances)
    geodesics = shortest_path(sparse.csr_array(distances * (adjacency | adjacency.T)), method="D")
    return GeodesicMap(landmarks, *_decompose_kernel(-0.5 * geodesics**2), geodesics, n_neighbors)


def fit_lle(landmarks: np.ndarray, n_neighbors: int) -> LocallyLinearMap:
    """Fit locally linear embedding in all its dimensions, each of unit variance."""
    n_rows = len(landmarks)
    neighbor_indices = NeighborIndex(landmarks).find_nearest_same_class(n_neighbors)
    residual = np.eye(n_rows)
    weights = _compute_barycentric_weights(landmarks[neighbor_indices] - landmarks[:, None])
    np.put_along_axis(residual, neighbor_indices, -weights, axis=1)
    cost = residual.T @ residual
    # The constant vector and the indicators of connected components all have eigenvalue 0. Shifting
    # the constant vector to the largest eigenvalue drops it and retains the others.
    cost += 2 * np.abs(cost).sum(axis=0).max() / n_rows
    eigenvectors = np.linalg.eigh(cost)[1][:, :-1]
    return LocallyLinearMap(landmarks, normalize_signs(eigenvectors) * np.sqrt(n_rows), n_neighbors)


def _compute_gaussian_kernel(X: np.ndarray, landmarks: np.ndarray, gamma: float) -> np.ndarray:
    """Return the kernel minus 1: centering removes the 1, and small exponents stay precise."""
    exponents = cdist(X, landmarks, "sqeuclidean")
    exponents *= -gamma
    return np.expm1(exponents, out=exponents)


def _decompose_kernel(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the principal coordinates of a kernel matrix, and its column means."""
    means = kernel.mean(axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(kernel - means - means[:, None] + means.mean())
    selected_indices = np.flatnonzero(eigenvalues >= _EIGENVALUE_TOLERANCE * eigenvalues[-1])[::-1]
    coordinates = normalize_signs(eigenvectors[:, selected_indices]) * np.sqrt(
        eigenvalues[selected_indices]
    )
    return coordinates - coordinates.mean(axis=0), means


def _connect_components(adjacency: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Mark the shortest edge between each pair of connected components."""
    n_components, component_labels = connected_components(
        sparse.csr_array(adjacency), directed=False
    )
    order = np.argsort(component_labels, kind="stable")
    starts = np.searchsorted(component_labels[order], np.arange(n_components))
    row_distances = np.minimum.reduceat(distances[:, order], starts, axis=1)
    component_distances = np.minimum.reduceat(row_distances[order], starts, axis=0)
    return distances <= component_distances[component_labels][:, component_labels] * (1 + 1e-9)


def _compute_barycentric_weights(offsets: np.ndarray) -> np.ndarray:
    """Return weights that sum to 1 and minimize each row's reconstruction error."""
    gram_matrices = offsets @ offsets.transpose(0, 2, 1)
    gram_matrices /= np.einsum("ijj->i", gram_matrices)[:, None, None]
    gram_matrices += _LLE_RIDGE * np.eye(offsets.shape[1])
    weights = np.linalg.solve(gram_matrices, np.ones((*offsets.shape[:2], 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)
