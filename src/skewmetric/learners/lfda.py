"""Local Fisher discriminant analysis."""

import numpy as np
from scipy.linalg import eigh

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.numerics.decomposition import normalize_signs
from skewmetric.learners.numerics.neighbors import MISSING, NeighborIndex
from skewmetric.learners.numerics.pairwise import compute_pair_scatter, compute_within_pair_scatter
from skewmetric.learners.numerics.parallel import map_tiles, split_rows
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed, subsample_classes
from skewmetric.validation import check_integer, check_number

_TILE_ROWS = 256


class LFDA(WeightedMetric):
    """Local Fisher discriminant analysis (Sugiyama).

    Fisher's criterion, with each same-class pair weighted by its affinity
    ``exp(-||x_i - x_j||^2 / (s_i s_j))``, where s is the distance to a row's k-th nearest row of
    its class. A class can therefore keep several clusters. Each generalized eigenvector of the
    local between-class and within-class scatters is scaled by the root of its eigenvalue.

    Parameters
    ----------
    n_components : int or None, default=None
        Number of leading directions. None keeps all.
    n_neighbors : int, default=7
        The k that sets a row's local scale. A smaller class uses its farthest row.
    shrinkage : float, default=0.01
        Fraction of the within-class scatter that is replaced by a multiple of the identity, so that
        it can be inverted. From 1e-9 to 1.
    max_rows : int or None, default=10000
        Maximum number of training rows. The largest classes are undersampled. None uses all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.
    random_state : int, RandomState or None, default=0
        Seed for subsampling to `max_rows` rows.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import LFDA
    >>> X, y = load_wine(return_X_y=True)
    >>> LFDA(n_components=2).fit_transform(X, y).shape
    (178, 2)
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        n_neighbors: int = 7,
        shrinkage: float = 0.01,
        max_rows: int | None = MAX_ROWS,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.shrinkage = shrinkage
        self.max_rows = max_rows
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_neighbors", self.n_neighbors, 1)
        check_number("shrinkage", self.shrinkage, 1e-9, 1)

    def _learn_weighted(self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        n_outputs = self._resolve_output_count(X)
        row_indices, _ = subsample_classes(labels, self.max_rows, self.random_state)
        between, within = _compute_local_scatters(
            X[row_indices], labels[row_indices], weights[row_indices], self.n_neighbors
        )
        # The lower bound applies if every class is a single point, with zero scatter.
        mean_variance = max(np.trace(within), 1e-12 * weights.mean() * np.vdot(X, X)) / len(within)
        within = (1 - self.shrinkage) * within + self.shrinkage * mean_variance * np.eye(
            len(within)
        )
        eigenvalues, directions = eigh(between, within)
        weighted = normalize_signs(directions) * np.sqrt(np.maximum(eigenvalues, 0))
        # The scatters are sums over rows, so without this factor the map would scale with n.
        return np.sqrt(weights[row_indices].sum()) * weighted.T[::-1][:n_outputs]


def _compute_local_scatters(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the local between-class and within-class scatters. `labels` must be ascending."""
    X, total_weight = X - np.average(X, axis=0, weights=weights), weights.sum()
    # The between-class pairs are all pairs minus the within-class pairs.
    between = (X.T * weights) @ X - compute_within_pair_scatter(X, labels, weights) / total_weight
    within = np.zeros_like(between)
    neighbor_indices = NeighborIndex(X, labels).find_nearest_same_class(min(k, len(X)))
    kth_indices = neighbor_indices[np.arange(len(X)), (neighbor_indices != MISSING).sum(axis=1) - 1]
    # A row with k duplicates has zero scale, and so zero affinity to all other points.
    scales = np.maximum(np.linalg.norm(X - X[kth_indices], axis=1), 1e-6 * X.std())
    for rows in np.split(np.arange(len(X)), np.flatnonzero(np.diff(labels)) + 1):
        X_class, class_weight = X[rows] - X[rows].mean(axis=0), weights[rows].sum()
        local_scatter = _compute_affinity_scatter(X_class, scales[rows], weights[rows])
        within += local_scatter / class_weight
        between += local_scatter * (1 / total_weight - 1 / class_weight)
    return between, within


def _compute_affinity_scatter(X: np.ndarray, scales: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sum ``w_i w_j affinity (x_i - x_j)(x_i - x_j)'`` over each pair of one class's rows, once."""
    squared_norms = np.einsum("ij,ij->i", X, X)[:, None]
    ones = np.ones_like(squared_norms)
    left = np.hstack([X, squared_norms, ones]) / scales[:, None]
    right = np.hstack([2 * X, -ones, -squared_norms]) / scales[:, None]
    X_augmented = np.hstack([X, ones]) * weights[:, None]

    def compute_weighted_sums(row_indices: slice) -> np.ndarray:
        exponents = left[row_indices] @ right.T
        return np.exp(exponents.clip(-100, 0, out=exponents), out=exponents) @ X_augmented

    weighted_sums = np.concatenate(
        list(map_tiles(compute_weighted_sums, split_rows(len(X), _TILE_ROWS)))
    )
    weighted_sums *= weights[:, None]
    return compute_pair_scatter(X, 2 * weighted_sums[:, -1], weighted_sums[:, :-1]) / 2
