"""Canonical training data, invariant to row order, offsets, feature scales and label names."""

from dataclasses import dataclass

import numpy as np

from skewmetric.errors import InputError

# Rescaling a feature changes its last bits, which can reorder tied distances. Quantizing each
# feature to this many steps of its range gives the same bits at any scale.
_QUANTIZATION_STEPS = 2.0**32
# Sums of fourth powers of unscaled features must not overflow.
_MAX_RANGE = 1e60


@dataclass(frozen=True)
class TrainingSet:
    """The input of a learner, and the parameters that invert the preprocessing."""

    X: np.ndarray  # float64, C-ordered, centered, without the constant columns
    labels: np.ndarray  # 0..c-1, ascending: each class is one block of rows
    weights: np.ndarray  # positive; the mean and the scale are weighted
    order: np.ndarray  # the input index of each row of X
    mean: np.ndarray  # of every original column
    varying: np.ndarray  # mask of the original columns that X holds
    scale: np.ndarray  # the divisor of each column of X

    def convert_to_input_units(self, components: np.ndarray) -> np.ndarray:
        """Convert a map of `X` to a map of the input features, with 0 for constant features."""
        input_components = np.zeros((len(components), len(self.varying)))
        input_components[:, self.varying] = components / self.scale
        return input_components


def build_training_set(
    X: np.ndarray,
    class_indices: np.ndarray,
    standardize: bool,
    sample_weight: np.ndarray | None = None,
    merge_duplicates: bool = False,
) -> TrainingSet:
    """Center and scale `X`, drop its constant features, and sort its rows and classes.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
        Finite floats.
    class_indices : ndarray of shape (n_samples,)
        Consecutive integers from 0, in any order.
    standardize : bool
        Scale each feature to unit variance.
    sample_weight : ndarray of shape (n_samples,), optional
        Positive weights.
    merge_duplicates : bool, default=False
        Replace the equal rows of a class by one row with the sum of their weights.

    Returns
    -------
    TrainingSet
    """
    minima, maxima = X.min(axis=0), X.max(axis=0)
    # A range of a few ULPs is rounding error, which standardization would amplify.
    varying = maxima - minima > 2 * np.spacing(np.maximum(np.abs(minima), np.abs(maxima)))
    if not varying.any():
        raise InputError("Every column of X is constant. A metric needs a column that varies.")
    value_ranges = (maxima - minima)[varying]
    if not standardize and not 1 / _MAX_RANGE < value_ranges.max() < _MAX_RANGE:
        raise InputError(
            f"The largest column range of X is {value_ranges.max():.3g}, outside "
            f"{1 / _MAX_RANGE:g} to {_MAX_RANGE:g}. Rescale it, or set standardize=True."
        )

    X_scaled = X.compress(varying, axis=1)
    X_scaled -= minima[varying]
    scale = np.ones(len(value_ranges))
    if standardize:
        X_scaled /= value_ranges
        X_scaled *= _QUANTIZATION_STEPS
        np.rint(X_scaled, out=X_scaled)
        scale = value_ranges / _QUANTIZATION_STEPS

    weights = np.ones(len(X)) if sample_weight is None else sample_weight.copy()
    class_rows = _sort_classes(X_scaled, class_indices, weights, merge_duplicates)
    order = np.concatenate(class_rows)
    X_scaled, weights = X_scaled[order], weights[order]
    center = np.einsum("ij,i->j", X_scaled, weights) / weights.sum()
    X_scaled -= center
    mean = minima.copy()
    mean[varying] += center * scale
    if standardize:
        std = np.sqrt(np.einsum("ij,ij,i->j", X_scaled, X_scaled, weights) / weights.sum())
        X_scaled /= std
        scale *= std
    labels = np.repeat(np.arange(len(class_rows)), [len(row_indices) for row_indices in class_rows])
    return TrainingSet(X_scaled, labels, weights, order, mean, varying, scale)


def _sort_classes(
    X_scaled: np.ndarray, class_indices: np.ndarray, weights: np.ndarray, merge_duplicates: bool
) -> list[np.ndarray]:
    """Return the row indices of each class, with rows and classes sorted by values and weights.

    Merging adds the weights of duplicates to that of the retained row, in place.
    """
    # Big-endian non-negative floats sort as their bytes do, so one sort orders whole rows.
    keys = np.abs(X_scaled).astype(">f8", order="C").view(f"V{8 * X_scaled.shape[1]}").ravel()
    order = np.argsort(weights, kind="stable")
    order = order[np.argsort(keys[order], kind="stable")]
    order = order[np.argsort(class_indices[order], kind="stable")]
    if merge_duplicates:
        sorted_keys = keys[order]
        is_new = (sorted_keys[1:] != sorted_keys[:-1]) | (np.diff(class_indices[order]) != 0)
        starts = np.flatnonzero(np.append(True, is_new))
        weights[order[starts]] = np.add.reduceat(weights[order], starts)
        order = order[starts]
    class_rows = np.split(order, np.cumsum(np.bincount(class_indices[order]))[:-1])
    return sorted(class_rows, key=lambda rows: (keys[rows].tobytes(), weights[rows].tobytes()))
