"""Build a `Dataset` from a table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from skewmetric.datasets import limits
from skewmetric.datasets.dataset import Dataset, Notation
from skewmetric.datasets.inference import columns, labels
from skewmetric.datasets.inference.columns import Exclusion, Feature
from skewmetric.datasets.inference.names import convert_to_list, resolve_column, resolve_names
from skewmetric.datasets.inference.parsing import TableParser, find_empty_rows
from skewmetric.datasets.inference.summary_rows import find_summary_rows
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.datasets.inference.times import rank_times
from skewmetric.errors import InputError, format_parameter
from skewmetric.text import format_count, format_list

_MIN_GROUP_COUNT = 5
_MAX_MISSING_DATE_RATE = 0.1


def build_dataset(
    table: ParsedTable | pd.DataFrame,
    target: object = None,
    positive: object = (),
    drop: object = (),
    group: object = None,
    *,
    time: object = None,
    keep: object = (),
    categorical: object = (),
    decimal: str | None = None,
    missing: object = None,
) -> Dataset:
    """Infer the column types, and exclude the rows and columns that must not be learned from.

    Parameters
    ----------
    table : ParsedTable or DataFrame
        It is not modified, and its index is never a feature.
    target : name
        The column of classes. None selects the one that the file format declares.
    positive : class or list of classes
        The positive classes for precision, recall and F-measure.
    drop : name or list of names
        Columns to exclude.
    group : name, None or False
        The column whose equal values stay on one side of every split. It is not a feature. None
        selects an identifier column with repeated values, if there is one. False disables that.
    time : name or None
        The column of dates or numbers that orders the splits. It is not a feature, unless it is
        numeric and in `keep`. With it, no group is inferred.
    keep : name or list of names
        Columns to use although they resemble identifiers, numeric dates or the target.
    categorical : name or list of names
        Columns whose values are categories, exactly as written.
    decimal : {"point", "comma"} or None
        The decimal mark of numbers that are stored as text. None infers it.
    missing : value, list of values, or mapping from column to values
        The values that denote a missing value, such as -999.

    Returns
    -------
    Dataset
    """
    table = table if isinstance(table, ParsedTable) else ParsedTable(table)
    parser, notes = TableParser(table, decimal), list(table.notes)
    _remove_rows(parser, find_empty_rows(parser.frame))
    names = list(parser.frame.columns)
    if parser.frame.empty:
        raise InputError("The table has no rows of data.")
    target = _resolve_target(table.target if target is None else target, names, notes)
    # The command line passes column names, and so also false, as text.
    is_ungrouped = str(group).lower() == "false" and group not in names
    group_name = None if group is None or is_ungrouped else resolve_column("group", group, names)
    if group_name == target:
        raise InputError(f"{target!r} cannot be both the target and the group.")
    time_name = None if time is None else resolve_column("time", time, names)
    if time_name == target:
        raise InputError(f"{target!r} cannot be both the target and the time.")
    dropped_names = set(resolve_names("column to drop", drop, names))
    if f"{target}.1" in set(names) - dropped_names:
        raise InputError(
            f"Two columns are named {target!r}. Rename the second, or list '{target}.1' in "
            f"{format_parameter('drop')}."
        )
    forced_names = set(resolve_names("column to keep", keep, names))
    categorical_names = set(resolve_names("categorical column", categorical, names))
    is_categorical = target in categorical_names
    notations = _build_notations(parser, missing, target, is_categorical)
    excluded = {n: reason for n, reason in table.excluded_columns.items() if n not in forced_names}
    excluded |= {name: "as requested" for name in names if name in dropped_names}
    role_names = (target, group_name, None if time_name in forced_names else time_name)
    names = [name for name in names if name not in role_names]
    excluded = {name: excluded[name] for name in names if name in excluded}

    if target not in forced_names:
        candidates = [n for n in names if n not in excluded and n not in categorical_names]
        is_summary = find_summary_rows(parser, target, candidates, is_categorical)
        if is_summary.any():
            locations = format_list(map(parser.format_row, np.flatnonzero(is_summary).tolist()))
            notes.append(f"Skipped totals and footnotes: {locations}.")
        _remove_rows(parser, is_summary)
    y, classes = labels.parse_labels(parser, target, notations[target], is_categorical)
    positive_indices = find_positive_indices(positive, classes)
    if (y < 0).any():
        notes.append(f"Excluded {np.sum(y < 0):,} of {len(y):,} rows, which have no label.")
        _remove_rows(parser, y < 0)
        y = y[y >= 0]

    features: dict[str, Feature] = {}
    for name in [name for name in names if name not in excluded]:
        if name in categorical_names:
            codes, categories = parser.parse_categories(name, notations[name])
            column = columns.encode_categories(name, codes, categories, notations[name])
        else:
            column = columns.infer_feature(parser, name, notations[name], name in forced_names)
        if isinstance(column, Exclusion):
            excluded[name] = column
        elif name not in forced_names and labels.is_target_recoding(column.values, y, len(classes)):
            excluded[name] = Exclusion.TARGET_COPY
        else:
            features[name] = column
    groups = None
    if group is None:
        candidate_notations = {name: notations[name] for name in excluded}
        group_name = _infer_group(parser, candidate_notations, time is not None, notes)
    if group_name is not None:
        groups = _parse_groups(parser, group_name, notations[group_name], group is None, notes)
        excluded.pop(group_name, None)
    notes += _describe_exclusions(excluded)
    date_columns = tuple(name for name in excluded if excluded[name] == Exclusion.DATE)
    if time_name is None:
        times = _rank_dates(parser, {name: notations[name] for name in date_columns}, notes)
    else:
        times = {time_name: _rank_time_column(parser, time_name, notations[time_name], notes)}
    if not features:
        raise InputError(" ".join([f"No feature remains besides the target {target!r}.", *notes]))
    encoded_count = sum(len(f.categories) if f.categories else 1 for f in features.values())
    limits.FEATURES.check(encoded_count, "The one-hot encoded table")

    X = np.ascontiguousarray(np.array([f.values for f in features.values()], dtype=float).T)
    return Dataset(
        X=X,
        y=y,
        classes=tuple(classes),
        feature_names=tuple(features),
        categories={i: f.categories for i, f in enumerate(features.values()) if f.categories},
        positive=positive_indices,
        groups=groups,
        notes=(*_describe_features(y, target, classes, features), *notes),
        notations=tuple(feature.notation for feature in features.values()),
        date_columns=date_columns,
        times=times,
        time_column=time_name,
        line_numbers=parser.frame.index.to_numpy(),
    )


def find_positive_indices(positive: object, classes: Sequence[str]) -> tuple[int, ...]:
    """Return the indices of the `classes` that the `positive` parameter selects."""
    indices = {classes.index(name) for name in resolve_names("positive class", positive, classes)}
    if len(indices) == len(classes):
        raise InputError(f"{format_parameter('positive')} lists every class; omit at least one.")
    return tuple(sorted(indices))


def _remove_rows(parser: TableParser, mask: np.ndarray) -> None:
    if mask.any():
        parser.frame = parser.frame[~mask]


def _resolve_target(target: object, names: list[str], notes: list[str]) -> str:
    """Find the target. An error includes the reader's notes, which can show the cause."""
    if target is None:
        message = f"Set {format_parameter('target')} to one of: {format_list(names, 200)}."
    else:
        try:
            return resolve_column("target", target, names)
        except InputError as error:
            message = str(error)
    raise InputError(" ".join([message, *notes]))


def _build_notations(
    parser: TableParser, missing: object, target: str, is_categorical: bool
) -> dict[str, Notation]:
    """Return each column's notation, with only `missing_values` set."""
    names = list(parser.frame.columns)
    # A declared category, such as NA in an ARFF header, is not a missing value.
    values: dict[str, tuple[str, ...]] = {
        name: ("?", "nan", "<null>")
        for name, dtype in zip(names, parser.frame.dtypes, strict=True)
        if isinstance(dtype, pd.CategoricalDtype)
    }
    if isinstance(missing, Mapping):
        for key, value in missing.items():
            values[resolve_column("missing", key, names)] = tuple(convert_to_list(value))
    elif missing is not None:
        values = dict.fromkeys(names, tuple(convert_to_list(missing)))
        values[target] = labels.select_missing_labels(
            parser, target, values[target], is_categorical
        )
    return {name: Notation(missing_values=values.get(name)) for name in names}


def _infer_group(
    parser: TableParser, candidates: dict[str, Notation], is_time_ordered: bool, notes: list[str]
) -> str | None:
    """Return the identifier column whose values repeat, unless time orders the splits."""
    names = []
    for name, notation in candidates.items():
        if columns.is_identifier(parser, name, notation):
            codes, distinct = parser.parse_categories(name, notation)
            names += [name] if 1 < len(distinct) < np.sum(codes >= 0) else []
    if names and is_time_ordered:
        notes.append(
            f"Values of {format_list(names)} repeat, so a test row's identifier can have earlier "
            f"training rows. To score only new identifiers, set {format_parameter('group')}."
        )
        return None
    if len(names) > 1:
        raise InputError(
            f"Several identifier columns have repeated values: {format_list(names)}. Set "
            f"{format_parameter('group')} to the one whose rows a split must not separate, or to "
            "False if the rows are independent."
        )
    return names[0] if names else None


def _parse_groups(
    parser: TableParser, name: str, notation: Notation, is_inferred: bool, notes: list[str]
) -> np.ndarray:
    codes, distinct = columns.sort_categories(*parser.parse_categories(name, notation))
    parameter = format_parameter("group")
    if (codes < 0).any() and not is_inferred:
        raise InputError(
            f"{parser.format_cell(name, int(codes.argmin()))}, but every row needs a group. "
            "Enter its group, or remove the row."
        )
    if len(distinct) < 2:
        raise InputError(f"The group column {name!r} has one value, so no split is possible.")
    if len(distinct) < _MIN_GROUP_COUNT and is_inferred:
        raise InputError(
            f"The identifier {name!r} has only {len(distinct)} values, too few for the default "
            f"splits. Set {parameter} to {name!r} and use fewer folds, or to False if the rows "
            "are independent."
        )
    hint = f" To disable this, set {parameter}=False." if is_inferred else ""
    notes.append(f"Splits keep each of the {len(distinct):,} groups of {name!r} together.{hint}")
    # A row without an identifier forms a group by itself.
    return np.where(codes < 0, len(distinct) + np.cumsum(codes < 0) - 1, codes).astype(np.int64)


def _rank_time_column(
    parser: TableParser, name: str, notation: Notation, notes: list[str]
) -> np.ndarray:
    ranks = rank_times(parser, name, notation)
    if (ranks < 0).any():
        raise InputError(
            f"{parser.format_cell(name, int(ranks.argmin()))}, but every row needs a time. "
            "Enter its time, or remove the row."
        )
    notes.append(f"Splits train on earlier values of {name!r}, and test on later ones.")
    return ranks


def _rank_dates(
    parser: TableParser, notations: dict[str, Notation], notes: list[str]
) -> dict[str, np.ndarray]:
    """Rank the date columns that can order most rows."""
    times = {}
    for name, notation in notations.items():
        try:
            ranks = rank_times(parser, name, notation)
        except InputError as error:
            notes.append(f"The time order of {name!r} is not checked. {error}")
            continue
        # A date that is often missing, such as a cancellation's, selects rows by their outcome.
        if ranks.max() > 0 and np.mean(ranks < 0) <= _MAX_MISSING_DATE_RATE:
            times[name] = ranks
    return times


def _describe_features(
    y: np.ndarray, target: str, classes: list[str], features: dict[str, Feature]
) -> list[str]:
    sizes = [f"{name} ({size:,})" for name, size in zip(classes, np.bincount(y), strict=True)]
    missing_counts = {name: np.isnan(feature.values).sum() for name, feature in features.items()}
    lists = {
        f"Read {len(y):,} rows and {format_count(len(features), 'feature')}. "
        f"Classes of {target!r}": sizes,
        "Read as categories": [name for name, feature in features.items() if feature.categories],
        "Read as numbers with a unit": [
            f"{name} ({f.notation.unit})" for name, f in features.items() if f.notation.unit
        ],
        "Missing values, imputed inside each fold": [
            f"{name} ({count:,})" for name, count in missing_counts.items() if count
        ],
    }
    return [f"{title}: {format_list(items, 30)}." for title, items in lists.items() if items]


def _describe_exclusions(excluded: dict[str, str]) -> list[str]:
    notes = [
        f"Excluded ({reason}): {format_list([n for n in excluded if excluded[n] == reason], 50)}."
        for reason in dict.fromkeys(excluded.values())
    ]
    if set(excluded.values()) & (set(Exclusion) - {Exclusion.EMPTY, Exclusion.DATE}):
        notes.append(f"To use an excluded column, list it in {format_parameter('keep')}.")
    return notes
