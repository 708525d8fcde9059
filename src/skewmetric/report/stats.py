"""Significance tests for score differences, on one dataset or over several."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, stdtr, stdtrit

from skewmetric.report.columns import DATASET_PROTOCOL_COLUMNS, SPLIT_COLUMNS

ALPHA = 0.05


@dataclass(frozen=True)
class Difference:
    """The mean of `n` paired differences, its 95% interval and its two-sided p-value."""

    mean: float
    low: float
    high: float
    p: float
    n: int

    def __str__(self) -> str:
        if self.n == 0:
            return "not measured"
        if self.n == 1:
            return f"{self.mean:+.3f} (one measurement, so no interval)"
        return f"{self.mean:+.3f} (95% interval {self.low:+.3f} to {self.high:+.3f})"


def round_for_ties(scores: Any) -> Any:
    """Round an array, series or frame, so that floating-point error does not break a tie."""
    return scores.round(12)


def t_test(
    differences: ArrayLike, test_train_ratio: float = 0, comparison_count: int = 1
) -> Difference:
    """Test whether paired differences have mean zero.

    Parameters
    ----------
    differences : array-like of shape (n_pairs,)
        NaN values are ignored.
    test_train_ratio : float
        Test size divided by training size, for Nadeau and Bengio's correction. Splits of one
        dataset overlap, so their differences underestimate the variance. 0 disables it.
    comparison_count : int
        Number of simultaneous tests, for the Bonferroni correction of the interval and p-value.

    Returns
    -------
    Difference
        The interval and p-value are NaN for fewer than two differences.
    """
    values = round_for_ties(np.asarray(differences, dtype=float))
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Difference(float(values[0]) if n else np.nan, np.nan, np.nan, np.nan, n)
    mean = float(values.mean())
    standard_error = float(np.sqrt((1 / n + test_train_ratio) * values.var(ddof=1)))
    half_width = standard_error * float(stdtrit(n - 1, 1 - ALPHA / 2 / comparison_count))
    p = 2 * float(stdtr(n - 1, -abs(mean) / standard_error)) if standard_error else float(mean == 0)
    return Difference(mean, mean - half_width, mean + half_width, min(1.0, p * comparison_count), n)


def compute_paired_difference(
    first: pd.DataFrame, second: pd.DataFrame, score: str, comparison_count: int = 1
) -> Difference:
    """Apply the corrected resampled t-test to `first` minus `second`, on their common splits.

    Each frame holds one pipeline's rows of `Results.estimates`, for one dataset and protocol.
    """
    keys = DATASET_PROTOCOL_COLUMNS + SPLIT_COLUMNS
    pairs = first[[*keys, score, "n_test", "n_train"]].merge(
        second[[*keys, score]], on=keys, suffixes=("", "_second"), validate="one_to_one"
    )
    if len(pairs[DATASET_PROTOCOL_COLUMNS].drop_duplicates()) > 1:
        raise ValueError("The corrected t-test requires one dataset and one protocol.")
    ratio = pairs["n_test"].sum() / pairs["n_train"].sum() if len(pairs) else 0
    return t_test(pairs[score] - pairs[f"{score}_second"], ratio, comparison_count)


def compute_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Rank the columns within each row. The highest score has rank 1, and ties are averaged."""
    return round_for_ties(scores).rank(axis=1, ascending=False)


def count_wins(differences: ArrayLike) -> tuple[int, int, int]:
    """Return the numbers of positive, zero and negative `differences`."""
    values = round_for_ties(np.asarray(differences, dtype=float))
    return int((values > 0).sum()), int((values == 0).sum()), int((values < 0).sum())


def friedman(scores: pd.DataFrame) -> tuple[float, float]:
    """Test whether any methods differ in rank, with Friedman's test corrected for ties.

    Parameters
    ----------
    scores : DataFrame of shape (n_datasets, n_methods)
        Must not contain NaN.

    Returns
    -------
    chi_square, p : float
    """
    _check_complete(scores)
    n, k = scores.shape
    centered = compute_ranks(scores).to_numpy() - (k + 1) / 2
    if not centered.any():
        return 0.0, 1.0
    statistic = float((k - 1) * n**2 * (centered.mean(0) ** 2).sum() / (centered**2).sum())
    return statistic, float(chdtrc(k - 1, statistic))


def wilcoxon_holm(scores: pd.DataFrame) -> pd.DataFrame:
    """Apply Wilcoxon's signed-rank test to every pair of methods, with Holm's correction.

    Parameters
    ----------
    scores : DataFrame of shape (n_datasets, n_methods)
        Must not contain NaN.

    Returns
    -------
    DataFrame of shape (n_methods, n_methods)
        Adjusted two-sided p-values.
    """
    _check_complete(scores)
    values = scores.to_numpy(dtype=float)
    method_count = values.shape[1]
    pairs = np.array(list(combinations(range(method_count), 2)))
    p_values = [compute_signed_rank_p(values[:, i] - values[:, j]) for i, j in pairs]
    adjusted = np.ones((method_count, method_count))
    adjusted[*pairs.T] = adjusted.T[*pairs.T] = apply_holm_correction(p_values)
    return pd.DataFrame(adjusted, index=scores.columns, columns=scores.columns)


def compute_signed_rank_p(differences: ArrayLike) -> float:
    """Return the exact two-sided p-value of Wilcoxon's signed-rank test, discarding zeros.

    With ties, SciPy approximates or enumerates all sign patterns. Convolving the distribution of
    the rank sum with one rank at a time is exact, and takes polynomial time.
    """
    values = round_for_ties(np.asarray(differences, dtype=float))
    values = values[values != 0]
    _, tie_groups, counts = np.unique(np.abs(values), return_inverse=True, return_counts=True)
    doubled_ranks = (2 * np.cumsum(counts) - counts + 1)[tie_groups]  # integers, even with ties
    statistic = min(doubled_ranks[values > 0].sum(), doubled_ranks[values < 0].sum())
    probabilities = np.zeros(statistic + 1)
    probabilities[0] = 1
    for rank in doubled_ranks:
        probabilities[rank:] += probabilities[:-rank]
        probabilities /= 2
    return min(1.0, 2 * float(probabilities.sum()))


def apply_holm_correction(p_values: ArrayLike) -> np.ndarray:
    """Adjust `p_values` by Holm's step-down method."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)


def _check_complete(scores: pd.DataFrame) -> None:
    if incomplete_rows := list(scores.index[scores.isna().any(axis=1)]):
        raise ValueError(f"A rank test requires complete scores, got NaN in {incomplete_rows}.")
