"""The powered exponential kernel, a function of Euclidean distance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skewmetric.learners.numerics.parallel import map_tiles, split_rows

# Added to squared distances. It bounds the kernel's slope at 0, and with it the rounding error.
SMOOTHING = 1e-4
# exp(-30) is negligible, and smaller values lead to slow subnormal arithmetic.
MAX_EXPONENT = 30.0
TILE_ROWS = 256


class RadialKernel(NamedTuple):
    """``amplitude * exp(-(scale * d^2 + SMOOTHING)^(power / 2)) + offset`` at distance d."""

    amplitude: float
    scale: float
    power: float
    offset: float

    def evaluate(self, squared_distances: np.ndarray) -> np.ndarray:
        """Return the kernel's values, in the dtype of `squared_distances`."""
        values = squared_distances * float(self.scale)
        values += SMOOTHING
        np.log(values, out=values)
        values *= float(self.power) / 2
        np.exp(values, out=values)
        np.minimum(values, MAX_EXPONENT, out=values)
        np.subtract(float(np.log(self.amplitude)), values, out=values)
        np.exp(values, out=values)
        values += float(self.offset)
        return values


def compute_squared_distances(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return the squared distance from each row of `left` to each row of `right`."""
    distances = left @ right.T
    distances *= -2
    distances += np.einsum("ij,ij->i", left, left)[:, None]
    distances += np.einsum("ij,ij->i", right, right)
    if left is right:
        np.fill_diagonal(distances, 0)
    return np.maximum(distances, 0, out=distances)


def evaluate_expansions(
    X: np.ndarray, centers: np.ndarray, kernels: Sequence[RadialKernel], coefficients: np.ndarray
) -> np.ndarray:
    """Sum ``kernel(X, centers) @ coefficients[i]`` over the kernels, in tiles.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
        With float64, a row's result does not depend on the other rows. float32 is faster.
    centers : ndarray of shape (n_centers, n_features)
    kernels : sequence of RadialKernel
    coefficients : ndarray of shape (n_kernels, n_centers, n_outputs)

    Returns
    -------
    ndarray of shape (n_samples, n_outputs)
    """
    centers, coefficients = centers.astype(X.dtype, copy=False), coefficients.astype(X.dtype)

    def evaluate_tile(tile: slice) -> np.ndarray:
        distances = compute_squared_distances(X[tile], centers).astype(np.float32, copy=False)
        terms = zip(kernels, coefficients, strict=True)
        return np.sum([kernel.evaluate(distances) @ weights for kernel, weights in terms], axis=0)

    return np.concatenate(list(map_tiles(evaluate_tile, split_rows(len(X), TILE_ROWS))))
