"""Parse a column as numbers or as categories. Training and prediction share this code."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewmetric.datasets import limits
from skewmetric.datasets.dataset import Notation
from skewmetric.datasets.inference import numbers
from skewmetric.datasets.inference.names import (
    WHITESPACE,
    convert_to_text,
    make_unique_names,
    parse_numeric_name,
)
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import format_parameter
from skewmetric.validation import check_choice

MISSING_TEXT = (
    *("?", "na", "n/a", "nan", "null", "<null>", "<na>", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
# These can be categories, so they denote a missing value only in numeric columns.
_MISSING_NUMBER = (
    *MISSING_TEXT,
    *("-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "..", "none", "nil", "n.a.", "missing"),
)
_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
_INTEGER_AS_FLOAT = r"-?\d+(\.0+|,00?|([.,]\d+)?[eE]\+\d\d)"
_SAMPLE_CELL_COUNT = 20_000


@dataclass(frozen=True)
class NumericColumn:
    """A column parsed as numbers. `values` is NaN where a cell is missing or not a number."""

    values: np.ndarray
    notation: Notation
    is_text: np.ndarray  # the cell is not a number
    has_other_unit: np.ndarray  # the cell is a number whose unit differs from `notation.unit`
    ambiguity: str = ""  # the error message if the decimal mark is undetermined and matters


class TableParser:
    """Parse the columns of `table`. `decimal` ("point" or "comma") overrides every other mark."""

    def __init__(self, table: ParsedTable, decimal: str | None = None) -> None:
        limits.FEATURES.check(table.frame.shape[1], "The table")
        if decimal not in (None, *_DECIMAL_MARKS):
            check_choice(format_parameter("decimal"), decimal, ("point", "comma"))
        self.decimal_mark = _DECIMAL_MARKS.get(decimal or "")
        self.is_point_default = table.delimiter == ","
        self.frame = table.frame.copy(deep=False)
        self.frame.columns = pd.Index(make_unique_names(table.frame.columns), dtype=object)
        if self.frame.index.name not in ("line", "row"):
            self.frame.index = pd.RangeIndex(1, len(self.frame) + 1, name="row")

    def format_row(self, row: int) -> str:
        """Return the location of the row at index `row`, as in ``line 7``."""
        return f"{self.frame.index.name} {self.frame.index[row]}"

    def format_cell(self, name: str, row: int) -> str:
        """Return the column, value and location of a cell, for an error message."""
        value = convert_to_text(self.frame[name].iloc[row])[:60]
        return f"Column {name!r} has {value!r} in {self.format_row(row)}"

    def parse_numbers(self, name: str, notation: Notation) -> NumericColumn:
        """Parse a column as numbers, and infer the fields of `notation` that are None."""
        column = self.frame[name]
        mark = self.decimal_mark or notation.decimal_mark
        is_text, has_magnitude = np.zeros((2, len(column)), bool)
        units, ambiguity = np.array([""], object), ""
        if column.dtype.kind in "biuf":
            values = column.to_numpy(float, na_value=np.nan)
        elif column.dtype.kind == "m":
            values = column.dt.total_seconds().to_numpy(float, na_value=np.nan)
        elif column.dtype != object and (plain := self._cast_numbers(column, mark)) is not None:
            values = plain
            has_marks = bool(np.any(values != np.floor(values), where=~np.isnan(values)))
            mark = mark or self._table_mark or ("." if has_marks else None)
        else:
            # The decimal mark of the text cells does not apply to a workbook's numeric cells.
            cells = column.to_numpy() if column.dtype == object else ()
            typed = np.flatnonzero([isinstance(cell, Real | Decimal) for cell in cells])
            codes, text = _factorize(extract_text(column))
            codes = np.where(np.isin(np.arange(len(codes)), typed), -1, codes)
            text = pc.if_else(np.isin(np.arange(len(text)), codes), text, None)
            text = mask_values(text, (*_MISSING_NUMBER, *(notation.missing_values or ())))
            mark = mark or self._infer_column_mark(text)
            text = pa.concat_arrays([text, pa.nulls(1, text.type)])  # the target of code -1
            values, units, has_magnitude = numbers.parse_numbers(text, mark or ".")
            booleans = pc.index_in(pc.utf8_lower(text), pa.array(["false", "true"], text.type))
            if booleans.null_count == text.null_count or notation.unit is not None:
                values = np.fmax(values, booleans.to_numpy(zero_copy_only=False))
            is_text = (np.isnan(values) & text.is_valid().to_numpy(zero_copy_only=False))[codes]
            has_mark = numbers.match_pattern(
                text, r"\d,\d" if self.is_point_default else r"\d[.,]\d"
            )
            if (
                mark is None
                and (rows := np.flatnonzero((has_mark & ~np.isnan(values))[codes])).size
            ):
                ambiguity = (
                    f"{self.format_cell(name, rows[0])}, which can have a decimal mark or a "
                    f"thousands separator. Set {format_parameter('decimal')} to point or comma."
                )
            values, units = values[codes], units[codes]
            if len(typed):
                values[typed] = np.asarray(cells)[typed].astype(float)
        if notation.missing_values:
            sentinels = pd.to_numeric(pd.Series(notation.missing_values), errors="coerce")
            values = np.where(np.isin(values, sentinels), np.nan, values)

        has_scale = ~np.isnan(values) & (values != 0)  # zero is the same in every unit
        if notation.unit is None:
            counts = pd.Series(units[has_scale] if len(units) == len(values) else []).value_counts()
            unit = next(filter(numbers.is_currency, counts.index), next(iter(counts.index), ""))
            is_optional = numbers.is_currency(unit) and not has_magnitude.any()
            notation = replace(notation, unit=unit, is_unit_optional=is_optional)
        is_valid = (units == notation.unit) | ((units == "") & notation.is_unit_optional)
        notation = replace(notation, decimal_mark=mark)
        return NumericColumn(values, notation, is_text, has_scale & ~is_valid, ambiguity)

    def parse_categories(self, name: str, notation: Notation) -> tuple[np.ndarray, list[str]]:
        """Return each row's index into the distinct values (-1 if missing), and those values."""
        column = self.frame[name]
        if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "biuf":
            codes, distinct = pd.factorize(column)
            text = pa.array([convert_to_text(value) for value in np.asarray(distinct)], pa.string())
        else:
            codes, text = _factorize(extract_text(column))
        # macOS decomposes accents, and one class can be saved as 10, 10.0 or 1.0e+01.
        is_denormalized = pc.match_substring_regex(text, rf"[^[:ascii:]]|^{_INTEGER_AS_FLOAT}$")
        normalized = [_normalize(value) for value in text.filter(is_denormalized).to_pylist()]
        text = pc.replace_with_mask(text, is_denormalized, pa.array(normalized, text.type))
        missing_values = notation.missing_values
        text = mask_values(text, MISSING_TEXT if missing_values is None else missing_values)
        merged_codes, text = _factorize(text)
        return np.append(merged_codes, -1)[codes], text.to_pylist()

    def _cast_numbers(self, column: pd.Series, mark: str | None) -> np.ndarray | None:
        """Convert a column of unformatted numbers without pattern matching, or return None."""
        text, mark = extract_text(column), mark or self._table_mark
        if mark == ",":
            if pc.any(pc.match_substring(text, ".")).as_py():
                return None
            text = pc.replace_substring(text, ",", ".")
        elif mark is None and not self.is_point_default:
            return None
        text = pc.if_else(pc.is_in(text, pa.array(["?", "NA"], text.type)), None, text)
        try:
            text[:100].cast(pa.float64())  # a failing cast is slow, so try a sample first
            return text.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None

    def _infer_column_mark(self, text: pa.Array) -> str | None:
        marks = numbers.find_decimal_marks(text)
        return marks.pop() if len(marks) == 1 else self._table_mark or ("." if marks else None)

    @cached_property
    def _table_mark(self) -> str | None:
        """The decimal mark that the first rows agree on."""
        head = self.frame.head(max(1, _SAMPLE_CELL_COUNT // self.frame.shape[1])).to_numpy(object)
        text = pa.array([cell.strip() for cell in head.flat if isinstance(cell, str)], pa.string())
        marks = numbers.find_decimal_marks(text)
        return marks.pop() if len(marks) == 1 else None


def merge_spellings(codes: np.ndarray, names: list[str]) -> tuple[np.ndarray, list[str]]:
    """Merge Yes, YES and "yes.", or 1 and +1, into the most frequent. Aa and aa stay distinct."""
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    most_frequent: dict[object, str] = {}
    merged_names = names.copy()
    for index in np.lexsort((np.array(names, object), -counts)):
        name = unicodedata.normalize("NFKC", names[index])
        is_word = re.search(r"[^\W\d]{3}|^no\.?$", name, re.IGNORECASE)
        has_regular_case = name in (name.lower(), name.upper(), name.title(), name.capitalize())
        key = (name.lower() if is_word and has_regular_case else name).removesuffix(".")
        merged_names[index] = most_frequent.setdefault(parse_numeric_name(key), names[index])
    merged_codes, distinct = pd.factorize(np.array(merged_names, object))
    return np.append(merged_codes, -1)[codes], list(distinct)


def extract_text(column: pd.Series) -> pa.Array:
    """Return the cells as trimmed text, with null for empty cells."""
    if isinstance(column.dtype, pd.StringDtype):
        text = pa.array(column.array, from_pandas=True)
        text = text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text
    else:
        cells = column.astype(object).to_numpy(object, na_value="")
        text = pa.array([convert_to_text(cell) for cell in cells], pa.large_string())
    text = pc.utf8_trim(text.cast(pa.large_string()), WHITESPACE)
    is_empty = pc.equal(text, "")
    return pc.if_else(is_empty, None, text) if pc.any(is_empty).as_py() else text


def find_empty_rows(frame: pd.DataFrame) -> np.ndarray:
    """Return a mask of the rows in which every cell is empty."""
    is_empty = np.ones(len(frame), bool)
    for _, column in frame.items():
        if not is_empty.any():
            break
        cells = column[is_empty]
        is_null = cells.isna() if cells.dtype.kind in "biuf" else extract_text(cells).is_null()
        is_empty[is_empty.copy()] = np.asarray(is_null)
    return is_empty


def is_missing_number(text: pa.Array) -> np.ndarray:
    """Return a mask of the cells that are empty or a default spelling of a missing number."""
    return mask_values(text, _MISSING_NUMBER).is_null().to_numpy(zero_copy_only=False)


def mask_values(text: pa.Array, values: Sequence[str]) -> pa.Array:
    """Replace the cells that equal one of `values`, ignoring case, by null."""
    value_set = pa.array(["", *(value.lower() for value in values)], text.type)
    return pc.if_else(pc.is_in(pc.utf8_lower(text), value_set), None, text)


def _normalize(text: str) -> str:
    is_float = re.fullmatch(_INTEGER_AS_FLOAT, text)
    return convert_to_text(float(text.replace(",", ".")) if is_float else text)


def _factorize(text: pa.Array) -> tuple[np.ndarray, pa.Array]:
    encoded = text.dictionary_encode()
    return encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary
