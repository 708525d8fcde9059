"""Locality-constrained linear coding (Wang et al. 2010) of dense SIFT descriptors."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from typing import Any

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_images
from threadpoolctl import ThreadpoolController

NEIGHBOR_COUNT = 5
_PYRAMID_GRID_SIZES = (1, 2, 4)
_MAX_IMAGE_SIZE = 300
_PATCH_SIZE = 24
_PATCH_STRIDE = 6
_RIDGE = 1e-4
_SAMPLES_PER_CODEWORD = 60


@dataclass(frozen=True)
class LLC:
    """Codes over `codebook_size` codewords, max-pooled on a spatial pyramid and L2-normalized."""

    codebook_size: int

    def get_versions(self) -> list[str]:
        import cv2

        return [cv2.__version__, version("scikit-learn")]

    def preprocess_image(self, image: Image.Image) -> Image.Image:
        scale = min(1, _MAX_IMAGE_SIZE / max(image.size))
        width, height = (max(_PATCH_SIZE, round(length * scale)) for length in image.size)
        return image.convert("L").resize((width, height))

    def compute_features(self, batch: Sequence[Image.Image]) -> np.ndarray:
        encode = partial(_encode_image, codebook=self.codebook)
        blas = ThreadpoolController().select(user_api="blas")
        thread_count = min((library["num_threads"] for library in blas.info()), default=1)
        with blas.limit(limits=1), ThreadPoolExecutor(thread_count) as executor:
            return np.stack(list(executor.map(encode, batch)))

    @cached_property
    def codebook(self) -> np.ndarray:
        """The k-means centers of the descriptors of scikit-learn's two sample images.

        A codebook learned from the dataset would leak test images into the training features.
        """
        images = [Image.fromarray(pixels) for pixels in load_sample_images().images]
        augmented_images = [
            transposed
            for image in images
            for scaled in (image, image.reduce(2), image.reduce(4))
            for transposed in (scaled, *map(scaled.transpose, Image.Transpose))
        ]
        descriptors = np.concatenate([_compute_dense_sift(image)[0] for image in augmented_images])
        # Saved models need the same codewords on every machine: RandomState's stream is stable,
        # and few iterations limit the growth of rounding differences.
        size = self.codebook_size
        sample = np.random.RandomState(0).permutation(descriptors)[: _SAMPLES_PER_CODEWORD * size]
        kmeans = KMeans(size, init=sample[:size], n_init=1, max_iter=10, tol=0)
        return kmeans.fit(sample).cluster_centers_


def encode_descriptors(
    descriptors: np.ndarray, codebook: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Reconstruct each descriptor as an affine combination of its nearest codewords.

    Parameters
    ----------
    descriptors : ndarray of shape (n_descriptors, n_dimensions)
    codebook : ndarray of shape (codebook_size, n_dimensions)

    Returns
    -------
    codeword_indices, weights : ndarray of shape (n_descriptors, NEIGHBOR_COUNT)
        The codewords by increasing distance, and their weights, which sum to 1.
    """
    similarities = descriptors @ codebook.T
    similarities -= 0.5 * np.square(codebook).sum(axis=1)
    row_indices = np.arange(len(descriptors))
    codeword_indices = np.empty((len(descriptors), NEIGHBOR_COUNT), dtype=np.intp)
    for rank in range(NEIGHBOR_COUNT):  # Five argmax passes are faster than one argpartition.
        codeword_indices[:, rank] = similarities.argmax(axis=1)
        similarities[row_indices, codeword_indices[:, rank]] = -np.inf
    offsets = codebook[codeword_indices]
    offsets -= descriptors[:, None]
    gram = np.einsum("nid,njd->nij", offsets, offsets).astype(float)
    ridge = _RIDGE * np.einsum("nii->n", gram) + np.finfo(float).eps
    gram += ridge[:, None, None] * np.eye(NEIGHBOR_COUNT)
    weights = np.linalg.solve(gram, np.ones((NEIGHBOR_COUNT, 1)))[..., 0]
    return codeword_indices, weights / weights.sum(axis=1, keepdims=True)


def pool_codes(
    codeword_indices: np.ndarray, weights: np.ndarray, coordinates: np.ndarray, codebook_size: int
) -> np.ndarray:
    """Max-pool the weight of each codeword over each bin of the spatial pyramid.

    Parameters
    ----------
    codeword_indices, weights : ndarray of shape (n_descriptors, NEIGHBOR_COUNT)
        The result of `encode_descriptors`.
    coordinates : ndarray of shape (n_descriptors, 2)
        Descriptor centers (x, y) in the unit square.
    codebook_size : int

    Returns
    -------
    ndarray of shape (21 * codebook_size,)
        L2-normalized float32 features.
    """
    max_size = _PYRAMID_GRID_SIZES[-1]
    column, row = (coordinates * max_size).astype(int).T
    bins = np.zeros(max_size * max_size * codebook_size)
    bin_indices = (row * max_size + column)[:, None] * codebook_size + codeword_indices
    np.maximum.at(bins, bin_indices.ravel(), weights.ravel())
    levels = (
        bins.reshape(size, max_size // size, size, max_size // size, codebook_size)
        for size in _PYRAMID_GRID_SIZES
    )
    pooled = np.concatenate([level.max(axis=(1, 3)).ravel() for level in levels])
    return (pooled / np.linalg.norm(pooled)).astype(np.float32)


def _encode_image(image: Image.Image, codebook: np.ndarray) -> np.ndarray:
    descriptors, coordinates = _compute_dense_sift(image)
    return pool_codes(*encode_descriptors(descriptors, codebook), coordinates, len(codebook))


def _compute_dense_sift(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Return upright RootSIFT descriptors on a grid, and their coordinates in the unit square."""
    import cv2

    keypoints, coordinates = _build_keypoint_grid(*image.size)
    # The default blur of 1.6 pixels would remove detail at the scale of a histogram bin.
    sift = cv2.SIFT.create(nOctaveLayers=1, sigma=0.8)
    descriptors = np.asarray(sift.compute(np.asarray(image.convert("L")), keypoints)[1])
    return np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1)), coordinates


@lru_cache(maxsize=64)
def _build_keypoint_grid(width: int, height: int) -> tuple[list[Any], np.ndarray]:
    import cv2

    patch, stride = _PATCH_SIZE, _PATCH_STRIDE
    x_range, y_range = (
        range((patch + (length - patch) % stride) // 2, length - patch // 2 + 1, stride)
        for length in (width, height)
    )
    centers = [(x, y) for y in y_range for x in x_range]
    # In OpenCV, a descriptor's four bins span six times the keypoint's size.
    keypoints = [cv2.KeyPoint(x, y, patch / 6, 0) for x, y in centers]
    return keypoints, np.array(centers) / (width, height)
