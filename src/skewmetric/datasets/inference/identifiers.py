"""Recognize identifiers and numeric dates, which leak the label in files that are sorted by it.

A sorted or unique column is not an identifier for that reason alone, since a price can be both.
"""

import re

import numpy as np

from skewmetric.datasets.inference.names import split_words

_INDEX_NAME = re.compile(r"unnamed: 0(\.\d+)*|index|level_0|__index_level_\d+__|\.\.\.1")
_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier", "mrn"}
_NUMBER_SUFFIX = r"( ?(code|id|key|name|no|nr|num|number|ref|reference))"
_SUBJECT_NAME = re.compile(
    "(id )?(account|client|customer|employee|member|participant|patient|person|respondent|student"
    rf"|subject|user){_NUMBER_SUFFIX}*"
)
_RECORD_NAME = re.compile(
    r"#|idx|(.* )?accession|(case|obs|record|row|sample|serial)|row ?names|(.* )?(booking|case"
    rf"|claim|invoice|loan|obs|order|phone|policy|record|row|sample|serial|sl?|sr|ticket){_NUMBER_SUFFIX}+"
)
_DATE_WORDS = {"date", "datum", "datetime", "timestamp"}
_TIME_WORDS = _DATE_WORDS | {"time", "ts", "epoch", "unix", "at", "on", "created", "updated"}
_UNIX_SECONDS = (6.3e8, 2.2e9)  # 1990 to 2039
_SPREADSHEET_DAYS = (10_000, 73_000)  # 1927 to 2099


def has_identifier_name(name: str) -> bool:
    """Return True for names such as `PassengerId` and `id_client`."""
    words = split_words(name)
    return bool(words) and not _ID_WORDS.isdisjoint((words[0], words[-1]))


def can_be_identifier(name: str) -> bool:
    """Return True if `is_named_identifier` holds for `name` when all values are distinct."""
    return is_named_identifier(name, distinct_count=100, row_count=100, has_digits=True)


def is_named_identifier(name: str, distinct_count: int, row_count: int, has_digits: bool) -> bool:
    """Return True if both the name and the cardinality of a column indicate an identifier."""
    words = " ".join(split_words(name))
    if _SUBJECT_NAME.fullmatch(words):  # with few values, `student` is a flag or a type
        return distinct_count >= (3 if has_digits else 10) or has_identifier_name(name)
    if has_identifier_name(name):  # with few values, `store_id` is a category
        return distinct_count > max(20, row_count / 100) or distinct_count == row_count >= 5
    return bool(_RECORD_NAME.fullmatch(words)) and distinct_count >= 0.9 * row_count


def is_row_number(name: str, values: np.ndarray) -> bool:
    """Return True if integers are so dense that measurements would collide, but these do not."""
    distinct = np.unique(values)
    duplicate_count = len(values) - len(distinct)
    if _INDEX_NAME.fullmatch(name.lower()):  # the index of concatenated frames restarts
        return bool(duplicate_count <= len(values) / 10 or np.mean(np.diff(values) == 1) > 0.5)
    if len(distinct) < 5:
        return False
    if not duplicate_count and distinct[0] in (0, 1) and np.ptp(distinct) == len(values) - 1:
        return True
    differences = np.diff(distinct).clip(max=2**53)
    density = np.gcd.reduce(differences.astype(np.int64)) / np.median(differences)
    expected_count = len(values) * (1 + np.expm1(-density) / density)
    return bool(expected_count >= 14 and duplicate_count <= expected_count / 10)


def resembles_dates(values: np.ndarray) -> bool:
    """Return True if integers can be Unix times, or spreadsheet days from 2000 to 2029."""
    is_recent_day = values.min() >= 36_526 and values.max() <= 47_483
    return bool(is_recent_day or _is_unix_time(values)) and len(np.unique(values)) >= 10


def _is_unix_time(values: np.ndarray) -> bool:
    """Return True if all values are in the range of Unix times, in s, ms, µs or ns."""
    low, high = values.min(), values.max()
    return any(
        _UNIX_SECONDS[0] <= low / s and high / s <= _UNIX_SECONDS[1] for s in (1, 1e3, 1e6, 1e9)
    )


def is_numeric_date(name: str, values: np.ndarray) -> bool:
    """Return True for 20240131, and for Unix times and spreadsheet days under a date's name."""
    words = [word for word in split_words(name) if not word.isdigit()]
    if words[-2:] == ["to", "date"]:  # a cumulative amount
        return False
    has_date_name = not _DATE_WORDS.isdisjoint(words[:1] + words[-1:])
    if values.min() >= 1900_01_01 and values.max() <= 2100_12_31:
        months, days = values // 100 % 100, values % 100
        is_valid = np.isin(months, range(1, 13)) & np.isin(days, range(1, 32))
        return bool(is_valid.all()) and (has_date_name or len(np.unique(values)) >= 10)
    if _is_unix_time(values):
        return not _TIME_WORDS.isdisjoint(words)
    is_in_range = _SPREADSHEET_DAYS[0] <= values.min() and values.max() <= _SPREADSHEET_DAYS[1]
    has_cents = not is_integer(values) and np.allclose(values, values.round(2), rtol=0)
    return has_date_name and is_in_range and not has_cents


def is_integer(values: np.ndarray) -> bool:
    """Return True if all values other than NaN are integers."""
    return not any((np.floor(sample) < sample).any() for sample in (values[:100], values))
