"""Weka's ARFF format, and KEEL's dialect of it, which ARFF libraries reject."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.datasets import limits
from skewmetric.datasets.inference.columns import Exclusion
from skewmetric.datasets.inference.names import parse_numeric_name
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|([a-z]+))")
_FIELD = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,]+")
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_WEIGHT = re.compile(r"(?<=\S)[\s,]*\{\s*[\d.eE+-]+\s*\}$")
_SPARSE_FIELD = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]*)")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_MISSING = ("?", "<null>", "")
_NUMERIC_TYPES = ("numeric", "real", "integer")


def is_arff(head: str) -> bool:
    """Return True if the text starts, after any comments, with an ARFF declaration."""
    return bool(re.match(r"(?i)(?:\s|%.*)*+@(relation|attribute)\s", head))


def read_arff(path: Path, encoding: str | None = None) -> ParsedTable:
    """Read an ARFF or KEEL file.

    Parameters
    ----------
    path : Path
    encoding : str or None
        None means UTF-8.

    Returns
    -------
    ParsedTable
        Numeric attributes are floats, and nominal attributes pandas categories. The target is
        KEEL's output, or else the last attribute.
    """
    text = path.read_text(encoding or "utf-8").removeprefix("\ufeff")
    lines = {
        number: content
        for number, line in enumerate(text.split("\n"), 1)
        if (content := (_COMMENT.sub(r"\1", line) if "%" in line else line).strip())
    }
    start = next((n for n, line in lines.items() if line.lower().startswith("@data")), 0)
    header = "\n".join(lines.pop(number) for number in list(lines) if number <= start)
    attributes = _ATTRIBUTE.findall(header)
    if not attributes:
        raise InputError(
            f"{path} is not ARFF or KEEL data: it lacks @attribute or @data lines. "
            "If it is delimited text, change its file extension to .csv."
        )
    limits.FEATURES.check(len(attributes), path)
    limits.CELLS.check(len(lines) * len(attributes), path)
    names = [_unquote(name) for name, _, _ in attributes]
    types = [type_name.lower() for _, _, type_name in attributes]
    if "relational" in types:
        raise InputError(f"{path} has a relational attribute, which is not supported.")
    declared = [_split_fields(values) if values else [] for _, values, _ in attributes]
    # A sparse row omits zeros, and the zero of a nominal attribute is its first value.
    zeros = [values[0] if values else "0" for values in declared]

    rows, notes = [], set()
    for number, line in lines.items():
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            notes.add("Ignored the instance weights: every row counts once.")
            line = line[: weight.start()]
        try:
            rows.append(_parse_row(line, zeros))
        except ValueError as error:
            raise InputError(
                f"Line {number} of {path} does not match the header: {error}."
            ) from None
    cells = np.array(rows, object).reshape(len(rows), len(names))
    columns = {}
    for index, name in enumerate(names):
        codes, fields = pd.factorize(cells[:, index])
        categories = {parse_numeric_name(v): v for v in map(_unquote, declared[index])}
        categories |= {value: value for value in map(_unquote, declared[index])}
        values: list[object] = []
        try:
            for field in fields:
                values.append(_parse_value(field.strip(), types[index], categories))
        except ValueError, KeyError:
            raise InputError(
                f"Line {list(lines)[np.argmax(codes == len(values))]} of {path} has {field!r} for "
                f"{name!r}, which is not {'a declared value' if categories else 'a number'}."
            ) from None
        dtype = "category" if categories else float if types[index] in _NUMERIC_TYPES else "str"
        columns[index] = pd.Series(values, dtype=dtype).array.take(codes)
    frame = pd.DataFrame(columns, pd.Index(list(lines), name="line")).set_axis(names, axis=1)

    outputs = _parse_name_list("output", header, names) or names[-1:]
    inputs = set(_parse_name_list("input", header, names) or set(names) - set(outputs[1:]))
    excluded: dict[str, str] = {n: "not an input" for n in names if n not in inputs}
    excluded |= {n: Exclusion.DATE for n, kind in zip(names, types, strict=True) if kind == "date"}
    return ParsedTable(frame, outputs[0] if len(outputs) == 1 else None, excluded, list(notes))


def _parse_name_list(keyword: str, header: str, names: list[str]) -> list[str]:
    """Return the attributes in KEEL's @inputs or @outputs line."""
    match = re.search(rf"(?im)^@{keyword}s?[ \t]+(.*)", header)
    listed = [_unquote(field).lower() for field in _TOKEN.findall(match[1])] if match else []
    return [name for name in names if name.lower() in listed]


def _split_fields(line: str) -> list[str]:
    if "," not in line:
        return _TOKEN.findall(line)
    return _FIELD.findall(line) if "'" in line or '"' in line else line.split(",")


def _parse_row(line: str, zeros: list[str]) -> list[str]:
    if not line.startswith("{"):
        fields = _split_fields(line)
        if len(fields) < len(zeros):  # commas and whitespace can be mixed
            fields = max(fields, _TOKEN.findall(line), key=len)
        if len(fields) != len(zeros):
            raise ValueError(f"it has {len(fields)} values for {len(zeros)} attributes")
        return fields
    fields = zeros.copy()
    for index, field in _SPARSE_FIELD.findall(line):
        if int(index) >= len(zeros):
            raise ValueError(f"there is no attribute {index}")
        fields[int(index)] = field
    return fields


def _parse_value(field: str, type_name: str, categories: dict) -> object:
    if field in _MISSING:
        return None
    value = _unquote(field)
    if categories:
        return categories[value if value in categories else parse_numeric_name(value)]
    return float(value) if type_name in _NUMERIC_TYPES else value


def _unquote(field: str) -> str:
    field = field.strip()
    if field[:1] not in "'\"" or not re.fullmatch(_QUOTED, field):
        return field
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), field[1:-1])
