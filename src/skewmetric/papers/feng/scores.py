"""Reporters for Feng's Figures 3 to 5, Tables VI to X, and conclusion."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from skewmetric.papers.feng.claims import (
    add_reason,
    evaluate_competitiveness,
    evaluate_majority_bias,
    evaluate_recall_stability,
    evaluate_superiority,
)
from skewmetric.papers.feng.differences import compute_mean_difference, get_split_scores
from skewmetric.papers.feng.figures import plot_score_panels
from skewmetric.papers.feng.tables import aggregate_repeats, build_score_table
from skewmetric.report.analysis.results import Results
from skewmetric.report.section import Section
from skewmetric.report.tables import Table

_SCORE_LABELS = {"accuracy": "OA", "precision": "Precision", "recall": "Recall", "f1": "F-measure"}
_MACRO_SCORE_LABELS = {
    "accuracy": "OA",
    "precision_macro": "Precision",
    "balanced_accuracy": "Recall",
    "f1_macro": "F-measure",
}


def report_mean_and_maximum(
    results: Results, output_directory: Path, subject: str, description: str
) -> Section:
    """Report Figures 3 and 4: the mean and maximum over repeats on the dataset `subject`."""
    data = aggregate_repeats(results, _SCORE_LABELS)
    rows = data.rename(columns={"score": "Score"})
    rows = rows.melt(["Score", "learner"], ["mean", "maximum"], "Statistic")
    order = {label: index for index, label in enumerate(_SCORE_LABELS.values())}
    rows = rows.sort_values("Score", key=lambda labels: labels.map(order), kind="stable")
    table = build_score_table(results, f"Scores on {subject}", data, rows, ["Score", "Statistic"])
    figures = plot_score_panels(
        data[data["score"] != "OA"], None, "score", subject, has_maxima=True
    )
    claims = evaluate_superiority(results, subject)
    return Section(results.title, [description], [table], figures, claims)


def report_subsets(
    results: Results,
    output_directory: Path,
    subject: str,
    description: str,
) -> Section:
    """Report Figure 5: one panel per subset of the dataset `subject`."""
    data = aggregate_repeats(results, _SCORE_LABELS)
    table = _build_mean_table(results, data, subject, {"dataset": "Subset"})
    plotted_rows = data[data["score"].isin(["Precision", "Recall"])]
    figures = plot_score_panels(plotted_rows, "score", "dataset", subject)
    claims = evaluate_superiority(results, subject)
    return Section(results.title, [description], [table], figures, claims)


def report_imbalance_series(
    results: Results, output_directory: Path, subject: str, description: str
) -> Section:
    """Report Tables VI to VIII, whose protocols are in order of increasing imbalance."""
    data = aggregate_repeats(results, _SCORE_LABELS)
    table = _build_mean_table(results, data, subject, {"protocol": "Images"})
    note = f"Images: training images of each positive and each negative class. {table.note}"
    claims = evaluate_superiority(results, subject)
    return Section(results.title, [description], [replace(table, note=note)], claims=claims)


def report_means(
    results: Results,
    output_directory: Path,
    subject: str,
    description: str,
    macro: bool = False,
) -> Section:
    """Report Tables IX and X. `macro` averages over all classes instead of pooling positives."""
    data = aggregate_repeats(results, _MACRO_SCORE_LABELS if macro else _SCORE_LABELS)
    claims = evaluate_superiority(results, subject, "f1_macro" if macro else "f1")
    notes = " ".join(note for dataset in results.datasets.values() for note in dataset.notes)
    if any(dataset.is_substitute for dataset in results.datasets.values()):
        subject += " (substitute features)"
        data["dataset"] += " (substitute)"
        prefix = "Only substitute features were available. On them: "
        claims = [
            replace(
                claim,
                measurement=prefix + claim.measurement,
                verdict="not run",
                quantity="Only substitute features were available",
                estimate="",
            )
            for claim in claims
        ]
    table = _build_mean_table(results, data, subject, {})
    table = replace(table, note=f"{notes} {table.note}".strip())
    return Section(results.title, [f"{description} {notes}".strip()], [table], claims=claims)


def report_conclusion(
    results: Results, output_directory: Path, competitive_tables: Mapping[str, Sequence[str]]
) -> Section:
    """Report all imbalanced settings, and evaluate the claims that span several.

    `competitive_tables` lists, by learner, the tables on which the paper calls it competitive.
    """
    data = aggregate_repeats(results, {"f1": "F-measure"})
    rows = data.rename(columns={"dataset": "Dataset", "protocol": "Split", "mean": "value"})
    title = "F-measure on every imbalanced dataset"
    table = build_score_table(results, title, data, rows, ["Dataset", "Split"])
    scores = get_split_scores(results, "f1")
    published, initialization, objective, balanced = (
        compute_mean_difference(results, scores[first] - scores[second])
        for first, second in (
            ("dmbk_paper", "euclidean"),
            ("dmbk_start", "euclidean"),
            ("dmbk", "dmbk_start"),
            ("balanced_metric", "dmbk"),
        )
    )
    text = [
        "The F-measure of every imbalanced setting in Figures 3 to 5 and Tables VI to IX. Each "
        "source table counts once in the tests.",
        f"Decomposition of the gain in F-measure. DMBK start minus Euclidean: {initialization}. "
        f"DMBK validated minus DMBK start: {objective}. BalancedMetric minus DMBK validated: "
        f"{balanced}.",
    ]
    reason = (
        "The balancing term is constant for the published square map, which leaves Xing's "
        f"objective; its F-measure differs from Euclidean's by {published.mean:+z.3f}. Our solver "
        f"gets {initialization.mean:+z.3f} from its whitening and {objective.mean:+z.3f} from the "
        "paper's objective."
    )
    claims = [
        *add_reason(evaluate_superiority(results, "imbalanced data in general"), reason),
        *evaluate_majority_bias(results),
        *evaluate_recall_stability(results),
        *evaluate_competitiveness(results, competitive_tables),
    ]
    return Section(results.title, text, [table], claims=claims)


def _build_mean_table(
    results: Results, data: pd.DataFrame, subject: str, headings: dict[str, str]
) -> Table:
    rows = data.rename(columns={"score": "Score", "mean": "value", **headings})
    label_columns = ["Score", *headings.values()]
    return build_score_table(results, f"Scores on {subject}", data, rows, label_columns)
