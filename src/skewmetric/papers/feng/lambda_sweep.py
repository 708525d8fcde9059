"""The reporter for Feng's Table XIII: overall accuracy against lambda."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from skewmetric.papers.feng.claims import add_reason, label_solver
from skewmetric.papers.feng.differences import compute_mean_difference, get_split_scores
from skewmetric.papers.feng.methods import DMBK_LEGEND, PAPER, SOLVERS
from skewmetric.papers.feng.tables import aggregate_repeats, pivot_learners
from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import (
    Claim,
    build_difference_claim,
    build_not_run_claim,
    evaluate_conjunction,
)
from skewmetric.report.columns import RESULT_KEY_COLUMNS
from skewmetric.report.formatting import format_mean_std
from skewmetric.report.overview.sweeps import summarize_sweep
from skewmetric.report.section import Section
from skewmetric.report.stats import round_for_ties
from skewmetric.report.tables import Table
from skewmetric.text import format_list


def report_lambda_sweep(
    results: Results, output_directory: Path, published_lambda: float
) -> Section:
    """Tabulate and plot accuracy by DMBK solver and `lam`, and evaluate the paper's `lam`."""
    data = aggregate_repeats(results, {"accuracy": "OA"})
    variants = {
        row.learner: (
            row.base_key[RESULT_KEY_COLUMNS.index("learner")],
            row.swept_values.get("learner.lam"),
        )
        for row in results.selected_results.itertuples()
    }
    rows = [
        ("none" if lam is None else f"{lam:g}", base_learner, format_mean_std(row.mean, row.sd))
        for row in data.itertuples()
        for base_learner, lam in [variants[row.learner]]
    ]
    frame = pd.DataFrame(rows, columns=["Lambda", "learner", "value"], dtype=object)
    title = "Overall accuracy on Yale against lambda"
    note = f"Mean and standard deviation over repeats. {DMBK_LEGEND}"
    table = Table("table", title, data, note, pivot_learners(results, frame, ["Lambda"]))
    claims = []
    for solver in SOLVERS:
        lambdas = {
            n: lam for n, (base, lam) in variants.items() if base == solver and lam is not None
        }
        scores = get_split_scores(results, "accuracy", lambdas).rename(columns=lambdas)
        claims += _evaluate_lambda(results, scores, solver, published_lambda)
    description = "Overall accuracy on Yale at 5 and 9 training images per class, by DMBK's lambda."
    figures = summarize_sweep(results)[1] if len(data) else []
    return Section(results.title, [description], [table], figures, claims)


def _evaluate_lambda(
    results: Results, scores: pd.DataFrame, solver: str, published_lambda: float
) -> list[Claim]:
    """Evaluate one solver, whose `scores` have one column per value of lambda."""
    means, other_lambdas = scores.mean(), [lam for lam in scores if lam != published_lambda]
    scores = scores.reindex(columns=list({published_lambda, 0, *other_lambdas}))
    gains = scores.rsub(scores[published_lambda], axis=0)
    text = f"On Yale, DMBK is most accurate at lambda {published_lambda}."
    optimality_claim = build_not_run_claim(PAPER, text)
    if other_lambdas and published_lambda in means:
        differences, decisive, _ = evaluate_conjunction(
            lambda count: {
                f"{lam:g}": compute_mean_difference(results, gains[lam], count)
                for lam in other_lambdas
            }
        )
        best = min(differences, key=lambda lam: differences[lam].mean)
        claim = build_difference_claim(PAPER, text, "Gain in accuracy", differences[decisive])
        measurement = f"Accuracy minus that at the best other value, {best}: {differences[best]}."
        best_lambdas = [f"{lam:g}" for lam in means.index[round_for_ties(means.max() - means) == 0]]
        reason = (
            f"Accuracy {SOLVERS[solver]} ranges from {means.min():.3f} to {means.max():.3f}, "
            f"with its maximum at {format_list(best_lambdas)}."
        )
        if solver == "dmbk":
            reason += " Our solver scales lambda by constants chosen for this default."
        [optimality_claim] = add_reason(
            [replace(claim, measurement=measurement, estimate=f"{claim.estimate} vs. {decisive}")],
            reason,
        )
    benefit_claim = build_difference_claim(
        PAPER,
        "The term that lambda weights improves DMBK.",
        f"Accuracy at {published_lambda} minus that at 0",
        compute_mean_difference(results, gains[0]),
    )
    return [label_solver(claim, solver) for claim in (optimality_claim, benefit_claim)]
