"""The reporter for Razavi's Tables 2 to 5: one score of 14 methods on 12 datasets."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from skewmetric.papers.razavi.causes import EVIDENCE_NOTE, assign_causes
from skewmetric.papers.razavi.claims import evaluate_table_claims
from skewmetric.papers.razavi.comparison import compare_cells
from skewmetric.papers.razavi.published import PROPOSED_PREFIX, read_published_table
from skewmetric.papers.razavi.selection import select_latent_dims
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.selection import TEST_SELECTION_WARNING
from skewmetric.report.formatting import MISSING
from skewmetric.report.section import Section
from skewmetric.report.tables import Table, find_row_maxima
from skewmetric.text import format_list
from skewmetric.validation import check_integer


class _Columns(NamedTuple):
    score: str
    latent_dim: str
    rank: str


# The three sources of a cell's score, and their columns in the output of `compare_cells`.
_SOURCES = {
    "published": _Columns("published", "published_dim", "published_rank"),
    "paper's protocol": _Columns("reproduced", "latent_dim", "rank"),
    "training rows": _Columns(
        "on_training_rows", "latent_dim_on_training_rows", "rank_on_training_rows"
    ),
}
_COMPARISON_COLUMNS = [
    *("table", "dataset", "method", "published", "reproduced", "verdict", "low", "high"),
    *("test_rows", "on_training_rows", "cause"),
]
_SELECTION_NOTE = (
    f"Under the paper's protocol the latent dimension is {TEST_SELECTION_WARNING}. "
    '"Training rows" selects it in each fold by inner cross-validation.'
)
_PREFIX_NOTE = 'A method that starts with "+" is manifold + DLSR with that embedding.'


def report_score_table(results: Results, output_directory: Path, table: int) -> Section:
    """Report the paper's table number `table`, with its published cells and its claims."""
    check_integer("table", table, 2, 5)
    published = read_published_table("tables_2_to_5").query(f"table == {table}")
    folds = select_latent_dims(results, published["score"].iloc[0])
    cells = compare_cells(published, folds)
    causes = assign_causes(cells)
    cells["cause"] = causes["cause"]
    comparison = cells.loc[cells["published"].notna(), _COMPARISON_COLUMNS]

    averages = _build_average_table(table, cells)
    cell_table = _build_cell_table(table, cells, averages.data)
    tables = [averages, cell_table, _build_range_table(table, cells)]
    if len(outliers := cells.join(causes["evidence"]).query("cause != ''")):
        tables.append(_build_cause_table(table, outliers))
    counts = comparison["verdict"].value_counts()
    description = (
        f"Of {len(comparison)} published cells, {counts.get('within', 0)} lie within the 95% range "
        f"of one test split around our score, {counts.get('above', 0)} above it and "
        f"{counts.get('below', 0)} below it."
    )
    if "not run" in counts:
        description += f" {counts['not run']} were not run."
    claims = evaluate_table_claims(results, table, cells, folds)
    return Section(results.title, [description], tables, claims=claims, comparison=comparison)


def _abbreviate_method(method: str) -> str:
    return method.replace(PROPOSED_PREFIX, "+")


def _build_average_table(number: int, cells: pd.DataFrame) -> Table:
    """Average over the datasets on which every method ran."""
    rows = cells[cells["reproduced"].notna().groupby(cells["dataset"]).transform("all")]
    methods = list(cells["method"].unique())
    means = rows.groupby("method").mean(numeric_only=True).reindex(methods)
    published = read_published_table("average_ranks").query(f"table == {number}")
    means["published_rank"] = published.set_index("method")["average_rank"]
    # A published mean over fewer datasets would not be comparable.
    means.loc[rows.loc[rows["published"].isna(), "method"].unique(), "published"] = np.nan
    scores = {name.capitalize(): means[columns.score] for name, columns in _SOURCES.items()}
    ranks = {f"Rank: {name}": means[columns.rank] for name, columns in _SOURCES.items()}
    data = pd.DataFrame(scores | ranks).rename_axis("Method").reset_index()
    display_frame = data[["Method"]].copy()
    for name, columns in _SOURCES.items():
        display_frame[name.capitalize()] = [
            f"{_format_number(score, 3)} ({_format_number(rank, 2)})"
            for score, rank in means[[columns.score, columns.rank]].to_numpy()
        ]
    note = (
        f"Means over {rows['dataset'].nunique()} of the paper's {cells['dataset'].nunique()} "
        f"datasets. The published ranks are as printed, over all of them. {_SELECTION_NOTE}"
    )
    title = f"Table {number}: mean score (average rank)"
    return Table(f"table{number}_averages", title, data, note, display_frame)


def _build_cell_table(number: int, cells: pd.DataFrame, averages: pd.DataFrame) -> Table:
    headings = list(map(_abbreviate_method, averages["Method"]))
    rows, scores = [], []
    for dataset, group in cells.groupby("dataset", sort=False):
        for name, columns in _SOURCES.items():
            label, placeholder = (dataset, MISSING) if name == "published" else ("", "not run")
            texts = [_format_cell(*cell) or placeholder for cell in group[list(columns)].to_numpy()]
            rows.append([label, name, *texts])
            scores.append(group[columns.score].to_numpy())
    for name in _SOURCES:
        ranks = [_format_number(rank, 2) for rank in averages[f"Rank: {name}"]]
        rows.append(["average rank" if name == "published" else "", name, *ranks])
    return Table(
        f"table{number}",
        f"Table {number}: score (latent dimension, rank)",
        cells,
        f"{_PREFIX_NOTE} {_SELECTION_NOTE} Its mode is shown. Tied methods get the better rank.",
        pd.DataFrame(rows, columns=["Dataset", "Source", *headings]),
        find_row_maxima(pd.DataFrame(scores, columns=headings)),
        in_terminal=False,
    )


def _format_number(value: float, digits: int) -> str:
    return MISSING if np.isnan(value) else f"{value:.{digits}f}"


def _format_cell(score: float, latent_dim: float, rank: float) -> str:
    details = f"{_format_number(latent_dim, 0)}, {_format_number(rank, 0)}"
    return "" if np.isnan(score) else f"{score:.3f} ({details})"


def _build_range_table(number: int, cells: pd.DataFrame) -> Table:
    is_outlier = cells["cause"] != ""
    text = cells["low"].map("{:.2f}".format) + cells["high"].map(" to {:.2f}".format)
    text = text.mask(is_outlier, text + ", " + cells["verdict"]).mask(
        cells["low"].isna(), "not run"
    )
    rows = cells.assign(text=text, heading=cells["method"].map(_abbreviate_method))
    ranges = rows.pivot_table("text", "dataset", "heading", "first", sort=False)
    return Table(
        f"table{number}_ranges",
        f"Table {number}: the 95% range of a single test split",
        cells[["dataset", "method", "test_rows", "low", "high", "verdict"]],
        "Binomial ranges around our score under the paper's protocol, for a split of the paper's "
        f"size. In bold, the published cell lies above or below. {_PREFIX_NOTE}",
        ranges.rename_axis("Dataset").reset_index(),
        {(ranges.index.get_loc(row.dataset), row.heading) for row in rows[is_outlier].itertuples()},
        in_terminal=False,
    )


def _build_cause_table(number: int, outliers: pd.DataFrame) -> Table:
    names = outliers["dataset"] + " " + outliers["method"].map(_abbreviate_method)
    groups = names.groupby([outliers["cause"].rename("Cause"), outliers["evidence"]])
    data = pd.DataFrame({"Cells": groups.size(), "Which": groups.agg(format_list, len(outliers))})
    data = data.sort_values("Cells", ascending=False, kind="stable").reset_index()
    data["Evidence"] = data.pop("evidence")
    title = f"Table {number}: why published cells lie outside the range"
    return Table(f"table{number}_causes", title, data, EVIDENCE_NOTE, in_terminal=False)
