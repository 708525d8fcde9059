"""Per-fold scores, and their mean and standard deviation."""

import numpy as np
import pandas as pd

from skewmetric.report.analysis.predictions import batch_predictions
from skewmetric.report.analysis.scores import (
    SCORES,
    SUPPORT,
    THRESHOLD_FREE_SCORES,
    compute_scores,
    count_confusions,
    sum_within_groups,
)
from skewmetric.report.columns import DATASET_PROTOCOL_COLUMNS, RESULT_KEY_COLUMNS, SPLIT_COLUMNS

_FINITE_DIFFERENCE_STEP = 1e-6
TIME_COLUMNS = ["fit_time", "learner_time", "predict_time"]


def score_folds(fold_results: pd.DataFrame) -> pd.DataFrame:
    """Add `n_test` and `COUNT_SCORES`, computed on the test rows of each evaluation alone."""
    counts, positive_mask = count_confusions(fold_results)
    test_sizes = counts[:, SUPPORT].sum(1).astype(int)
    return fold_results.assign(n_test=test_sizes, **compute_scores(counts, positive_mask))


def estimate_scores(
    fold_results: pd.DataFrame, partition_protocols: frozenset[str]
) -> pd.DataFrame:
    """Score outer evaluations, one per pipeline and split, such that their mean is valid.

    This equals `score_folds`, unless a fold of one of `partition_protocols` lacks a class. Such a
    dataset is marked `pooled`, and each fold gets the score of its repeat's pooled predictions
    plus the fold's influence on that score (the infinitesimal jackknife). These pseudo-values
    average to the pooled score and vary as fold scores do, so the same tests apply to both.
    """
    counts, positive_mask = count_confusions(fold_results)
    scores = compute_scores(counts, positive_mask)
    repeats = fold_results.groupby([*RESULT_KEY_COLUMNS, "repeat"], sort=False)
    repeat_ids = repeats.ngroup().to_numpy(dtype=int)
    sums = sum_within_groups(counts, repeat_ids)
    lacks_class = ((counts[:, SUPPORT] == 0) & (sums[:, SUPPORT] > 0)).any(1)
    needs_pooling = lacks_class & fold_results["protocol"].isin(partition_protocols)
    dataset_keys = [fold_results[key] for key in DATASET_PROTOCOL_COLUMNS]
    is_pooled = needs_pooling.groupby(dataset_keys).transform("any").to_numpy(bool)

    repeat_ids, sums = repeat_ids[is_pooled], sums[is_pooled]
    pooled_scores = compute_scores(sums, positive_mask[is_pooled])
    perturbed_sums = sums + _FINITE_DIFFERENCE_STEP * counts[is_pooled]
    perturbed_scores = compute_scores(perturbed_sums, positive_mask[is_pooled])
    fold_counts = np.bincount(repeat_ids)[repeat_ids]
    for name, values in scores.items():
        influence = (perturbed_scores[name] - pooled_scores[name]) / _FINITE_DIFFERENCE_STEP
        total_influence = sum_within_groups(influence, repeat_ids)
        values[is_pooled] = pooled_scores[name] + fold_counts * influence - total_influence
    test_sizes = counts[:, SUPPORT].sum(1).astype(int)
    return fold_results.assign(n_test=test_sizes, pooled=is_pooled, **scores)


def add_threshold_free_scores(estimates: pd.DataFrame) -> pd.DataFrame:
    """Add `THRESHOLD_FREE_SCORES` to the result of `estimate_scores`, pooled in the same way.

    The columns `<name>_in_fold` have the scores of each evaluation's test rows alone.
    """
    repeat_ids = estimates.groupby([*RESULT_KEY_COLUMNS, "repeat"], sort=False).ngroup().to_numpy()
    is_pooled = estimates["pooled"].to_numpy(bool)
    in_fold, pooled = np.full((2, len(THRESHOLD_FREE_SCORES), len(estimates)), np.nan)
    for batch in batch_predictions(estimates, repeat_ids):
        indicators = np.eye(batch.positions.shape[1])[batch.fold_ids]
        for index, name in enumerate(THRESHOLD_FREE_SCORES):
            in_fold[index, batch.positions] = batch.compute_score(name, indicators)
            if is_pooled[batch.positions].any():
                perturbations = _FINITE_DIFFERENCE_STEP * np.pad(indicators, [(0, 0), (1, 0)])
                score, perturbed = np.hsplit(batch.compute_score(name, 1 + perturbations), [1])
                influence = (perturbed - perturbed.mean(1, keepdims=True)) / _FINITE_DIFFERENCE_STEP
                pooled[index, batch.positions] = score + indicators.shape[1] * influence
    columns = [*THRESHOLD_FREE_SCORES, *(f"{name}_in_fold" for name in THRESHOLD_FREE_SCORES)]
    values = [*np.where(is_pooled, pooled, in_fold), *in_fold]
    return estimates.assign(**dict(zip(columns, values, strict=True)))


def summarize_estimates(estimates: pd.DataFrame) -> pd.DataFrame:
    """Return one row per pipeline, dataset and protocol, in plan order.

    Each score has its mean over folds and, as `<name>_sd`, its standard deviation. The times are
    medians, because the first fit in a process also loads compiled code. `complete` is False
    if the pipeline lacks a split that another pipeline has.
    """
    split_ids = estimates.groupby(DATASET_PROTOCOL_COLUMNS + SPLIT_COLUMNS, sort=False).ngroup()
    dataset_keys = [estimates[key] for key in DATASET_PROTOCOL_COLUMNS]
    split_counts = split_ids.groupby(dataset_keys).transform("nunique")
    groups = estimates.assign(split_count=split_counts).groupby(RESULT_KEY_COLUMNS, sort=False)
    measurements = groups[[*SCORES, *TIME_COLUMNS]]
    summary = measurements.mean().join(measurements.std().add_suffix("_sd"))
    summary[TIME_COLUMNS] = groups[TIME_COLUMNS].median()
    summary["folds"] = groups.size()
    summary["complete"] = summary["folds"] == groups["split_count"].first()
    summary["pooled"] = groups["pooled"].first()
    return summary.reset_index()
