"""The parametric embedding of `KernelMetric`, on the basis functions of the columns."""

from typing import Any

import numpy as np

from skewmetric.learners.solvers.marginal_likelihood import Backward

# The initial weights of the two blocks, divided among the columns.
_LINEAR_VARIANCE, _INCREMENT_VARIANCE = 0.25, 0.15
_BLOCK_PRECISION, _RATIO_PRECISION = 0.7, 1.0
# The Student-t priors have these precisions at 0, which halve at a mean square of 1 / _TAIL_WEIGHT.
_COLUMN_PRECISION, _SLOPE_PRECISION, _MIXING_PRECISION = 1.5, 2.0, 3.0
_TAIL_WEIGHT = 3.0
# The mixing matrix has the square of this many parameters.
_MAX_MIXED_FEATURES = 256


class WarpEmbedding:
    """Map basis functions B to ``[warp(B) @ mixing, B * increment_weights]``.

    The parameter vector holds, in order: the log scale of each block, the log scale of each
    column, each column's log ratio of the blocks, the log slope of each basis function, and the
    deviation of the mixing matrix from the identity.

    Parameters
    ----------
    widths : ndarray of shape (n_basis_functions,)
        The initial contribution of each basis function to its warped feature.
    feature_indices, column_indices : ndarray of shape (n_basis_functions,)
        The warped feature and the input column of each basis function, both ascending.
    linear_map, increments : bool
        Whether to learn the mixing matrix, and whether to include the second block.
    """

    def __init__(
        self,
        widths: np.ndarray,
        feature_indices: np.ndarray,
        column_indices: np.ndarray,
        linear_map: bool,
        increments: bool,
    ) -> None:
        self._widths, self._features, self._increments = widths, feature_indices, increments
        self._columns = np.unique(column_indices, return_inverse=True)[1]
        self._column_count = column_count = self._columns[-1] + 1
        feature_count = int(feature_indices[-1]) + 1
        is_mixed = linear_map and feature_count <= _MAX_MIXED_FEATURES
        self._mixed_count = feature_count if is_mixed else 0
        self._boundaries = np.cumsum([2, column_count, column_count, len(widths)])
        self.step_scales = np.append(
            np.ones(self._boundaries[-1]), np.full(self._mixed_count**2, 0.4)
        )

    def compute_weights(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the slopes, the increment weights and the mixing matrix; unused ones are empty."""
        blocks, scales, ratios, log_slopes, deviation = np.split(parameters, self._boundaries)
        gains = np.exp(scales[self._columns] + log_slopes) / np.sqrt(self._column_count)
        slopes = gains * self._widths * np.sqrt(_LINEAR_VARIANCE) * np.exp(blocks[0])
        weights = gains * np.sqrt(self._widths * _INCREMENT_VARIANCE)
        weights *= np.exp(blocks[1] + ratios[self._columns])
        size = self._mixed_count
        mixing = np.eye(size) + deviation.reshape(size, size) / np.sqrt(max(size, 1))
        return slopes, weights if self._increments else weights[:0], mixing

    def apply(self, parameters: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, Backward]:
        """Return the embedded rows, and the map from their gradient to that of `parameters`."""
        slopes, weights, mixing = (a.astype(X.dtype) for a in self.compute_weights(parameters))
        Z, warped = embed_basis(X, self._features, slopes, weights, mixing)
        feature_count = warped.shape[1]

        def backward(row_gradients: np.ndarray) -> np.ndarray:
            warped_gradients = row_gradients[:, :feature_count]
            mixing_gradient = np.empty(0)
            if mixing.size:
                mixing_gradient = (warped.T @ warped_gradients).ravel() / np.sqrt(feature_count)
                warped_gradients = warped_gradients @ mixing.T
            linear = slopes * np.einsum("ij,ij->j", X, warped_gradients[:, self._features])
            increment = np.zeros_like(linear)
            if weights.size:
                increment = weights * np.einsum("ij,ij->j", X, row_gradients[:, feature_count:])
            return np.concatenate([
                [linear.sum(), increment.sum()],
                np.bincount(self._columns, linear + increment),
                np.bincount(self._columns, increment),
                linear + increment,
                mixing_gradient,
            ])  # fmt: skip

        return Z, backward

    def compute_penalty(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the negative log prior and its gradient."""
        blocks, scales, ratios, log_slopes, deviation = np.split(parameters, self._boundaries)
        # Half of the prior lets single columns deviate, and half lets all of them deviate at once.
        centered = scales - scales.mean()
        single = _penalize_groups(centered, np.arange(len(scales)), _COLUMN_PRECISION / 2)
        joint = _penalize_groups(centered, np.zeros(len(scales), int), _COLUMN_PRECISION / 2)
        scale_gradient = single[1] + joint[1]
        terms: list[Any] = [
            (_BLOCK_PRECISION / 2 * blocks @ blocks, _BLOCK_PRECISION * blocks),
            (single[0] + joint[0], scale_gradient - scale_gradient.mean()),
            (_RATIO_PRECISION / 2 * ratios @ ratios, _RATIO_PRECISION * ratios),
            _penalize_groups(log_slopes, self._columns, _SLOPE_PRECISION),
            _penalize_groups(deviation, np.zeros(len(deviation), int), _MIXING_PRECISION),
        ]
        values, gradients = zip(*terms, strict=True)
        return sum(values), np.concatenate(gradients)


def embed_basis(
    basis: np.ndarray,
    feature_indices: np.ndarray,
    slopes: np.ndarray,
    increment_weights: np.ndarray,
    mixing: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the embedded rows and the warped features, for the result of `compute_weights`."""
    starts = np.flatnonzero(np.diff(feature_indices, prepend=-1))
    warped = np.add.reduceat(basis * slopes, starts, axis=1)
    increments = basis[:, : len(increment_weights)] * increment_weights
    return np.hstack([warped @ mixing if mixing.size else warped, increments]), warped


def _penalize_groups(
    values: np.ndarray, groups: np.ndarray, precision: float
) -> tuple[float, np.ndarray]:
    """Return the negative log density of a Student-t prior on each group, and its gradient."""
    sizes = np.bincount(groups)
    variances = 1 + _TAIL_WEIGHT * np.bincount(groups, values**2) / sizes
    penalty = precision / (2 * _TAIL_WEIGHT) * sizes @ np.log(variances)
    return penalty, precision * values / variances[groups]
