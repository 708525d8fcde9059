"""The content of a table, independent of the output format."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from skewmetric.report.escape import replace_control_characters, sanitize_file_stem
from skewmetric.report.formatting import MISSING
from skewmetric.report.stats import round_for_ties

_MAX_NUMBER_LENGTH = 30


class Cell(NamedTuple):
    """A formatted table cell."""

    text: str
    is_bold: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """A table of unescaped text and numbers. The index of a frame is not written.

    Parameters
    ----------
    name : str
        The stem of the file names.
    title : str
    data : DataFrame
        The content of the CSV file.
    note : str
        The caption.
    display_frame : DataFrame or None
        Replaces `data` in every format but CSV, for example to join numbers in one cell.
    bold_cells : collection of (int, str)
        Row positions and column names in the displayed frame.
    digits : int
        Decimal places of displayed floats.
    in_terminal, in_page : bool
        Whether the terminal summary and report.html include the table.
    footer_row_count : int
        Final rows that summarize the others. LaTeX draws a rule above them, and scales such a
        table to one page however long it is.
    """

    name: str
    title: str
    data: pd.DataFrame
    note: str = ""
    display_frame: pd.DataFrame | None = None
    bold_cells: Collection[tuple[int, str]] = ()
    digits: int = 3
    in_terminal: bool = True
    in_page: bool = True
    footer_row_count: int = 0

    @property
    def stem(self) -> str:
        """The file name without its extension."""
        return sanitize_file_stem(self.name)

    @property
    def _frame(self) -> pd.DataFrame:
        return self.data if self.display_frame is None else self.display_frame

    @cached_property
    def header(self) -> list[str]:
        """The displayed column names."""
        return [replace_control_characters(name) for name in self._frame.columns]

    @cached_property
    def rows(self) -> list[list[Cell]]:
        """The displayed cells."""
        bold_cells, names = set(self.bold_cells), list(self._frame.columns)
        return [
            [
                Cell(self._format_value(value), (index, name) in bold_cells)
                for name, value in zip(names, row, strict=True)
            ]
            for index, row in enumerate(self._frame.itertuples(index=False, name=None))
        ]

    @cached_property
    def right_aligned(self) -> list[bool]:
        """For each column, whether all its cells are numeric."""
        return [all(_is_numeric(row[j].text) for row in self.rows) for j in range(len(self.header))]

    def _format_value(self, value: object) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if pd.isna(value):
            return MISSING
        if isinstance(value, Real) and not isinstance(value, int | np.integer):
            return f"{value:z.{self.digits}f}"
        return replace_control_characters(value)


def find_row_maxima(frame: pd.DataFrame) -> set[tuple[int, str]]:
    """Locate the largest numbers of each row, for `Table.bold_cells`."""
    numbers = round_for_ties(frame.select_dtypes("number"))
    rows, columns = np.nonzero(numbers.eq(numbers.max(axis=1), axis=0).to_numpy())
    return set(zip(rows.tolist(), numbers.columns[columns], strict=True))


def _is_numeric(text: str) -> bool:
    is_number = len(text) <= _MAX_NUMBER_LENGTH and text.lstrip("+-<")[:1].isdigit()
    return is_number or text in (MISSING, "not run", "")
