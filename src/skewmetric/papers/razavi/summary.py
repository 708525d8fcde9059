"""The reporter for the claims that Razavi makes about several of Tables 2 to 5."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from skewmetric.papers.razavi.claims import SCORE_LABELS, compare_scores, evaluate_best_embedding
from skewmetric.papers.razavi.published import PROPOSED_PREFIX, read_published_table
from skewmetric.papers.razavi.selection import CELL_COLUMNS, select_latent_dims
from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import Claim
from skewmetric.report.section import Section
from skewmetric.report.tables import Table

_EVALUATORS = {2: "knn7", 3: "knn7", 4: "knn7", 5: "svm"}


def report_conclusion(results: Results, output_directory: Path) -> Section:
    """Average each dataset's scores over the tables that a claim covers, and test over datasets."""
    published = read_published_table("tables_2_to_5")
    methods = list(published["method"].unique())
    scores = {
        number: _compute_scores(results, _EVALUATORS[number], score).reindex(columns=methods)
        for number, score in published.groupby("table")["score"].first().items()
    }

    def average_tables(*numbers: int) -> pd.DataFrame:
        return pd.DataFrame(sum(scores[number] for number in numbers) / len(numbers)).dropna()

    all_tables, knn_tables = average_tables(2, 3, 4, 5), average_tables(2, 3, 4)
    baselines = [m for m in methods if m != "dlsr" and not m.startswith(PROPOSED_PREFIX)]
    claims = [
        _compare_variants(
            "the reduction and selection baselines (Tables 2 to 5)", all_tables, baselines
        ),
        _compare_variants("DLSR without an embedding (Tables 2 to 4)", knn_tables, ["dlsr"]),
        evaluate_best_embedding(average_tables(2, 3, 5), "lle", "Tables 2, 3 and 5"),
    ]
    means = {SCORE_LABELS[number]: frame.dropna().mean() for number, frame in scores.items()}
    data = pd.DataFrame(means).rename_axis("Method").reset_index()
    note = "Means over complete datasets, with the latent dimension selected on training rows."
    description = "The claims that span Tables 2 to 5, tested over those tables together."
    return Section(
        results.title, [description], [Table("table", "Mean scores", data, note)], claims=claims
    )


def _compute_scores(results: Results, evaluator: str, score: str) -> pd.DataFrame:
    """Return the nested cross-validation scores, as datasets by methods."""
    rows = results.fold_results[results.fold_results["evaluator"] == evaluator]
    folds = select_latent_dims(replace(results, fold_results=rows), score).nested_cv
    return folds.groupby(CELL_COLUMNS)[score].mean().unstack()


def _compare_variants(subject: str, scores: pd.DataFrame, competitors: list[str]) -> Claim:
    variants = scores.filter(like=PROPOSED_PREFIX)
    text = f"Manifold + DLSR outperforms {subject}."
    claim = compare_scores(
        text, "Mean gain of its variants", variants.mean(axis=1), scores[competitors]
    )
    if claim.verdict == "not run":
        return claim
    best = scores[competitors].mean().idxmax()
    reason = f"With the dimension selected on training rows, its mean gain is {claim.estimate}."
    if best == "dlsr":
        means = variants.mean()
        reason += f" The means of the seven embeddings span {means.max() - means.min():.3f}."
    else:
        reason += (
            f" DLSR alone differs from {best} by {(scores['dlsr'] - scores[best]).mean():+z.3f}."
        )
    return replace(claim, reason=reason)
