"""Normalize column and class names, and match parameter values to them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

import numpy as np

from skewmetric.errors import InputError, build_choice_error, format_parameter

WHITESPACE = " \t\r\n\0\x1a\xa0\u200b\u202f\u3000\ufeff"

# YAML parses yes and on as true, and Boolean columns are often saved as 0 and 1.
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


def convert_to_text(value: object) -> str:
    """Format a cell or a parameter value as a text file would: 1.0 is "1"."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return unicodedata.normalize("NFC", text.strip(WHITESPACE))


def convert_to_list(value: Any) -> list[str]:
    """Format a parameter that accepts None, one value or several."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [convert_to_text(item) for item in value]
    return [] if value is None else [convert_to_text(value)]


def make_unique_names(headers: Iterable[object]) -> list[str]:
    """Name columns as pandas does: "Unnamed: 2" for an empty header, "age.1" for a duplicate."""
    names = [
        " ".join(convert_to_text(header).split()) or f"Unnamed: {index}"
        for index, header in enumerate(headers)
    ]
    existing_names, counts = set(names), Counter[str]()
    for index, name in enumerate(names):
        if counts[name]:
            while f"{name}.{counts[name]}" in existing_names:
                counts[name] += 1
            names[index] = f"{name}.{counts[name]}"
        counts[name] += 1
    return names


def find_names(queries: Sequence[str], names: Sequence[str], booleans: bool = False) -> list[int]:
    """Return each query's index in `names`, or -1. An inexact match must be unique."""
    indices = [-1] * len(queries)
    keys: list[Callable[[str], object]] = [str, _fold_case, parse_numeric_name]
    if booleans:
        keys.append(lambda name: _BOOLEANS.get(name.lower(), name))
    for key in keys:
        if -1 not in indices:
            break
        index_by_key: dict[object, int] = {}
        for index, name in enumerate(map(key, names)):
            index_by_key[name] = -1 if name in index_by_key else index
        indices = [
            index if index >= 0 else index_by_key.get(key(query), -1)
            for index, query in zip(indices, queries, strict=True)
        ]
    return indices


def resolve_names(kind: str, value: object, names: Sequence[str]) -> list[str]:
    """Return the `names` that a parameter `value` selects, or raise an error that lists them."""
    queries = convert_to_list(value)
    indices = find_names(queries, names, booleans=True)
    if -1 in indices:
        raise build_choice_error(kind, queries[indices.index(-1)], names)
    return [names[index] for index in indices]


def resolve_column(parameter: str, value: object, names: Sequence[str]) -> str:
    """Return the single column that `parameter` selects."""
    columns = resolve_names(f"{parameter} column", value, names)
    if len(columns) != 1:
        raise InputError(f"{format_parameter(parameter)} takes one column, got {len(columns)}.")
    return columns[0]


def split_words(name: str) -> list[str]:
    """Split a name in any case style into lowercase words."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def parse_numeric_name(name: str) -> Decimal | str:
    """Return the exact number that `name` denotes, or `name` if it is not a number."""
    text = name.replace("\N{MINUS SIGN}", "-")
    return Decimal(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else name


def _fold_case(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(name.removeprefix("# ").removesuffix(".").replace("_", " ").split())
