"""The base class of the metrics that learn from pairs or triplets of points."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.errors import InputError
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.numerics.parallel import split_rows
from skewmetric.learners.solvers.constraints import DistanceLoss, solve_constraints
from skewmetric.learners.training_set import build_training_set
from skewmetric.learners.transformer import (
    FLOAT_DTYPES,
    MahalanobisTransformer,
    check_column_order,
    check_tuples,
    convert_to_dense,
)
from skewmetric.validation import check_integer, check_number

_BATCH_TUPLES = 4096

type Preprocessor = ArrayLike | Callable[[np.ndarray], ArrayLike] | None


class ConstraintMetric(MahalanobisTransformer):
    """A linear metric that accepts points, or the identifiers that its `preprocessor` resolves."""

    _learns_in_row_span = True

    def __init__(
        self,
        n_components: int | None = None,
        *,
        penalty: float = 0.03,
        max_iter: int = 1000,
        tol: float = 1e-4,
        preprocessor: Preprocessor = None,
        standardize: bool = True,
    ) -> None:
        self.n_components = n_components
        self.penalty = penalty
        self.max_iter = max_iter
        self.tol = tol
        self.preprocessor = preprocessor
        self.standardize = standardize

    def check_parameters(self) -> None:
        super().check_parameters()
        check_number("penalty", self.penalty, 0, exclusive=True)
        check_integer("max_iter", self.max_iter, 1)
        preprocessor = self.preprocessor
        if not (preprocessor is None or callable(preprocessor) or np.ndim(preprocessor) == 2):
            raise InputError(
                "preprocessor must be None, a callable or an array of shape (n_points, n_features),"
                f" got a {type(preprocessor).__name__} of shape {np.shape(preprocessor)}."
            )

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Map points to the space where Euclidean distance is the learned distance.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features), or (n_samples,)
            Points, or identifiers for `preprocessor`.

        Returns
        -------
        ndarray of shape (n_samples, n_outputs)
        """
        has_identifiers = self.preprocessor is not None and np.ndim(X) == 1
        return super().transform(self._load_points(np.asarray(X)) if has_identifiers else X)

    def _load_points(self, identifiers: np.ndarray) -> Any:
        """Return the points that `preprocessor` has for a vector of identifiers."""
        source: Any = self.preprocessor
        if callable(source):
            points = source(identifiers)
            if np.ndim(points) != 2 or np.shape(points)[0] != len(identifiers):
                raise InputError(
                    f"preprocessor returned shape {np.shape(points)} for {len(identifiers)} "
                    f"identifiers, but must return ({len(identifiers)}, n_features)."
                )
            return points
        point_count = np.shape(source)[0]
        if identifiers.dtype.kind not in "iu":
            raise InputError(
                f"Indices into preprocessor must be integers, got {identifiers.dtype}."
            )
        if (is_invalid := (identifiers < -point_count) | (identifiers >= point_count)).any():
            raise InputError(
                f"Index {identifiers[is_invalid][0]} is out of range for a preprocessor of "
                f"{point_count} points."
            )
        if hasattr(source, "iloc"):
            return source.iloc[identifiers]
        return (source.tocsr() if sparse.issparse(source) else np.asarray(source))[identifiers]

    def _resolve_tuples(self, tuples: ArrayLike, name: str, size: int) -> tuple[Any, np.ndarray]:
        """Return a table of points, and each tuple's row indices in it."""
        if self.preprocessor is None or np.ndim(tuples) != 2:
            points = check_tuples(tuples, name, size)
            indices = np.arange(len(points) * size).reshape(-1, size)
            return points.reshape(indices.size, -1), indices
        identifiers, indices = np.unique(tuples, return_inverse=True)
        if indices.shape[1] != size or not indices.size:
            raise InputError(f"{name} has shape {indices.shape}, but must be (n_{name}, {size}).")
        return self._load_points(identifiers), indices

    def _compute_tuple_distances(self, tuples: ArrayLike, name: str, size: int) -> np.ndarray:
        check_is_fitted(self, "components_")
        if self.preprocessor is None or np.ndim(tuples) != 2:
            return super()._compute_tuple_distances(tuples, name, size)
        points, indices = self._resolve_tuples(tuples, name, size)
        check_column_order(points, self._columns)
        points = convert_to_dense(check_array(points, accept_sparse="csr", dtype=FLOAT_DTYPES))
        # Batches avoid a copy of every point for each tuple in which it occurs.
        compute_distances = super()._compute_tuple_distances
        batches = split_rows(len(indices), _BATCH_TUPLES)
        return np.concatenate([compute_distances(points[indices[b]], name, size) for b in batches])

    def _fit_constraints(
        self,
        points: Any,
        indices: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray,
        build_loss: Callable[[np.ndarray, np.ndarray], DistanceLoss],
    ) -> Self:
        """Minimize ``build_loss(labels, weights)`` of the distances from each tuple's first point.

        The result is independent of the order of `points` and of the tuples.
        """
        X = convert_to_dense(validate_data(self, points, accept_sparse="csr", dtype=np.float64))
        self._columns = list(getattr(points, "columns", ()))
        indices, labels, weights = indices[weights > 0], labels[weights > 0], weights[weights > 0]
        used_indices, indices = np.unique(indices, return_inverse=True)
        X = np.ascontiguousarray(X[used_indices])
        _, first_indices, point_indices = np.unique(
            X.view(f"V{8 * X.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        training = build_training_set(
            X[first_indices], np.zeros(len(first_indices), np.intp), self.standardize
        )
        indices = np.argsort(training.order)[point_indices[indices]]
        if (indices == indices[:, :1]).all():
            raise InputError(
                "The points of every constraint are equal, so no metric separates any."
            )
        order = np.lexsort((weights, labels, *indices.T))
        indices, labels, weights = indices[order], labels[order], weights[order]
        other_count = indices.shape[1] - 1
        pairs = np.column_stack([np.repeat(indices[:, 0], other_count), indices[:, 1:].ravel()])

        def learn(X: np.ndarray) -> np.ndarray:
            solution = solve_constraints(
                X,
                pairs,
                np.repeat(weights, other_count),
                build_loss(labels, weights),
                self.penalty,
                self.max_iter,
                self.tol,
            )
            self._record_convergence(solution, self.max_iter)
            return solution.components

        return self._fit_components(training, learn, FitCache())
