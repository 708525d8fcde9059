"""Weighted sums over pairs of rows, computed in tiles so that no n x n array exists.

Every pair objective here has a gradient of the form L S, where S is the sum of
``w_ij (x_i - x_j)(x_i - x_j)'``. A learner supplies the weights w, a tile at a time; the rest is
matrix products.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import reduce

import numpy as np

from skewmetric.learners.numerics.covariance import compute_class_means
from skewmetric.learners.numerics.parallel import map_tiles, multiply_matrices, split_rows

# A tile of 96 x 768 floats fits in a per-core cache.
_TILE_ROWS = 96
_TILE_COLUMNS = 768
# About a millisecond of work, which amortizes the threading overhead.
_PAIRS_PER_TASK = 1_000_000


def group_strips(n_rows: int, n_columns: int, height: int) -> list[list[slice]]:
    """Split the rows into strips of `height` rows, and group the strips into thread tasks."""
    strips = split_rows(n_rows, height)
    strips_per_task = max(1, _PAIRS_PER_TASK // (height * n_columns))
    return [strips[group] for group in split_rows(len(strips), strips_per_task)]


def compute_pair_scatter(
    X: np.ndarray, degrees: np.ndarray, weighted_sums: np.ndarray
) -> np.ndarray:
    """Return S from `weighted_sums` = w X and `degrees`, the row plus column sums of w."""
    half_scatter = multiply_matrices(X.T, 0.5 * degrees[:, None] * X - weighted_sums)
    return half_scatter + half_scatter.T


def compute_within_pair_scatter(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Return S over all same-class pairs, each weighted by the product of its rows' `weights`."""
    weights = np.ones(len(X)) if weights is None else weights
    residuals = X - compute_class_means(X, labels, weights)[labels]
    residuals *= np.sqrt(weights * np.bincount(labels, weights)[labels])[:, None]
    return residuals.T @ residuals


class BetweenClassPairs:
    """Every pair of rows from different classes, once. `labels` must be ascending."""

    def __init__(self, X: np.ndarray, labels: np.ndarray) -> None:
        self.X = X
        self._class_ends = np.cumsum(np.bincount(labels))[labels]
        # The column of ones makes the product with a tile yield its row sums too.
        self._X_augmented = np.column_stack([X, np.ones(len(X))])
        # The last class has no later class to pair with.
        n_paired_rows = int(np.searchsorted(labels, labels[-1]))
        self.pair_count = int(np.sum(len(X) - self._class_ends))
        self._tasks = group_strips(n_paired_rows, len(X), _TILE_ROWS)

    def compute_scatter(
        self,
        X_transformed: np.ndarray,
        compute_weights: Callable[..., None],
        *arguments: np.ndarray,
        n_counters: int = 0,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Compute S for weights that depend on the distances in `X_transformed`.

        Parameters
        ----------
        X_transformed : ndarray of shape (n_samples, n_components)
        compute_weights : callable
            ``compute_weights(tile, row, column, class_ends, counters, *arguments)`` overwrites
            the squared distances in `tile`, whose first entry is the pair (row, column), with
            weights: 0 for each pair (i, j) with j < class_ends[i]. It may add to `counters`.
        *arguments : ndarray
        n_counters : int, default=0

        Returns
        -------
        scatter : ndarray of shape (n_features, n_features)
        counters : ndarray of shape (n_counters, n_samples)
        """
        factors = _factorize_distances(X_transformed)
        weighted_sums = np.zeros_like(self._X_augmented)

        def process_strips(strips: list[slice]) -> np.ndarray:
            sums = np.zeros((1 + n_counters, len(X_transformed)))
            for rows, columns, tile in self._iterate_tiles(strips, *factors):
                compute_weights(
                    tile, rows.start, columns.start, self._class_ends, sums[1:], *arguments
                )
                weighted_sums[rows] += tile @ self._X_augmented[columns]
                sums[0, columns] += self._X_augmented[rows, -1] @ tile
            return sums

        sums = reduce(np.add, map_tiles(process_strips, self._tasks))
        return compute_pair_scatter(
            self.X, sums[0] + weighted_sums[:, -1], weighted_sums[:, :-1]
        ), sums[1:]

    def find_pairs_within(
        self, X_transformed: np.ndarray, radii: np.ndarray, max_pairs: int
    ) -> np.ndarray | None:
        """Find the pairs whose squared distance is below the radius of either row.

        Returns i * n + j for each pair (i, j), or None if there are more than `max_pairs`.
        """
        factors = _factorize_distances(X_transformed)

        def process_strips(strips: list[slice]) -> np.ndarray:
            codes = []
            for rows, columns, tile in self._iterate_tiles(strips, *factors):
                flat_indices = np.flatnonzero((tile < radii[rows, None]) | (tile < radii[columns]))
                i, j = (
                    flat_indices // tile.shape[1] + rows.start,
                    flat_indices % tile.shape[1] + columns.start,
                )
                codes.append((i * len(X_transformed) + j)[j >= self._class_ends[i]])
            return np.concatenate(codes)

        code_blocks = []
        with closing(map_tiles(process_strips, self._tasks)) as results:
            for codes in results:
                code_blocks.append(codes)
                max_pairs -= len(codes)
                if max_pairs < 0:
                    return None
        return np.concatenate(code_blocks)

    def _iterate_tiles(
        self, strips: list[slice], left: np.ndarray, right: np.ndarray
    ) -> Iterator[tuple[slice, slice, np.ndarray]]:
        """Yield the rows, columns and squared distances of each tile, in one reused buffer."""
        buffer = np.empty(_TILE_ROWS * min(_TILE_COLUMNS, len(right)))
        for rows in strips:
            anchors = left[rows]
            for start in range(self._class_ends[rows.start], len(right), _TILE_COLUMNS):
                columns = slice(start, start + _TILE_COLUMNS)
                others = right[columns]
                tile = buffer[: len(anchors) * len(others)].reshape(len(anchors), -1)
                yield rows, columns, np.matmul(anchors, others.T, out=tile)


def _factorize_distances(X_transformed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return rows [z, |z|^2, 1] and [-2z, 1, |z|^2], whose products are squared distances."""
    left, right = np.ones((2, len(X_transformed), X_transformed.shape[1] + 2))
    left[:, :-2] = X_transformed
    np.multiply(X_transformed, -2, out=right[:, :-2])
    left[:, -2] = right[:, -1] = np.einsum("ij,ij->i", X_transformed, X_transformed)
    return left, right
