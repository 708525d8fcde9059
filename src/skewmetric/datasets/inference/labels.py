"""Parse the target column, and find the features that restate it."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from skewmetric.datasets.dataset import Notation
from skewmetric.datasets.inference.columns import matches_majority, sort_categories
from skewmetric.datasets.inference.names import find_names
from skewmetric.datasets.inference.numbers import match_pattern
from skewmetric.datasets.inference.parsing import (
    MISSING_TEXT,
    TableParser,
    is_missing_number,
    merge_spellings,
)
from skewmetric.errors import InputError, format_parameter

_FRACTION = re.compile(r"-?\d*[.,]\d+([eE][-+]\d+)?")
_SENTINEL = re.compile(r"(?i)-?99+|-+|unknown|missing")


def select_missing_labels(
    parser: TableParser, name: str, missing_values: Sequence[str], is_categorical: bool
) -> tuple[str, ...]:
    """Return the table-wide `missing_values` that cannot be classes of the target `name`."""
    sentinels = [v for v in missing_values if v.lower() in MISSING_TEXT or _SENTINEL.fullmatch(v)]
    _, classes = parser.parse_categories(name, Notation(missing_values=tuple(sentinels)))
    for index in find_names(missing_values, classes):
        if index >= 0 and not is_categorical:
            raise InputError(
                f"{format_parameter('missing')} would remove class {classes[index]!r} of {name!r}. "
                f"If it is a class, list {name!r} in {format_parameter('categorical')}. Otherwise "
                f"give {format_parameter('missing')} as a mapping from columns to values."
            )
    return tuple(sentinels)


def parse_labels(
    parser: TableParser, name: str, notation: Notation, is_categorical: bool
) -> tuple[np.ndarray, list[str]]:
    """Return each row's index into the sorted classes (-1 if unlabeled), and the classes."""
    codes, classes = parser.parse_categories(name, notation)
    if not classes:
        raise InputError(f"The target {name!r} is empty. Set {format_parameter('target')}.")
    if not is_categorical:
        _check_discrete(name, codes, classes)
        codes, classes = merge_spellings(codes, classes)
        _check_numeric_classes(parser, name, codes, classes)
    if len(classes) == 1:
        raise InputError(
            f"The target {name!r} has only one class, {classes[0]!r}; at least two are required."
        )
    return sort_categories(codes, classes)


def is_target_recoding(values: np.ndarray, y: np.ndarray, class_count: int) -> bool:
    """Return True if `values` map one-to-one to the classes, with NaN ignored or as a value."""
    if len(y) < 10 or len(np.unique(values[: 50 * class_count])) > class_count + 1:
        return False
    for mask in (np.ones(len(y), bool), ~np.isnan(values)):
        distinct, codes = np.unique(values[mask], return_inverse=True)
        if len(distinct) == class_count == len(np.unique(y[mask])) and mask.mean() >= 0.5:
            return len(np.unique(codes * class_count + y[mask])) == class_count
    return False


def _check_discrete(name: str, codes: np.ndarray, classes: list[str]) -> None:
    counts = np.bincount(codes[codes >= 0])
    if len(classes) > 20 and (np.mean(counts == 1) > 0.25 or matches_majority(_FRACTION, classes)):
        raise InputError(
            f"The target {name!r} has {len(classes):,} distinct values in {counts.sum():,} rows, "
            f"such as {classes[0]!r} and {classes[1]!r}, so it appears to be a measurement or an "
            "identifier. Select a column of classes, or bin this one. If these are classes, list "
            f"the column in {format_parameter('categorical')}."
        )


def _check_numeric_classes(
    parser: TableParser, name: str, codes: np.ndarray, classes: list[str]
) -> None:
    """Among numeric classes, a dash or a word that occurs once is a data entry error."""
    text = pa.array(classes)
    is_numeric = match_pattern(text, r"^[-+.\x{2212}]?\d[\d.,]*$")
    is_invalid = ~is_numeric & ((np.bincount(codes[codes >= 0]) == 1) | is_missing_number(text))
    if is_numeric.sum() > 1 and is_invalid.any():
        raise InputError(
            f"{parser.format_cell(name, int(np.argmax(codes == is_invalid.argmax())))}, but its "
            f"other classes are numbers. Correct it, map the column to that value in "
            f"{format_parameter('missing')}, or list the column in "
            f"{format_parameter('categorical')} if the value is a class."
        )
