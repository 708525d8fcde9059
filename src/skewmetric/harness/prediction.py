"""Predict a file in batches, and write the result as CSV."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from skewmetric.datasets.images.loader import extract_image_features, is_image
from skewmetric.datasets.inference.names import make_unique_names, resolve_names
from skewmetric.datasets.inference.parsing import find_empty_rows
from skewmetric.datasets.inference.schema import FeatureEncoder
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.datasets.readers.dispatch import read_batches
from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.errors import InputError
from skewmetric.evaluation.model import NO_CALIBRATION_MESSAGE, Model
from skewmetric.report.escape import escape_spreadsheet_cell
from skewmetric.text import format_count


def write_predictions(
    model: Model,
    path: Path,
    output: BinaryIO,
    options: ReaderOptions,
    keep: Sequence[str] = (),
    force: bool = False,
    explain: bool = False,
) -> list[str]:
    """Write the location, class, scores, probabilities and warnings of each nonempty row.

    Parameters
    ----------
    model : Model
    path : Path
        A table, an image or a directory of images.
    output : binary file
        Receives UTF-8 CSV. Discard it after an exception: some checks require the whole table.
    options : ReaderOptions
    keep : sequence of str
        Columns to copy to the output.
    force : bool
        Whether to predict although a column fails its checks.
    explain : bool
        Whether to add the columns of `Model.explain`.

    Returns
    -------
    list of str
        Messages for the user: what was skipped, and the warning counts.
    """
    encoder = FeatureEncoder(model.schema, force, options.decimal)
    notes = [NO_CALIBRATION_MESSAGE] if model.calibration is None else []
    classes = np.array(model.classes, object)
    empty_count = 0
    for table in _read_input(model, path, options):
        notes += table.notes
        is_empty = find_empty_rows(table.frame)
        empty_count += int(is_empty.sum())
        if is_empty.all():
            continue
        frame = table.frame.rename_axis(table.frame.index.name or "row")
        if table.frame.index.name is None:
            frame.index += 1
        frame, is_first = frame[~is_empty], not encoder.row_count
        X, warnings = encoder.encode(replace(table, frame=frame))
        class_indices, scores, probabilities = model.classify_features(X)
        names = make_unique_names(frame.columns)
        copied = frame.set_axis(names, axis="columns")[resolve_names("column", keep, names)]
        columns = [
            copied.reset_index(allow_duplicates=True),
            pd.Series(classes[class_indices], name="predicted"),
            scores.add_prefix("score_"),
        ]
        if probabilities is not None:
            columns.append(pd.DataFrame(probabilities, columns=classes).add_prefix("probability_"))
        if explain:
            columns.append(model.explain_features(X, class_indices))
        columns.append(pd.Series(warnings, name="warnings"))
        result = pd.concat(columns, axis="columns").apply(_escape_column)
        result = result.rename(columns=escape_spreadsheet_cell)
        output.write(result.to_csv(index=False, header=is_first, lineterminator="\n").encode())
    encoder.check_columns()
    if empty_count:
        notes.append(f"Skipped {format_count(empty_count, 'empty row')}.")
    return [*dict.fromkeys(notes), *encoder.summarize_issues()]


def _read_input(model: Model, path: Path, options: ReaderOptions) -> Iterable[ParsedTable]:
    if not (path.is_dir() or is_image(path)):
        return read_batches(path, options, model.feature_names)
    if not model.image_settings:
        raise InputError("The model was trained on a table, so it cannot label images.")
    names, X = extract_image_features(path, **model.image_settings)
    return [ParsedTable(pd.DataFrame(X, pd.Index(names, name="image"), list(model.feature_names)))]


def _escape_column(column: pd.Series) -> pd.Series:
    """Escape spreadsheet formulas, once for each distinct value."""
    if column.dtype.kind != "O":
        return column
    codes, values = pd.factorize(column.astype(str))
    escaped = np.array([*map(escape_spreadsheet_cell, values), ""], object)
    return pd.Series(escaped[codes], column.index)
