"""Locate the header in a grid of cells whose index holds line numbers."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from skewmetric.datasets.inference.names import convert_to_text, find_names, make_unique_names
from skewmetric.datasets.inference.numbers import parse_any_numbers
from skewmetric.datasets.inference.parsing import extract_text, find_empty_rows, is_missing_number
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import InputError, format_parameter

HEAD_ROW_COUNT = 100


def find_header(
    grid: pd.DataFrame, header: int | None, feature_names: Sequence[str], has_title: bool = False
) -> int:
    """Return the line number of the column names, or 0 if there are none.

    Parameters
    ----------
    grid : DataFrame
    header : int or None
        The user's value, which is only validated.
    feature_names : sequence of str
        The columns of a fitted model, or empty.
    has_title : bool
        Whether text precedes the grid.
    """
    if header and header not in grid.index:
        raise InputError(f"{format_parameter('header')} is {header}, which is not a table row.")
    grid = grid[~find_empty_rows(grid)]
    if grid.empty:
        raise InputError("The file holds no table.")
    if header is not None:
        return header
    head = grid.head(max(10, min(HEAD_ROW_COUNT, 20_000 // grid.shape[1])))
    cells = np.vectorize(convert_to_text, [object])(head.to_numpy(object))
    for line, row in zip(head.index, cells, strict=True) if feature_names else ():
        if -1 not in find_names(feature_names, make_unique_names(row)):
            return line
    if feature_names and all(re.fullmatch(r"column_\d+", name) for name in feature_names):
        return 0
    is_filled = cells != ""
    is_filled[:, is_filled.any(axis=0).argmax()] = True  # a saved index has no name
    counts = is_filled.sum(axis=1)
    first = int(np.argmax(counts > 0.7 * counts.max()))
    if _is_header(grid.iloc[first:]):
        return grid.index[first]
    if first or has_title:
        raise InputError(
            f"Line {grid.index[first]} is the first full row, but it appears to be data. Set "
            f"{format_parameter('header')} to the line of the column names, or to 0 for none."
        )
    return 0


def extract_table(grid: pd.DataFrame, header: int, is_inferred: bool) -> ParsedTable:
    """Return the rows below line `header`, without the columns that are unnamed and empty."""
    if not header:
        names = [f"column_{number}" for number in range(1, grid.shape[1] + 1)]
        note = (
            f"Line {grid.index[0]} appears to be data, so the columns are column_1, column_2 and "
            f"so on. If it holds their names, set {format_parameter('header')}={grid.index[0]}."
        )
        frame = grid.set_axis(names, axis="columns").rename_axis("line")
        return ParsedTable(frame, notes=[note] if is_inferred else [])
    names = [convert_to_text(cell) for cell in grid.loc[header]]
    names[0] = re.sub(r"^# (?=\S+$)", "", names[0])  # numpy.savetxt writes names as a comment
    frame = grid.loc[header + 1 :].set_axis(names, axis="columns").rename_axis("line")
    is_used = [
        bool(name) or extract_text(frame.iloc[:, index]).null_count < len(frame)
        for index, name in enumerate(names)
    ]
    notes = [f"Skipped the lines above line {header}."] if header > 1 else []
    return ParsedTable(frame.loc[:, is_used], notes=notes)


def _is_header(grid: pd.DataFrame) -> bool:
    """Compare each cell of the first row with the column below it, and take a majority vote."""
    grid = grid.iloc[:, np.unique(np.linspace(0, grid.shape[1] - 1, 60).astype(int))]
    first = extract_text(grid.iloc[0].astype(object))
    numbers = parse_any_numbers(first)
    heads = [extract_text(column) for _, column in grid.iloc[1 : HEAD_ROW_COUNT + 1].items()]
    head_numbers = parse_any_numbers(pa.concat_arrays(heads)).reshape(len(heads), len(heads[0]))
    word_count = outlier_count = data_count = 0
    for index in np.flatnonzero(~is_missing_number(first)):
        column = extract_text(grid.iloc[1:10_000, index]).drop_null()
        head, values = heads[index].drop_null(), head_numbers[index]
        values = values[np.isfinite(values)]
        is_numeric = len(values) > (~is_missing_number(head)).sum() / 2
        if is_numeric and not np.isnan(numbers[index]):
            is_inlier = abs(numbers[index] - np.median(values)) <= 1.5 * np.ptp(values)
            data_count += is_inlier
            outlier_count += not is_inlier
        elif not is_numeric and column.index(first[index]).as_py() >= 0:
            data_count += 1
        elif is_numeric or len(head.unique()) <= max(20, len(head) / 2):  # identifiers never recur
            word_count += bool(np.isnan(numbers[index]))
    # pandas numbers its columns, and years are column names too.
    steps = np.diff(numbers[np.isfinite(numbers)])
    if len(steps) > 1 and steps[0] > 0 and np.all(steps == steps[0]):
        return True
    if word_count:
        return bool(word_count + outlier_count >= data_count)
    return not data_count and bool(np.isnan(numbers).all())
