"""Feng's claims about scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from skewmetric.papers.feng.differences import (
    compute_mean_difference,
    compute_pooled_difference,
    get_split_scores,
    subtract_first_protocol,
)
from skewmetric.papers.feng.methods import COMPETITORS, DISPLAY_NAMES, PAPER, SOLVERS
from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import (
    Claim,
    build_difference_claim,
    build_not_run_claim,
    evaluate_conjunction,
)
from skewmetric.report.columns import DATASET_PROTOCOL_COLUMNS
from skewmetric.text import format_count, format_list

# The largest decrease in recall that counts as the paper's "no significant effect".
_RECALL_MARGIN = 0.05


def label_solver(claim: Claim, solver: str) -> Claim:
    """Record that `claim` was evaluated with `solver`, a key of `SOLVERS`."""
    variant = SOLVERS[solver]
    return replace(claim, variant=variant, measurement=f"DMBK {variant}. {claim.measurement}")


def add_reason(claims: Sequence[Claim], reason: str) -> list[Claim]:
    """Set `reason` on those of `claims` that ran."""
    return [c if c.verdict == "not run" else replace(c, reason=reason) for c in claims]


def evaluate_superiority(results: Results, subject: str, score: str = "f1") -> list[Claim]:
    """Evaluate, for each DMBK solver, whether its `score` exceeds that of every competitor."""
    scores = get_split_scores(results, score)
    claim = f"DMBK outperforms the six other metrics on {subject}."
    return [label_solver(_compare_solver(results, scores, s, claim), s) for s in SOLVERS]


def _compare_solver(results: Results, scores: pd.DataFrame, solver: str, text: str) -> Claim:
    scores = scores[[solver, *COMPETITORS]].dropna()
    if scores.empty:
        return build_not_run_claim(PAPER, text)
    differences, decisive, _ = evaluate_conjunction(
        lambda count: {
            DISPLAY_NAMES[name]: compute_mean_difference(
                results, scores[solver] - scores[name], count
            )
            for name in COMPETITORS
        }
    )
    best = min(differences, key=lambda name: differences[name].mean)
    claim = build_difference_claim(PAPER, text, "Gain in F-measure", differences[decisive])
    measurement = f"F-measure minus that of the best competitor, {best}: {differences[best]}."
    if names := [name for name, difference in differences.items() if difference.low > 0]:
        measurement += f" Significantly above {', '.join(names)}."
    if names := [name for name, difference in differences.items() if difference.high <= 0]:
        measurement += f" Significantly below or equal to {', '.join(names)}."
    means = scores.groupby(DATASET_PROTOCOL_COLUMNS).mean()
    if len(means) > 1:
        count = (means[solver] > means[COMPETITORS].max(axis=1)).sum()
        measurement += f" Highest mean in {count} of {format_count(len(means), 'setting')}."
    return replace(claim, measurement=measurement, estimate=f"{claim.estimate} vs. {decisive}")


def evaluate_competitiveness(results: Results, tables: Mapping[str, Sequence[str]]) -> list[Claim]:
    """Evaluate whether each learner exceeds the mean of the other five, on its source `tables`."""
    scores, claims = get_split_scores(results, "f1"), []
    for learner, names in tables.items():
        datasets = [name for name, data in results.datasets.items() if data.source_table in names]
        rows = scores[scores.index.isin(datasets, "dataset")]
        others = rows[[name for name in COMPETITORS if name != learner]].mean(axis=1, skipna=False)
        claim = build_difference_claim(
            PAPER,
            f"{DISPLAY_NAMES[learner]} also performs well on {format_list(names)}.",
            "F-measure minus the mean of the other five",
            compute_pooled_difference(results, rows[learner] - others),
        )
        claims.append(_append_dataset_names(claim, rows))
    return claims


def evaluate_recall_stability(results: Results) -> list[Claim]:
    """Compare recall under each dataset's first and last protocols, which share positive rows."""
    changes = subtract_first_protocol(get_split_scores(results, "recall"))
    decrease = compute_pooled_difference(results, -changes[COMPETITORS].mean(axis=1, skipna=False))
    text = "On faces, the recall of the other metrics decreases as negative rows are added."
    claims = [build_difference_claim(PAPER, text, "Their mean decrease in recall", decrease)]
    for solver in SOLVERS:
        claim = build_difference_claim(
            PAPER,
            "On faces, DMBK's recall is stable as negative rows are added.",
            f"Change in recall; stable above {-_RECALL_MARGIN}",
            change := compute_pooled_difference(results, changes[solver]),
            -_RECALL_MARGIN,
        )
        reason = f"It changes by {change.mean:+z.3f} {SOLVERS[solver]}."
        claims += add_reason([label_solver(claim, solver)], reason)
    if claims[-1].reason and decrease.n:
        reason = f"{claims[-1].reason} That of the others changes by {-decrease.mean:+z.3f}."
        claims[-1] = replace(claims[-1], reason=reason)
    return [_append_dataset_names(claim, changes) for claim in claims]


def evaluate_majority_bias(results: Results) -> list[Claim]:
    """Evaluate bias toward the majority classes, measured as 1 - positive recall / accuracy.

    The measure is relative, because otherwise uniformly wrong predictions would be unbiased.
    """
    biases = 1 - get_split_scores(results, "recall") / get_split_scores(results, "accuracy")
    biases["others"] = biases[COMPETITORS].mean(axis=1, skipna=False)
    means = {name: compute_mean_difference(results, biases[name]) for name in ("others", *SOLVERS)}
    claims = [
        build_difference_claim(
            PAPER,
            "DMBK is less biased toward the majority classes than the other metrics.",
            "Their mean bias minus DMBK's",
            compute_mean_difference(results, biases["others"] - biases[solver]),
        )
        for solver in SOLVERS
    ]
    quantity = "Bias, 1 - positive recall / accuracy"
    parts = ", ".join(f"{means[solver].mean:.3f} {name}" for solver, name in SOLVERS.items())
    reason = f"{quantity}, is {parts}, and {means['others'].mean:.3f} for the others."
    text = "The other metrics are biased toward the majority classes."
    return [
        build_difference_claim(PAPER, text, quantity, means["others"]),
        *add_reason(list(map(label_solver, claims, SOLVERS, strict=True)), reason),
    ]


def _append_dataset_names(claim: Claim, scores: pd.DataFrame) -> Claim:
    if claim.verdict == "not run":
        return claim
    names = format_list(scores.index.unique("dataset"))
    return replace(claim, measurement=f"{claim.measurement} Measured on {names}.")
