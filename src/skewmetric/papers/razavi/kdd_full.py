"""The reporter for all rows of KDD, which the paper subsamples."""

from pathlib import Path

from skewmetric.papers.razavi.published import PAPER
from skewmetric.report.analysis.per_class import compute_class_recalls
from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import Claim, build_not_run_claim
from skewmetric.report.formatting import format_duration, format_pipeline_names
from skewmetric.report.section import Section
from skewmetric.report.tables import Table, find_row_maxima


def report_full_kdd(results: Results, output_directory: Path) -> Section:
    """Report each pipeline's recall per class."""
    description = (
        "Recall per class on all of KDD, with standardized features and all duplicates of a row on "
        "the same side of each split."
    )
    tables = [] if results.selected_results.empty else [_build_recall_table(results)]
    return Section(results.title, [description], tables, claims=[_evaluate_scalability(results)])


def _build_recall_table(results: Results) -> Table:
    data = compute_class_recalls(results)
    named_rows = data.assign(Pipeline=format_pipeline_names(data))
    recalls = named_rows.pivot_table("recall", ["class", "rows"], "Pipeline", sort=False)
    recalls.loc[("mean", sum(recalls.index.get_level_values("rows"))), :] = recalls.mean()
    recalls = recalls.reset_index().rename(columns={"class": "Class", "rows": "Rows"})
    recalls["Rows"] = recalls["Rows"].map("{:,}".format)
    note = "Pooled over the folds. Duplicates count as rows, so a frequent row has a large weight."
    maxima = find_row_maxima(recalls)
    return Table("recall", "Recall per class", data, note, recalls, maxima, digits=4)


def _evaluate_scalability(results: Results) -> Claim:
    claim = "Manifold + DLSR cannot run on data of KDD's size without subsampling."
    fits = results.selected_results[results.selected_results["learner"] == "manifold_dlsr"]
    if fits.empty:
        return build_not_run_claim(PAPER, claim)
    measurement = (
        f"The sparse formulation was fitted on up to {fits['n_train'].max():,} rows without "
        f"subsampling, in a median of {format_duration(fits['learner_time'].median())}."
    )
    size = f"{fits['n_train'].max():,}"
    return Claim(
        PAPER, claim, measurement, "does not hold", "Rows fitted", size, reason=measurement
    )
