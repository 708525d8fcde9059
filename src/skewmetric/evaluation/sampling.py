"""Resample training rows, with fallbacks for classes that are too small for a sampler."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from skewmetric.evaluation.grouping import draw_per_class
from skewmetric.validation import check_fraction


class PositiveClassUnderSampler(BaseEstimator):
    """Impose imbalance by undersampling the positive classes.

    Parameters
    ----------
    ratio : float, default=0.5
        The maximum size of a positive class, as a fraction of the largest class.
    random_state : int, optional
        Seed for the selection.
    """

    def __init__(self, ratio: float = 0.5, random_state: int | None = None) -> None:
        self.ratio = ratio
        self.random_state = random_state

    def check_parameters(self) -> None:
        """Raise `InputError` for an invalid parameter."""
        check_fraction("ratio", self.ratio)

    def fit_resample(
        self, X: np.ndarray, y: np.ndarray, positive: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the selected rows of `X` and `y`. `positive` holds class indices."""
        self.check_parameters()
        class_sizes = np.bincount(y)
        class_sizes[positive] = max(1, round(self.ratio * class_sizes.max()))
        selected_indices = draw_per_class(y, class_sizes, np.random.RandomState(self.random_state))
        return X[selected_indices], y[selected_indices]


def resample(
    sampler: Any, X: np.ndarray, y: np.ndarray, positive: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Apply a sampler, with a warning for each fallback.

    Parameters
    ----------
    sampler : estimator with `fit_resample`, or None
        An imbalanced-learn sampler's neighbor counts are lowered in place to the rows it searches.
    X : ndarray of shape (n_samples, n_features)
    y : ndarray of shape (n_samples,)
        Consecutive class indices from 0.
    positive : ndarray
        Indices of the positive classes.

    Returns
    -------
    X_resampled, y_resampled : ndarray
        Every class retains at least one row.
    """
    if sampler is None:
        return X, y
    if isinstance(sampler, PositiveClassUnderSampler):
        return sampler.fit_resample(X, y, positive)
    usable_mask = np.bincount(y)[y] >= (2 if _interpolates_rows(sampler) else 1)
    if not usable_mask.all():
        _warn("A class with one training row was not resampled.")
    if len(np.unique(y[usable_mask])) < 2:
        return X, y
    _limit_neighbor_counts(sampler, y[usable_mask])
    try:
        X_resampled, y_resampled = sampler.fit_resample(X[usable_mask], y[usable_mask])
    except (RuntimeError, ValueError) as error:
        # ADASYN has no exception types for these two conditions.
        if not any(text in str(error) for text in ("ADASYN is not suited", "No samples will be")):
            raise
        _warn("The classes are separated or nearly balanced, so the rows were not resampled.")
        return X, y
    y_resampled = np.concatenate([y_resampled, y[~usable_mask]])
    if len(np.unique(y_resampled)) <= y.max():
        _warn("Resampling would have removed a whole class, so the rows were not resampled.")
        return X, y
    return np.vstack([X_resampled, X[~usable_mask]]), y_resampled


def _interpolates_rows(sampler: Any) -> bool:
    """Return True if `sampler` needs at least two rows of a class."""
    from imblearn.combine import SMOTEENN, SMOTETomek
    from imblearn.over_sampling import ADASYN

    return isinstance(sampler, ADASYN | SMOTEENN | SMOTETomek) or hasattr(sampler, "k_neighbors")


def _limit_neighbor_counts(sampler: Any, y: np.ndarray) -> None:
    """Lower each neighbor count of `sampler` to the number of rows that it searches."""
    from imblearn.combine import SMOTEENN, SMOTETomek
    from imblearn.over_sampling import SMOTE

    if isinstance(sampler, SMOTEENN | SMOTETomek):
        sampler.smote = sampler.smote or SMOTE(
            sampling_strategy=sampler.sampling_strategy, random_state=sampler.random_state
        )
        _limit_neighbor_counts(sampler.smote, y)
        if getattr(sampler, "enn", None) is not None:
            added_counts = _get_sampling_targets(sampler.smote, y, "over-sampling")
            y_added = np.repeat(list(added_counts), list(added_counts.values()))
            _limit_neighbor_counts(sampler.enn, np.concatenate([y, y_added]))
        return
    for name, row_count, includes_query in _list_neighbor_searches(sampler, y):
        requested, available = getattr(sampler, name), row_count - includes_query
        if hasattr(requested, "n_neighbors"):  # an estimator, whose count includes the query
            name, requested, available = f"{name}__n_neighbors", requested.n_neighbors, row_count
        if isinstance(requested, int) and requested > available:
            sampler.set_params(**{name: available})
            _warn(f"The sampler's {name}={requested} was lowered to the rows that it can search.")


def _list_neighbor_searches(sampler: Any, y: np.ndarray) -> Iterator[tuple[str, int, bool]]:
    """Yield each neighbor parameter, the fewest rows it searches, and if they hold the query."""
    from imblearn import over_sampling as over
    from imblearn import under_sampling as under

    sizes = np.bincount(y)
    min_class_size = int(sizes[y].min())

    def get_min_target_size(sampling_type: str) -> int:
        targets = _get_sampling_targets(sampler, y, sampling_type)
        return int(sizes[[c for c, count in targets.items() if count]].min(initial=len(y)))

    match sampler:
        case over.BorderlineSMOTE(kind="borderline-2"):
            yield "k_neighbors", len(y), True
        case over.SMOTE() | over.BorderlineSMOTE() | over.SVMSMOTE() | over.KMeansSMOTE():
            yield "k_neighbors", get_min_target_size("over-sampling"), True
        case over.ADASYN():
            yield "n_neighbors", get_min_target_size("over-sampling"), True
        case under.NearMiss():
            yield "n_neighbors", min_class_size, False
            if sampler.version == 3:
                yield "n_neighbors_ver3", get_min_target_size("under-sampling"), False
        case under.CondensedNearestNeighbour() | under.OneSidedSelection():
            yield "n_neighbors", min_class_size + sampler.n_seeds_S, False
        case (
            under.EditedNearestNeighbours()
            | under.RepeatedEditedNearestNeighbours()
            | under.AllKNN()
            | under.NeighbourhoodCleaningRule()
        ):
            yield "n_neighbors", len(y), True
    if isinstance(sampler, over.BorderlineSMOTE | over.SVMSMOTE):
        yield "m_neighbors", len(y), True


def _get_sampling_targets(sampler: Any, y: np.ndarray, sampling_type: str) -> dict[int, int]:
    """Return the number of rows that `sampler` adds or retains, for each class that it changes."""
    from imblearn.utils import check_sampling_strategy

    return check_sampling_strategy(sampler.sampling_strategy, y, sampling_type)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
