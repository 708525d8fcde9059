"""Convert data frames and arrays with text, categories and missing values to a float matrix."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from skewmetric.errors import InputError
from skewmetric.validation import check_integer

type Level = float | str

_NUMERIC_KINDS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
_TIME_KINDS = {"datetime64", "datetime", "date", "timedelta64", "timedelta"}


def convert_to_frame(X: ArrayLike) -> pd.DataFrame:
    """Return `X` as a data frame, or raise if it is sparse, empty or not two-dimensional."""
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # NumPy would convert numbers beside text to text
    return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False), copy=False)


def find_levels(frame: pd.DataFrame, categorical_features: Any) -> dict[int, list[Level]]:
    """Return the sorted levels of each column that is listed or holds neither numbers nor times."""
    listed = [] if categorical_features is None else list(categorical_features)
    for index in listed:
        check_integer("Each index in categorical_features", index, 0, frame.shape[1] - 1)
    levels = {}
    for index, (_, column) in enumerate(frame.items()):
        if index in listed or pd.api.types.infer_dtype(column) not in _NUMERIC_KINDS | _TIME_KINDS:
            distinct = set(_factorize_column(column)[1])
            levels[index] = sorted(distinct, key=lambda level: (isinstance(level, str), level))
    return levels


def encode_frame(frame: pd.DataFrame, levels: dict[int, list[Level]]) -> np.ndarray:
    """Return a float64 matrix with NaN for missing values, and level indices or -1 if unseen."""
    X = np.empty(frame.shape, order="F")
    for index, (name, column) in enumerate(frame.items()):
        if index in levels:
            codes, values = _factorize_column(column)
            positions = {level: position for position, level in enumerate(levels[index])}
            X[:, index] = np.array([*(positions.get(value, -1) for value in values), np.nan])[codes]
        else:
            X[:, index] = _convert_to_numbers(name, column)
    return X


def _factorize_column(column: pd.Series) -> tuple[np.ndarray, list[Level]]:
    """Return codes, -1 if missing, and their values. 1 and 1.0 are the same level."""
    try:
        codes, values = pd.factorize(column)
    except TypeError:  # unhashable values
        codes, values = pd.factorize(column.map(str, na_action="ignore"))
    return codes, [_normalize_level(value) for value in values]


def _normalize_level(value: Any) -> Level:
    # Larger integers, such as hashes, would collide as floats.
    is_exact = isinstance(value, Real | np.bool_) and abs(float(value)) < 2**53
    return float(value) if is_exact else str(value)


def _convert_to_numbers(name: Any, column: pd.Series) -> np.ndarray:
    kind = pd.api.types.infer_dtype(column)
    if kind in _TIME_KINDS:
        if not kind.startswith("timedelta"):
            column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
        column = pd.to_timedelta(column).dt.total_seconds()
    try:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"Column {name!r} of X was numeric during fit: {error}.") from error
    if np.isinf(values).any():
        raise InputError(f"Column {name!r} of X contains infinity. Use NaN for a missing value.")
    return values
