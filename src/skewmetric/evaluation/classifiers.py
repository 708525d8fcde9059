"""The classifiers that evaluate a metric. Their fitted attributes are part of the model format."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.evaluation.grouping import factorize_rows, merge_duplicates
from skewmetric.evaluation.ordering import order_classes, rank_rows
from skewmetric.evaluation.voting import METRICS, NeighborVoter
from skewmetric.validation import check_boolean, check_choice, check_integer, check_number

_MAX_UNMERGED_ROWS = 2000  # up to this count, merging duplicates costs more than it saves
_MAX_KERNEL_VALUES = 16_000_000  # 128 MB
_MIN_EXPONENT = -60
_VOTE_TOLERANCE = 1e-12


class NeighbourVote(ClassifierMixin, BaseEstimator):
    """A k-nearest-neighbor classifier that is independent of row order and class names.

    Rows tied at the k-th distance share the remaining votes equally. A tied vote goes to the class
    with the nearest neighbor, then to the rarer class, then to the one whose rows compare last.

    Parameters
    ----------
    n_neighbors : int, default=7
        All training rows vote if there are fewer.
    weighted : bool, default=False
        Divide each class's votes by the square root of its size.
    metric : {"euclidean", "manhattan", "chebyshev"}, default="euclidean"
    """

    def __init__(
        self, n_neighbors: int = 7, weighted: bool = False, metric: str = "euclidean"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weighted = weighted
        self.metric = metric

    def check_parameters(self) -> None:
        """Raise `InputError` for an invalid parameter."""
        check_integer("n_neighbors", self.n_neighbors, 1)
        check_boolean("weighted", self.weighted)
        check_choice("metric", self.metric, METRICS)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the training rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)

        Returns
        -------
        self
        """
        self.check_parameters()
        X_checked, y = validate_data(self, X, y, dtype=np.float64)
        self.classes_, labels, sizes = np.unique(y, return_inverse=True, return_counts=True)
        self.vote_weights_ = sizes**-0.5 if self.weighted else np.ones(len(sizes))
        self.rows_, self.labels_, self.copies_ = _merge_if_large(X_checked, labels)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Compute each class's fraction of the votes.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
        """
        return self._predict_with_scores(X)[1]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict the class with the most votes.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        return self._predict_with_scores(X)[0]

    def _predict_with_scores(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        queries = _check_queries(self, X)
        query_ids = np.arange(len(queries))
        if len(queries) > _MAX_UNMERGED_ROWS:
            query_ids = factorize_rows(queries)
            queries = queries[np.unique(query_ids, return_index=True)[1]]
        voter = NeighborVoter(self.rows_, self.labels_, self.copies_, self.n_neighbors, self.metric)
        votes, distances, tolerances = voter.count_votes(queries)
        votes *= self.vote_weights_
        distances[votes < votes.max(axis=1, keepdims=True) * (1 - _VOTE_TOLERANCE)] = np.inf
        is_best = distances <= (distances.min(axis=1) + tolerances)[:, None]
        priority = np.arange(len(self.classes_))
        if is_best.sum() > len(is_best):
            ranks = rank_rows(self.rows_).repeat(self.copies_)
            priority = order_classes(ranks, self.labels_.repeat(self.copies_))[::-1]
        y_pred = self.classes_[priority[is_best[:, priority].argmax(axis=1)]]
        # Summing in sorted order makes the rounding independent of the class indices.
        totals = np.sort(votes, axis=1).sum(axis=1, keepdims=True)
        return y_pred[query_ids], (votes / totals)[query_ids]


class KernelSVM(ClassifierMixin, BaseEstimator):
    """A one-versus-rest RBF SVM: libsvm on one kernel matrix that all classes share.

    Parameters
    ----------
    C : float, default=1.0
        Inverse regularization strength.
    gamma : float or "scale", default="scale"
        The kernel is exp(-gamma * squared distance). "scale" is 1 / total variance.
    weighted : bool, default=False
        Give both classes of each binary problem the same total weight.
    """

    def __init__(
        self, C: float = 1.0, gamma: float | str = "scale", weighted: bool = False
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.weighted = weighted

    def check_parameters(self) -> None:
        """Raise `InputError` for an invalid parameter."""
        check_number("C", self.C, 0, exclusive=True)
        if self.gamma != "scale":
            check_number("gamma, unless 'scale',", self.gamma, 0, exclusive=True)
        check_boolean("weighted", self.weighted)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve one binary problem per class, or a single one for two classes.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)

        Returns
        -------
        self
        """
        self.check_parameters()
        points, y = validate_data(self, X, y, dtype=np.float64)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.gamma_ = 1 / (points.var(axis=0).sum() or 1.0) if self.gamma == "scale" else self.gamma
        self.origin_ = points.mean(axis=0)
        points, labels, multiplicities = _merge_if_large(points - self.origin_, labels)
        precompute = len(points) ** 2 <= _MAX_KERNEL_VALUES
        inputs = self._compute_kernel(points, points) if precompute else points
        targets = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        coefficients = np.zeros((len(points), len(targets)))
        self.intercepts_ = np.zeros(len(targets))
        for index, target in enumerate(targets):
            y_binary = (labels == target).astype(int)
            sizes = np.bincount(y_binary, multiplicities)
            class_weights = sizes.sum() / (2 * sizes[y_binary]) if self.weighted else 1.0
            svc = SVC(C=self.C, kernel="precomputed" if precompute else "rbf", gamma=self.gamma_)
            with config_context(assume_finite=True, skip_parameter_validation=True):
                svc.fit(inputs, y_binary, sample_weight=multiplicities * class_weights)
            coefficients[svc.support_, index] = svc.dual_coef_[0]
            self.intercepts_[index] = svc.intercept_[0]
        is_support = coefficients.any(axis=1)
        self.support_vectors_, self.coefficients_ = points[is_support], coefficients[is_support]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Compute each class's margin.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            For two classes, the second's margin, of shape (n_samples,).
        """
        queries, vectors = _check_queries(self, X), self.support_vectors_
        margins = self.intercepts_ + np.vstack(
            [
                self._compute_kernel(queries[batch] - self.origin_, vectors) @ self.coefficients_
                for batch in gen_batches(len(queries), max(1, _MAX_KERNEL_VALUES // len(vectors)))
            ]
        )
        return margins[:, 0] if len(self.classes_) == 2 else margins

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict the class with the largest margin.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        return self._predict_with_scores(X)[0]

    def _predict_with_scores(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        scores = _compute_class_scores(self, X)
        return self.classes_[scores.argmax(axis=1)], scores

    def _compute_kernel(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        kernel = A @ (2 * self.gamma_ * B.T)
        kernel -= self.gamma_ * np.square(A).sum(axis=1)[:, None]
        kernel -= self.gamma_ * np.square(B).sum(axis=1)
        # Smaller exponents underflow, which makes exp many times slower and changes no result.
        return np.exp(kernel.clip(_MIN_EXPONENT, 0, out=kernel), out=kernel)


def predict_with_scores(classifier: BaseEstimator, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Predict classes and score them, in one pass for skewmetric's classifiers.

    Parameters
    ----------
    classifier : fitted classifier
    X : ndarray of shape (n_samples, n_features)

    Returns
    -------
    y_pred : ndarray of shape (n_samples,)
    scores : ndarray of shape (n_samples, n_classes)
        Probabilities if the classifier has them, else margins, else one-hot predictions.
    """
    if isinstance(classifier, NeighbourVote | KernelSVM):
        return classifier._predict_with_scores(X)
    if hasattr(classifier, "decide_classes"):
        probabilities = classifier.predict_proba(X)
        return classifier.decide_classes(probabilities), probabilities
    return classifier.predict(X), _compute_class_scores(classifier, X)


def _compute_class_scores(classifier: BaseEstimator, X: ArrayLike) -> np.ndarray:
    if hasattr(classifier, "predict_proba"):
        return classifier.predict_proba(X)
    if hasattr(classifier, "decision_function"):
        margins = classifier.decision_function(X)
        return margins if margins.ndim == 2 else np.column_stack([-margins, margins])
    return (classifier.predict(X)[:, None] == classifier.classes_).astype(float)


def _check_queries(classifier: BaseEstimator, X: ArrayLike) -> np.ndarray:
    check_is_fitted(classifier, "classes_")
    return validate_data(classifier, X, dtype=np.float64, reset=False)


def _merge_if_large(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return merge_duplicates(X, y) if len(X) > _MAX_UNMERGED_ROWS else (X, y, np.ones(len(y), int))
