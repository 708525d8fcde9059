"""A nonlinear metric, learned by the marginal likelihood of a Gaussian-process classifier."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.errors import InputError
from skewmetric.learners.class_scores import fit_class_scores
from skewmetric.learners.column_basis import evaluate_bases, fit_bases
from skewmetric.learners.distinct_rows import merge_duplicate_rows, validate_labels
from skewmetric.learners.numerics.decomposition import compute_principal_axes
from skewmetric.learners.numerics.parallel import limit_blas_threads, map_tiles, split_rows
from skewmetric.learners.numerics.radial_kernel import TILE_ROWS
from skewmetric.learners.numerics.sampling import Seed, subsample_classes
from skewmetric.learners.solvers.marginal_likelihood import maximize_marginal_likelihood
from skewmetric.learners.solvers.warp_embedding import WarpEmbedding, embed_basis
from skewmetric.learners.table_input import convert_to_frame, encode_frame, find_levels
from skewmetric.learners.transformer import check_column_order
from skewmetric.validation import check_boolean, check_integer, check_number

# The batches are drawn from a class-balanced pool of this many rows.
_MAX_POOL_ROWS = 20_000
_MAX_PCA_ROWS, _MAX_CLASS_SCORE_ROWS = 3000, 1000
# The default output count is limited so that the transformed training rows take about 800 MB.
_MAX_OUTPUT_VALUES, _MIN_OUTPUT_LIMIT = 100_000_000, 128


class KernelMetric(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A nonlinear metric for tables with numeric, categorical and missing values.

    Each column passes through a learned monotone warp. The output holds a linear map of the warped
    columns, and their increments over each bin, whose squared distance grows like an L1 distance.
    All parameters maximize the marginal likelihood of a Gaussian-process classifier on
    class-balanced batches, whose class scores are the last outputs. Euclidean distance on the
    output is the learned metric.

    Parameters
    ----------
    n_components : int or None, default=None
        The maximum number of principal components to keep. None keeps the whole embedding, unless
        that exceeds both 128 columns and 100 million values for the training rows.
    categorical_features : sequence of int or None, default=None
        Indices of numeric columns that hold category codes. Text and pandas categorical columns
        are always categorical.
    n_bins : int or None, default=None
        The maximum number of linear pieces of a warp. 1 learns only a scale for each column. None
        uses 12 to 40, more for more rows.
    linear_map : bool, default=True
        Learn a linear map of the warped columns, if there are at most 256 of them.
    increments : bool, default=True
        Include the increments of the warps in the output.
    class_score_weight : float, default=2.0
        The standard deviation of the class scores that end the output, relative to that of the
        embedding. They improve a nearest-neighbor vote, but are optimistic on the training rows, so
        use 0 before a classifier whose probabilities must be calibrated. `KernelRidgeClassifier`
        ignores them. They are omitted if `n_components` is set.
    max_iter : int, default=27
        Adam steps. They are part of the method, so using all of them raises no warning. 0 keeps
        the initial embedding.
    random_state : int, RandomState or None, default=None
        Draws the batches. None is the same as 0, so that fits are reproducible.

    Attributes
    ----------
    feature_importances_ : ndarray of shape (n_features,)
        Each input column's fraction of the embedding's variance, on class-balanced rows.
    n_iter_ : int
        Steps run.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from skewmetric import KernelMetric
    >>> X, y = load_wine(return_X_y=True)
    >>> model = make_pipeline(KernelMetric(), KNeighborsClassifier(7)).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        categorical_features: Sequence[int] | None = None,
        n_bins: int | None = None,
        linear_map: bool = True,
        increments: bool = True,
        class_score_weight: float = 2.0,
        max_iter: int = 27,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.categorical_features = categorical_features
        self.n_bins = n_bins
        self.linear_map = linear_map
        self.increments = increments
        self.class_score_weight = class_score_weight
        self.max_iter = max_iter
        self.random_state = random_state

    def check_parameters(self) -> None:
        """Raise `ValueError` for an invalid parameter."""
        if self.n_components is not None:
            check_integer("n_components", self.n_components, 1)
        if self.categorical_features is not None and np.ndim(self.categorical_features) != 1:
            raise InputError(
                "categorical_features must be a list of column indices, "
                f"got {self.categorical_features!r}."
            )
        if self.n_bins is not None:
            check_integer("n_bins", self.n_bins, 1)
        check_boolean("linear_map", self.linear_map)
        check_boolean("increments", self.increments)
        check_number("class_score_weight", self.class_score_weight, 0)
        check_integer("max_iter", self.max_iter, 0)
        create_random_state(self.random_state)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the metric.

        Parameters
        ----------
        X : data frame or array-like of shape (n_samples, n_features)
            Numbers, times, text, categories and missing values.
        y : array-like of shape (n_samples,)
            Class labels of one type.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights. An integer weight is equivalent to repeating the row.

        Returns
        -------
        self
        """
        self.check_parameters()
        frame = convert_to_frame(X)
        validate_data(self, frame, skip_check_array=True)
        self._columns = [str(name) for name in getattr(X, "columns", ())]
        labeled_rows = validate_labels(frame, y, sample_weight)
        frame = frame.iloc[labeled_rows.indices]
        self.levels_ = find_levels(frame, self.categorical_features)
        table = encode_frame(frame, self.levels_)
        rows = merge_duplicate_rows(table, labeled_rows.labels, labeled_rows.weights)
        output_limit = self.n_components or max(_MIN_OUTPUT_LIMIT, _MAX_OUTPUT_VALUES // len(table))
        with limit_blas_threads():
            self._learn(table[rows.indices], rows.labels, rows.counts, output_limit)
        return self

    def _learn(
        self, table: np.ndarray, labels: np.ndarray, counts: np.ndarray, output_limit: int
    ) -> None:
        random_state = create_random_state(self.random_state)
        level_counts = {column: len(levels) for column, levels in self.levels_.items()}
        bin_count = self.n_bins or int(np.clip(np.sqrt(len(table)) / 5, 12, 40))
        self.bases_ = fit_bases(table, labels, counts, level_counts, bin_count, random_state)
        features = [(basis.column, w) for basis in self.bases_ for w in basis.get_widths()]
        sizes = [len(widths) for _, widths in features]
        feature_columns = np.array([column for column, _ in features])
        self.feature_indices_ = np.repeat(np.arange(len(features)), sizes)
        columns = feature_columns[self.feature_indices_]
        widths = np.concatenate([widths for _, widths in features])
        embedding = WarpEmbedding(
            widths, self.feature_indices_, columns, self.linear_map, self.increments
        )

        pool = subsample_classes(labels, _MAX_POOL_ROWS, random_state)[0]
        basis, labels = evaluate_bases(self.bases_, table[pool], np.float32), labels[pool]
        self.basis_mean_ = basis.mean(axis=0, dtype=np.float64)
        basis -= self.basis_mean_
        batch_sizes = _schedule_batches(len(table), self.max_iter)
        parameters, _ = maximize_marginal_likelihood(
            embedding, basis, labels, counts[pool], batch_sizes, 2, random_state
        )
        self.n_iter_ = self.max_iter
        self.slopes_, self.increment_weights_, self.mixing_ = embedding.compute_weights(parameters)

        Z, warped = self._embed(basis[subsample_classes(labels, _MAX_PCA_ROWS, random_state)[0]])
        gains = np.square(self.mixing_).sum(axis=1) if self.mixing_.size else 1
        variances = np.append(warped.var(axis=0) * gains, Z[:, len(features) :].var(axis=0))
        output_columns = np.append(feature_columns, columns)[: len(variances)]
        importances = np.bincount(output_columns, variances, table.shape[1])
        self.feature_importances_ = importances / (importances.sum() or 1)
        self.axes_ = None
        if output_limit < Z.shape[1]:
            self.axes_ = compute_principal_axes(Z - Z.mean(axis=0))[:, :output_limit].copy()
        self.class_scores_ = None
        if self.class_score_weight and self.n_components is None:
            rows = subsample_classes(labels, _MAX_CLASS_SCORE_ROWS, random_state)[0]
            self.class_scores_ = fit_class_scores(
                self._project(basis[rows]),
                labels[rows],
                counts[pool[rows]],
                self.class_score_weight,
            )
        self._n_features_out = self._compute_outputs(basis[:1]).shape[1]

    def _project(self, basis: np.ndarray) -> np.ndarray:
        Z, _ = self._embed(basis)
        return Z if self.axes_ is None else Z @ self.axes_

    def _compute_outputs(self, basis: np.ndarray) -> np.ndarray:
        Z = self._project(basis)
        return Z if self.class_scores_ is None else np.hstack([Z, self.class_scores_.evaluate(Z)])

    def _embed(self, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return embed_basis(
            basis, self.feature_indices_, self.slopes_, self.increment_weights_, self.mixing_
        )

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Map samples to the space where Euclidean distance is the learned distance.

        Parameters
        ----------
        X : data frame or array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_outputs)
            float32 if every column of `X` is, and otherwise float64.
        """
        frame = self._validate_frame(X)
        is_float32 = all(dtype == np.float32 for dtype in frame.dtypes)
        return self._transform_frame(frame, np.float32 if is_float32 else np.float64)

    def _validate_frame(self, X: ArrayLike) -> pd.DataFrame:
        check_is_fitted(self, "slopes_")
        frame = convert_to_frame(X)
        if isinstance(X, pd.DataFrame):
            check_column_order(frame.rename(columns=str), self._columns)
        validate_data(self, frame, skip_check_array=True, reset=False)
        return frame

    def _transform_frame(self, frame: pd.DataFrame, dtype: type = np.float64) -> np.ndarray:
        table = encode_frame(frame, self.levels_)
        Z: np.ndarray = np.empty((len(table), self._n_features_out), dtype)

        def transform_tile(tile: slice) -> None:
            basis = evaluate_bases(self.bases_, table[tile])
            Z[tile] = self._compute_outputs(basis - self.basis_mean_)

        list(map_tiles(transform_tile, split_rows(len(table), 4 * TILE_ROWS)))
        return Z

    def pair_distance(self, pairs: ArrayLike) -> np.ndarray:
        """Compute the learned distance within each pair.

        Parameters
        ----------
        pairs : array-like of shape (n_pairs, 2, n_features)

        Returns
        -------
        ndarray of shape (n_pairs,)
        """
        check_is_fitted(self, "slopes_")
        points = pairs if isinstance(pairs, np.ndarray) else np.array(pairs, dtype=object)
        if points.shape[1:] != (2, self.n_features_in_):
            raise InputError(
                f"pairs has shape {points.shape}, but must be (n_pairs, 2, {self.n_features_in_})."
            )
        Z = self._transform_frame(convert_to_frame(points.reshape(-1, self.n_features_in_)))
        return np.linalg.norm(Z[::2] - Z[1::2], axis=1)

    def pair_score(self, pairs: ArrayLike) -> np.ndarray:
        """Compute the similarity within each pair.

        Parameters
        ----------
        pairs : array-like of shape (n_pairs, 2, n_features)

        Returns
        -------
        ndarray of shape (n_pairs,)
            The negated distances.
        """
        return -self.pair_distance(pairs)

    def get_metric(self) -> Callable[..., float]:
        """Return the learned distance as a function, which later fits do not change.

        Returns
        -------
        callable
            ``metric(u, v, squared=False)`` for two samples.
        """
        check_is_fitted(self, "slopes_")
        return partial(_compute_distance, deepcopy(self))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def create_random_state(seed: Seed) -> np.random.RandomState:
    """Validate the parameter `random_state`, and return its generator. None is the seed 0."""
    if not isinstance(seed, np.random.RandomState | None):
        check_integer("random_state", seed, 0, 2**32 - 1)
    return check_random_state(0 if seed is None else seed)


def _schedule_batches(row_count: int, step_count: int) -> list[int]:
    """Return the batch size of each step: small at first, and larger for larger tables."""
    final_size = int(np.clip(9 * np.sqrt(row_count), 560, 1300))
    return [
        final_size if step >= 0.6 * step_count else final_size * 2 // 3
        for step in range(step_count)
    ]


def _compute_distance(metric: KernelMetric, u: Any, v: Any, squared: bool = False) -> float:
    return float(metric.pair_distance([[list(u), list(v)]])[0] ** (2 if squared else 1))
