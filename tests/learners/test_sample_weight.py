"""`sample_weight` in every learner that accepts it."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.datasets import load_wine

from helpers.learners import assert_same_distances
from reference import dense_pairs
from reference.learners import LEARNERS
from skewmetric import CMM, DLSR, Xing
from skewmetric.learners.base import WeightedMetric
from skewmetric.learners.solvers.dlsr import Ridge, solve_class_targets, solve_pair_targets
from skewmetric.learners.training_set import build_training_set

parametrize_weighted = pytest.mark.parametrize(
    "learner", [learner for learner in LEARNERS if isinstance(learner, WeightedMetric)], ids=repr
)
X, y = (part[::2] for part in load_wine(return_X_y=True))
COUNTS = np.random.default_rng(0).integers(4, size=len(y))


def compute_distances(learner, rows, labels, weights=None):
    return pdist(clone(learner).fit(rows, labels, sample_weight=weights).transform(X))


@pytest.mark.parametrize("learner", [CMM(), DLSR(), Xing(), Xing(penalty=0)], ids=repr)
def test_integer_weights_equal_repeated_rows(learner):
    assert_same_distances(
        compute_distances(learner, X, y, COUNTS),
        compute_distances(learner, X.repeat(COUNTS, axis=0), y.repeat(COUNTS)),
    )


@pytest.mark.parametrize("learner", [CMM(), DLSR(), Xing(tol=1e-12)], ids=repr)
def test_merging_duplicates_does_not_change_result(learner, monkeypatch):
    expected = compute_distances(learner, X, y, COUNTS)
    monkeypatch.setattr(type(learner), "_merges_duplicates", False)
    actual = compute_distances(learner, X.repeat(COUNTS, axis=0), y.repeat(COUNTS))
    assert_same_distances(actual, expected, 1e-5)


def test_weighted_xing_meets_the_constraint_of_the_repeated_rows():
    L = Xing(penalty=0).fit(X, y, COUNTS).components_
    within_sum = dense_pairs.compute_within_sum(L, X.repeat(COUNTS, axis=0), y.repeat(COUNTS))
    assert within_sum == pytest.approx(1)


def test_weighted_dlsr_solvers_equal_repeated_rows():
    training = build_training_set(X, y, True, COUNTS + 1.0)
    neighbors = np.random.default_rng(0).integers(len(y), size=(2, len(y), 3))
    repeated = np.arange(len(y)).repeat(training.weights.astype(int))
    matrices = []
    for rows, weights in (np.arange(len(y)), training.weights), (repeated, np.ones(len(repeated))):
        ridge = Ridge(training.X[rows], 1.0, weights)
        solutions = (
            solve_class_targets(ridge, training.labels[rows]),
            solve_pair_targets(ridge, *neighbors[:, rows]),
        )
        matrices.append([L.T @ L for L, _ in solutions])
    np.testing.assert_allclose(*matrices, atol=1e-10)


@parametrize_weighted
def test_unit_weight_is_the_default_and_zero_weight_removes_the_row(learner):
    mask = COUNTS > 0
    rows, labels = np.where(mask[:, None], X, 1e9), np.where(mask, y, 7)
    np.testing.assert_array_equal(
        compute_distances(learner, rows, labels, mask), compute_distances(learner, X[mask], y[mask])
    )


@parametrize_weighted
def test_result_is_independent_of_row_order_with_weighted_duplicates(learner):
    rows, labels, weights = np.tile(X, (2, 1)), np.tile(y, 2), np.append(COUNTS, COUNTS / 3 + 0.1)
    np.testing.assert_array_equal(
        compute_distances(learner, rows[::-1], labels[::-1], weights[::-1]),
        compute_distances(learner, rows, labels, weights),
    )


@parametrize_weighted
def test_metric_favors_the_feature_that_separates_the_heavier_rows(learner):
    labels, is_first_group = np.arange(200) % 2, np.arange(200) < 100
    rows = np.random.default_rng(0).normal(size=(200, 2))
    rows[np.arange(200), 1 - is_first_group] += 3 * labels - 1.5
    ratios = []
    for weights in np.where(is_first_group, [[1], [0.05]], [[0.05], [1]]):
        model = clone(learner).set_params(standardize=False, n_components=1)
        first, second = np.abs(model.fit(rows, labels, weights).components_[0])
        ratios.append(first / second)
    assert ratios[0] > 1.5 > 1 / 1.5 > ratios[1]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (-np.ones(len(y)), "Negative"),
        (np.full(len(y), np.nan), "NaN"),
        (np.ones(3), r"shape \(3,\)"),
        (np.zeros(len(y)), "zero"),
        (y == 0, "one class"),
    ],
)
def test_invalid_weights_raise(weights, cause):
    with pytest.raises(ValueError, match=cause):
        DLSR().fit(X, y, weights)
