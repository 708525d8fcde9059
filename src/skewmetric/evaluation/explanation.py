"""Explain predictions by the columns that affect them, and by the nearest training rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from skewmetric.datasets.dataset import Dataset
from skewmetric.evaluation.grouping import draw_per_class
from skewmetric.evaluation.ordering import order_rows, renumber_classes

_QUANTILE_COUNT = 8
_COLUMN_COUNT = _NEIGHBOR_COUNT = 3
_MAX_STORED_VALUES = 20_000_000
_MIN_PROBABILITY = 1e-300


def compute_quantiles(X: np.ndarray) -> np.ndarray:
    """Return evenly spaced quantiles of each column. Missing values count as the largest."""
    indices = ((np.arange(_QUANTILE_COUNT) + 0.5) / _QUANTILE_COUNT * len(X)).astype(int)
    return np.column_stack([np.sort(column)[indices] for column in X.T])


def select_training_rows(dataset: Dataset, classes: np.ndarray) -> dict[str, np.ndarray]:
    """Return the rows for `NeighborFinder`, with `y` as indices into `classes`.

    The largest classes of a very large table are subsampled.
    """
    indices = order_rows(dataset, np.flatnonzero(np.isin(dataset.y, classes)))[0]
    if dataset.X.size > _MAX_STORED_VALUES:
        counts = np.full(
            len(dataset.classes), 1 + _MAX_STORED_VALUES // (len(classes) * dataset.X.shape[1])
        )
        indices = indices[draw_per_class(dataset.y[indices], counts, np.random.RandomState(0))]
    return {
        "X": dataset.X[indices],
        "y": renumber_classes(dataset.y[indices], classes),
        "lines": indices + 1 if dataset.line_numbers is None else dataset.line_numbers[indices],
    }


def find_largest_effects(
    compute_probabilities: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    predicted_mask: np.ndarray,
    quantiles: np.ndarray,
    feature_names: Sequence[str],
) -> pd.DataFrame:
    """Find the columns that change each row's log odds most when set to their training quantiles.

    Parameters
    ----------
    compute_probabilities : callable
        Maps rows to an array of shape (n_samples, n_classes).
    X : ndarray of shape (n_samples, n_features)
    predicted_mask : ndarray of shape (n_samples, n_classes)
        True at the class whose log odds are explained.
    quantiles : ndarray of shape (n_quantiles, n_features)
    feature_names : sequence of str

    Returns
    -------
    DataFrame
        `column_1`, `effect_1` and so on. An effect is the row's log odds minus their mean over the
        quantiles, so a positive one supports the class. Columns without an effect are omitted.
    """

    def compute_log_odds(rows: np.ndarray, mask: np.ndarray) -> np.ndarray:
        probabilities = compute_probabilities(rows).clip(_MIN_PROBABILITY)
        return np.log(probabilities[mask]) - np.log(probabilities.sum(axis=1, where=~mask))

    log_odds, effects = compute_log_odds(X, predicted_mask), np.zeros(X.shape)
    for index, column in enumerate(quantiles.T):
        for value, count in zip(*np.unique(column, return_counts=True), strict=True):
            if (changed_mask := X[:, index] != value).any():
                rows = X[changed_mask]
                rows[:, index] = value
                difference = log_odds[changed_mask] - compute_log_odds(
                    rows, predicted_mask[changed_mask]
                )
                effects[changed_mask, index] += difference * count / len(column)
    names = np.array(feature_names, object)
    columns: dict[str, np.ndarray] = {}
    order = np.argsort(-np.abs(effects), axis=1, stable=True)[:, :_COLUMN_COUNT]
    for rank, indices in enumerate(order.T, start=1):
        values = effects[np.arange(len(X)), indices].round(3)
        columns[f"column_{rank}"] = np.where(values != 0, names[indices], np.nan)
        columns[f"effect_{rank}"] = np.where(values != 0, values, np.nan)
    return pd.DataFrame(columns)


class NeighborFinder:
    """An index of each class's training rows in the learned space.

    Parameters
    ----------
    rows : dict
        The result of `select_training_rows`.
    X_transformed : ndarray of shape (n_samples, n_components)
        Those rows in the learned space.
    classes : sequence of str
    metric : str
        A distance of `sklearn.neighbors.NearestNeighbors`.
    """

    def __init__(
        self, rows: dict[str, Any], X_transformed: np.ndarray, classes: Sequence[str], metric: str
    ) -> None:
        self._indices = {}
        for label, name in enumerate(classes):
            mask = rows["y"] == label
            index = NearestNeighbors(n_neighbors=min(_NEIGHBOR_COUNT, mask.sum()), metric=metric)
            self._indices[name] = index.fit(X_transformed[mask]), rows["lines"][mask]

    def find_lines(self, X_transformed: np.ndarray) -> pd.DataFrame:
        """Return a column `nearest_<class>` for each class, with line numbers, nearest first."""
        return pd.DataFrame(
            {
                f"nearest_{name}": [
                    " ".join(map(str, row))
                    for row in lines[index.kneighbors(X_transformed, return_distance=False)]
                ]
                for name, (index, lines) in self._indices.items()
            }
        )
