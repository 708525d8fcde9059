"""DLSR on structural neighborhoods."""

import numpy as np

from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.embeddings import EMBEDDINGS, Embedder, EmbeddingParameters
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.numerics.neighbors import MISSING, NeighborIndex
from skewmetric.learners.numerics.sampling import Seed
from skewmetric.learners.paths import PathMixin
from skewmetric.learners.solvers.dlsr import Ridge, solve_pair_targets
from skewmetric.learners.training_set import TrainingSet
from skewmetric.validation import check_choice, check_integer, check_number

_SIMILAR_RULES = ("farthest", "nearest")
_SAMPLINGS = ("none", "stratified", "balanced")


class ManifoldDLSR(WeightedMetric, PathMixin):
    """Metric learning on structural neighborhoods (Razavi Ghods, Moattar and Forghani, 2019).

    In a low-dimensional embedding, row i selects equally many rows j of its class,
    with Y[i, j] = B[i, j] = 1, and of other classes, with B[i, j] = -1. Then, on the original
    features, at most 30 alternations minimize over W, t and M >= 0::

        ||X W + t - Y - B * M||^2 + lam ||W||^2

    The learned distance is ``||W'(a - b)||``. Memory is linear in the rows.

    Parameters
    ----------
    embedding : {"pca", "lda", "mds", "isomap", "lle", "kernel_pca", "autoencoder"}, default="pca"
        The space of the neighbor search. The last four train on at most 1,000 distinct rows.
    latent_dim : int, default=5
        Dimensions of the embedding, clipped to what the data allow. It does not limit the outputs.
    n_neighbors : int, default=7
        Number of neighbors of each kind. The rows of a small class get fewer.
    lam : float, default=1.0
        The ridge penalty.
    similar : {"farthest", "nearest"}, default="farthest"
        The rule for same-class neighbors. Other-class neighbors are always the nearest.
    sampling : {"none", "stratified", "balanced"}, default="none"
        "stratified" learns on a tenth of each class, as the paper says. "balanced" reduces every
        class to the smallest if there are 1,000 rows or more, as its authors' program does.
    graph_neighbors : int, default=12
        Number of neighbors in the graphs of Isomap and LLE.
    gamma : float, optional
        Kernel PCA uses exp(-gamma * squared distance). The default is 1 / total variance.
    n_components : int or None, default=None
        Maximum number of outputs: the leading principal axes of the full map's. None keeps all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.
    random_state : int or RandomState, optional
        Seed for sampling the rows and the landmarks.

    Attributes
    ----------
    components_ : ndarray of shape (n_outputs, n_features)
        A map with exactly the distances of W' and at most `n_features` outputs.
    n_iter_ : int
        The number of alternations.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from skewmetric import ManifoldDLSR
    >>> X, y = load_wine(return_X_y=True)
    >>> ManifoldDLSR(embedding="lle").fit_transform(X, y).shape
    (178, 13)
    """

    def __init__(
        self,
        embedding: str = "pca",
        latent_dim: int = 5,
        n_neighbors: int = 7,
        lam: float = 1.0,
        similar: str = "farthest",
        sampling: str = "none",
        graph_neighbors: int = 12,
        gamma: float | None = None,
        standardize: bool = True,
        random_state: Seed = None,
        *,
        n_components: int | None = None,
    ) -> None:
        self.embedding = embedding
        self.latent_dim = latent_dim
        self.n_neighbors = n_neighbors
        self.lam = lam
        self.similar = similar
        self.sampling = sampling
        self.graph_neighbors = graph_neighbors
        self.gamma = gamma
        self.n_components = n_components
        self.standardize = standardize
        self.random_state = random_state

    def _call_learn(self, training: TrainingSet, cache: FitCache) -> np.ndarray:
        return self._learn_weighted(training.X, training.labels, training.weights, cache)

    def _learn_weighted(
        self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray, cache: FitCache | None = None
    ) -> np.ndarray:
        cache = cache or FitCache()
        parameters = self._get_embedding_parameters()
        seed = cache.get_seed(self.random_state)
        cache = cache.get_scope(self.sampling, seed)
        X_sampled, sampled_labels, sampled_weights = cache.get_or_compute(
            "sample", lambda: _sample_rows(X, labels, weights, self.sampling, seed)
        )
        embedder = cache.get_or_compute(
            "embedder", lambda: Embedder(X_sampled, sampled_labels, seed)
        )
        pairs = cache.get_or_compute(
            ("pairs", embedder.clip_latent_dim(parameters), self.n_neighbors, self.similar),
            lambda: self._find_pairs(embedder.embed_training_rows(parameters), sampled_labels),
        )
        ridge = cache.get_or_compute(
            ("ridge", self.lam), lambda: Ridge(X_sampled, self.lam, sampled_weights)
        )
        components, self.n_iter_ = solve_pair_targets(ridge, *pairs)
        return components

    def check_parameters(self) -> None:
        super().check_parameters()
        check_integer("n_neighbors", self.n_neighbors, 1)
        check_number("lam", self.lam, 0, exclusive=True)
        check_choice("similar", self.similar, _SIMILAR_RULES)
        check_choice("sampling", self.sampling, _SAMPLINGS)
        self._get_embedding_parameters().check(EMBEDDINGS)

    def _get_embedding_parameters(self) -> EmbeddingParameters:
        return EmbeddingParameters(
            self.embedding, self.latent_dim, self.graph_neighbors, self.gamma
        )

    def _find_pairs(
        self, X_embedded: np.ndarray, labels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        index, k = NeighborIndex(X_embedded, labels), min(self.n_neighbors, len(labels))
        similar = (
            index.find_farthest_same_class(k)
            if self.similar == "farthest"
            else index.find_nearest_same_class(k)
        )
        dissimilar = index.find_nearest_other_class(k)
        unmatched = (similar == MISSING) | (dissimilar == MISSING)
        similar[unmatched] = dissimilar[unmatched] = MISSING
        return similar, dissimilar


def _sample_rows(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray, sampling: str, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a centered sample with its labels and weights. A class retains two rows or more."""
    if sampling == "none" or (sampling == "balanced" and len(X) < 1000):
        return X, labels, weights
    class_sizes = np.bincount(labels)
    requested_sizes = (
        np.rint(class_sizes / 10).astype(int) if sampling == "stratified" else class_sizes.min()
    )
    quotas = np.minimum(np.maximum(requested_sizes, 2), class_sizes)
    rng = np.random.default_rng(seed)
    class_rows = np.split(np.arange(len(X)), np.cumsum(class_sizes)[:-1])
    draws = zip(class_rows, quotas, strict=True)
    row_indices = np.sort(np.concatenate([rng.choice(*draw, replace=False) for draw in draws]))
    X_sampled, sampled_weights = X[row_indices], weights[row_indices]
    if not np.ptp(X_sampled, axis=0).any():  # a constant sample has no metric
        return X, labels, weights
    X_sampled -= np.average(X_sampled, axis=0, weights=sampled_weights)
    return X_sampled, labels[row_indices], sampled_weights
