"""Infer the type of one column: numeric, categorical, or excluded."""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from skewmetric.datasets import limits
from skewmetric.datasets.dataset import Notation
from skewmetric.datasets.inference import identifiers
from skewmetric.datasets.inference.numbers import DURATION_UNITS
from skewmetric.datasets.inference.parsing import NumericColumn, TableParser, merge_spellings
from skewmetric.errors import InputError, format_parameter

_DAY = r"(0?[1-9]|[12]\d|3[01])"
_YEAR = r"(\d\d|\d{4})"
_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)\.?"
)
_DATE = re.compile(
    rf"(\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?|{_DAY}[-/.] ?{_DAY}[-/.] ?{_YEAR}|(19|20)\d\d[-/]\d\d"
    rf"|\d\d?/(19|20)\d\d|\d\d?:\d\d(:\d\d)? ?[ap]m|{_DAY}\.? (de )?[^\W\d]+\.? (de )?\d{{4}}"
    rf"|([a-z]+,? )?({_DAY}\w*\.?[- ])?{_MONTH}[- ]({_DAY}\w*,? )?{_YEAR}|{_DAY}[- ]{_MONTH})"
    r"(( at|[ T,]) ?\d.*|Z)?",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"([<>~]|[A-Z]{3} |[A-Z][a-z/.]{0,2} )?\s*-?\d[\d.,]*(\s+\D{1,12}|[^\dA-Z]{0,6}|[KM])"
    r"|\D{1,4}[\d,]+[.,]\d+\D{0,3}"
)
_INTERVAL = re.compile(r"[<>+≤≥]|\d\s*(-|to)\s*\d| or ")
_MAX_ENUMERATION_SIZE = 20


class Exclusion(StrEnum):
    """The reason why a column is not a feature."""

    EMPTY = "empty"
    DATE = "dates"
    IDENTIFIER = "an identifier"
    ROW_NUMBER = "a row number"
    FREE_TEXT = "an identifier or free text"
    TARGET_COPY = "a recoding of the target"


@dataclass(frozen=True)
class Feature:
    """A column as floats, which are indices into `categories` if it is categorical."""

    values: np.ndarray
    notation: Notation
    categories: tuple[str, ...] | None = None


def infer_feature(
    parser: TableParser, name: str, notation: Notation, keep: bool
) -> Feature | Exclusion:
    """Infer a column's type. `keep` disables the identifier and numeric date checks."""
    dtype = parser.frame[name].dtype
    if dtype.kind == "c":
        raise InputError(f"Column {name!r} holds complex numbers. Save its real parts instead.")
    if dtype.kind == "M":
        return Exclusion.DATE
    if not keep and is_identifier(parser, name, notation):
        return Exclusion.IDENTIFIER
    if isinstance(dtype, pd.CategoricalDtype):
        codes, names = parser.parse_categories(name, notation)
        if not keep and _has_high_cardinality(codes, names):
            return Exclusion.FREE_TEXT
        return encode_categories(name, codes, names, notation)
    column = parser.parse_numbers(name, notation)
    is_invalid = column.is_text | column.has_other_unit
    if is_invalid.any() or column.notation.unit:
        codes, names = parser.parse_categories(name, notation)
        if matches_majority(_DATE, names):
            return Exclusion.DATE
    if not is_invalid.any():
        return _infer_numeric_feature(parser, name, column, keep)
    is_free_text = not keep and _has_high_cardinality(codes, names)
    invalid_names = [names[code] for code in np.unique(codes[is_invalid]) if code >= 0]
    if _is_numeric_with_errors(column, invalid_names, is_free_text):
        unit = column.notation.unit
        raise InputError(
            f"{parser.format_cell(name, int(is_invalid.argmax()))}, but the column appears to hold "
            f"numbers {f'in {unit!r}' if unit else 'without a unit'}. Correct the cell, list the "
            f"value in {format_parameter('missing')}, or list the column in "
            f"{format_parameter('categorical')} or {format_parameter('drop')}."
        )
    if is_free_text:
        return Exclusion.FREE_TEXT
    limits.CATEGORIES.check(len(names), f"Column {name!r}")
    return encode_categories(name, *merge_spellings(codes, names), notation)


def is_identifier(parser: TableParser, name: str, notation: Notation) -> bool:
    """Return True if a column has the name and the values of an identifier."""
    if not identifiers.can_be_identifier(name):
        return False
    codes, names = parser.parse_categories(name, notation)
    if not names or any(re.fullmatch(r"-?\d*[.,]\d+", value) for value in names[:100]):
        return False
    has_digits = matches_majority(re.compile(r"\S*\d\S*|[A-Z]"), names)
    return identifiers.is_named_identifier(name, len(names), int(np.sum(codes >= 0)), has_digits)


def encode_categories(
    name: str, codes: np.ndarray, names: list[str], notation: Notation
) -> Feature | Exclusion:
    """Return the categorical feature for the output of `TableParser.parse_categories`."""
    limits.CATEGORIES.check(len(names), f"Column {name!r}")
    codes, names = sort_categories(codes, names)
    feature = Feature(np.where(codes < 0, np.nan, codes), notation, tuple(names))
    return feature if names else Exclusion.EMPTY


def sort_categories(codes: np.ndarray, names: list[str]) -> tuple[np.ndarray, list[str]]:
    """Sort names, numbers by value, so that the codes do not depend on the row order."""
    try:
        order = np.lexsort((np.array(names, object), np.array(names, float)))
    except ValueError:
        order = np.argsort(np.array(names, object))
    return np.append(np.argsort(order), -1)[codes], [names[index] for index in order]


def matches_majority(pattern: re.Pattern[str], names: list[str]) -> bool:
    """Return True if `pattern` matches more than half of a sample of `names`."""
    sample = names[:1_000]
    return sum(bool(pattern.fullmatch(name[:60])) for name in sample) > len(sample) / 2


def _infer_numeric_feature(
    parser: TableParser, name: str, column: NumericColumn, keep: bool
) -> Feature | Exclusion:
    values, unit = column.values[~np.isnan(column.values)], column.notation.unit
    if not len(values):
        return Exclusion.EMPTY
    if column.ambiguity:
        raise InputError(column.ambiguity)
    if np.isinf(values).any():
        raise InputError(
            f"{parser.format_cell(name, int(np.isinf(column.values).argmax()))}, which is not "
            f"finite. Correct it, or list inf and -inf in {format_parameter('missing')}."
        )
    is_clock = unit in DURATION_UNITS and name.lower() in ("time", "timestamp")
    if not keep and is_clock and np.all(np.diff(values) >= 0):
        return Exclusion.DATE
    if not keep and not unit and identifiers.is_numeric_date(name, values):
        return Exclusion.DATE
    if not keep and not unit and identifiers.is_integer(values):
        if identifiers.is_row_number(name, values):
            return Exclusion.ROW_NUMBER
        if identifiers.resembles_dates(values):
            raise InputError(
                f"{parser.format_cell(name, int(np.nanargmax(column.values)))}, and all its values "
                "can be Unix times or spreadsheet dates. List it in "
                f"{format_parameter('drop')} if they are, or else in {format_parameter('keep')}."
            )
        if identifiers.has_identifier_name(name):
            notation = Notation(missing_values=column.notation.missing_values)
            return encode_categories(name, *parser.parse_categories(name, notation), notation)
    return Feature(column.values, column.notation)


def _is_numeric_with_errors(
    column: NumericColumn, invalid_names: list[str], is_free_text: bool
) -> bool:
    """Distinguish numbers with some invalid cells from text in which some cells are numbers."""
    values = column.values[~np.isnan(column.values) & ~column.has_other_unit]
    distinct_count, unit = len(np.unique(values)), column.notation.unit or ""
    if len(invalid_names) > _MAX_ENUMERATION_SIZE:
        if matches_majority(_QUANTITY, invalid_names):
            return True
        if is_free_text and not unit and identifiers.is_integer(values):  # codes, some with letters
            return False
    elif unit[:1].isalpha() and (
        distinct_count <= 3
        or (distinct_count <= _MAX_ENUMERATION_SIZE and any(map(_INTERVAL.search, invalid_names)))
    ):
        return False  # ordinal labels, as in "1 year", "2 years", "10+ years"
    if not column.is_text.any():  # numbers in several units
        return True
    invalid_count = np.sum(column.is_text | column.has_other_unit)
    return bool(len(values) >= invalid_count or distinct_count > len(invalid_names))


def _has_high_cardinality(codes: np.ndarray, names: list[str]) -> bool:
    row_count = int(np.sum(codes >= 0))
    return len(names) > max(_MAX_ENUMERATION_SIZE, row_count / 2) or len(names) == row_count >= 5
