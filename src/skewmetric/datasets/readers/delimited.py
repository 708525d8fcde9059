"""Delimited text. CleverCSV detects the dialect, and Arrow parses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from clevercsv import Detector
from pyarrow import csv as arrow_csv

from skewmetric.datasets import limits
from skewmetric.datasets.inference.names import WHITESPACE
from skewmetric.datasets.inference.numbers import parse_any_numbers
from skewmetric.datasets.inference.parsing import find_empty_rows
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.datasets.readers.header import HEAD_ROW_COUNT, extract_table, find_header
from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.errors import InputError, format_parameter
from skewmetric.text import format_list

BATCH_CHARACTERS = 2**22
_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
_NO_DELIMITER = "\x1f"
_MAX_INVALID_ROWS = 1_000_000
_MAX_FOOTNOTES = 20


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quote: str

    def split_lines(self, lines: list[str]) -> list[list[str]]:
        return list(csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote))

    def remove_padding(self, text: str) -> str:
        """Remove the spaces that Arrow would parse as fields, or that precede an opening quote."""
        if self.delimiter == " ":
            return re.sub(r"(?m)^ | $", "", re.sub("  +", " ", text))
        padded = re.escape(f"{self.delimiter} {self.quote}")
        # Two quotes followed by text are an escaped quote inside a cell.
        opening = rf"{padded}(?!{self.quote}[^{re.escape(self.delimiter)}\n])"
        return re.sub(opening, lambda _: self.delimiter + self.quote, text)


def read_delimited(
    path: Path, encoding: str, options: ReaderOptions, feature_names: Sequence[str]
) -> Iterator[ParsedTable]:
    """Read every cell as text. See `dispatch.read_batches` for the parameters."""
    blocks = _read_blocks(path, encoding, BATCH_CHARACTERS if feature_names else -1)
    text = next(blocks).removeprefix("\ufeff")
    head = [match[0] for match in islice(re.finditer(r".*\n|.+", text), HEAD_ROW_COUNT)]
    dialect = _detect_dialect(head, options.delimiter, feature_names)
    head = [dialect.remove_padding(line) for line in head]
    limits.FEATURES.check(max(line.count(dialect.delimiter) + 1 for line in head), path)
    # Weight each row by its field count, so that titles have little influence.
    rows = dialect.split_lines(head[(options.header or 1) - 1 :] or head)
    weights = Counter(len(row) for row in rows for _ in row)
    width = max(weights, key=lambda length: (weights[length], length))

    first_line, header, header_row, footnotes = 1, 0, None, dict[int, str]()
    for block in chain([text], blocks):
        limits.CELLS.check(block.count("\n") * width, path)
        grid, invalid_rows = _parse_block(block, dialect, width, first_line, path)
        first_line += block.count("\n")
        if header_row is None:
            grid = _restore_header(grid, invalid_rows, dialect, head, options.header)
            start = next(iter(grid.index[~find_empty_rows(grid)]), 0)
            has_title = any(n < start and row[0] != "#" for n, row in invalid_rows.items())
            if options.header in invalid_rows:
                raise _build_row_error(path, options.header, invalid_rows, dialect, width)
            header = find_header(grid, options.header, feature_names, has_title)
            header_row = grid.loc[header:header]
            # Without a header, a short line of numbers above the first row is not a title.
            invalid_rows = {
                line: row
                for line, row in invalid_rows.items()
                if line > (header or start)
                or (not header and np.isfinite(_parse_fields(row, dialect)).mean() > 0.5)
            }
        else:
            grid = pd.concat([header_row, grid])
        table = extract_table(grid, header, options.header is None and not feature_names)
        end = max(table.frame.index[~find_empty_rows(table.frame)], default=header)
        invalid_rows, footnotes = footnotes | invalid_rows, {}
        for line, row in invalid_rows.items():
            fields = _parse_fields(row, dialect)
            if row.startswith("# ") or (row[0] == "#" and len(fields) == 1):
                continue
            is_separate = line > end + 1 or (line > end and len(fields) == 1)
            if not is_separate or np.isfinite(fields[0]) or len(footnotes) >= _MAX_FOOTNOTES:
                raise _build_row_error(path, line, invalid_rows, dialect, width)
            footnotes[line] = row  # an error if the next block has rows
        if invalid_rows:
            table.notes.append(
                f"Skipped comments and footnotes in lines: {format_list(invalid_rows)}."
            )
        table.delimiter = "," if dialect.delimiter == _NO_DELIMITER else dialect.delimiter
        yield table


def _read_blocks(path: Path, encoding: str, size: int) -> Iterator[str]:
    """Yield blocks of about `size` characters that end with a line outside quotes."""
    with path.open(encoding=encoding) as file:
        while block := file.read(size) + file.readline():
            lines, quote_count = [block], block.count('"')
            while quote_count % 2 and len(lines) < 10_000 and (line := file.readline()):
                lines.append(line)
                quote_count += line.count('"')
            yield "".join(lines)


def _detect_dialect(
    head: list[str], delimiter: str | None, feature_names: Sequence[str]
) -> _Dialect:
    hint = f"Set {format_parameter('delimiter')} to a character or to: {format_list(_DELIMITERS)}."
    if delimiter is not None:
        delimiter = _DELIMITERS.get(delimiter, str(delimiter))
        if len(delimiter) != 1:
            raise InputError(f"The delimiter {delimiter!r} is invalid. {hint}")
    elif len(feature_names) == 1 and head and head[0].strip() == feature_names[0]:
        delimiter = _NO_DELIMITER
    sample = "".join(line for line in head if line.strip())[:30_000]
    if not sample:
        raise InputError("The file holds no table.")
    detected = Detector().detect(
        sample[: sample.rfind("\n") + 1] or sample,
        delimiters=[delimiter] if delimiter else list(_DELIMITERS.values()),
    )
    if detected is None and delimiter is None:
        raise InputError(f"The field delimiter is ambiguous. {hint}")
    # The first quoted cell can follow the sample.
    quote = "'" if detected and detected.quotechar == "'" else '"'
    return _Dialect(delimiter or (detected and detected.delimiter) or _NO_DELIMITER, quote)


def _parse_block(
    text: str, dialect: _Dialect, width: int, first_line: int, path: Path
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Return the rows that have `width` fields and the text of the others, by line number."""
    invalid_rows: dict[int, str] = {}

    def record_invalid_row(row: arrow_csv.InvalidRow) -> str:
        invalid_rows[row.number - 1] = row.text
        return "skip" if len(invalid_rows) < _MAX_INVALID_ROWS else "error"

    names = [str(index) for index in range(width)]
    grid = arrow_csv.read_csv(
        pa.py_buffer(dialect.remove_padding(text).encode()),
        # Arrow reports row numbers only on a single thread.
        arrow_csv.ReadOptions(use_threads=False, block_size=2**25, column_names=names),
        arrow_csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quote,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=record_invalid_row,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    ).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    line_counts = np.ones(len(grid) + len(invalid_rows), int)
    valid_indices = np.delete(np.arange(len(line_counts)), list(invalid_rows))
    if text.count("\n") + (not text.endswith("\n")) > len(line_counts):  # multiline cells
        line_counts[valid_indices] += sum(
            grid[name].str.count("\n").to_numpy(int) for name in names
        )
        line_counts[list(invalid_rows)] += np.array(
            [r.count("\n") for r in invalid_rows.values()], int
        )
    lines = first_line + np.cumsum(line_counts) - line_counts
    grid.index = pd.Index(lines[valid_indices])
    invalid_rows = {int(lines[index]): row for index, row in invalid_rows.items()}

    unclosed = [line for line, row in invalid_rows.items() if "\n" in row.strip()]
    if len(grid) and "\n" in grid.iloc[-1, -1].strip() and text.rstrip()[-1] != dialect.quote:
        unclosed.append(grid.index[-1])
    if line := next((line for line in unclosed if line > grid.index.min()), None):
        raise InputError(f"Line {line} of {path} opens a quote and does not close it.")
    if empty := [
        n for n, row in invalid_rows.items() if not row.strip(WHITESPACE + dialect.delimiter)
    ]:
        grid = grid.reindex(grid.index.union(empty), fill_value="")
    return grid, {line: row for line, row in invalid_rows.items() if line not in grid.index}


def _parse_fields(row: str, dialect: _Dialect) -> np.ndarray:
    return parse_any_numbers(pa.array([field.strip() for field in dialect.split_lines([row])[0]]))


def _restore_header(
    grid: pd.DataFrame,
    invalid_rows: dict[int, str],
    dialect: _Dialect,
    head: list[str],
    header: int | None,
) -> pd.DataFrame:
    """Move a header that has one field more or fewer from `invalid_rows` into the grid."""
    line = header or next(iter(grid.index[~find_empty_rows(grid)]), 0) - 1
    if header == 0 or line not in invalid_rows or line + 1 not in grid.index or line >= len(head):
        return grid
    names, cells = dialect.split_lines([invalid_rows[line]])[0], list(grid.loc[line + 1])
    if np.isnan(_parse_fields(head[line], dialect)).all():
        return grid
    if len(names) == len(cells) + 1 and (names[0] == "#" or not names[-1].strip()):
        names.pop(0 if names[0] == "#" else -1)
    elif len(names) == len(cells) - 1 and not cells[-1].strip():
        names.append("")
    elif len(names) == len(cells) - 1 and head[line].startswith(dialect.quote):
        names.insert(0, "")  # R quotes its row names, and writes no header for them
    else:
        return grid
    del invalid_rows[line]
    row = pd.DataFrame([names], [line], grid.columns, "string[pyarrow]")
    return pd.concat([row, grid]).sort_index()


def _build_row_error(
    path: Path, line: int, invalid_rows: dict[int, str], dialect: _Dialect, width: int
) -> InputError:
    row = invalid_rows[line]
    return InputError(
        f"Line {line} of {path} has {len(dialect.split_lines([row])[0])} fields where others have "
        f"{width}: {row[:60]!r}. Correct it, or set {format_parameter('delimiter')} if the "
        f"delimiter is not {dialect.delimiter!r}."
    )
