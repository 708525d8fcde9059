"""Write the report of a run to its output directory."""

from collections import Counter
from pathlib import Path

import pandas as pd

from skewmetric.report.analysis.estimates import score_folds
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES, THRESHOLD_FREE_SCORES
from skewmetric.report.claims import build_claims_table
from skewmetric.report.columns import RESULT_KEY_COLUMNS, SPLIT_COLUMNS
from skewmetric.report.overview.reporter import report_overview
from skewmetric.report.render.files import write_csv, write_figure, write_table, write_text
from skewmetric.report.render.html import render_page
from skewmetric.report.render.html_context import collect_dataset_details
from skewmetric.report.render.index import CLAIMS_NAME, COMPARISON_NAME, write_index_entry
from skewmetric.report.render.text import format_readme, format_terminal_summary
from skewmetric.report.section import Reporter, Section


def build_fold_table(results: Results) -> pd.DataFrame:
    """Return scores.csv: one row per outer fold, scored on that fold's test rows alone."""
    in_fold = {name: results.estimates[f"{name}_in_fold"] for name in THRESHOLD_FREE_SCORES}
    scores = score_folds(results.selected_results).assign(**in_fold)
    columns = [*RESULT_KEY_COLUMNS, *SPLIT_COLUMNS, "candidate", "n_train", "n_test", *SCORES]
    return scores.assign(candidate=scores["candidate_name"])[[*columns, "fit_time"]]


def write_report(results: Results, directory: Path, reporter: Reporter | None = None) -> str:
    """Write the scores, tables, figures and HTML page.

    Parameters
    ----------
    results : Results
    directory : Path
        Receives the files.
    reporter : callable or None
        Builds the content from `results` and `directory`. None selects the default report.

    Returns
    -------
    str
        A plain-text summary for the terminal.
    """
    write_csv(build_fold_table(results), directory / "scores.csv", "%.15g")
    section = reporter(results, directory) if reporter else report_overview(results)
    _check_file_names(section)
    for figure in section.figures:
        write_figure(figure, directory)
    for table in section.tables:
        write_table(table, directory)
    if section.claims:
        write_csv(build_claims_table(section.claims).data, directory / CLAIMS_NAME)
    if section.comparison is not None:
        write_csv(section.comparison, directory / COMPARISON_NAME)
    if reporter:
        write_text(format_readme(results, section), directory / "README.md")
        write_index_entry(results, section, directory)
    details = [] if reporter else collect_dataset_details(results)
    write_text(render_page(results, section, details, directory), directory / "report.html")
    return format_terminal_summary(results, section)


def _check_file_names(section: Section) -> None:
    table_stems = ["scores", "readme", Path(CLAIMS_NAME).stem, Path(COMPARISON_NAME).stem]
    table_stems += [table.stem.lower() for table in section.tables]
    for stems in (table_stems, [figure.stem.lower() for figure in section.figures]):
        if duplicates := [stem for stem, count in Counter(stems).items() if count > 1]:
            raise ValueError(f"Two report files would be named {duplicates[0]!r}. Rename one.")
