"""The initial map of DMBK's default solver: within-class whitening, cross-validated."""

import numpy as np

from skewmetric.learners.numerics.covariance import (
    compute_class_means,
    compute_inverse_sqrt,
    estimate_within_covariance,
)
from skewmetric.learners.numerics.sampling import Seed, subsample_classes
from skewmetric.learners.solvers.dmbk.validation_score import SoftF1Score

_FOLD_COUNT = 3
# In order of preference. None is Ledoit and Wolf's estimate, and 1 is Euclidean distance.
_SHRINKAGES = (0.5, 0.2, 0.85, None, 0.0, 1.0)
_FEATURE_FRACTIONS = (1, 2 / 3, 1 / 2, 1 / 3, 1 / 5)
_MIN_OUTPUTS = 5
_MARGIN_FACTOR = 0.03


def select_initial_map(
    X: np.ndarray,
    labels: np.ndarray,
    n_outputs: int | None,
    max_rows: int | None,
    random_state: Seed,
) -> tuple[np.ndarray, int]:
    """Select the shrinkage and the output count by cross-validation, then refit on all rows.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
    labels : ndarray of shape (n_samples,)
        Class indices in ascending order.
    n_outputs, max_rows, random_state
        As in `DMBK`. With ``n_outputs=None`` the output count is selected too.

    Returns
    -------
    basis : ndarray of shape (n_features, n_features)
        Its first `n_outputs` rows are the initial map.
    n_outputs : int
    """
    row_indices, _ = subsample_classes(labels, max_rows, random_state)
    shrinkage, n_outputs = _select_hyperparameters(X[row_indices], labels[row_indices], n_outputs)
    return _compute_discriminant_basis(X, labels, shrinkage), n_outputs


def _compute_discriminant_basis(
    X: np.ndarray, labels: np.ndarray, shrinkage: float | None
) -> np.ndarray:
    """Whiten within classes, and order the axes by the variance of the class means."""
    # Pooling by rows would amplify the directions in which only small classes vary.
    covariance = estimate_within_covariance(X, labels, balanced=True, shrinkage=shrinkage)
    whitening = compute_inverse_sqrt(covariance)
    means = compute_class_means(X, labels) @ whitening
    means -= means.mean(axis=0)
    # The means span too few axes to order them all. Variance before whitening orders the rest.
    variance = np.linalg.inv(whitening @ whitening)
    between_scatter = means.T @ means
    between_scatter += variance * (1e-4 * (np.trace(between_scatter) + 1e-8) / np.trace(variance))
    return np.linalg.eigh(between_scatter)[1].T[::-1] @ whitening


def _select_hyperparameters(
    X: np.ndarray, labels: np.ndarray, n_outputs: int | None
) -> tuple[float | None, int]:
    """Select the shrinkage, then the output count."""
    n_features = X.shape[1]
    # Round-robin assignment of sorted rows stratifies the folds. Singletons are never held out.
    fold_indices = np.where(np.bincount(labels)[labels] > 1, np.arange(len(X)) % _FOLD_COUNT, -1)
    folds = [fold_indices != fold for fold in range(_FOLD_COUNT) if fold in fold_indices]
    folds = [train for train in folds if np.ptp(X[train], axis=0).any()]
    output_counts = [n_outputs or n_features]
    if not folds:
        return _SHRINKAGES[0], output_counts[0]

    # The variance of a macro average is dominated by the smallest classes.
    margin = _MARGIN_FACTOR * np.sqrt(np.sum(1 / np.bincount(labels))) / (labels[-1] + 1)

    score_maps = SoftF1Score(X, labels, folds)

    candidates = [
        [_compute_discriminant_basis(X[train], labels[train], shrinkage) for train in folds]
        for shrinkage in _SHRINKAGES
    ]
    scores = [score_maps([basis[: output_counts[0]] for basis in bases]) for bases in candidates]
    best_index = _select_first_within_margin(scores, margin)
    shrinkage, bases, scores = _SHRINKAGES[best_index], candidates[best_index], [scores[best_index]]

    if n_outputs is None:
        reduced_counts = {round(fraction * n_features) for fraction in _FEATURE_FRACTIONS}
        output_counts += sorted(
            output_count
            for output_count in reduced_counts
            if _MIN_OUTPUTS <= output_count < n_features
        )[::-1]
    scores += [
        score_maps([basis[:output_count] for basis in bases]) for output_count in output_counts[1:]
    ]
    return shrinkage, output_counts[_select_first_within_margin(scores, margin)]


def _select_first_within_margin(scores: list[float], margin: float) -> int:
    """Return the index of the first score within `margin` of the maximum."""
    return int(np.argmax(np.array(scores) >= max(scores) - margin))
