"""Exact nearest and farthest neighbors, within or outside a class, in linear memory.

Distances that agree to 13 digits are tied, and are ordered by row signature, then by row index.
So the coordinates of the neighbors do not depend on row order. Duplicate rows of different classes
are returned in row order: a caller that counts labels must share the votes among tied rows.
"""

from itertools import pairwise

import numpy as np

from skewmetric.learners.numerics.neighbor_kernels import search_leaves, search_products
from skewmetric.learners.numerics.parallel import map_tiles, split_rows

MISSING = -1

_MAX_SCAN_ROWS = 256  # up to this count, a direct scan is faster than a matrix product
_MAX_BOX_FEATURES = 10  # above this count, bounding boxes prune too few points
_LARGE_ROW_COUNT = 1000  # above this count, deduplicate, partition classes and use threads
_LEAF_QUERIES, _TILE_QUERIES, _TILE_POINTS = 1024, 256, 1024


class NeighborIndex:
    """A reusable index for neighbor searches over labeled samples.

    Every search returns row indices of shape (n_queries, k), best first, padded with `MISSING`
    if fewer than `k` rows qualify. A row is never its own neighbor, but its duplicates can be.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
    labels : ndarray of shape (n_samples,), optional
        Class indices. By default all samples are in one class.
    """

    def __init__(self, X: np.ndarray, labels: np.ndarray | None = None) -> None:
        self._X = np.ascontiguousarray(X, dtype=np.float64)
        self._labels = np.zeros(len(X), np.intp) if labels is None else labels.astype(np.intp)
        self._order = np.argsort(compute_row_signatures(self._X), stable=True)
        self._ranks = np.empty(len(X), np.intp)
        self._ranks[self._order] = np.arange(len(X))
        self._layouts: dict[int, _LeafLayout] = {}

    def find_nearest_same_class(self, k: int) -> np.ndarray:
        """Return each row's `k` nearest rows of its own class."""
        return self._search_indexed_rows(k, same_class=True, sign=1.0)

    def find_nearest_other_class(self, k: int) -> np.ndarray:
        """Return each row's `k` nearest rows of other classes."""
        return self._search_indexed_rows(k, same_class=False, sign=1.0)

    def find_farthest_same_class(self, k: int) -> np.ndarray:
        """Return each row's `k` farthest rows of its own class."""
        return self._search_indexed_rows(k, same_class=True, sign=-1.0)

    def find_nearest(self, queries: np.ndarray, k: int) -> np.ndarray:
        """Return the `k` nearest rows, of any class, to each row of `queries`."""
        queries = np.ascontiguousarray(queries, dtype=np.float64)
        missing = np.full(len(queries), MISSING, np.intp)
        return self._convert_ranks(
            self._get_layout(k).search(queries, missing, missing, k, False, 1.0)
        )

    def _search_indexed_rows(self, k: int, same_class: bool, sign: float) -> np.ndarray:
        layout = self._get_layout(k)
        best_ranks = layout.search(layout.points, layout.labels, layout.ranks, k, same_class, sign)
        return self._convert_ranks(best_ranks)[layout.positions]

    def _convert_ranks(self, ranks: np.ndarray) -> np.ndarray:
        return np.append(self._order, MISSING)[ranks]

    def _get_layout(self, k: int) -> _LeafLayout:
        if k not in self._layouts:
            row_indices = self._order[np.argsort(self._labels[self._order], stable=True)]
            self._layouts[k] = _LeafLayout(
                self._X, self._labels, self._ranks, row_indices, max_duplicates=k + 1
            )
        return self._layouts[k]


def compute_row_signatures(X: np.ndarray) -> np.ndarray:
    """Hash each row to a float. Equal rows have equal hashes, and collisions are rare."""
    return np.einsum("ij,j->i", X, 2 + np.sin(np.arange(1.0, X.shape[1] + 1) ** 2))


class _LeafLayout:
    """Rows partitioned into leaves, each with one class and a bounding box."""

    def __init__(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        ranks: np.ndarray,
        row_indices: np.ndarray,
        max_duplicates: int,
    ) -> None:
        retained, representatives = row_indices, row_indices
        if len(row_indices) > _LARGE_ROW_COUNT:
            retained, representatives = _limit_duplicates(X, labels, row_indices, max_duplicates)
        self.uses_boxes = X.shape[1] <= _MAX_BOX_FEATURES or len(retained) <= _MAX_SCAN_ROWS
        leaf_offsets = [0, *(np.flatnonzero(np.diff(labels[retained])) + 1), len(retained)]
        partition = self.uses_boxes and len(retained) > _LARGE_ROW_COUNT
        size = 64 * (1 + int(np.sqrt(len(retained))) // 128) if partition else len(retained)
        leaves = []
        for start, stop in pairwise(leaf_offsets):
            leaves += _split_leaves(X, retained[start:stop], size)
        retained = np.concatenate(leaves)
        self.leaf_offsets = np.cumsum([0, *map(len, leaves)])
        self.points, self.labels, self.ranks = X[retained], labels[retained], ranks[retained]
        self.positions = np.empty(len(X), np.intp)
        self.positions[retained] = np.arange(len(retained))
        self.positions[row_indices] = self.positions[representatives]
        if self.uses_boxes:
            self.rank_positions = np.empty(len(X), np.intp)
            self.rank_positions[ranks] = self.positions
            self.points_by_feature = np.ascontiguousarray(self.points.T)
            self.lower_bounds = np.minimum.reduceat(
                self.points_by_feature, self.leaf_offsets[:-1], axis=1
            )
            self.upper_bounds = np.maximum.reduceat(
                self.points_by_feature, self.leaf_offsets[:-1], axis=1
            )
        else:
            self.center = self.points.mean(axis=0)
            self.centered = self.points - self.center
            self.norms = np.einsum("ij,ij->i", self.centered, self.centered)

    def search(
        self,
        queries: np.ndarray,
        labels: np.ndarray,
        ranks: np.ndarray,
        k: int,
        same_class: bool,
        sign: float,
    ) -> np.ndarray:
        """Return the ranks of the `k` points that minimize `sign` * distance to each query."""
        best_values = np.full((len(queries), k), np.inf)
        best_ranks = np.full((len(queries), k), MISSING, np.intp)

        def scan_leaves(tile: slice) -> None:
            search_leaves(
                queries[tile], labels[tile], ranks[tile], self.points_by_feature, self.labels,
                self.ranks, self.rank_positions, self.leaf_offsets, self.lower_bounds,
                self.upper_bounds, same_class, sign, best_values[tile], best_ranks[tile],
            )  # fmt: skip

        def scan_products(tile: slice) -> None:
            block = queries[tile] - self.center
            block_norms = np.einsum("ij,ij->i", block, block)
            block *= -2 * sign
            for span in self._get_candidate_tiles(labels[tile], same_class):
                search_products(
                    block @ self.centered[span].T, queries[tile], block_norms, labels[tile],
                    ranks[tile], self.points[span], self.norms[span], self.labels[span],
                    self.ranks[span], same_class, sign, best_values[tile], best_ranks[tile],
                )  # fmt: skip

        scan, size = (
            (scan_leaves, _LEAF_QUERIES) if self.uses_boxes else (scan_products, _TILE_QUERIES)
        )
        if len(queries) <= _LARGE_ROW_COUNT:
            for tile in split_rows(len(queries), size):
                scan(tile)
        else:
            list(map_tiles(scan, split_rows(len(queries), size)))
        return best_ranks

    def _get_candidate_tiles(self, labels: np.ndarray, same_class: bool) -> list[slice]:
        """Return tiles of the points that can qualify for queries with these sorted labels."""
        start, stop = np.searchsorted(self.labels, [labels[0], labels[-1] + 1])
        if same_class:
            ranges = [(start, stop)]
        elif labels[0] == labels[-1]:
            ranges = [(0, start), (stop, len(self.labels))]
        else:
            ranges = [(0, len(self.labels))]
        return [
            slice(first, min(first + _TILE_POINTS, end))
            for begin, end in ranges
            for first in range(begin, end, _TILE_POINTS)
        ]


def _limit_duplicates(
    X: np.ndarray, labels: np.ndarray, row_indices: np.ndarray, max_duplicates: int
) -> tuple[np.ndarray, np.ndarray]:
    """Retain `max_duplicates` rows of each run of equal rows, and map all rows to retained ones.

    A later duplicate sorts after the retained ones, so no search returns it, and its neighbors
    are those of the last retained duplicate.
    """
    ordered = X[row_indices]
    is_new = np.ones(len(row_indices), bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1) | (np.diff(labels[row_indices]) != 0)
    position = np.arange(len(row_indices))
    representative = np.minimum(
        position, np.maximum.accumulate(position * is_new) + max_duplicates - 1
    )
    return row_indices[representative == position], row_indices[representative]


def _split_leaves(X: np.ndarray, row_indices: np.ndarray, size: int) -> list[np.ndarray]:
    """Bisect `row_indices` along the feature of highest variance into leaves of <= `size` rows."""
    if len(row_indices) <= size:
        return [row_indices]
    column = X[row_indices[:: 1 + len(row_indices) // 256]].var(axis=0).argmax()
    half = (len(row_indices) + size - 1) // size // 2 * size  # full leaves vectorize best
    row_indices = row_indices[np.argpartition(X[row_indices, column], half)]
    return _split_leaves(X, row_indices[:half], size) + _split_leaves(X, row_indices[half:], size)
