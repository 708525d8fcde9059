"""The libsvm (SVMlight) format."""

import re
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import pandas as pd

from skewmetric.datasets import limits
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import InputError

_LINE = re.compile(r"[+-]?[\d.]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*")


def is_libsvm(head: str) -> bool:
    """Return True if the first lines each hold a label and index:value pairs."""
    lines = [line.partition("#")[0].strip() for line in head.split("\n")[:20]]
    lines = list(filter(None, lines[:-1] or lines))
    return any(":" in line for line in lines) and all(map(_LINE.fullmatch, lines))


def read_libsvm(path: Path, encoding: str, feature_names: Sequence[str]) -> ParsedTable:
    """Read the label as `column_1`, and index i as `feature_i`. Omitted entries are zeros."""
    from sklearn.datasets import load_svmlight_file

    text = path.read_text(encoding).removeprefix("\ufeff")
    try:
        X, y = load_svmlight_file(BytesIO(text.encode()), zero_based=True)
    except ValueError as error:
        raise InputError(f"{path} is not valid libsvm data: {error}.") from None
    limits.FEATURES.check(X.shape[1], path)
    limits.CELLS.check(X.shape[0] * X.shape[1], path)
    lines = enumerate(text.split("\n"), 1)
    index = pd.Index([n for n, line in lines if line.partition("#")[0].strip()], name="line")
    frame = pd.DataFrame(X.toarray(), index).add_prefix("feature_")
    if 0 not in X.indices:  # the indices start at 1
        frame = frame.iloc[:, 1:]
    omitted = [name for name in feature_names if re.fullmatch(r"feature_\d+", name)]
    frame = frame.reindex(columns=frame.columns.union(omitted, sort=False), fill_value=0.0)
    return ParsedTable(pd.concat([pd.Series(y, index, name="column_1"), frame], axis=1), "column_1")
