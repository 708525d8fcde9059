"""Score the pooled predictions of many pipelines under many row weightings at once.

Folds, the jackknife and the bootstrap are all weightings of the same rows.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from skewmetric.calibration import Calibrator, fit_calibrator
from skewmetric.report.analysis.scores import THRESHOLD_FREE_SCORES, compute_scores, divide

MAX_BATCH_VALUES = 2_000_000
_CROSS_FIT_PARTS = 5


class _ClassOrder(NamedTuple):
    """Rows by decreasing score for one class. The last four have a column per row of the class."""

    rows: np.ndarray
    class_rows: np.ndarray
    higher_counts: np.ndarray  # rows with a higher score
    at_least_counts: np.ndarray  # rows with at least this score
    class_at_least_counts: np.ndarray  # rows of the class with at least this score


@dataclass(frozen=True, eq=False)
class PredictionBatch:
    """Several series of predictions for the same test rows, each concatenated over its folds."""

    positions: np.ndarray  # (series, folds): row positions in the frame of fold results
    fold_ids: np.ndarray  # (rows,)
    group_ids: np.ndarray  # (rows,); see `FoldResult.group_ids`
    y_true: np.ndarray  # (rows,)
    y_pred: np.ndarray  # (series, rows)
    class_scores: np.ndarray | None  # (series, rows, classes)
    has_probabilities: np.ndarray  # (series,)
    positive: tuple[int, ...]

    def compute_score(self, score: str, weights: np.ndarray) -> np.ndarray:
        """Compute one score of every series under every weighting.

        Parameters
        ----------
        score : str
            A key of `SCORES`.
        weights : ndarray of shape (n_rows, n_weightings)

        Returns
        -------
        ndarray of shape (n_series, n_weightings)
            NaN where the score is undefined, or needs class scores that were not stored.
        """
        shape = len(self.y_pred), weights.shape[1]
        if score not in THRESHOLD_FREE_SCORES:
            counts = (self._confusion_indicators @ weights).reshape(shape[0], -1, shape[1])
            counts = counts.swapaxes(1, 2).reshape(shape[0] * shape[1], 4, -1)
            mask = np.isin(np.arange(counts.shape[2]), self.positive)
            return compute_scores(counts, np.tile(mask, (len(counts), 1)))[score].reshape(shape)
        if self.class_scores is None:
            return np.full(shape, np.nan)
        if score in ("log_loss", "brier"):
            return divide(self._row_losses[score] @ weights, weights.sum(axis=0))
        compute = _compute_roc_auc if score == "roc_auc" else _compute_average_precision
        values = np.reshape([compute(order, weights) for order in self._class_orders], (-1, *shape))
        return divide(np.nansum(values, axis=0), np.isfinite(values).sum(axis=0))

    @cached_property
    def cross_fitted_calibrators(self) -> list[tuple[np.ndarray, Calibrator]]:
        """For each part of the rows, its mask and a calibrator fitted on the other parts."""
        assert self.class_scores is not None
        part_ids = self.fold_ids
        if self.positions.shape[1] == 1:  # a holdout is divided into stratified parts
            part_ids = np.argsort(np.argsort(self.y_true, stable=True))
        part_ids = part_ids % _CROSS_FIT_PARTS
        masks = [part_ids == part for part in np.unique(part_ids)]
        scores, y = self.class_scores, self.y_true
        return [
            (mask, fit_calibrator(scores[:, ~mask], y[~mask], self.has_probabilities))
            for mask in masks
            if not mask.all()
        ]

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Calibrated `class_scores`. No row's label contributes to its own calibration."""
        assert self.class_scores is not None
        probabilities = np.full(self.class_scores.shape, np.nan)
        for mask, calibrator in self.cross_fitted_calibrators:
            probabilities[:, mask] = calibrator.compute_probabilities(self.class_scores[:, mask])
        return probabilities

    @cached_property
    def _row_losses(self) -> dict[str, np.ndarray]:
        correct = self.probabilities[:, np.arange(len(self.y_true)), self.y_true]
        squared_errors = np.square(self.probabilities).sum(axis=2) - 2 * correct + 1
        return {
            "log_loss": -np.log(correct.clip(np.finfo(float).eps)),
            "brier": squared_errors / (2 if self.probabilities.shape[2] == 2 else 1),
        }

    @cached_property
    def _class_orders(self) -> list[_ClassOrder]:
        assert self.class_scores is not None
        labels = np.unique(self.y_true)
        if self.class_scores.shape[2] == 2:
            labels = np.intersect1d(labels, self.positive)
        return [_order_rows(self.class_scores[..., c], self.y_true == c) for c in labels]

    @cached_property
    def _confusion_indicators(self) -> csr_array:
        """The matrix that maps row weights to the counts of `count_confusions`."""
        y_pred, y_true = self.y_pred, np.broadcast_to(self.y_true, self.y_pred.shape)
        class_count = 1 + int(max(y_true.max(), y_pred.max(), *self.positive))
        labels = np.stack([y_true, y_true, y_pred, y_true], axis=1)
        ones = np.ones(y_pred.shape, bool)
        mask = np.stack([y_pred == y_true, ones, ones, np.isin(y_pred, self.positive)], axis=1)
        series, kinds, rows = np.nonzero(mask)
        coordinates = (4 * series + kinds) * class_count + labels[mask], rows
        shape = 4 * len(y_pred) * class_count, len(self.y_true)
        return csr_array((np.ones(len(rows)), coordinates), shape)


def batch_predictions(
    fold_results: pd.DataFrame, series_ids: np.ndarray
) -> Iterator[PredictionBatch]:
    """Concatenate the evaluations of each series, and stack series that have the same test rows.

    Parameters
    ----------
    fold_results : DataFrame
        Rows of `Results.fold_results`.
    series_ids : ndarray of shape (n_evaluations,)
        Equal for the evaluations to pool, such as the folds of one pipeline in one repeat.

    Yields
    ------
    PredictionBatch
    """
    names = "y_true", "y_pred", "class_scores", "has_probabilities", "positive", "group_ids"
    y_true, y_pred, scores, has_probabilities, positive, group_ids = (
        fold_results[name].to_numpy() for name in names
    )
    series_by_rows = defaultdict(list)
    for folds in pd.Series(series_ids).groupby(series_ids, sort=False).indices.values():
        # The harness shares one array among the evaluations of a split, so identities suffice.
        rows = tuple((id(y_true[i]), id(group_ids[i]), np.shape(scores[i])) for i in folds)
        series_by_rows[rows, positive[folds[0]]].append(folds)
    for series in series_by_rows.values():
        folds = series[0]
        fold_ids = np.repeat(np.arange(len(folds)), [len(labels) for labels in y_true[folds]])
        has_scores = all(values is not None for values in scores[folds])
        has_groups = group_ids[folds[0]] is not None
        width = max(len(folds), scores[folds[0]].shape[1] if has_scores else 0)
        batch_size = max(1, MAX_BATCH_VALUES // (len(fold_ids) * width))
        for positions in map(np.array, batched(series, batch_size, strict=False)):
            yield PredictionBatch(
                positions,
                fold_ids,
                np.concatenate(group_ids[folds]) if has_groups else np.arange(len(fold_ids)),
                np.concatenate(y_true[folds]),
                np.array([np.concatenate(row) for row in y_pred[positions]]),
                np.array([np.concatenate(r) for r in scores[positions]]) if has_scores else None,
                has_probabilities[positions].all(axis=1),
                positive[folds[0]],
            )


def _order_rows(scores: np.ndarray, is_class: np.ndarray) -> _ClassOrder:
    scores = np.fmax(scores, -np.inf)  # NaN ranks last
    rows = np.argsort(-scores, axis=1)
    scores, is_class = np.take_along_axis(scores, rows, 1), is_class[rows]
    row_count, is_start = scores.shape[1], np.ones(scores.shape, bool)
    is_start[:, 1:] = scores[:, 1:] != scores[:, :-1]
    starts = np.maximum.accumulate(np.arange(row_count) * is_start, axis=1)
    stops = np.where(np.roll(is_start, -1, axis=1), np.arange(1, row_count + 1), row_count)
    stops = np.minimum.accumulate(stops[:, ::-1], axis=1)[:, ::-1]
    class_stops = np.take_along_axis(is_class.cumsum(axis=1), stops - 1, 1)
    columns = (a[is_class].reshape(len(rows), -1) for a in (rows, starts, stops, class_stops))
    return _ClassOrder(rows, *columns)


def _sum_prefixes(weights: np.ndarray, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Sum the weights of the first `lengths` of each series' `rows`."""
    sums = weights[rows]
    sums = np.cumsum(sums, axis=1, out=sums)[np.arange(len(rows))[:, None], lengths - 1]
    return sums * (lengths > 0)[..., None]


def _compute_average_precision(order: _ClassOrder, weights: np.ndarray) -> np.ndarray:
    true_positives = _sum_prefixes(weights, order.class_rows, order.class_at_least_counts)
    precisions = divide(
        true_positives, _sum_prefixes(weights, order.rows, order.at_least_counts), 0
    )
    class_weights = weights[order.class_rows]
    return divide((class_weights * precisions).sum(axis=1), class_weights.sum(axis=1))


def _compute_roc_auc(order: _ClassOrder, weights: np.ndarray) -> np.ndarray:
    """Compute the Mann-Whitney statistic from the weighted midranks of the class."""
    lengths = np.hstack([order.higher_counts, order.at_least_counts])
    higher, at_least = np.split(_sum_prefixes(weights, order.rows, lengths), 2, axis=1)
    class_weights, total = weights[order.class_rows], weights.sum(axis=0)
    class_total = class_weights.sum(axis=1)
    rank_sums = (class_weights * (total - (higher + at_least) / 2)).sum(axis=1)
    return divide(rank_sums - class_total**2 / 2, class_total * (total - class_total))
