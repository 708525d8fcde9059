"""A calibrated kernel classifier on Euclidean distance, which selects its own hyperparameters."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from skewmetric.learners.class_scores import count_embedding_columns
from skewmetric.learners.distinct_rows import merge_duplicate_rows, validate_labels
from skewmetric.learners.kernel_metric import create_random_state
from skewmetric.learners.numerics.parallel import limit_blas_threads, split_rows
from skewmetric.learners.numerics.radial_kernel import RadialKernel, evaluate_expansions
from skewmetric.learners.numerics.sampling import Seed
from skewmetric.learners.solvers.calibration import (
    expand_binary_outputs,
    fit_calibration,
    fit_macro_f1_rule,
)
from skewmetric.learners.solvers.kernel_ridge import fit_expansions
from skewmetric.validation import check_choice, check_integer

_BLOCK_ROWS = 16_384
# Normalized coordinates are clipped here, so that squared distances fit in float32.
_MAX_COORDINATE = 1e12


class KernelRidgeClassifier(ClassifierMixin, BaseEstimator):
    """Reweighted kernel ridge regression, calibrated on its leave-one-out outputs.

    The kernel depends on the Euclidean distance between the rows as given: columns are not
    rescaled. Its amplitude, bandwidth and shape maximize the marginal likelihood. It ignores the
    class scores in the output of `KernelMetric`, which are fitted to the training labels.

    Parameters
    ----------
    decision_rule : {"macro_f1", "max_probability"}, default="macro_f1"
        What `predict` maximizes: the expected macro-F1, or the class probability.
    max_centers : int, default=5000
        Up to this many distinct rows are solved exactly. Larger tables use a Nystroem
        approximation with at most half as many centers.
    random_state : int, RandomState or None, default=None
        Draws the batches and the centers. None is the same as 0.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    gains_, costs_ : ndarray of shape (n_classes,)
        The macro-F1 rule predicts the class with the largest ``gains_ * probability - costs_``.
    """

    def __init__(
        self, *, decision_rule: str = "macro_f1", max_centers: int = 5000, random_state: Seed = None
    ) -> None:
        self.decision_rule = decision_rule
        self.max_centers = max_centers
        self.random_state = random_state

    def check_parameters(self) -> None:
        """Raise `ValueError` for an invalid parameter."""
        check_choice("decision_rule", self.decision_rule, ("macro_f1", "max_probability"))
        check_integer("max_centers", self.max_centers, 10)
        create_random_state(self.random_state)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the kernel models, their calibration and the decision rule.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Dense, finite samples.
        y : array-like of shape (n_samples,)
            Class labels of one type.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights. An integer weight is equivalent to repeating the row.

        Returns
        -------
        self
        """
        self.check_parameters()
        X_checked = validate_data(self, X, dtype=[np.float64, np.float32])
        labeled_rows = validate_labels(X_checked, y, sample_weight)
        check_classification_targets(labeled_rows.classes[labeled_rows.labels])
        self.classes_ = labeled_rows.classes
        X_checked = X_checked[:, : count_embedding_columns(X_checked)]
        if len(labeled_rows.indices) < len(X_checked):
            X_checked = X_checked[labeled_rows.indices]
        # The midrange and the range depend on neither the order nor the repetition of rows.
        low, high = X_checked.min(axis=0).astype(float) / 2, X_checked.max(axis=0).astype(float) / 2
        self.origin_, self.unit_ = low + high, float((high - low).max()) or 1.0
        Z = np.empty(X_checked.shape, np.float32)
        for block in split_rows(len(Z), _BLOCK_ROWS):
            Z[block] = self._normalize(X_checked[block])
        rows = merge_duplicate_rows(Z, labeled_rows.labels, labeled_rows.weights)
        Z = Z[rows.indices]
        mean = Z.mean(axis=0, dtype=np.float64)
        Z -= mean
        rms_distance = float(np.sqrt(2 * np.einsum("ij,ij->i", Z, Z).mean(dtype=float))) or 1.0
        Z /= rms_distance
        self.origin_ += mean * self.unit_
        self.unit_ *= rms_distance

        with limit_blas_threads():
            random_state = create_random_state(self.random_state)
            models = fit_expansions(Z, rows.labels, rows.counts, self.max_centers, random_state)
            scores = expand_binary_outputs(models.loo_outputs)
            weights = rows.weights[models.row_indices] * models.row_weights
            weights *= rows.counts.sum() / rows.weights.sum()
            slopes, intercepts = fit_calibration(scores, rows.labels[models.row_indices], weights)
            probabilities = softmax(np.tensordot(slopes, scores, 1) + intercepts, axis=1)
            gains, costs = fit_macro_f1_rule(probabilities, weights)
        order = np.argsort(rows.class_order)
        self.centers_, self.kernels_ = Z[models.center_indices], np.array(models.kernels)
        coefficients = expand_binary_outputs(models.coefficients) * slopes[:, None, None]
        self.coefficients_, self.intercepts_ = coefficients[:, :, order], intercepts[order]
        self.gains_, self.costs_ = gains[order], costs[order]
        return self

    def _normalize(self, X: np.ndarray) -> np.ndarray:
        centered = X[:, : len(self.origin_)] - self.origin_
        return np.clip(centered / self.unit_, -_MAX_COORDINATE, _MAX_COORDINATE)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Estimate the class probabilities.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of `classes_`.
        """
        check_is_fitted(self, "coefficients_")
        X_checked = validate_data(self, X, dtype=[np.float64, np.float32], reset=False)
        kernels = [RadialKernel(*parameters) for parameters in self.kernels_]
        logits = [
            evaluate_expansions(
                self._normalize(X_checked[block]), self.centers_, kernels, self.coefficients_
            )
            for block in split_rows(len(X_checked), _BLOCK_ROWS)
        ]
        return softmax(np.vstack(logits) + self.intercepts_, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict the classes by `decision_rule`, for each row independently.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        return self.decide_classes(self.predict_proba(X))

    def decide_classes(self, probabilities: np.ndarray) -> np.ndarray:
        """Apply `decision_rule` to the result of `predict_proba`.

        Parameters
        ----------
        probabilities : ndarray of shape (n_samples, n_classes)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        if self.decision_rule == "macro_f1":
            probabilities = self.gains_ * probabilities - self.costs_
        return self.classes_[probabilities.argmax(axis=1)]
