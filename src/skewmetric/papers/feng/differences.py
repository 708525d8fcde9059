"""Paired score differences between learners and between protocols."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import stats

from skewmetric.papers.feng.methods import DISPLAY_NAMES
from skewmetric.report.analysis.results import Results
from skewmetric.report.columns import DATASET_PROTOCOL_COLUMNS, SPLIT_COLUMNS
from skewmetric.report.stats import ALPHA, Difference, t_test

_SIZE_COLUMNS = ["n_train", "n_test"]


def get_split_scores(
    results: Results, score: str, learners: Iterable[str] = tuple(DISPLAY_NAMES)
) -> pd.DataFrame:
    """Return one row per split and one column per learner, with NaN where it did not run."""
    index = DATASET_PROTOCOL_COLUMNS + SPLIT_COLUMNS + _SIZE_COLUMNS
    scores = results.estimates.pivot_table(score, index, "learner", sort=False)
    return scores.reindex(columns=list(learners)).astype(float)


def compute_mean_difference(
    results: Results, differences: pd.Series, comparison_count: int = 1
) -> Difference:
    """Test `differences` between columns of `get_split_scores`, averaged over protocols.

    One dataset gets the corrected t-test over its splits. Several get an uncorrected t-test over
    source tables or, if they are subsets of one table, over the subsets.
    """
    rows = differences.dropna().rename("difference").reset_index()
    if rows.empty:
        return t_test([])
    if rows["dataset"].nunique() == 1:
        ratio = rows["n_test"].sum() / rows["n_train"].sum()
        return t_test(rows.groupby(SPLIT_COLUMNS)["difference"].mean(), ratio, comparison_count)
    dataset_means = rows.groupby("dataset")["difference"].mean()
    table_means = dataset_means.groupby(lambda name: results.datasets[name].source_table).mean()
    return t_test(table_means if len(table_means) > 1 else dataset_means, 0, comparison_count)


def compute_pooled_difference(results: Results, differences: pd.Series) -> Difference:
    """Test the mean of `differences` over the given source tables, as fixed effects.

    This suits a claim about particular datasets. Each table contributes the variance of its
    `compute_mean_difference`, and the degrees of freedom are Welch and Satterthwaite's.
    """
    differences = differences.dropna()
    names = differences.index.get_level_values("dataset")
    groups = differences.groupby(np.array([results.datasets[n].source_table for n in names]))
    tests = [compute_mean_difference(results, values) for _, values in groups]
    if len(tests) < 2:
        return tests[0] if tests else t_test([])
    means, highs, counts = np.array([(test.mean, test.high, test.n) for test in tests]).T
    variances = ((highs - means) / stats.t.isf(ALPHA / 2, counts - 1) / len(tests)) ** 2
    mean, standard_error, count = means.mean(), np.sqrt(variances.sum()), int(counts.sum())
    if standard_error == 0:
        return Difference(mean, mean, mean, float(mean == 0), count)
    distribution = stats.t(standard_error**4 / (variances**2 / (counts - 1)).sum())
    half_width = standard_error * distribution.isf(ALPHA / 2)
    p = 2 * distribution.sf(abs(mean) / standard_error)
    return Difference(mean, mean - half_width, mean + half_width, p, count)


def subtract_first_protocol(scores: pd.DataFrame) -> pd.DataFrame:
    """Subtract each dataset's first protocol from its last, in the output of `get_split_scores`."""
    changes = []
    for _, rows in scores.groupby("dataset", sort=False):
        if len(protocols := rows.index.unique("protocol")) > 1:
            first = rows.xs(protocols[0], level="protocol").droplevel(_SIZE_COLUMNS)
            last = rows.xs(protocols[-1], level="protocol", drop_level=False)
            splits = last.index.droplevel(["protocol", *_SIZE_COLUMNS])
            changes.append(last - first.reindex(splits).to_numpy())
    return pd.concat(changes) if changes else scores.iloc[:0]
