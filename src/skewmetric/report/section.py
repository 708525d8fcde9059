"""The return value of a reporter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import Claim
from skewmetric.report.figures import FigureSpec
from skewmetric.report.tables import Table


@dataclass(frozen=True, eq=False)
class Section:
    """The content of a report, as unescaped text.

    Parameters
    ----------
    title : str
    text : sequence of str
        Paragraphs. The first also describes the experiment in the index.
    tables : sequence of Table
    figures : sequence of FigureSpec
    claims : sequence of Claim
    comparison : DataFrame or None
        Rows of `published_comparison.csv`, with at least the columns `table`, `dataset`,
        `method`, `published`, `reproduced` and `verdict`.
    """

    title: str
    text: Sequence[str] = ()
    tables: Sequence[Table] = ()
    figures: Sequence[FigureSpec] = ()
    claims: Sequence[Claim] = ()
    comparison: pd.DataFrame | None = None


type Reporter = Callable[[Results, Path], Section]
