"""Estimate the score of the selected pipeline without the bias of having selected it.

The method is the bootstrap bias correction of Tsamardinos, Greasidou and Borboudakis (2018).
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from skewmetric.report.analysis.predictions import (
    MAX_BATCH_VALUES,
    PredictionBatch,
    batch_predictions,
)
from skewmetric.report.analysis.ranking import rank_pipelines
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import divide, get_score_range, get_score_sign
from skewmetric.report.columns import DATASET_PROTOCOL_COLUMNS, PIPELINE_COLUMNS, Pipeline
from skewmetric.report.stats import ALPHA, round_for_ties

# Large runs get fewer resamples, down to the minimum, to score about this many predictions.
_MIN_RESAMPLES, _MAX_RESAMPLES, _MAX_PREDICTIONS = 200, 1000, 30_000_000


class Selection(NamedTuple):
    """The best pipeline on one dataset, and its bias-corrected score with a 95% interval."""

    dataset: str
    protocol: str
    pipeline: Pipeline
    cv_score: float
    unbiased_score: float
    low: float
    high: float
    standard_error: float  # of this pipeline's score, ignoring the selection


class TimeOrderCheck(NamedTuple):
    """The score of the selected pipeline on splits in the order of a date column."""

    column: str
    selection: Selection | None  # None if a fit failed or the score is undefined
    is_worse: bool  # significantly, than on random splits
    ignores_groups: bool = False


def estimate_selections(results: Results) -> list[Selection]:
    """Return a `Selection` for each dataset and protocol that has a ranked pipeline."""
    selections = []
    fold_results = results.selected_results.groupby(DATASET_PROTOCOL_COLUMNS, sort=False)
    for (dataset, protocol), summary in results.summary.groupby(
        DATASET_PROTOCOL_COLUMNS, sort=False
    ):
        ranking = rank_pipelines(results, summary)
        if pipelines := ranking.pipelines:
            rows = fold_results.get_group((dataset, protocol))
            rows = rows[rows.set_index(PIPELINE_COLUMNS).index.isin(pipelines)]
            cv_score = float(ranking.frame[results.score].iloc[0])
            estimate = _correct_selection_bias(rows, results.score, pipelines[0], cv_score)
            selections.append(Selection(dataset, protocol, pipelines[0], cv_score, *estimate))
    return selections


def check_time_order(results: Results, selection: Selection) -> list[TimeOrderCheck]:
    """Compare `selection` with each of `results.time_ordered_results`, worst first."""
    sign, checks = get_score_sign(results.score), []
    for column, ordered_results in results.time_ordered_results.items():
        ordered = next(iter(estimate_selections(ordered_results)), None)
        decrease, standard_error = 0.0, np.inf
        if ordered:
            decrease = sign * (selection.unbiased_score - ordered.unbiased_score)
            standard_error = np.hypot(selection.standard_error, ordered.standard_error)
        is_worse = bool(round(decrease, 12) > ndtri(1 - ALPHA / 2) * standard_error)
        check = TimeOrderCheck(column, ordered, is_worse, ordered_results.ignores_groups)
        checks.append(((not is_worse, -decrease), check))
    return [check for _, check in sorted(checks, key=lambda item: item[0])]


def _correct_selection_bias(
    rows: pd.DataFrame, score: str, best_pipeline: Pipeline, cv_score: float
) -> tuple[float, float, float, float]:
    """Select on each bootstrap sample of the test rows, and score on the rows that it omits."""
    # Plan order breaks ties, because the ranking has seen the omitted rows.
    pipeline_ids, pipelines = pd.MultiIndex.from_frame(rows[PIPELINE_COLUMNS]).factorize()
    series_ids = rows.groupby([*PIPELINE_COLUMNS, "repeat"], sort=False).ngroup().to_numpy()
    batches = list(batch_predictions(rows, series_ids))
    group_ids = np.unique(np.concatenate([batch.group_ids for batch in batches]))

    def compute_means(weights: np.ndarray) -> np.ndarray:
        return _average_repeats(batches, score, pipeline_ids, group_ids, weights)

    resample_count = _MAX_PREDICTIONS // sum(batch.y_pred.size for batch in batches)
    resample_count = min(max(resample_count, _MIN_RESAMPLES), _MAX_RESAMPLES)
    chunk_size = max(1, MAX_BATCH_VALUES // max(batch.y_pred.size for batch in batches))
    rng, group_count, chunks = np.random.default_rng(0), len(group_ids), []
    for start in range(0, resample_count, chunk_size):
        draws = rng.integers(
            group_count, size=(min(chunk_size, resample_count - start), group_count)
        )
        counts = np.column_stack([np.bincount(draw, minlength=group_count) for draw in draws])
        chunks.append([compute_means(counts.astype(float)), compute_means(1.0 * (counts == 0))])
    in_bag, out_of_bag = np.concatenate(chunks, axis=2)

    # Out-of-bag samples are small, which inflates scores such as average precision. Centering
    # each pipeline's on its score over all rows removes that bias, and the Monte Carlo error.
    means = divide(np.nansum(out_of_bag, axis=1), np.isfinite(out_of_bag).sum(axis=1))
    out_of_bag += compute_means(np.ones((group_count, 1))) - means[:, None]
    sign = get_score_sign(score)
    selected_ids = round_for_ties(np.fmax(sign * in_bag, -np.inf)).argmax(axis=0)
    values = out_of_bag[selected_ids, np.arange(resample_count)]
    values = values[np.isfinite(values) & np.isfinite(in_bag).any(axis=0)]
    if len(values) < resample_count / 10:  # as with a positive class of one row
        return np.nan, np.nan, np.nan, np.nan
    # Selection cannot make a score pessimistic, although pooling the folds can raise it slightly.
    estimate = sign * min(sign * values.mean(), sign * cv_score)
    # A score on the fraction 1/e of the rows varies e - 1 times as much around the score on all
    # rows as that does around the true score, so the plain percentiles would be too far apart.
    deviations = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2]) - values.mean()
    bounds = estimate + deviations / np.sqrt(np.e - 1)
    estimate, low, high = np.clip([estimate, *bounds], *get_score_range(score)).tolist()
    standard_error = float(np.nanstd(in_bag[pipelines.get_loc(best_pipeline)]))
    return estimate, min(low, estimate), max(high, estimate), standard_error


def _average_repeats(
    batches: list[PredictionBatch],
    score: str,
    pipeline_ids: np.ndarray,
    group_ids: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Return scores of shape (pipelines, weightings), given `weights` for `group_ids`."""
    sums, counts = np.zeros((2, pipeline_ids.max() + 1, weights.shape[1]))
    for batch in batches:
        values = batch.compute_score(score, weights[np.searchsorted(group_ids, batch.group_ids)])
        np.add.at(sums, pipeline_ids[batch.positions[:, 0]], np.nan_to_num(values))
        np.add.at(counts, pipeline_ids[batch.positions[:, 0]], np.isfinite(values))
    return divide(sums, counts)
