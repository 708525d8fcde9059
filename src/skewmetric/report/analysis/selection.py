"""Select among the candidates of a parameter search."""

from typing import Any

import numpy as np
import pandas as pd

from skewmetric.errors import InputError
from skewmetric.report.analysis.predictions import batch_predictions
from skewmetric.report.analysis.scores import (
    COUNT_SCORES,
    compute_scores,
    count_confusions,
    get_score_sign,
    sum_within_groups,
)
from skewmetric.report.columns import OUTER_FOLD, RESULT_KEY_COLUMNS, SPLIT_COLUMNS
from skewmetric.report.stats import round_for_ties

TEST_SELECTION_WARNING = "selected on test rows, so the score is optimistic"


def select_best_candidate(inner_results: pd.DataFrame, score: str) -> dict[str, Any]:
    """Return the best parameters, given the inner evaluations of one pipeline on one split."""
    if inner_results.empty:
        raise InputError("No candidate of the search could be fitted; see the failures.")
    best_rows = _select_by_pooled_score(_label_searches(inner_results, []), score)
    return dict(best_rows["candidate"].iloc[0])


def select_on_inner_folds(fold_results: pd.DataFrame, score: str) -> pd.DataFrame:
    """Return, per pipeline and split, the outer evaluation of the best candidate on inner folds.

    The column `candidate_name` is added. Without inner folds, the first candidate is selected.
    """
    rows = _label_searches(fold_results, RESULT_KEY_COLUMNS + SPLIT_COLUMNS)
    is_outer = rows["inner_fold"] == OUTER_FOLD
    outer_rows, best_rows = rows[is_outer], _select_by_pooled_score(rows[~is_outer], score)
    best_names = best_rows.set_index("search_id")["candidate_name"]
    best_names = best_names.reindex(outer_rows["search_id"]).set_axis(outer_rows.index)
    selected = outer_rows[best_names.isna() | (best_names == outer_rows["candidate_name"])]
    return selected.drop_duplicates("search_id").drop(columns="search_id").reset_index(drop=True)


def select_on_test_rows(fold_results: pd.DataFrame, score: str) -> pd.DataFrame:
    """Return, per pipeline, the outer evaluations of the candidate with the best mean test score.

    This leaks the test rows, as Razavi's protocol does. Output that is derived from it must show
    `TEST_SELECTION_WARNING`.
    """
    outer_rows = fold_results[fold_results["inner_fold"] == OUTER_FOLD]
    rows = _label_searches(outer_rows, RESULT_KEY_COLUMNS)
    candidate_ids = _get_candidate_ids(rows)
    scores = pd.Series(compute_scores(*count_confusions(rows))[score])
    mean_scores = scores.groupby(candidate_ids).transform("mean").to_numpy()
    selected = _select_best_rows(rows, candidate_ids, mean_scores)
    return selected.drop(columns="search_id").reset_index(drop=True)


def _label_searches(fold_results: pd.DataFrame, group_columns: list[str]) -> pd.DataFrame:
    """Add `candidate_name`, and a `search_id` for each group that selects one candidate."""
    names = [" ".join(f"{k}={v}" for k, v in c.items()) for c in fold_results["candidate"]]
    rows = fold_results.assign(candidate_name=np.array(names, dtype=object)).reset_index(drop=True)
    search_ids = rows.groupby(group_columns, sort=False).ngroup() if group_columns else 0
    return rows.assign(search_id=search_ids)


def _get_candidate_ids(rows: pd.DataFrame) -> np.ndarray:
    return rows.groupby(["search_id", "candidate_name"], sort=False).ngroup().to_numpy(dtype=int)


def _select_by_pooled_score(rows: pd.DataFrame, score: str) -> pd.DataFrame:
    candidate_ids = _get_candidate_ids(rows)
    if score in COUNT_SCORES:
        counts, positive_mask = count_confusions(rows)
        scores = compute_scores(sum_within_groups(counts, candidate_ids), positive_mask)[score]
    else:
        scores = np.empty(len(rows))
        for batch in batch_predictions(rows, candidate_ids):
            weights = np.ones((len(batch.y_true), 1))
            scores[batch.positions] = get_score_sign(score) * batch.compute_score(score, weights)
    return _select_best_rows(rows, candidate_ids, scores).drop_duplicates("search_id")


def _select_best_rows(
    rows: pd.DataFrame, candidate_ids: np.ndarray, scores: np.ndarray
) -> pd.DataFrame:
    """Select one candidate per search: by successful folds, then by score, then by plan order."""
    scores = round_for_ties(np.nan_to_num(scores, nan=-np.inf))
    search_ids, fold_counts = rows["search_id"].to_numpy(), np.bincount(candidate_ids)
    order = np.lexsort((candidate_ids, -scores, -fold_counts[candidate_ids], search_ids))
    _, first_indices = np.unique(search_ids[order], return_index=True)
    return rows[np.isin(candidate_ids, candidate_ids[order[first_indices]])]
