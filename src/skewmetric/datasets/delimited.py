"""Delimited text whose layout is declared in a config."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from skewmetric.datasets.published import PublishedSource
from skewmetric.datasets.readers.archives import check_gzip


@dataclass(kw_only=True)
class DelimitedSource(PublishedSource):
    """A dataset in delimited text files, plain or gzipped.

    Parameters
    ----------
    target : str
        The label column.
    columns : list of str
        Column names, for files without a header.
    separator : str
        The field delimiter, or a regular expression.
    drop : list of str
        Columns that are not features.
    """

    target: str
    columns: Sequence[str] = ()
    separator: str = ","
    drop: Sequence[str] = ()

    def _read_text(self, path: Path, **options: Any) -> pd.DataFrame:
        """Parse one file. `options` are passed to `pandas.read_csv`."""
        is_regex = len(self.separator) > 1 and self.separator != r"\s+"
        options["engine"] = "python" if is_regex else "c"  # pandas warns if it has to choose.
        with self._convert_parser_errors(path):
            if path.suffix == ".gz":
                check_gzip(path, path.name)
            frame: pd.DataFrame = pd.read_csv(
                path, sep=self.separator, names=list(self.columns) or None, **options
            )
        return frame
