"""Protocols that split a dataset into training and test rows."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.random import RandomState
from sklearn.model_selection import StratifiedKFold

from skewmetric.datasets.dataset import Dataset
from skewmetric.errors import InputError, format_parameter
from skewmetric.evaluation.grouping import (
    are_duplicates_random,
    draw_per_class,
    factorize_rows,
    list_classes,
    merge_groups,
)
from skewmetric.evaluation.ordering import order_rows
from skewmetric.validation import check_boolean, check_fraction, check_integer

# Razavi subsamples only KDD, and retains all 52 rows of its class U2R.
_MAX_ROWS_WITHOUT_SUBSAMPLING = 100_000
_MIN_SUBSAMPLED_CLASS_SIZE = 100
# Forward chaining tests only the later rows: a fit on the first few would understate the score.
_INITIAL_TRAINING_FRACTION = 0.5


@dataclass(frozen=True, eq=False)
class Split:
    """Training and test row indices. `inner` is the index of a tuning fold, or -1."""

    train: np.ndarray
    test: np.ndarray
    positive: tuple[int, ...]
    seed: int
    repeat: int = 0
    fold: int = 0
    inner: int = -1


class _Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray
    positive: tuple[int, ...] = ()  # empty unless the protocol selects the positive classes


class _Duplicates(NamedTuple):
    row_ids: np.ndarray
    are_random: bool


_dataset_duplicates: WeakKeyDictionary[Dataset, _Duplicates] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Protocol(ABC):
    """The parameters that all protocols share. docs/configuration.md describes them."""

    partitions: ClassVar[bool] = False  # True if each repeat tests every row once

    repeats: int = 1
    inner_folds: int = 3
    standardize: bool = True
    one_hot: bool = True
    pca: int | None = None
    keep_duplicates_together: bool | str = "auto"
    cut_large_to: float | None = None

    def __post_init__(self) -> None:
        check_integer("repeats", self.repeats, 1)
        check_integer("inner_folds", self.inner_folds, 2)
        check_boolean("standardize", self.standardize)
        check_boolean("one_hot", self.one_hot)
        if self.keep_duplicates_together != "auto":
            check_boolean("keep_duplicates_together, unless auto,", self.keep_duplicates_together)
        if self.pca is not None:
            check_integer("pca", self.pca, 1)
        if self.cut_large_to is not None:
            check_fraction("cut_large_to", self.cut_large_to)

    def make_splits(self, dataset: Dataset, seed: int, inner: bool = False) -> list[Split]:
        """Split a dataset: at random, or once in time order if it has a `time_column`.

        Parameters
        ----------
        dataset : Dataset
        seed : int
        inner : bool, default=False
            Follow each outer split by the tuning folds of its training rows.

        Returns
        -------
        list of Split
        """
        rng = RandomState(seed)
        indices = self._subsample_rows(dataset.y, rng)
        groups, default_positive = self.build_groups(dataset), get_positive_classes(dataset)
        splits = []
        for repeat in range(self.repeats if dataset.time_column is None else 1):
            if dataset.time_column is None:
                folds = self._make_folds(dataset.y[indices], groups[indices], rng)
            else:
                folds = self._make_time_folds(dataset, indices, groups)
            for fold_index, fold in enumerate(folds):
                train, test = indices[fold.train], indices[fold.test]
                if not len(test) or not len(train):
                    raise InputError("The protocol leaves no training rows or no test rows.")
                positive = fold.positive or default_positive
                split_seed = _derive_seed(seed, repeat, fold_index)
                outer = Split(train, test, positive, split_seed, repeat, fold_index)
                splits.append(outer)
                if inner:
                    splits += self._make_inner_splits(outer, dataset, groups)
        return splits

    def make_final_folds(self, dataset: Dataset, seed: int) -> list[Split]:
        """Make the tuning folds of the saved model.

        Parameters
        ----------
        dataset : Dataset
        seed : int

        Returns
        -------
        list of Split
            `inner_folds` folds over all rows, or fewer if there are too few distinct times.
        """
        full_split = make_full_split(dataset, seed)
        return list(self._make_inner_splits(full_split, dataset, self.build_groups(dataset)))

    def describe_duplicates(self, dataset: Dataset) -> str | None:
        """Describe how `keep_duplicates_together="auto"` treats a dataset's duplicate rows.

        Parameters
        ----------
        dataset : Dataset

        Returns
        -------
        str or None
            None if there are no duplicates, the parameter is not "auto", or time orders the splits.
        """
        if self.keep_duplicates_together != "auto" or dataset.time_column is not None:
            return None
        row_ids, are_random = _find_duplicates(dataset)
        if not (duplicate_count := len(row_ids) - row_ids.max() - 1):
            return None
        decision = (
            "about as many as expected by chance, so they count as separate observations"
            if are_random
            else "more than expected by chance, so they stay on one side of each split"
        )
        return (
            f"{duplicate_count:,} of {len(row_ids):,} rows duplicate another row's features: "
            f"{decision}. protocol.keep_duplicates_together={str(are_random).lower()} does the "
            "opposite."
        )

    def build_groups(self, dataset: Dataset) -> np.ndarray:
        """Find the rows that must not be on both sides of a split.

        Parameters
        ----------
        dataset : Dataset

        Returns
        -------
        ndarray of shape (n_samples,)
            Group ids, from the dataset's groups and its duplicate rows.
        """
        group_duplicates = self.keep_duplicates_together
        if group_duplicates == "auto":
            # In time order, a later duplicate is a row that a deployed model would also receive.
            is_random = dataset.time_column is None
            group_duplicates = is_random and not _find_duplicates(dataset).are_random
        if not group_duplicates:
            return np.arange(len(dataset.y)) if dataset.groups is None else dataset.groups
        row_ids = _find_duplicates(dataset).row_ids
        return row_ids if dataset.groups is None else merge_groups(row_ids, dataset.groups)

    @abstractmethod
    def _make_folds(self, y: np.ndarray, groups: np.ndarray, rng: RandomState) -> Iterator[_Fold]:
        """Yield the folds of one repeat."""

    def _list_training_fractions(self, row_count: int) -> np.ndarray:
        """Return the fraction of the rows that precedes each test period."""
        raise InputError(
            f"{type(self).__name__} cannot split in time order. Use protocol=cv5 or holdout, or "
            f"unset {format_parameter('time')}."
        )

    def _make_time_folds(
        self, dataset: Dataset, indices: np.ndarray, groups: np.ndarray
    ) -> Iterator[_Fold]:
        fractions = self._list_training_fractions(len(indices))
        if not (folds := _make_forward_folds(dataset, indices, groups, fractions)):
            raise InputError(
                f"No split in the order of {dataset.time_column!r} has training rows. That needs "
                "two distinct times, and earlier rows whose group does not occur later."
            )
        return iter(folds)

    def _make_inner_splits(
        self, outer: Split, dataset: Dataset, groups: np.ndarray
    ) -> Iterator[Split]:
        # Tuning is part of the fit, so its folds must not depend on the order of training rows.
        indices, rng = order_rows(dataset, outer.train)[0], RandomState(outer.seed)
        if dataset.time_column is None:
            group_ids = factorize_rows(groups[indices, None])
            folds = _make_stratified_folds(dataset.y[indices], group_ids, self.inner_folds, rng)
        else:
            fractions = _list_forward_fractions(self.inner_folds)
            folds = iter(_make_forward_folds(dataset, indices, groups, fractions))
        for fold_index, fold in enumerate(folds):
            train, test = np.sort(indices[fold.train]), np.sort(indices[fold.test])
            seed = _derive_seed(outer.seed, fold_index)
            yield replace(outer, train=train, test=test, seed=seed, inner=fold_index)

    def _subsample_rows(self, y: np.ndarray, rng: RandomState) -> np.ndarray:
        if self.cut_large_to is None or len(y) <= _MAX_ROWS_WITHOUT_SUBSAMPLING:
            return np.arange(len(y))
        sizes = np.bincount(y)
        counts = np.rint(sizes * self.cut_large_to).astype(int).clip(1)
        return draw_per_class(y, np.where(sizes < _MIN_SUBSAMPLED_CLASS_SIZE, sizes, counts), rng)


@dataclass(frozen=True, kw_only=True)
class CrossValidation(Protocol):
    """Stratified folds: scikit-learn's `RepeatedStratifiedKFold`, applied to groups of rows."""

    partitions: ClassVar[bool] = True

    folds: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("folds", self.folds, 2)

    def _make_folds(self, y: np.ndarray, groups: np.ndarray, rng: RandomState) -> Iterator[_Fold]:
        return _make_stratified_folds(y, groups, self.folds, rng)

    def _list_training_fractions(self, row_count: int) -> np.ndarray:
        return _list_forward_fractions(self.folds)


@dataclass(frozen=True, kw_only=True)
class Holdout(Protocol):
    """Test on the fraction `test_share` of each class."""

    test_share: float = 0.25

    def __post_init__(self) -> None:
        super().__post_init__()
        check_fraction("test_share", self.test_share)

    def _make_folds(self, y: np.ndarray, groups: np.ndarray, rng: RandomState) -> Iterator[_Fold]:
        group_ids, labels = _label_groups(y, groups)
        sizes = np.bincount(labels)
        test_counts = np.minimum(np.rint(sizes * self.test_share).astype(int).clip(1), sizes - 1)
        yield _build_fold(group_ids, draw_per_class(labels, test_counts.clip(0), rng))

    def _list_training_fractions(self, row_count: int) -> np.ndarray:
        return np.array([1 - self.test_share])


@dataclass(frozen=True, kw_only=True)
class RandomRows(Protocol):
    """Train on `train_rows` random rows, without stratification, and test on the others."""

    train_rows: int = 2000

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("train_rows", self.train_rows, 2)

    def _make_folds(self, y: np.ndarray, groups: np.ndarray, rng: RandomState) -> Iterator[_Fold]:
        self._check_row_count(len(y))
        group_ids, labels = _label_groups(y, groups)
        order = rng.permutation(len(labels))
        cumulative_sizes = np.cumsum(np.bincount(group_ids)[order])
        yield _build_fold(group_ids, order[cumulative_sizes > self.train_rows])

    def _list_training_fractions(self, row_count: int) -> np.ndarray:
        self._check_row_count(row_count)
        return np.array([self.train_rows / row_count])

    def _check_row_count(self, row_count: int) -> None:
        if self.train_rows >= row_count:
            raise InputError(
                f"protocol.train_rows={self.train_rows} leaves none of {row_count} rows."
            )


@dataclass(frozen=True, kw_only=True)
class ImposedImbalance(Protocol):
    """Feng's split: random classes are positive, and have fewer training rows than the others."""

    positive_classes: int = 5
    positive_rows: int = 5
    negative_rows: int = 9

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("positive_classes", "positive_rows", "negative_rows"):
            check_integer(name, getattr(self, name), 1)

    def _make_folds(self, y: np.ndarray, groups: np.ndarray, rng: RandomState) -> Iterator[_Fold]:
        group_ids, labels = _label_groups(y, groups)
        sizes = np.bincount(labels)
        required_size = max(self.positive_rows, self.negative_rows)
        if self.positive_classes >= len(sizes) or required_size > sizes.min():
            raise InputError(
                f"The protocol needs more than {self.positive_classes} classes of at least "
                f"{required_size} rows; there are {len(sizes)}, and the smallest has "
                f"{sizes.min()}. Lower protocol.positive_classes, .positive_rows or .negative_rows."
            )
        positive = np.sort(rng.permutation(list_classes(y))[: self.positive_classes])
        train_counts = np.full(len(sizes), self.negative_rows)
        train_counts[positive] = self.positive_rows
        test, train, _ = _build_fold(group_ids, draw_per_class(labels, train_counts, rng))
        yield _Fold(train, test, tuple(positive.tolist()))


def make_full_split(dataset: Dataset, seed: int) -> Split:
    """Return the split of the saved model: all rows are training rows."""
    row_indices = np.arange(len(dataset.y))
    return Split(row_indices, row_indices[:0], get_positive_classes(dataset), seed)


def get_positive_classes(dataset: Dataset) -> tuple[int, ...]:
    """Return the named positive classes, else those below the mean size, else the last by value."""
    sizes = np.bincount(dataset.y)
    rare = tuple(np.flatnonzero(sizes < sizes.mean()).tolist())
    return dataset.positive or rare or (int(order_rows(dataset, np.arange(sizes.sum()))[1][-1]),)


def _find_duplicates(dataset: Dataset) -> _Duplicates:
    if dataset not in _dataset_duplicates:
        row_ids = factorize_rows(dataset.X)
        distinct_count, are_random = row_ids.max() + 1, True
        if distinct_count < len(row_ids):
            order = order_rows(dataset, np.arange(len(row_ids)))[0]
            are_random = are_duplicates_random(dataset.X[order], dataset.y[order], distinct_count)
        _dataset_duplicates[dataset] = _Duplicates(row_ids, are_random)
    return _dataset_duplicates[dataset]


def _derive_seed(*entropy: int) -> int:
    return int(np.random.SeedSequence(entropy).generate_state(1)[0] >> 1)


def _label_groups(y: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's group id, from 0, and each group's rarest class, to stratify by."""
    group_ids = np.unique(groups, return_inverse=True)[1]
    order = np.argsort(np.bincount(y)[y], kind="stable")
    first_indices = np.unique(group_ids[order], return_index=True)[1]
    return group_ids, y[order[first_indices]]


def _build_fold(group_ids: np.ndarray, test_groups: np.ndarray) -> _Fold:
    test_mask = np.isin(group_ids, test_groups)
    return _Fold(np.flatnonzero(~test_mask), np.flatnonzero(test_mask))


def _list_forward_fractions(fold_count: int) -> np.ndarray:
    return np.linspace(_INITIAL_TRAINING_FRACTION, 1, fold_count, endpoint=False)


def _make_forward_folds(
    dataset: Dataset, indices: np.ndarray, groups: np.ndarray, fractions: np.ndarray
) -> list[_Fold]:
    """Split the rows `indices` into consecutive test periods, each trained on the earlier rows.

    A period starts at the change of time nearest to its entry of `fractions`, so equal times stay
    together and periods can merge. Rows without a time are unused, and so are training rows whose
    group occurs in the test period.
    """
    times, groups = dataset.times[str(dataset.time_column)][indices], groups[indices]
    distinct_times, counts = np.unique(times[times >= 0], return_counts=True)
    if len(distinct_times) < 2:
        return []
    earlier_fractions = counts.cumsum()[:-1] / counts.sum()
    nearest = np.unique([np.abs(earlier_fractions - fraction).argmin() for fraction in fractions])
    folds = []
    for start, stop in pairwise([*distinct_times[1:][nearest], np.inf]):
        test_mask = (start <= times) & (times < stop)
        train_mask = (times >= 0) & (times < start) & ~np.isin(groups, groups[test_mask])
        if train_mask.any():
            folds.append(_Fold(np.flatnonzero(train_mask), np.flatnonzero(test_mask)))
    return folds


def _make_stratified_folds(
    y: np.ndarray, groups: np.ndarray, fold_count: int, rng: RandomState
) -> Iterator[_Fold]:
    group_ids, labels = _label_groups(y, groups)
    if len(labels) < fold_count:
        raise InputError(
            f"{fold_count} folds need {fold_count} independent groups of rows, and there are "
            f"{len(labels)}. Lower protocol.folds or protocol.inner_folds or, if equal rows are "
            "separate observations, set protocol.keep_duplicates_together=false."
        )
    if np.bincount(labels).max() < fold_count:
        # scikit-learn raises an error if every class is this small, so assign them round-robin.
        shuffled = rng.permutation(len(labels))
        order = np.concatenate([shuffled[labels[shuffled] == c] for c in list_classes(labels)])
        test_groups = [order[index::fold_count] for index in range(fold_count)]
    else:
        with warnings.catch_warnings():
            # The report pools predictions when a class is smaller than the number of folds.
            warnings.filterwarnings("ignore", "The least populated class")
            splitter = StratifiedKFold(fold_count, shuffle=True, random_state=rng)
            test_groups = [test for _, test in splitter.split(labels, labels)]
    return (_build_fold(group_ids, test) for test in test_groups)
