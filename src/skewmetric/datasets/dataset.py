"""A labeled table in memory, and the interface of its sources."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np


def summarize_class_sizes(class_sizes: list[int]) -> dict[str, int]:
    """Return the row count, the class count, and the minimum and maximum class size."""
    return {
        "rows": sum(class_sizes),
        "classes": len(class_sizes),
        "smallest": min(class_sizes),
        "largest": max(class_sizes),
    }


@dataclass(frozen=True)
class Notation:
    """How the cells of one column are written.

    Parameters
    ----------
    decimal_mark : {".", ","} or None
        None if no cell determines it.
    unit : str or None
        The currency, unit or percent sign of the numbers: "" for none, None if unknown.
    is_unit_optional : bool
        Whether a number without `unit` has the same scale, as for most currency amounts.
    missing_values : tuple of str or None
        The values that denote a missing value. None selects the defaults.
    """

    decimal_mark: str | None = None
    unit: str | None = None
    is_unit_optional: bool = False
    missing_values: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features, labels and their metadata.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
        Floats, with NaN for missing values. A categorical column holds indices into its entry of
        `categories`, and is one-hot encoded inside each fold.
    y : ndarray of shape (n_samples,)
        Indices into `classes`. Every class has at least one row.
    classes, feature_names : tuple of str
    categories : dict
        The category names of each categorical column, by column index.
    positive : tuple of int
        Indices of the positive classes. If empty, the protocol selects them.
    groups : ndarray of shape (n_samples,) or None
        Integer codes. A split never separates the rows of a group.
    notes : tuple of str
        Messages for the user about what was read and excluded.
    is_substitute : bool
        Whether `X` holds other features than the published ones.
    notations : tuple of Notation
        One for each feature, or empty if the dataset was not parsed from a table.
    date_columns : tuple of str
        The columns that were excluded as dates.
    times : dict
        For each column that can order the rows, by name: the rank of each row's time among the
        distinct times, or -1 if it is missing.
    time_column : str or None
        The key of `times` that orders the splits. None selects random splits.
    line_numbers : ndarray of shape (n_samples,) or None
        Each row's line in its file, or its position from 1 if the format has no lines.
    """

    X: np.ndarray
    y: np.ndarray
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
    positive: tuple[int, ...] = ()
    groups: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    is_substitute: bool = False
    notations: tuple[Notation, ...] = ()
    date_columns: tuple[str, ...] = ()
    times: dict[str, np.ndarray] = field(default_factory=dict)
    time_column: str | None = None
    line_numbers: np.ndarray | None = None

    @property
    def size(self) -> dict[str, int]:
        return summarize_class_sizes(np.bincount(self.y).tolist()) | {"features": self.X.shape[1]}

    @cached_property
    def fingerprint(self) -> str:
        """The hash of all data that a prediction depends on."""
        digest = hashlib.sha256(repr((self.X.shape, sorted(self.categories))).encode())
        for array in (self.X, self.y, self.groups):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


@dataclass(kw_only=True)
class Source(ABC):
    """The object that a config in `conf/dataset/` instantiates. The constructor reads no data.

    Parameters
    ----------
    name : str
        The name in reports.
    credit, terms : str
        The citation and the license.
    size : dict, optional
        The expected `Dataset.size`, if it is known before loading.
    table : str, optional
        The source dataset, if several datasets relabel it.
    """

    name: str
    credit: str = ""
    terms: str = ""
    size: dict[str, int] | None = None
    table: str | None = None

    @property
    def origin(self) -> str:
        """The package or URL that provides the data."""
        return ""

    def get_required_extra(self) -> str | None:
        """Return the name of the optional dependency group that `load` requires, if any."""
        return None

    @abstractmethod
    def is_present(self) -> bool:
        """Return True if `load` requires no download."""

    @abstractmethod
    def load(self) -> Dataset:
        """Read the dataset, or raise `DatasetUnavailableError` or `InputError`."""
