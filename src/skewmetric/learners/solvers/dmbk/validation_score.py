"""The cross-validation score of DMBK: macro-F1 of a soft nearest-neighbor vote."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from skewmetric.learners.numerics.neighbors import NeighborIndex, compute_row_signatures
from skewmetric.learners.numerics.parallel import split_rows

_NEIGHBOR_COUNT = 7
# A class's predicted fraction is proportional to this power of its votes. It approximates a
# plurality vote, with a much lower variance.
_VOTE_EXPONENT = 3
# A class with fewer rows than there are votes wins or loses by one vote in all its rows at once,
# which a soft vote would hide. So its rows get a nearly exact plurality vote.
_SMALL_CLASS_EXPONENT = 30
# Relative to a squared distance. It exceeds the quantization error of a `TrainingSet`.
_TIE_TOLERANCE = 1e-7
# Keeps memory linear even if all rows are equidistant.
_MAX_TILE_ENTRIES = 100_000


class SoftF1Score:
    """Macro-F1 on held-out rows, each of which divides its prediction among its neighbors' classes.

    A fold's rows are held out from fitting its map, but all rows except the query vote, and the
    other rows of the query's class share the query's vote. So every class votes at its full size,
    and a class with fewer rows than there are votes can be predicted whenever it could in new data.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
    labels : ndarray of shape (n_samples,)
        Class indices.
    train_masks : sequence of ndarray of shape (n_samples,)
        The training rows of each fold. The other rows are held out, and include no singleton class.
    """

    def __init__(
        self, X: np.ndarray, labels: np.ndarray, train_masks: Sequence[np.ndarray]
    ) -> None:
        # Merging the duplicates within each class keeps the number of tied neighbors small.
        signature_indices = np.unique(compute_row_signatures(X), return_inverse=True)[1]
        _, first_indices, point_indices, self._multiplicities = np.unique_all(
            labels * len(X) + signature_indices
        )
        self._points, self._labels = X[first_indices], labels[first_indices]
        self._class_sizes = np.bincount(labels)
        self._folds = [np.unique_counts(point_indices[~train]) for train in train_masks]

    def __call__(self, maps: Sequence[np.ndarray]) -> float:
        """Return the score of the pooled predictions, given one linear map per fold."""
        class_count = len(self._class_sizes)
        true_positives, denominators = np.zeros((2, class_count))
        for (queries, query_counts), components in zip(self._folds, maps, strict=True):
            blocks = self._iterate_votes(self._points @ components.T, queries)
            positions, classes, votes = map(np.concatenate, zip(*blocks, strict=True))
            class_votes = sparse.coo_array((votes, (positions, classes)))
            class_votes.sum_duplicates()
            positions, y_pred = class_votes.coords
            y_true = self._labels[queries][positions]
            is_small = self._class_sizes[y_true] < _NEIGHBOR_COUNT
            fractions = class_votes.data ** np.where(
                is_small, _SMALL_CLASS_EXPONENT, _VOTE_EXPONENT
            )
            fractions *= (query_counts / np.bincount(positions, fractions))[positions]
            true_positives += np.bincount(y_true, fractions * (y_true == y_pred), class_count)
            denominators += np.bincount(y_true, fractions, class_count)
            denominators += np.bincount(y_pred, fractions, class_count)
        is_present = denominators > 0
        return float(np.mean(2 * true_positives[is_present] / denominators[is_present]))

    def _iterate_votes(
        self, points: np.ndarray, queries: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield blocks of positions in `queries`, class indices and votes.

        Rows at the same distance share equally the votes that remain for them.
        """
        index = NeighborIndex(points)
        zero_tolerance = 1e-20 * np.vdot(points, points) / len(points)
        searches = [(np.arange(len(queries)), min(_NEIGHBOR_COUNT + 2, len(points)))]
        while searches:
            positions, k = searches.pop()
            pending = queries[positions]
            neighbors = index.find_nearest(points[pending], k)
            distances = np.empty(neighbors.shape)
            for rank in range(k):
                differences = points[neighbors[:, rank]] - points[pending]
                distances[:, rank] = np.einsum("ij,ij->i", differences, differences)
            is_boundary = np.ones((len(pending), k + 1), bool)
            is_boundary[:, 1:-1] = np.diff(distances) > (
                _TIE_TOLERANCE * distances[:, 1:] + zero_tolerance
            )
            y_true, classes = self._labels[pending, None], self._labels[neighbors]
            weights = self._multiplicities[neighbors] - (neighbors == pending[:, None])
            weights = weights * (1 + (classes == y_true) / (self._class_sizes[y_true] - 1))
            # Each neighbor's group of tied rows has the cumulative weights `starts` to `stops`.
            offsets = np.cumulative_sum(weights, axis=1, include_initial=True)
            starts = np.maximum.accumulate(offsets * is_boundary, axis=1)[:, :-1]
            stops = np.where(is_boundary, offsets, offsets[:, -1:])
            stops = np.minimum.accumulate(stops[:, ::-1], axis=1)[:, ::-1][:, 1:]
            remaining = _NEIGHBOR_COUNT - starts
            votes = weights * np.clip(remaining / np.maximum(stops - starts, 1), 0, 1)
            # If votes remain for the last group, it can extend beyond the k points found.
            is_complete = (remaining[:, -1] <= 0) | (k == len(points))
            mask = is_complete[:, None] & (votes > 0)
            yield positions[mask.nonzero()[0]], classes[mask], votes[mask]
            positions, k = positions[~is_complete], min(3 * k, len(points))
            tiles = split_rows(len(positions), max(1, _MAX_TILE_ENTRIES // k))
            searches += [(positions[tile], k) for tile in tiles]
