"""The interface between the readers and column inference."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass
class ParsedTable:
    """A table whose cells are not interpreted yet.

    Parameters
    ----------
    frame : DataFrame
        Column names can be empty or duplicated. An index named "line" holds line numbers, and an
        index named "row" positions from 1. Any other index is ignored.
    target : str or None
        The target column that the format declares.
    excluded_columns : dict
        The columns that the format declares not to be features, each with the reason.
    notes : list of str
        Messages for the user.
    delimiter : str
        The field delimiter. Any other than a comma makes decimal commas plausible.
    """

    frame: pd.DataFrame
    target: str | None = None
    excluded_columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    delimiter: str = ","
