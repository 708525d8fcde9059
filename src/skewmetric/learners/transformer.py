"""The methods of a fitted linear metric, whatever supervision it was learned from."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.errors import InputError
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.numerics.decomposition import compute_row_space, normalize_signs
from skewmetric.learners.numerics.parallel import limit_blas_threads, multiply_matrices
from skewmetric.learners.solvers.lbfgs import Solution
from skewmetric.learners.training_set import TrainingSet
from skewmetric.text import format_list
from skewmetric.validation import check_boolean, check_integer, check_number

# Other dtypes are converted to the first.
FLOAT_DTYPES = (np.float64, np.float32)
# Warnings refer to the caller of `fit`.
_INTERNAL_FILES = (str(Path(__file__).parent),)


class MahalanobisTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A learned distance ``||L (a - b)||``.

    Attributes
    ----------
    components_ : ndarray of shape (n_outputs, n_features)
        The map L, in the units of the columns given to `fit`.
    mean_ : ndarray of shape (n_features,)
        The training mean, which `transform` subtracts to stay precise under large offsets.
    """

    standardize: bool
    # Custom subclasses and models of format 1 can lack the attribute.
    n_components: int | None = None
    # If n_features > n_samples, a rotation-invariant learner can be fitted in the row space of X
    # without loss, which avoids arrays of shape (n_features, n_features).
    _learns_in_row_span = False

    def check_parameters(self) -> None:
        """Raise `ValueError` for an invalid parameter. Subclasses extend these checks."""
        check_boolean("standardize", self.standardize)
        parameters = vars(self)
        for name, minimum in (("n_components", 1), ("max_rows", 4)):
            if parameters.get(name) is not None:
                check_integer(name, parameters[name], minimum)
        check_number("tol", parameters.get("tol", 0), 0)
        if not isinstance(seed := parameters.get("random_state"), np.random.RandomState | None):
            check_integer("random_state", seed, 0, 2**32 - 1)

    def _fit_components(
        self, training: TrainingSet, learn: Callable[[np.ndarray], np.ndarray], cache: FitCache
    ) -> Self:
        """Store the map that `learn` returns for `training.X`, or for its row space coordinates."""
        X = training.X
        if self.n_components is not None:
            check_integer("n_components", self.n_components, 1, self.n_features_in_)
        with limit_blas_threads():
            if self._learns_in_row_span and len(X) < X.shape[1]:
                axes = cache.get_or_compute("row_space", lambda: compute_row_space(X))
                components = learn(X @ axes.T) @ axes
            else:
                components = learn(X)
            if _is_degenerate(X, components):
                warnings.warn(
                    f"{type(self).__name__} found no direction that separates the classes, and "
                    "keeps Euclidean distance.",
                    skip_file_prefixes=_INTERNAL_FILES,
                )
                components = np.eye(*components.shape)
            if self.n_components is not None and self.n_components < len(components):
                components = _compute_output_axes(training, components)[: self.n_components]
        self.components_ = training.convert_to_input_units(components)
        self.mean_ = training.mean
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Map samples to the space where Euclidean distance is the learned distance.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_outputs)
            ``(X - mean_) @ components_.T``, as float32 if `X` is float32 and otherwise as float64.
        """
        check_is_fitted(self, "components_")
        check_column_order(X, self._columns)
        X_checked = validate_data(self, X, accept_sparse="csr", dtype=FLOAT_DTYPES, reset=False)
        with limit_blas_threads():  # multithreaded BLAS would change the last bits
            if sparse.issparse(X_checked):
                X_transformed = X_checked @ self.components_.T - self.components_ @ self.mean_
            else:
                X_transformed = multiply_matrices(X_checked - self.mean_, self.components_.T)
        return X_transformed.astype(X_checked.dtype, copy=False)

    def get_mahalanobis_matrix(self) -> np.ndarray:
        """Return the Mahalanobis matrix.

        Returns
        -------
        ndarray of shape (n_features, n_features)
            M = L'L. The squared distance is ``(a - b)' M (a - b)``.
        """
        check_is_fitted(self, "components_")
        return self.components_.T @ self.components_

    def pair_distance(self, pairs: ArrayLike) -> np.ndarray:
        """Compute the learned distance within each pair.

        Parameters
        ----------
        pairs : array-like of shape (n_pairs, 2, n_features)

        Returns
        -------
        ndarray of shape (n_pairs,)
        """
        return self._compute_tuple_distances(pairs, "pairs", 2)[:, 0]

    def pair_score(self, pairs: ArrayLike) -> np.ndarray:
        """Compute the similarity within each pair.

        Parameters
        ----------
        pairs : array-like of shape (n_pairs, 2, n_features)

        Returns
        -------
        ndarray of shape (n_pairs,)
            The negated learned distance: higher is more similar.
        """
        return -self.pair_distance(pairs)

    def _compute_tuple_distances(self, tuples: ArrayLike, name: str, size: int) -> np.ndarray:
        """Return the distance from the first point of each tuple to each of its other points."""
        check_is_fitted(self, "components_")
        points = check_tuples(tuples, name, size, self.n_features_in_)
        differences = np.subtract(points[:, :1], points[:, 1:], dtype=np.float64)
        transformed = differences.reshape(-1, self.n_features_in_) @ self.components_.T
        return np.linalg.norm(transformed, axis=1).reshape(-1, size - 1).astype(points.dtype)

    def get_metric(self) -> Callable[..., float]:
        """Return the learned distance as a function, which later fits do not change.

        Returns
        -------
        callable
            ``metric(u, v, squared=False)`` for two samples.
        """
        check_is_fitted(self, "components_")
        return partial(_compute_distance, self.components_.copy())

    def _record_convergence(self, solution: Solution, max_iter: int) -> None:
        """Set `n_iter_`, and warn if `solution` has not converged."""
        # scikit-learn requires n_iter_ >= 1, even if the initial map is optimal.
        self.n_iter_ = max(solution.n_iter, 1)
        if not solution.converged:
            warnings.warn(
                f"{type(self).__name__} had not converged after max_iter={max_iter} iterations. "
                "Increase max_iter or tol.",
                ConvergenceWarning,
                skip_file_prefixes=_INTERNAL_FILES,
            )

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        return set_input_tags(super().__sklearn_tags__())


def set_input_tags(tags: Tags) -> Tags:
    """Declare that a transformer accepts sparse input and preserves float32."""
    tags.input_tags.sparse = True
    tags.transformer_tags.preserves_dtype = [dtype.__name__ for dtype in FLOAT_DTYPES]
    return tags


def check_tuples(
    tuples: ArrayLike, name: str, size: int, n_features: int | None = None
) -> np.ndarray:
    """Return `tuples` as finite floats of shape (n_tuples, size, n_features), or raise."""
    points = check_array(
        tuples, dtype=FLOAT_DTYPES, allow_nd=True, ensure_2d=False, input_name=name
    )
    if points.ndim != 3 or points.shape[1:] != (size, n_features or points.shape[2] or 1):
        raise InputError(
            f"{name} has shape {points.shape}, but must be "
            f"(n_{name}, {size}, {n_features or 'n_features'})."
        )
    return points


def check_sample_weight(sample_weight: ArrayLike | None, row_count: int) -> np.ndarray:
    """Return `sample_weight` as floats, with ones for None, or raise `ValueError`."""
    if sample_weight is None:
        return np.ones(row_count)
    weights = check_array(
        sample_weight,
        dtype=np.float64,
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (row_count,):
        raise InputError(f"sample_weight has shape {weights.shape}, but must be ({row_count},).")
    if not weights.any():
        raise InputError("Every sample_weight is zero. At least one must be positive.")
    return weights


def convert_to_dense(X: Any) -> np.ndarray:
    """Return a validated dense or sparse `X` as a dense array."""
    return X.toarray() if sparse.issparse(X) else X


def check_column_order(X: ArrayLike, expected_columns: list[Any]) -> None:
    """Raise `InputError` if the columns of `X` are a permutation of `expected_columns`."""
    # scikit-learn does not report which columns moved, and ignores names that are not strings.
    columns = list(getattr(X, "columns", ()))
    if columns != expected_columns and set(columns) == set(expected_columns):
        mismatches = [
            f"{actual!r} where {expected!r} was"
            for actual, expected in zip(columns, expected_columns, strict=False)
            if actual != expected
        ]
        raise InputError(
            "The feature names should match those that were passed during fit.\n"
            "Feature names must be in the same order as they were in fit.\n"
            f"Found {format_list(mismatches)}. Reorder the columns."
        )


def _compute_output_axes(training: TrainingSet, components: np.ndarray) -> np.ndarray:
    """Rotate `components` onto the principal axes of its outputs, with equal class weights."""
    weights = training.weights / np.bincount(training.labels, training.weights)[training.labels]
    X_transformed = training.X @ components.T
    X_transformed -= np.average(X_transformed, axis=0, weights=weights)
    axes = np.linalg.eigh((X_transformed.T * weights) @ X_transformed)[1]
    return normalize_signs(components.T @ axes[:, ::-1]).T


def _is_degenerate(X: np.ndarray, components: np.ndarray) -> bool:
    """Return True if `components` maps all rows of `X` to one point, up to rounding."""
    squared_norm_bound = np.einsum("ij,ij->j", X, X) @ np.einsum("ij,ij->j", components, components)
    # The first rows usually disprove it, which avoids the product with all rows.
    return all(
        np.linalg.norm(X_subset @ components.T) <= 1e-7 * np.sqrt(squared_norm_bound)
        for X_subset in (X[:16], X)
    )


def _compute_distance(
    components: np.ndarray, u: ArrayLike, v: ArrayLike, squared: bool = False
) -> float:
    difference = components @ np.subtract(u, v, dtype=np.float64)
    return float(difference @ difference if squared else np.sqrt(difference @ difference))
