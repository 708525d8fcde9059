"""The vote of the k nearest neighbors, in which rows tied at the k-th distance share votes."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

# For each metric, its name in SciPy and the order of its norm.
METRICS = {
    "euclidean": ("euclidean", 2),
    "manhattan": ("cityblock", 1),
    "chebyshev": ("chebyshev", np.inf),
}
# Scaling and linear maps perturb the last bits of coordinates. Distances are tied if they differ
# by at most these fractions of the distance and of the coordinates' norm.
_DISTANCE_TOLERANCE, _COORDINATE_TOLERANCE = 1e-10, 1e-14
_MAX_BATCH_VALUES = 500_000
_MAX_TREE_FEATURES = 15  # above this count, a k-d tree prunes too few points
_MAX_SCAN_OPERATIONS = 1_000_000  # up to this count, a full scan is faster than an index


class NeighborVoter:
    """Labeled points that vote for the class of a query.

    Parameters
    ----------
    points : ndarray of shape (n_points, n_features)
    labels : ndarray of shape (n_points,)
        Consecutive class indices from 0.
    multiplicities : ndarray of shape (n_points,)
        The number of training rows that each point represents.
    n_neighbors : int
    metric : str
        A key of `METRICS`.
    """

    def __init__(
        self,
        points: np.ndarray,
        labels: np.ndarray,
        multiplicities: np.ndarray,
        n_neighbors: int,
        metric: str,
    ) -> None:
        self._points, self._labels, self._multiplicities = points, labels, multiplicities
        self._k, self._metric = min(n_neighbors, int(multiplicities.sum())), metric
        self._class_count = int(labels.max()) + 1
        self._median_norm = np.median(_compute_norms(points))

    def count_votes(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Count the votes for each query, independently of the other queries.

        Parameters
        ----------
        queries : ndarray of shape (n_queries, n_features)

        Returns
        -------
        votes : ndarray of shape (n_queries, n_classes)
            Each row sums to `n_neighbors`, or to the number of training rows if that is smaller.
        nearest_distances : ndarray of shape (n_queries, n_classes)
            The distance to each class's nearest voter, or infinity.
        tolerances : ndarray of shape (n_queries,)
            The largest difference between tied distances.
        """
        votes = np.zeros((len(queries), self._class_count))
        nearest_distances, tolerances = np.full(votes.shape, np.inf), np.zeros(len(queries))
        for indices, candidates, distances, radii in self._search(queries):
            tolerances[indices] = tolerance = self._compute_tolerances(queries[indices], radii)
            rows, columns = np.nonzero(distances <= (radii + tolerance)[:, None])
            voters, voter_distances = candidates[rows, columns], distances[rows, columns]
            labels = self._labels[voters]
            np.minimum.at(nearest_distances, (indices[rows], labels), voter_distances)
            # Integer counts are exact, so the order of the voters cannot affect rounding.
            counts = np.zeros((2, len(indices), self._class_count), np.int64)
            is_tied = (voter_distances >= (radii - tolerance)[rows]).astype(np.intp)
            np.add.at(counts, (is_tied, rows, labels), self._multiplicities[voters])
            nearer_total, tied_total = counts.sum(axis=2, keepdims=True)
            votes[indices] = counts[0] + counts[1] * (self._k - nearer_total) / tied_total
        return votes, nearest_distances, tolerances

    def _search(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """Yield query indices, candidates with every voter, their distances, and k-th distances."""
        pending = np.arange(len(queries))
        if len(queries) * self._points.size > _MAX_SCAN_OPERATIONS:
            pending = yield from self._search_index(queries)
        for indices in _split_batches(pending, len(self._points)):
            distances = cdist(queries[indices], self._points, METRICS[self._metric][0])
            candidates = np.broadcast_to(np.arange(len(self._points)), distances.shape)
            yield indices, candidates, distances, self._find_radii(candidates, distances)

    def _search_index(
        self, queries: np.ndarray
    ) -> Generator[tuple[np.ndarray, ...], None, np.ndarray]:
        """Retry with more candidates while ties may remain, and return the unresolved queries."""
        point_count, feature_count = self._points.shape
        # A brute-force index expands squared distances, with an error that grows with the norms.
        origin = np.median(self._points[:: 1 + point_count // 100], axis=0)
        query_index, candidate_count = self._build_index(self._points - origin)
        pending, error_rate = np.arange(len(queries)), 1e-15 * (feature_count + 8)
        while len(pending) and 4 * candidate_count < point_count:
            unresolved = []
            for indices in _split_batches(pending, candidate_count):
                batch = queries[indices]
                estimates, candidates = query_index(batch - origin, candidate_count)
                limits = self._find_radii(candidates[:, : self._k], estimates[:, : self._k])
                # Both the k-th distance and a voter's distance are estimates.
                errors = error_rate * (2 * _compute_norms(batch - origin) + limits) ** 2
                limits = np.sqrt(limits**2 + 2 * errors)
                is_candidate = (
                    estimates <= (limits + self._compute_tolerances(batch, limits))[:, None]
                )
                is_resolved = ~is_candidate[:, -1]
                candidates = candidates[is_resolved]
                distances = self._compute_distances(
                    batch[is_resolved], candidates, is_candidate[is_resolved]
                )
                yield (
                    indices[is_resolved],
                    candidates,
                    distances,
                    self._find_radii(candidates, distances),
                )
                unresolved.append(indices[~is_resolved])
            pending, candidate_count = np.concatenate(unresolved), 4 * candidate_count
        return pending

    def _build_index(self, points: np.ndarray) -> tuple[Callable[..., Any], int]:
        """Return a function that finds sorted distances and indices, and a first count to find."""
        if points.shape[1] <= _MAX_TREE_FEATURES:
            tree = KDTree(points, balanced_tree=False)
            return partial(tree.query, p=METRICS[self._metric][1]), self._k + 2
        # A repeated brute-force search costs far more than additional candidates do.
        index = NearestNeighbors(algorithm="brute", metric=self._metric).fit(points)
        return index.kneighbors, self._k + 2 + min(len(points) // 256, 64)

    def _compute_distances(
        self, queries: np.ndarray, candidates: np.ndarray, mask: np.ndarray
    ) -> np.ndarray:
        """Return the distances to the candidates in `mask`, and infinity for the others."""
        distances = np.full(candidates.shape, np.inf)
        for pairs in _split_batches(np.flatnonzero(mask), queries.shape[1]):
            differences = self._points[candidates.ravel()[pairs]]
            differences -= queries[pairs // candidates.shape[1]]
            distances.flat[pairs] = _compute_norms(differences, METRICS[self._metric][1])
        return distances

    def _find_radii(self, candidates: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Return each query's distance to its k-th training row, counting duplicates."""
        rows = np.arange(len(distances))[:, None]
        count = min(self._k, distances.shape[1])
        nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
        nearest = nearest[rows, np.argsort(distances[rows, nearest], axis=1)]
        row_counts = self._multiplicities[candidates[rows, nearest]].cumsum(axis=1)
        return distances[rows, nearest].min(axis=1, where=row_counts >= self._k, initial=np.inf)

    def _compute_tolerances(self, queries: np.ndarray, radii: np.ndarray) -> np.ndarray:
        norms = _compute_norms(queries) + self._median_norm
        return _DISTANCE_TOLERANCE * radii + _COORDINATE_TOLERANCE * norms


def _compute_norms(X: np.ndarray, order: float = 2) -> np.ndarray:
    return np.sqrt(np.vecdot(X, X)) if order == 2 else np.linalg.norm(X, order, axis=-1)


def _split_batches(indices: np.ndarray, values_per_index: int) -> list[np.ndarray]:
    size = max(1, _MAX_BATCH_VALUES // values_per_index)
    return [indices[start : start + size] for start in range(0, len(indices), size)]
