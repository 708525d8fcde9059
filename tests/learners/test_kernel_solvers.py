"""The numerical parts of the kernel estimators, against independent references."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import ndtr, softmax
from sklearn.metrics import f1_score

from skewmetric.learners.numerics.cholesky import (
    compute_inverse,
    invert_cholesky_factor,
    multiply_triangular,
)
from skewmetric.learners.solvers.calibration import fit_calibration, fit_macro_f1_rule
from skewmetric.learners.solvers.expectation_propagation import (
    Sites,
    encode_signs,
    initialize_sites,
    match_moments,
    solve_ridge,
)
from skewmetric.learners.solvers.marginal_likelihood import evaluate_batch
from skewmetric.learners.solvers.warp_embedding import WarpEmbedding


def make_kernel_matrix(row_count):
    X = np.random.default_rng(0).normal(size=(row_count, 3))
    return np.exp(-cdist(X, X))


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-11)])
def test_lapack_routines_match_numpy(dtype, tolerance):
    matrix = make_kernel_matrix(40)
    factor = invert_cholesky_factor(matrix.astype(dtype))
    assert_allclose(factor, np.linalg.inv(np.linalg.cholesky(matrix)).T, atol=tolerance)
    rows = matrix[:7].astype(dtype)
    assert_allclose(multiply_triangular(rows.copy(), factor), rows @ factor, atol=tolerance)
    assert_allclose(compute_inverse(factor), np.linalg.inv(matrix), atol=tolerance)


def test_indefinite_and_strided_matrices_are_rejected():
    with pytest.raises(np.linalg.LinAlgError):
        invert_cholesky_factor(-np.eye(3))
    with pytest.raises(ValueError, match="C-ordered"):
        invert_cholesky_factor(np.eye(6)[::2, ::2])


def test_leave_one_out_predictions_equal_refits_without_one_copy():
    rng = np.random.default_rng(0)
    matrix, counts = make_kernel_matrix(12), rng.integers(1, 4, 12)
    sites = Sites(rng.uniform(0.2, 2, 12), rng.normal(size=(12, 2)))
    posterior = solve_ridge(matrix, sites, counts)
    for row in range(12):
        others = np.repeat(np.arange(12), counts - (np.arange(12) == row))
        covariance = matrix[np.ix_(others, others)] + np.diag(1 / sites.precisions[others])
        weights = np.linalg.solve(covariance, matrix[others, row])
        assert_allclose(posterior.loo_means[row], weights @ sites.targets[others], atol=1e-3)
        assert_allclose(posterior.loo_variances[row], 1 - weights @ matrix[others, row], atol=1e-3)


@pytest.mark.parametrize(("mean", "variance", "sign"), [(0.3, 2.0, 1), (1.5, 0.4, -1)])
def test_sites_match_the_moments_found_by_quadrature(mean, variance, sign):
    grid = np.linspace(-15, 15, 6001)
    density = np.exp(-((grid - mean) ** 2) / (2 * variance)) * ndtr(sign * grid)
    expected_mean = np.average(grid, weights=density)
    expected_variance = np.average((grid - expected_mean) ** 2, weights=density)
    sites = match_moments(np.array([[mean]]), np.array([variance]), np.array([[sign]]))
    precision = 1 / variance + sites.precisions
    assert_allclose(1 / precision, expected_variance)
    assert_allclose((mean / variance + sites.precisions * sites.targets) / precision, expected_mean)


@pytest.mark.parametrize("linear_map", [True, False])
@pytest.mark.parametrize("increments", [True, False])
def test_gradient_matches_finite_differences(linear_map, increments):
    rng = np.random.default_rng(0)
    features, columns = np.array([0, 0, 0, 1, 2, 3, 3]), np.array([0, 0, 0, 2, 2, 3, 3])
    embedding = WarpEmbedding(rng.uniform(1, 3, 7), features, columns, linear_map, increments)
    X, signs = rng.random((25, 7)), encode_signs(np.arange(25) % 2)
    sites, counts = initialize_sites(signs), rng.uniform(1, 2, 25)

    def evaluate(parameters):
        Z, backward = embedding.apply(parameters[2:], X)
        result = evaluate_batch(Z, parameters[:2], sites, signs, counts, 0)
        penalty, penalty_gradient = embedding.compute_penalty(parameters[2:])
        gradient = backward(result.row_gradients) + penalty_gradient
        return result.loss + penalty, np.append(result.kernel_gradient, gradient)

    point = rng.normal(scale=0.4, size=2 + len(embedding.step_scales))
    expected, actual = approx_fprime(point, lambda p: evaluate(p)[0], 1e-7), evaluate(point)[1]
    assert_allclose(actual[1:], expected[1:], atol=1e-4)
    # The minimum noise is proportional to the amplitude, and is treated as a constant.
    assert_allclose(actual[0], expected[0], atol=2e-3)


def sample_labels(probabilities, rng):
    return (rng.random((len(probabilities), 1)) > probabilities.cumsum(axis=1)).sum(axis=1)


def test_calibration_recovers_the_generating_parameters():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(2, 20_000, 3))
    labels = sample_labels(softmax(2 * scores[0] + 0.5 * scores[1] + [1, 0, -1], axis=1), rng)
    slopes, intercepts = fit_calibration(scores, labels, np.ones(len(labels)))
    assert_allclose(slopes, [2, 0.5], atol=0.06)
    assert_allclose(intercepts - intercepts.mean(), [1, 0, -1], atol=0.06)


@pytest.mark.parametrize("slope", [0.4, 2.0])
def test_macro_f1_rule_is_as_good_as_the_best_threshold(slope):
    rng = np.random.default_rng(0)
    probabilities = softmax(slope * rng.normal(size=(30_000, 2)) + [3, 0], axis=1)
    labels = sample_labels(probabilities, rng)
    gains, costs = fit_macro_f1_rule(probabilities, np.ones(len(labels)))
    actual = f1_score(labels, (gains * probabilities - costs).argmax(axis=1), average="macro")
    thresholds = np.quantile(probabilities[:, 1], np.linspace(0.7, 0.99, 15))
    best = max(f1_score(labels, probabilities[:, 1] > t, average="macro") for t in thresholds)
    assert actual > best - 0.005
