import weakref
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import RepeatedStratifiedKFold

from skewmetric.datasets.dataset import Dataset
from skewmetric.errors import InputError
from skewmetric.evaluation.protocols import CrossValidation, Holdout, ImposedImbalance, RandomRows

PROTOCOLS = [
    CrossValidation(repeats=2),
    Holdout(repeats=2),
    RandomRows(train_rows=100),
    ImposedImbalance(positive_classes=1),
]


def make_dataset(X, y, **fields):
    names = tuple(map(str, range(X.shape[1])))
    return Dataset(X, np.asarray(y), tuple(map(str, range(max(y) + 1))), names, **fields)


@pytest.fixture(scope="module")
def wine():
    return make_dataset(*load_wine(return_X_y=True))


def test_folds_equal_scikit_learn(wine):
    actual = CrossValidation(folds=5, repeats=3).make_splits(wine, seed=4)
    expected = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=4).split(
        wine.X, wine.y
    )
    for split, (train, test) in zip(actual, expected, strict=True):
        np.testing.assert_array_equal(split.train, train)
        np.testing.assert_array_equal(split.test, test)


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda p: type(p).__name__)
def test_duplicates_and_groups_stay_on_one_side(wine, protocol):
    rng = np.random.default_rng(0)
    row_indices = np.concatenate([np.arange(178), rng.integers(178, size=40)])
    groups = np.concatenate([np.arange(178) // 2, 100 + np.arange(40)])
    dataset = make_dataset(wine.X[row_indices], wine.y[row_indices], groups=groups)
    for split in protocol.make_splits(dataset, 0, inner=True):
        assert not set(row_indices[split.train]) & set(row_indices[split.test])
        assert not set(groups[split.train]) & set(groups[split.test])


def test_duplicates_are_separated_if_not_grouped(wine):
    row_indices = np.tile(np.arange(178), 2)
    protocol = CrossValidation(keep_duplicates_together=False)
    split = protocol.make_splits(make_dataset(wine.X[row_indices], wine.y[row_indices]), 0)[0]
    assert set(row_indices[split.train]) & set(row_indices[split.test])


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda p: type(p).__name__)
def test_inner_folds_partition_the_training_rows(wine, protocol):
    outer, *inner = protocol.make_splits(wine, 0, inner=True)[:4]
    assert sorted(np.concatenate([fold.test for fold in inner])) == list(outer.train)
    assert all(set(fold.train) == set(outer.train) - set(fold.test) for fold in inner)


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda p: type(p).__name__)
def test_renaming_classes_changes_no_split(wine, protocol):
    renamed = replace(wine, y=(wine.y + 1) % 3)
    pairs = zip(
        protocol.make_splits(wine, 0, True), protocol.make_splits(renamed, 0, True), strict=True
    )
    for first, second in pairs:
        np.testing.assert_array_equal(first.train, second.train)
        assert {(c + 1) % 3 for c in first.positive} == set(second.positive)


def test_imposed_imbalance_has_the_requested_class_sizes(wine):
    protocol = ImposedImbalance(positive_classes=1, positive_rows=4, negative_rows=11, repeats=9)
    splits = protocol.make_splits(wine, 0)
    for split in splits:
        expected = [4 if c in split.positive else 11 for c in range(3)]
        assert np.bincount(wine.y[split.train]).tolist() == expected
        assert len(split.test) == 178 - 26
    assert len({split.positive for split in splits}) > 1


def test_holdout_and_random_rows_have_the_requested_sizes(wine):
    assert np.bincount(wine.y[Holdout().make_splits(wine, 0)[0].test]).tolist() == [15, 18, 12]
    assert len(RandomRows(train_rows=100).make_splits(wine, 0)[0].train) == 100


def test_subsampling_gives_razavi_kdd_class_sizes():
    y = np.repeat(range(5), [391_458, 97_278, 4107, 1126, 52])
    protocol = CrossValidation(cut_large_to=0.01, keep_duplicates_together=False)
    split = protocol.make_splits(make_dataset(np.zeros((len(y), 1)), y), 0)[0]
    assert np.bincount(y[[*split.train, *split.test]]).tolist() == [3915, 973, 41, 11, 52]


def test_protocol_does_not_retain_the_dataset(wine):
    dataset = replace(wine)
    CrossValidation().make_splits(dataset, 0, inner=True)
    reference = weakref.ref(dataset)
    del dataset
    assert reference() is None


def test_every_class_smaller_than_the_folds(wine):
    splits = CrossValidation(folds=5).make_splits(make_dataset(wine.X[:12], np.arange(12) // 3), 0)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(12))


def test_too_few_distinct_rows_error_names_the_parameter():
    dataset = make_dataset(np.tile([[0.0], [1.0]], (20, 1)), [0, 1] * 20)
    with pytest.raises(InputError, match="keep_duplicates_together=false"):
        CrossValidation(keep_duplicates_together=True).make_splits(dataset, 0)


def test_random_duplicates_are_not_grouped():
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(2000, 3)).astype(float)
    dataset = make_dataset(X, (rng.random(2000) < 0.1 + 0.3 * (X[:, 0] == 0)).astype(int))
    assert {len(split.test) for split in CrossValidation().make_splits(dataset, 0)} == {400}
    assert "count as separate" in CrossValidation().describe_duplicates(dataset)


def test_duplicates_of_an_oversampled_class_are_grouped(wine):
    row_indices = np.concatenate([np.arange(130), np.repeat(np.arange(130, 136), 50)])
    dataset = make_dataset(wine.X[row_indices], wine.y[row_indices])
    assert "294 of 430 rows" in CrossValidation().describe_duplicates(dataset)
    for split in CrossValidation().make_splits(dataset, 0):
        assert not set(row_indices[split.train]) & set(row_indices[split.test])
