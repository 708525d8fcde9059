"""Forward-chaining splits."""

from dataclasses import replace

import numpy as np
import pytest

from skewmetric.datasets.dataset import Dataset
from skewmetric.errors import InputError
from skewmetric.evaluation.protocols import CrossValidation, Holdout, ImposedImbalance, RandomRows


def make_dataset(times, **fields):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(len(times), 2)), np.arange(len(times)) % 2
    fields |= {"times": {"day": np.asarray(times)}, "time_column": "day"}
    return Dataset(X, y, ("a", "b"), ("u", "v"), **fields)


@pytest.mark.parametrize("time_count", [2, 3, 7, 500])
@pytest.mark.parametrize(
    "protocol", [CrossValidation(repeats=3), Holdout(), RandomRows(train_rows=100)]
)
def test_every_training_row_precedes_every_test_row(protocol, time_count):
    times = np.random.default_rng(time_count).integers(time_count, size=300)
    dataset = make_dataset(times)
    splits = protocol.make_splits(dataset, 0, inner=True)
    outer = {split.fold: split for split in splits if split.inner < 0}
    assert {split.repeat for split in splits} == {0}
    for split in splits + protocol.make_final_folds(dataset, 0):
        assert times[split.train].max() < times[split.test].min()
        assert np.isin(times, times[split.test]).sum() == len(split.test)
    for split in splits:
        assert split.inner < 0 or {*split.train, *split.test} <= set(outer[split.fold].train)
    tested = np.concatenate([split.test for split in outer.values()])
    assert sorted(tested) == np.flatnonzero(times >= times[tested].min()).tolist()


def test_folds_cover_the_later_half_in_equal_periods():
    splits = CrossValidation().make_splits(make_dataset(np.arange(100)), 0)
    assert [(len(s.train), len(s.test)) for s in splits] == [(n, 10) for n in range(50, 100, 10)]
    [split] = Holdout().make_splits(make_dataset(np.arange(100)), 0)
    assert split.test.tolist() == list(range(75, 100))


def test_groups_of_the_test_period_and_rows_without_a_time_are_not_trained_on():
    groups = np.append(np.arange(99), 0)
    dataset = make_dataset([0, -1, *range(2, 100)], groups=groups)
    [split] = Holdout().make_splits(dataset, 0)
    assert split.train.tolist() == list(range(2, 75))
    [split] = Holdout().make_splits(replace(dataset, groups=None), 0)
    assert split.train.tolist() == [0, *range(2, 75)]


def test_impossible_time_splits_raise():
    with pytest.raises(InputError, match="two distinct times"):
        CrossValidation().make_splits(make_dataset([0] * 20), 0)
    with pytest.raises(InputError, match="cannot split in time order"):
        ImposedImbalance().make_splits(make_dataset(range(20)), 0)
