"""The tiled objectives against dense references, and their gradients against finite differences."""

from functools import partial

import numpy as np
import pytest

from reference import dense_pairs
from skewmetric.learners.numerics.neighbors import MISSING
from skewmetric.learners.numerics.pairwise import compute_within_pair_scatter
from skewmetric.learners.solvers.between_class_distance import BetweenClassDistance
from skewmetric.learners.solvers.dmbk.objective import DMBKObjective
from skewmetric.learners.solvers.lbfgs import minimize_lbfgs
from skewmetric.learners.solvers.lmnn import MarginLoss, solve_lmnn
from skewmetric.learners.solvers.nca import compute_nca_loss


def make_problem(counts):
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(len(counts)), counts)
    X = rng.normal(size=(len(y), 6)) + rng.normal(size=(len(counts), 6))[y]
    return rng.normal(size=(3, 6)), X - X.mean(axis=0), y


# The large one spans several tiles each way, with class boundaries inside them.
parametrize_problems = pytest.mark.parametrize(
    ("L", "X", "y"),
    [make_problem([12, 30]), make_problem([20, 4, 9, 5]), make_problem([50, 7, 1100, 130, 200])],
    ids=["binary", "small", "large"],
)


def assert_gradient(objective, L):
    _, gradient = objective(L)
    for direction in np.random.default_rng(1).normal(size=(3, *L.shape)):
        difference = objective(L + 1e-7 * direction)[0] - objective(L - 1e-7 * direction)[0]
        tolerance = 1e-5 * np.linalg.norm(gradient) + 1e-12
        assert difference / 2e-7 == pytest.approx(np.vdot(gradient, direction), abs=tolerance)


@parametrize_problems
def test_within_class_scatter(L, X, y):
    expected = dense_pairs.compute_within_sum(L, X, y)
    assert np.trace(L @ compute_within_pair_scatter(X, y) @ L.T) == pytest.approx(
        expected, rel=1e-12
    )


@parametrize_problems
@pytest.mark.parametrize("lam", [0, 0.05])
def test_dmbk(L, X, y, lam):
    objective = DMBKObjective(X, y, lam)
    value, gradient = dense_pairs.make_dmbk_objective(X, y, lam)(L)
    assert objective(L)[0] == pytest.approx(value, rel=1e-10)
    np.testing.assert_allclose(objective(L)[1], gradient, rtol=1e-8, atol=1e-12)
    assert_gradient(objective, L)


def test_divergences_equal_the_closed_form():
    L, X, y = make_problem([20, 4, 9, 5])
    classes = [X[y == label] @ L.T for label in range(4)]
    pooled_covariance = sum(len(rows) * np.cov(rows.T, bias=True) for rows in classes) / len(X)
    means = [rows.mean(axis=0) for rows in classes]
    expected = [
        [dense_pairs.compute_gaussian_kl(a, pooled_covariance, b, pooled_covariance) for b in means]
        for a in means
    ]
    np.testing.assert_allclose(DMBKObjective(X, y, 0).compute_divergences(L), expected, atol=1e-12)


def test_balancing_term_acts_only_on_a_map_that_drops_dimensions():
    L, X, y = make_problem([20, 4, 9, 5])
    objective = DMBKObjective(X, y, 0)
    assert np.linalg.norm(objective.compute_balance(np.eye(6) + L.T @ L)[1]) < 1e-12
    assert np.linalg.norm(objective.compute_balance(L)[1]) > 1e-3


def test_equal_rows_of_different_classes_add_nothing_to_the_gradient():
    L, X, y = make_problem([20, 20])
    X[20:30] = X[:10]
    value, gradient = dense_pairs.compute_between_class_distance(L, X, y)
    assert BetweenClassDistance(X, y)(L)[0] == pytest.approx(value, rel=1e-12)
    np.testing.assert_allclose(BetweenClassDistance(X, y)(L)[1], gradient, rtol=1e-10)


def test_sample_estimates_the_sum_over_all_pairs():
    L, X, y = make_problem([1200, 10, 300])
    estimates = [BetweenClassDistance(X, y, 300, seed)(L)[0] for seed in range(30)]
    assert np.mean(estimates) == pytest.approx(BetweenClassDistance(X, y)(L)[0], rel=0.02)


@parametrize_problems
def test_lmnn(L, X, y):
    targets = dense_pairs.find_lmnn_targets(X, y)
    objective = MarginLoss(X, y, targets, 0.3)
    assert objective(L)[0] == pytest.approx(
        dense_pairs.compute_lmnn_loss(L, X, y, targets, 0.3), rel=1e-10
    )
    assert_gradient(objective, L)


def test_weighted_lmnn_on_all_pairs_and_on_active_set():
    _, X, y = make_problem([500, 7, 400, 300])
    L, targets = np.eye(6), dense_pairs.find_lmnn_targets(X, y)
    weights = np.random.default_rng(2).uniform(0.5, 3, size=len(y))
    expected = dense_pairs.compute_lmnn_loss(L, X, y, targets, 0.3, weights)
    loss = MarginLoss(X, y, targets, 0.3, sample_weight=weights)
    for objective in (loss, partial(loss, active_set=loss.find_active_set(L))):
        assert objective(L)[0] == pytest.approx(expected, rel=1e-10)
        assert_gradient(objective, L)


def test_active_set_result_equals_all_pairs():
    _, X, y = make_problem([500, 7, 400, 300])
    loss, initial = MarginLoss(X, y, dense_pairs.find_lmnn_targets(X, y), 0.5), np.eye(6)
    active_set = loss.find_active_set(initial)
    assert 0 < len(active_set) < loss.pairs.pair_count / 10
    for active_result, full_result in zip(loss(initial, active_set), loss(initial), strict=True):
        np.testing.assert_allclose(active_result, full_result, rtol=1e-9)
    assert loss.find_active_set(initial / 100) is None

    actual, expected = (
        solve_lmnn(loss, initial, 1000, 1e-9),
        minimize_lbfgs(loss, initial, 1000, 1e-9),
    )
    assert actual.converged
    assert loss(actual.components)[0] == pytest.approx(loss(expected.components)[0], rel=1e-5)


def test_missing_target_adds_no_loss():
    L, X, y = make_problem([12, 30])
    targets = dense_pairs.find_lmnn_targets(X, y)
    targets[:, 2] = MISSING
    expected = dense_pairs.compute_lmnn_loss(L, X, y, targets[:, :2])
    assert MarginLoss(X, y, targets, 0.5)(L)[0] == pytest.approx(expected, rel=1e-10)


@parametrize_problems
@pytest.mark.parametrize("scale", [0.1, 2, 10], ids=["dense", "mixed", "sparse"])
def test_weighted_nca(L, X, y, scale):
    weights = np.random.default_rng(2).uniform(0.5, 3, size=len(y))
    objective = partial(compute_nca_loss, X=X, labels=y, weights=weights)
    expected = dense_pairs.compute_nca_loss(scale * L, X, y, weights)
    assert objective(scale * L)[0] == pytest.approx(expected, rel=1e-9)
    assert_gradient(objective, scale * L)
