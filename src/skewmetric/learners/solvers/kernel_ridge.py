"""Fit the kernel expansions of `KernelRidgeClassifier`: exactly, or on a subset of centers."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from skewmetric.learners.numerics.cholesky import invert_cholesky_factor, multiply_triangular
from skewmetric.learners.numerics.parallel import compute_gram_matrix, map_tiles, split_rows
from skewmetric.learners.numerics.radial_kernel import (
    TILE_ROWS,
    RadialKernel,
    compute_squared_distances,
)
from skewmetric.learners.numerics.sampling import subsample_classes
from skewmetric.learners.solvers.expectation_propagation import (
    Sites,
    differentiate_probit,
    encode_signs,
    fit_posterior,
    match_moments,
    solve_ridge,
)
from skewmetric.learners.solvers.lbfgs import minimize_lbfgs
from skewmetric.learners.solvers.marginal_likelihood import Backward, maximize_marginal_likelihood

_BATCH_ROWS = 500
_KERNEL_STEPS = 6
_LARGE_TABLE_BATCHES = [800] * 9
# The second model nearly interpolates the labels, at a third of the root mean square distance.
_LOCAL_KERNEL = RadialKernel(amplitude=1.0, scale=9.0, power=1.5, offset=1.0)
_LOCAL_PRECISION = 12.0
# 600 MB of float32 features.
_MAX_FEATURE_VALUES = 150_000_000
_MIN_CENTERS, _MIN_ROWS = 1200, 20_000
_CENTER_JITTER = 2e-4
_NYSTROEM_ITERATIONS = 30


class Expansions(NamedTuple):
    """Models of the form ``kernel(x, centers) @ coefficients``, with their validation outputs."""

    center_indices: np.ndarray
    kernels: list[RadialKernel]
    coefficients: np.ndarray  # (n_models, n_centers, n_outputs)
    row_indices: np.ndarray  # the rows that have leave-one-out outputs
    row_weights: np.ndarray  # their inverse sampling probabilities
    loo_outputs: np.ndarray  # (n_models, n_rows, n_outputs)


class _IsotropicEmbedding:
    """Multiplication by one factor, whose logarithm has a standard normal prior."""

    step_scales = np.ones(1)

    def apply(self, parameters: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, Backward]:
        Z = X * float(np.exp(parameters[0]))
        return Z, lambda row_gradients: np.array([np.vdot(row_gradients, Z)])

    def compute_penalty(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        return 0.5 * parameters @ parameters, parameters


def fit_expansions(
    X: np.ndarray,
    labels: np.ndarray,
    counts: np.ndarray,
    max_centers: int,
    random_state: np.random.RandomState,
) -> Expansions:
    """Select the kernel by marginal likelihood, and fit the models.

    Parameters
    ----------
    X : ndarray of shape (n_rows, n_features)
        Centered float32 rows with a mean squared distance of about 1.
    labels, counts : ndarray of shape (n_rows,)
        The class index and the multiplicity of each row.
    max_centers : int
        The largest row count that is solved exactly.
    random_state : RandomState

    Returns
    -------
    Expansions
    """
    batch_sizes = [_BATCH_ROWS] * _KERNEL_STEPS if len(X) <= max_centers else _LARGE_TABLE_BATCHES
    log_scale, kernel = maximize_marginal_likelihood(
        _IsotropicEmbedding(), X, labels, counts, batch_sizes, 2, random_state
    )
    kernel = kernel._replace(scale=float(np.exp(2 * log_scale[0])))
    pilot_indices = subsample_classes(labels, batch_sizes[0], random_state)[0]
    means, variances = _predict_from_subset(X, labels, counts, kernel, pilot_indices)
    signs = encode_signs(labels)
    if len(X) > max_centers:
        return _fit_nystroem(X, signs, counts, kernel, means, variances, max_centers, random_state)

    distances = compute_squared_distances(X, X)
    # All rows give a smaller predictive variance than the subset does.
    sites = match_moments(means, variances / (1 if len(pilot_indices) == len(X) else 2), signs)
    local_sites = Sites(np.full(len(X), _LOCAL_PRECISION), signs)

    def solve(problem: tuple[RadialKernel, Sites]) -> tuple[np.ndarray, np.ndarray]:
        posterior = solve_ridge(problem[0].evaluate(distances), problem[1], counts)
        return posterior.coefficients, posterior.loo_means

    solutions = map_tiles(solve, [(kernel, sites), (_LOCAL_KERNEL, local_sites)])
    coefficients, loo_outputs = map(np.array, zip(*solutions, strict=True))
    rows = np.arange(len(X))
    kernels = [kernel, _LOCAL_KERNEL]
    return Expansions(rows, kernels, coefficients, rows, np.ones(len(X)), loo_outputs)


def _predict_from_subset(
    X: np.ndarray, labels: np.ndarray, counts: np.ndarray, kernel: RadialKernel, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return out-of-sample latent means and variances of all rows, from a model of `rows`."""
    centers, prior_variance = X[rows], kernel.amplitude + kernel.offset
    posterior = fit_posterior(centers, labels[rows], counts[rows], kernel)

    def predict_tile(tile: slice) -> np.ndarray:
        values = kernel.evaluate(compute_squared_distances(X[tile], centers))
        means = values @ posterior.coefficients
        multiply_triangular(values, posterior.factor)
        return np.column_stack([means, prior_variance - np.einsum("ij,ij->i", values, values)])

    moments = np.vstack(list(map_tiles(predict_tile, split_rows(len(X), TILE_ROWS))), dtype=float)
    moments[rows] = np.column_stack([posterior.loo_means, posterior.loo_variances])
    means, variances = moments[:, :-1], np.maximum(moments[:, -1], 1e-3)
    # Undo the class balancing. A probit is about half of the log odds.
    log_rates = np.log(np.bincount(labels, counts) / np.bincount(labels[rows], counts[rows]))
    shifts = log_rates[1:] - log_rates[0] if len(log_rates) == 2 else log_rates - log_rates.max()
    return means + 0.5 * shifts * np.sqrt(1 + variances)[:, None], variances


def _fit_nystroem(
    X: np.ndarray,
    signs: np.ndarray,
    counts: np.ndarray,
    kernel: RadialKernel,
    means: np.ndarray,
    variances: np.ndarray,
    max_centers: int,
    random_state: np.random.RandomState,
) -> Expansions:
    """Find the posterior mode in the span of centers that a pilot model finds hard to classify."""
    log_likelihoods, _, curvatures = differentiate_probit(means, variances, signs)
    errors = -np.expm1(log_likelihoods.sum(axis=1)) + 1e-9
    priorities = errors + 0.1 * errors.mean()
    # Rows far from the class boundary need neither centers nor a high sampling rate.
    boundary_count = int(np.minimum(5 * errors, 1).sum())
    center_count = min(max(_MIN_CENTERS, boundary_count // 10), max_centers // 2)
    center_indices = _sample_by_priority(priorities, center_count, random_state)[0]
    max_rows = min(max(_MIN_ROWS, 4 * boundary_count), _MAX_FEATURE_VALUES // center_count)
    rows, row_weights = _sample_by_priority(priorities * counts, max_rows, random_state)
    centers, signs, weights = X[center_indices], signs[rows], counts[rows] * row_weights

    exact_centers = centers.astype(np.float64)
    covariance = kernel.evaluate(compute_squared_distances(exact_centers, exact_centers))
    covariance.flat[:: len(centers) + 1] += _CENTER_JITTER * kernel.amplitude
    whitening = invert_cholesky_factor(covariance).astype(np.float32)
    features = np.empty((len(rows), len(centers)), np.float32)
    tiles = split_rows(len(rows), 4 * TILE_ROWS)

    def fill_tile(tile: slice) -> None:
        values = kernel.evaluate(compute_squared_distances(X[rows[tile]], centers))
        features[tile] = multiply_triangular(values, whitening)

    list(map_tiles(fill_tile, tiles))
    solution = np.zeros((len(centers), signs.shape[1]))
    curvatures = curvatures[rows]
    for _ in range(2):
        precisions = weights * curvatures.max(axis=1)
        factor = _factorize_hessian(features, precisions, random_state)
        objective = _build_objective(features, signs, weights, solution, factor)
        step = minimize_lbfgs(objective, np.zeros_like(solution), _NYSTROEM_ITERATIONS, 1e-5)[0]
        solution = solution + factor @ step
        outputs = features @ solution.astype(np.float32)
        _, slopes, curvatures = differentiate_probit(outputs, np.zeros(len(rows)), signs)
    factor = _factorize_hessian(features, weights * curvatures.max(axis=1), random_state)

    def compute_variances(tile: slice) -> np.ndarray:
        return np.square(multiply_triangular(features[tile], factor)).sum(axis=1)

    # One Newton step away from the mode approximates the removal of a row.
    variances = np.concatenate(list(map_tiles(compute_variances, tiles)))
    variances *= row_weights * np.minimum(counts[rows], 1)
    leverages = np.minimum(variances * curvatures.max(axis=1), 0.8)
    loo_outputs = outputs - slopes * (variances / (1 - leverages))[:, None]
    coefficients = whitening @ solution
    return Expansions(
        center_indices, [kernel], coefficients[None], rows, row_weights, loo_outputs[None]
    )


def _build_objective(
    features: np.ndarray,
    signs: np.ndarray,
    weights: np.ndarray,
    origin: np.ndarray,
    factor: np.ndarray,
) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """Return the negative log posterior at ``origin + factor @ step``, as a function of step."""

    def evaluate(step: np.ndarray) -> tuple[float, np.ndarray]:
        solution = (origin + factor @ step.astype(factor.dtype)).astype(factor.dtype)

        def evaluate_tile(tile: slice) -> np.ndarray:
            outputs = features[tile] @ solution
            values, slopes, _ = differentiate_probit(outputs, np.zeros(1), signs[tile])
            gradient = (weights[tile, None] * slopes).astype(factor.dtype).T @ features[tile]
            return np.append(weights[tile] @ values.sum(axis=1), gradient.T)

        total = reduce(np.add, map_tiles(evaluate_tile, split_rows(len(features), 4 * TILE_ROWS)))
        gradient = (solution - total[1:].reshape(solution.shape)).astype(factor.dtype)
        loss = 0.5 * np.square(solution, dtype=float).sum() - total[0]
        return loss, (factor.T @ gradient).astype(float)

    return evaluate


def _factorize_hessian(
    features: np.ndarray, precisions: np.ndarray, random_state: np.random.RandomState
) -> np.ndarray:
    """Return V such that V V' inverts the Hessian, which is estimated from a sample of rows."""
    rows, row_weights = _sample_by_priority(precisions + 1e-12, 3 * features.shape[1], random_state)
    scaled = features[rows] * np.sqrt(precisions[rows] * row_weights).astype(np.float32)[:, None]
    hessian = compute_gram_matrix(scaled).astype(np.float64)
    # The second term exceeds the rounding error of the float32 product.
    hessian.flat[:: len(hessian) + 1] += 1 + 1e-5 * hessian.diagonal()
    return invert_cholesky_factor(hessian).astype(np.float32)


def _sample_by_priority(
    priorities: np.ndarray, size: int, random_state: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Draw `size` rows by priority sampling. Return them, and weights that make sums unbiased."""
    if len(priorities) <= size:
        return np.arange(len(priorities)), np.ones(len(priorities))
    keys = priorities / (1 - random_state.random_sample(len(priorities)))
    order = np.argsort(-keys, stable=True)
    rows = np.sort(order[:size])
    return rows, np.maximum(1, keys[order[size]] / priorities[rows])
