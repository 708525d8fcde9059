"""Test whether the best pipeline scores significantly higher than its competitors."""

from typing import NamedTuple

import pandas as pd

from skewmetric.report.analysis.ranking import Ranking
from skewmetric.report.columns import BASELINE, PIPELINE_COLUMNS, Pipeline
from skewmetric.report.formatting import format_p_value
from skewmetric.report.stats import (
    ALPHA,
    Difference,
    apply_holm_correction,
    compute_paired_difference,
    compute_signed_rank_p,
    friedman,
    round_for_ties,
)


class SignedRankResult(NamedTuple):
    """A mean difference over source tables, the count of wins, and the adjusted p."""

    mean: float
    win_count: int
    p: float


def select_competitors(ranking: Ranking) -> dict[Pipeline, str]:
    """Return the pipelines whose tests against the best one are reported, with descriptions."""
    best_pipeline, *others = ranking.pipelines
    candidates = [
        *((pipeline, "ranked second") for pipeline in others[:1]),
        *((pipeline, "the best without a learned metric") for pipeline in ranking.baselines[:1]),
        (best_pipeline._replace(learner=BASELINE), "the same without a learned metric"),
    ]
    competitors: dict[Pipeline, str] = {}
    for pipeline, description in candidates:
        if pipeline in others:
            competitors.setdefault(pipeline, description)
    return competitors


def compare_on_dataset(
    ranking: Ranking, estimates: pd.DataFrame, score: str
) -> dict[Pipeline, Difference]:
    """Apply the corrected resampled t-test to the best pipeline minus each competitor.

    The Bonferroni correction counts all other pipelines, because the best was selected from them.
    """
    best_pipeline, *others = ranking.pipelines
    get_folds = estimates.groupby(PIPELINE_COLUMNS, sort=False).get_group
    return {
        competitor: compute_paired_difference(
            get_folds(best_pipeline), get_folds(competitor), score, len(others)
        )
        for competitor in select_competitors(ranking)
    }


def compare_over_tables(ranking: Ranking) -> dict[Pipeline, SignedRankResult]:
    """Apply Wilcoxon's test to the best pipeline minus each other, with Holm's correction."""
    best_pipeline, *others = ranking.pipelines
    scores = ranking.scores
    differences = [round_for_ties(scores[best_pipeline] - scores[other]) for other in others]
    p_values = apply_holm_correction(list(map(compute_signed_rank_p, differences)))
    return {
        pipeline: SignedRankResult(values.mean(), (ranking.sign * values > 0).sum(), p)
        for pipeline, values, p in zip(others, differences, p_values, strict=True)
    }


def describe_friedman_test(scores: pd.DataFrame) -> str:
    """Return a sentence on Friedman's test over source tables (rows) and methods (columns)."""
    statistic, p = friedman(scores)
    return (
        f"Friedman's test finds {'a' if p < ALPHA else 'no'} significant difference among the "
        f"{scores.shape[1]:,} (chi-square {statistic:.1f}, {format_p_value(p)})."
    )
