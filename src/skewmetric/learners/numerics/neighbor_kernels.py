"""Compiled search loops for `neighbors`.

Each query has a sorted list of candidates: `best_values` holds sign * squared distance, and
`best_ranks` their ranks. Among equal distances the lower rank comes first.
"""

import numpy as np

from skewmetric.learners.numerics.compilation import compile_kernel

_SPLITTER = 2.0**10 + 1  # Veltkamp's split with this factor keeps 43 bits of a double
_TIE_TOLERANCE = 2.0**-41  # values with a larger relative difference never round to one value
_ORDERED_LEAVES = 4


@compile_kernel()
def _insert_candidate(
    best_values: np.ndarray, best_ranks: np.ndarray, query: int, value: float, rank: int
) -> float:
    """Insert a candidate if it is among the best k, and return the new search radius."""
    scaled = value * _SPLITTER
    value = scaled - (scaled - value)
    last = best_values.shape[1] - 1
    position = last + 1
    while position > 0 and (
        value < best_values[query, position - 1]
        or (value == best_values[query, position - 1] and rank < best_ranks[query, position - 1])
    ):
        position -= 1
        if position < last:
            best_values[query, position + 1] = best_values[query, position]
            best_ranks[query, position + 1] = best_ranks[query, position]
    if position <= last:
        best_values[query, position] = value
        best_ranks[query, position] = rank
    return best_values[query, last] + _TIE_TOLERANCE * abs(best_values[query, last])


@compile_kernel()
def search_leaves(
    queries: np.ndarray,
    query_labels: np.ndarray,
    query_ranks: np.ndarray,
    points_by_feature: np.ndarray,
    labels: np.ndarray,
    ranks: np.ndarray,
    rank_positions: np.ndarray,
    leaf_offsets: np.ndarray,
    lower_bounds: np.ndarray,
    upper_bounds: np.ndarray,
    same_class: bool,
    sign: float,
    best_values: np.ndarray,
    best_ranks: np.ndarray,
) -> None:
    """Scan the leaves whose bounding box intersects the search radius of each query."""
    n_features, n_leaves = lower_bounds.shape
    bounds = np.empty(n_leaves)
    pending_leaves = np.empty(n_leaves, np.intp)
    squared_distances = np.empty(len(labels))
    for query in range(len(queries)):
        for leaf in range(n_leaves):
            bounds[leaf] = 0.0
        for feature in range(n_features):
            x = queries[query, feature]
            for leaf in range(n_leaves):
                below, above = lower_bounds[feature, leaf] - x, x - upper_bounds[feature, leaf]
                difference = max(max(below, above), 0.0) if sign > 0 else min(below, above)
                bounds[leaf] += sign * difference * difference
        # The neighbors of the previous query, which is nearby, bound the search radius.
        search_radius = np.inf
        if query and query_labels[query] == query_labels[query - 1]:
            search_radius = -np.inf
            for slot in range(best_ranks.shape[1]):
                rank = best_ranks[query - 1, slot]
                if rank < 0 or rank == query_ranks[query]:
                    search_radius = np.inf
                    break
                squared_distance = 0.0
                for feature in range(n_features):
                    difference = (
                        points_by_feature[feature, rank_positions[rank]] - queries[query, feature]
                    )
                    squared_distance += difference * difference
                search_radius = max(
                    search_radius, sign * squared_distance + _TIE_TOLERANCE * squared_distance
                )
        n_pending = 0
        for leaf in range(n_leaves):
            pending_leaves[n_pending] = leaf
            is_eligible = (labels[leaf_offsets[leaf]] == query_labels[query]) == same_class
            n_pending += is_eligible & (bounds[leaf] <= search_radius)
        n_visited = 0
        while n_pending:
            # Visit the first few leaves in order of their bounds. Further ordering prunes little.
            selected = n_pending - 1
            if n_visited < _ORDERED_LEAVES:
                min_bound = np.inf
                for index in range(n_pending):
                    if bounds[pending_leaves[index]] < min_bound:
                        min_bound, selected = bounds[pending_leaves[index]], index
            leaf = pending_leaves[selected]
            n_pending -= 1
            pending_leaves[selected] = pending_leaves[n_pending]
            if bounds[leaf] > search_radius:
                continue
            # Unsigned indices avoid the negative-index check, which prevents vectorization.
            start, stop = np.uintp(leaf_offsets[leaf]), np.uintp(leaf_offsets[leaf + 1])
            for point in range(start, stop):
                squared_distances[point] = 0.0
            for feature in range(n_features):
                x = queries[query, feature]
                for point in range(start, stop):
                    difference = points_by_feature[feature, point] - x
                    squared_distances[point] += difference * difference
            for point in range(start, stop):
                if (
                    sign * squared_distances[point] <= search_radius
                    and ranks[point] != query_ranks[query]
                ):
                    value = sign * squared_distances[point]
                    search_radius = min(
                        search_radius,
                        _insert_candidate(best_values, best_ranks, query, value, ranks[point]),
                    )
            n_visited += 1
            if n_visited <= _ORDERED_LEAVES:
                n_retained = 0
                for index in range(n_pending):
                    pending_leaves[n_retained] = pending_leaves[index]
                    n_retained += bounds[pending_leaves[index]] <= search_radius
                n_pending = n_retained


@compile_kernel(fastmath={"reassoc", "contract"})
def _compute_query_distance(
    queries: np.ndarray, query: int, points: np.ndarray, point: int
) -> float:
    total = 0.0
    for feature in range(points.shape[1]):
        difference = queries[query, feature] - points[point, feature]
        total += difference * difference
    return total


@compile_kernel()
def search_products(
    products: np.ndarray,
    queries: np.ndarray,
    query_norms: np.ndarray,
    query_labels: np.ndarray,
    query_ranks: np.ndarray,
    points: np.ndarray,
    norms: np.ndarray,
    labels: np.ndarray,
    ranks: np.ndarray,
    same_class: bool,
    sign: float,
    best_values: np.ndarray,
    best_ranks: np.ndarray,
) -> None:
    """Update the candidates from a tile of `products`, which hold -2 * sign * (query . point).

    Distances derived from inner products suffer cancellation, so they only prune points, with a
    margin for their error. The remaining distances are computed directly.
    """
    weight = sign - 1e-15 * (points.shape[1] + 8)
    for query in range(len(queries)):
        offset = weight * query_norms[query]
        search_radius = best_values[query, -1] + _TIE_TOLERANCE * abs(best_values[query, -1])
        label = query_labels[query]
        for first in range(0, len(points), 64):
            start, stop = np.uintp(first), np.uintp(min(first + 64, len(points)))
            n_candidates = 0
            for point in range(start, stop):
                in_radius = products[query, point] + weight * norms[point] + offset <= search_radius
                n_candidates += in_radius & ((labels[point] == label) == same_class)
            if n_candidates == 0:
                continue
            for point in range(start, stop):
                if (
                    products[query, point] + weight * norms[point] + offset <= search_radius
                    and (labels[point] == label) == same_class
                    and ranks[point] != query_ranks[query]
                ):
                    value = sign * _compute_query_distance(queries, query, points, point)
                    search_radius = _insert_candidate(
                        best_values, best_ranks, query, value, ranks[point]
                    )
