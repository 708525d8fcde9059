"""Put the rows of a table in the order of a column of dates or numbers."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from skewmetric.datasets.dataset import Notation
from skewmetric.datasets.inference.numbers import DURATION_UNITS
from skewmetric.datasets.inference.parsing import TableParser
from skewmetric.errors import InputError

_SAMPLE_SIZE = 20
# pandas guesses no format with a year of two digits.
_SHORT_YEAR_FORMATS = [
    separator.join(fields) + clock
    for fields in (("%d", "%m", "%y"), ("%m", "%d", "%y"), ("%d", "%b", "%y"), ("%b", "%y"))
    for separator in "/-. "
    for clock in ("", " %H:%M", " %H:%M:%S")
]
_UNAMBIGUOUS_DATE = re.compile(r"(?=.*\d{4})(?=.*([A-Za-z]{3}|Q[1-4]))")


def rank_times(parser: TableParser, name: str, notation: Notation) -> np.ndarray:
    """Rank the values of a time column.

    Parameters
    ----------
    parser : TableParser
    name : str
        A column of dates or times in one format, or of numbers such as years.
    notation : Notation

    Returns
    -------
    ndarray of shape (n_samples,)
        The index of each row's time among the sorted distinct times, or -1 if it is missing.

    Raises
    ------
    InputError
        If a value is not a time, or the order depends on whether the day precedes the month.
    """
    if parser.frame[name].dtype.kind in "Mm":
        return pd.factorize(parser.frame[name], sort=True)[0]
    column = parser.parse_numbers(name, notation)
    is_invalid = column.is_text | column.has_other_unit
    if not is_invalid.any() and column.notation.unit in ("", *DURATION_UNITS):
        return pd.factorize(column.values, sort=True)[0]

    codes, values = parser.parse_categories(name, notation)
    texts = pd.Series(values, dtype=str)
    interpretations = [_parse_times(texts, date_format) for date_format in _list_formats(texts)]
    ranks = [pd.factorize(t, sort=True)[0] for t in interpretations if t.notna().all()]
    if not ranks:
        is_parsed = max(interpretations, key=pd.Series.count).notna().to_numpy()
        row = int((codes == is_parsed.argmin()).argmax())
        raise InputError(
            f"{parser.format_cell(name, row)}, which is not a date in the format of the other "
            "rows. Write the dates as 2024-01-31."
        )
    if any((other != ranks[0]).any() for other in ranks[1:]):
        raise InputError(
            f"The order of column {name!r} depends on whether the day or the month comes first. "
            "Write the dates as 2024-01-31."
        )
    return np.append(ranks[0], -1)[codes]


def _list_formats(texts: pd.Series) -> list[str]:
    """Return the formats that can apply to the first values."""
    first = texts.iloc[0]
    if re.match(r"\d{4}-\d\d", first):
        return ["ISO8601"]
    is_year_first, is_dotted = first[:4].isdigit(), re.match(r"\d\d?\.", first)
    day_orders = [False] if is_year_first else [True] if is_dotted else [False, True]
    with warnings.catch_warnings(action="ignore"):  # about a guess that contradicts `dayfirst`
        guesses = [guess_datetime_format(first, dayfirst=order) for order in day_orders]
    if _UNAMBIGUOUS_DATE.match(first):
        return ["mixed"]
    sample = texts.head(_SAMPLE_SIZE)
    formats = [*filter(None, guesses)] or [
        date_format
        for date_format in _SHORT_YEAR_FORMATS
        if not date_format.startswith("%m.") and _parse_times(sample, date_format).notna().any()
    ]
    return list(dict.fromkeys(formats)) or ["ISO8601"]


def _parse_times(texts: pd.Series, date_format: str) -> pd.Series:
    return pd.to_datetime(texts, format=date_format, errors="coerce", utc=True)
