"""Edge-case inputs on which other metric learners fail, for every exported learner."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier

from helpers.learners import (
    assert_same_distances,
    assert_valid_metric,
    compute_distances,
    fit_clone,
    parametrize_learners,
)

pytestmark = [parametrize_learners, pytest.mark.filterwarnings("error")]

X, y = (part[::2] for part in load_wine(return_X_y=True))
# Small integers: distances tie, and rows repeat within and across classes.
GRID = np.random.default_rng(0).integers(3, size=(120, 4))
GRID_LABELS = (GRID[:, 0] + GRID[:, 1] + (np.arange(120) % 5 == 0)) // 2
parametrize_datasets = pytest.mark.parametrize(
    ("X_case", "labels"), [(X, y), (GRID, GRID_LABELS)], ids=["wine", "ties"]
)
parametrize_standardize = pytest.mark.parametrize("standardize", [True, False])


def compute_held_out_recall(learner, X_case, labels):
    model = fit_clone(learner, X_case[::2], labels[::2])
    assert_valid_metric(model, X_case)
    classifier = KNeighborsClassifier(1).fit(model.transform(X_case[::2]), labels[::2])
    return balanced_accuracy_score(labels[1::2], classifier.predict(model.transform(X_case[1::2])))


@parametrize_datasets
def test_invariant_to_feature_scales_and_label_types(learner, X_case, labels):
    expected = compute_distances(learner, X_case, labels)
    for units in (np.logspace(-6, 9, X_case.shape[1]), 1e3, 1e-6, 1e-200, 1e200):
        assert_same_distances(compute_distances(learner, X_case * units, labels), expected)
    for names in (["z", "a", "m"], [1, -1, 0], [0.5, 1e9, -2.25], np.array([7, 3, 5], object)):
        assert_same_distances(compute_distances(learner, X_case, np.array(names)[labels]), expected)
    categories = pd.Series(labels).map({0: "b", 1: "c", 2: "a"}).astype("category")
    assert_same_distances(compute_distances(learner, X_case, categories), expected)
    binary = compute_distances(learner, X_case, labels == 1)
    assert_same_distances(compute_distances(learner, X_case, np.where(labels == 1, -1, 1)), binary)


@parametrize_standardize
def test_invariant_to_offsets(learner, standardize):
    offsets = np.array([1e12, -1e9, 2026, 0])
    assert_same_distances(
        compute_distances(learner, GRID + offsets, GRID_LABELS, standardize=standardize),
        compute_distances(learner, GRID, GRID_LABELS, standardize=standardize),
    )


def test_invariant_to_dtype_and_memory_layout(learner):
    expected = compute_distances(learner, GRID * 100.0, GRID_LABELS)
    read_only = np.asfortranarray(GRID * 100.0)
    read_only.flags.writeable = False
    for X_case in (read_only, (GRID * 100).astype(np.uint8), (GRID * 100).astype(np.float32)):
        assert_same_distances(compute_distances(learner, X_case, GRID_LABELS), expected)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7])
def test_tiny_class(learner, size):
    row_indices = np.concatenate([np.flatnonzero(y < 2), np.flatnonzero(y == 2)[:size]])
    assert_valid_metric(fit_clone(learner, X[row_indices], y[row_indices]), X)


@parametrize_standardize
@pytest.mark.parametrize("labels", [[0, 0, 1], [0, 0, 1, 2, 3], [0, 0, 1, 1, 2, 2]], ids=str)
def test_only_tiny_classes(learner, labels, standardize):
    assert_valid_metric(fit_clone(learner, X[: len(labels)], labels, standardize=standardize), X)


def test_imbalance_ratio_of_49(learner):
    labels = np.arange(1000) < 20
    X_case = np.random.default_rng(0).normal(size=(1000, 4))
    X_case[labels, 0] += 7
    assert compute_held_out_recall(learner, X_case, labels) > 0.85


def test_more_features_than_rows(learner):
    labels = np.arange(60) < 20
    X_case = np.random.default_rng(0).normal(size=(60, 120))
    X_case[labels, :40] += 2
    assert compute_held_out_recall(learner, X_case, labels) > 0.75


@parametrize_standardize
def test_constant_features_have_zero_weight(learner, standardize):
    rounding_error = np.where(np.arange(len(X)) % 2, 0.1 + 0.2, 0.3)
    padded = np.column_stack([np.zeros(len(X)), X, np.full(len(X), 1e9 / 7), rounding_error])
    model = fit_clone(learner, padded, y, standardize=standardize)
    assert not model.components_[:, [0, -2, -1]].any()
    expected = compute_distances(learner, X, y, standardize=standardize)
    assert_same_distances(pdist(model.transform(padded)), expected)


def test_collinear_columns(learner):
    X_case = np.column_stack(
        [X, X[:, 0], X[:, 1] - 3 * X[:, 2], np.eye(2)[np.arange(len(X)) // 45]]
    )
    assert compute_held_out_recall(learner, X_case, y) > 0.75


def test_column_that_is_the_label(learner):
    assert compute_held_out_recall(learner, np.column_stack([X[:, :3], y]), y) > 0.85


@parametrize_standardize
@pytest.mark.parametrize(
    ("X_case", "labels"),
    [
        pytest.param(np.tile(X[::3], (9, 1)), np.tile(y[::3], 9), id="nine duplicates of each row"),
        pytest.param(
            np.tile(X, (2, 1)), np.append(y, (y + 1) % 3), id="duplicates in other classes"
        ),
        pytest.param(np.tile(X, (2, 1)), np.repeat([0, 1], len(X)), id="two equal classes"),
        pytest.param(X[y * 30], y, id="each class one point"),
        pytest.param(X[(np.arange(len(X)) == 0) * 1], y, id="all rows but one equal"),
        pytest.param(X[:, :1], y, id="one column"),
        pytest.param(np.vstack([X, X[0] * 1e6]), np.append(y, 0), id="extreme outlier"),
        pytest.param(X * np.logspace(-6, 9, 13), y, id="extreme scales"),
        pytest.param(np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), [0, 0, 1, 1], id="equal means"),
    ],
)
def test_degenerate_rows(learner, X_case, labels, standardize):
    warnings.filterwarnings("ignore", ".*keeps Euclidean distance")
    assert_valid_metric(fit_clone(learner, X_case, labels, standardize=standardize), X_case)


def test_classes_that_are_already_separated(learner):
    X_case = np.random.default_rng(0).normal(size=(len(y), 3)) + 1000 * y[:, None]
    assert compute_held_out_recall(learner, X_case, y) == 1


@pytest.mark.parametrize("names", [["acid", "ash", "hue"], [10, 20, 30]], ids=["text", "numbers"])
def test_reordered_columns_are_named(learner, names):
    frame = pd.DataFrame(X[:, :3], columns=names)
    model = fit_clone(learner, frame, y)
    with pytest.raises(ValueError, match=f"{names[2]!r} where {names[0]!r} was"):
        model.transform(frame[names[::-1]])


def test_invalid_input_error_names_cause(learner):
    cases = [
        (np.where(X[3, 3] == X, np.nan, X), y, "NaN"),
        (np.where(X[3, 3] == X, -np.inf, X), y, "infinity"),
        (X, np.where(y == 0, np.nan, y), "NaN"),
        (X, np.array(["a", "b", None])[y], "no label"),
        (X, pd.array(["a", "b", None], dtype="string")[y], "no label"),
        (X, np.array(["a", "b", 3], object)[y], "int, str"),
        (X, ["sick"] * len(X), "one class, 'sick'"),
        (X, X[:, 0], "continuous"),
        (X, np.arange(len(X)), "single row"),
        (X, y[1:], "inconsistent numbers"),
        (X, None, "requires y"),
        (X[:0], y[:0], "0 sample"),
        (np.ones_like(X), y, "constant"),
    ]
    for X_case, labels, cause in cases:
        with pytest.raises(ValueError, match=cause):
            fit_clone(learner, X_case, labels)


def test_unscaled_values_that_would_overflow_raise(learner):
    with pytest.raises(ValueError, match="standardize=True"):
        fit_clone(learner, X * 1e200, y, standardize=False)


@pytest.mark.parametrize("container", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_sparse_input_equals_dense_input(learner, container):
    expected = fit_clone(learner, GRID, GRID_LABELS).transform(GRID)
    actual = fit_clone(learner, container(GRID), GRID_LABELS).transform(container(GRID))
    assert type(actual) is np.ndarray
    np.testing.assert_allclose(actual, expected, atol=1e-12 * np.abs(expected).max())
