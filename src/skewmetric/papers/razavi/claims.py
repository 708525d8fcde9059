"""Razavi's claims about Tables 2 to 5, evaluated by nested cross-validation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from skewmetric.papers.razavi.published import PAPER, PROPOSED_PREFIX
from skewmetric.papers.razavi.selection import CELL_COLUMNS, SelectedFolds
from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import (
    Claim,
    build_difference_claim,
    build_not_run_claim,
    evaluate_conjunction,
    evaluate_difference,
    evaluate_interval,
)
from skewmetric.report.stats import Difference, compute_paired_difference, round_for_ties, t_test
from skewmetric.text import format_count

SCORE_LABELS = {2: "7NN accuracy", 3: "7NN sensitivity", 4: "7NN specificity", 5: "SVM accuracy"}
# By table: the number of datasets on which the paper ranks some proposed variant first.
_FIRST_RANK_COUNTS = {2: 12, 5: 10}
_DATASET_COUNT = 12


def evaluate_table_claims(
    results: Results, table_number: int, cells: pd.DataFrame, folds: SelectedFolds
) -> list[Claim]:
    """Evaluate the claims about one table alone, whose `cells` come from `compare_cells`."""
    scores = cells.pivot(index="dataset", columns="method", values="on_training_rows").dropna()
    scope = f"{SCORE_LABELS[table_number]} (Table {table_number})"
    claims = [evaluate_best_embedding(scores, "kernel_pca", scope)] if table_number == 4 else []
    if table_number in _FIRST_RANK_COUNTS:
        claims.append(_evaluate_first_ranks(scores, folds, _FIRST_RANK_COUNTS[table_number], scope))
    if table_number == 2:
        claims.append(_evaluate_imbalance_effect(results, folds, list(scores.index)))
    return claims


def evaluate_best_embedding(scores: pd.DataFrame, embedding: str, scope: str) -> Claim:
    """Evaluate whether `embedding` exceeds the others, in `scores` of datasets by methods."""
    proposed, method = scores.filter(like=PROPOSED_PREFIX), PROPOSED_PREFIX + embedding
    claim = f"{embedding} is the best embedding in {scope}."
    return compare_scores(claim, "Gain in score", proposed[method], proposed.drop(columns=method))


def compare_scores(text: str, quantity: str, scores: pd.Series, competitors: pd.DataFrame) -> Claim:
    """Test, over datasets, whether `scores` exceed every column of `competitors`."""
    if len(scores) < 2:
        return build_not_run_claim(PAPER, text)
    tests, decisive, _ = evaluate_conjunction(
        lambda count: {name: t_test(scores - competitors[name], 0, count) for name in competitors}
    )
    claim = build_difference_claim(PAPER, text, quantity, tests[decisive])
    positive_count = (round_for_ties(scores - competitors[decisive]) > 0).sum()
    datasets = format_count(len(scores), "dataset")
    detail = f"The difference from {decisive} is positive on {positive_count} of {datasets}."
    estimate = f"{claim.estimate} vs. {decisive.removeprefix(PROPOSED_PREFIX)}"
    return replace(claim, measurement=f"{claim.measurement} {detail}", estimate=estimate)


def _evaluate_first_ranks(
    scores: pd.DataFrame, folds: SelectedFolds, published_count: int, scope: str
) -> Claim:
    claim = (
        f"Some variant of manifold + DLSR is first on {published_count} of {_DATASET_COUNT} "
        f"datasets in {scope}."
    )
    if scores.empty:
        return build_not_run_claim(PAPER, claim)
    get_folds = folds.nested_cv.groupby(CELL_COLUMNS).get_group
    proposed = scores.filter(like=PROPOSED_PREFIX)
    others = scores.drop(columns=list(proposed))
    differences = [
        compute_paired_difference(
            get_folds((dataset, proposed.loc[dataset].idxmax())),
            get_folds((dataset, others.loc[dataset].idxmax())),
            folds.score,
        )
        for dataset in scores.index
    ]
    # A tie counts as first, as in the paper.
    verdicts = [evaluate_difference(difference, -1e-9) for difference in differences]
    higher_count, lower_count = verdicts.count("holds"), verdicts.count("does not hold")
    count = f"{sum(d.mean >= 0 for d in differences)} of {len(differences)}"
    measurement = (
        f"First on {count}. By the corrected t-test, it is at least equal on {higher_count} and "
        f"lower on {lower_count}."
    )
    verdict = evaluate_interval(higher_count, _DATASET_COUNT - lower_count, published_count - 0.5)
    return Claim(PAPER, claim, measurement, verdict, "Datasets with the highest mean", count)


def _evaluate_imbalance_effect(
    results: Results, folds: SelectedFolds, datasets: list[str]
) -> Claim:
    claim = "Manifold + DLSR gains most over the other methods where imbalance is high."
    if len(datasets) < 4:
        return build_not_run_claim(PAPER, claim)
    scores = folds.nested_cv.groupby(CELL_COLUMNS)[folds.score].mean().unstack().loc[datasets]
    proposed = scores.filter(like=PROPOSED_PREFIX)
    gains = proposed.mean(axis=1) - scores.drop(columns=list(proposed)).mean(axis=1)
    class_sizes = {name: results.datasets[name].class_sizes for name in datasets}
    ratios = pd.Series({name: max(sizes) / min(sizes) for name, sizes in class_sizes.items()})
    rho = float(np.clip(gains.corr(ratios, method="spearman"), -0.999, 0.999))
    # Fisher's interval, with Fieller's variance for a rank correlation.
    half_width = 1.96 * np.sqrt(1.06 / (len(gains) - 3))
    low, high = np.tanh(np.arctanh(rho) + np.array([-half_width, half_width]))
    quantity = "Rank correlation of imbalance ratio and gain in 7NN accuracy"
    correlation = Difference(rho, low, high, np.nan, len(gains))
    return build_difference_claim(PAPER, claim, quantity, correlation)
