"""Fit a parametric embedding and a kernel by the marginal likelihood of the class labels."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit, logit

from skewmetric.learners.numerics.cholesky import compute_inverse
from skewmetric.learners.numerics.parallel import map_tiles
from skewmetric.learners.numerics.radial_kernel import (
    MAX_EXPONENT,
    SMOOTHING,
    RadialKernel,
    compute_squared_distances,
)
from skewmetric.learners.numerics.sampling import subsample_classes
from skewmetric.learners.solvers.expectation_propagation import (
    KERNEL_OFFSET,
    Sites,
    differentiate_probit,
    encode_signs,
    initialize_sites,
    run_sweeps,
    solve_ridge,
    update_sites,
)

# Gaussian priors on the kernel's log amplitude and on the logit of half its power.
_KERNEL_PRIOR_MEAN = np.array([1.0, logit(0.75)])
_KERNEL_PRIOR_PRECISION = np.array([0.5, 2.0])
_STEPS_PER_BATCH = 3
_LEARNING_RATE = 0.3
_MOMENTUM, _VARIANCE_DECAY = 0.7, 0.9

type Backward = Callable[[np.ndarray], np.ndarray]


class Embedding(Protocol):
    """A differentiable map of rows, with a parameter vector that starts at zero."""

    step_scales: np.ndarray  # the relative learning rate of each parameter

    def apply(self, parameters: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, Backward]:
        """Return the embedded rows, and the map from their gradient to that of `parameters`."""

    def compute_penalty(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the negative log prior and its gradient."""


class BatchResult(NamedTuple):
    """The negative log marginal likelihood of one batch."""

    loss: float
    kernel_gradient: np.ndarray
    row_gradients: np.ndarray
    sites: Sites


def build_kernel(kernel_parameters: np.ndarray) -> RadialKernel:
    """Return the kernel of unit scale for a log amplitude and a logit of half the power."""
    amplitude, power = np.exp(kernel_parameters[0]), 2 * expit(kernel_parameters[1])
    return RadialKernel(float(amplitude), 1.0, float(power), KERNEL_OFFSET)


def evaluate_batch(
    Z: np.ndarray,
    kernel_parameters: np.ndarray,
    sites: Sites,
    signs: np.ndarray,
    counts: np.ndarray,
    sweep_count: int,
) -> BatchResult:
    """Differentiate the negative log marginal likelihood at fixed sites, and update the sites.

    Parameters
    ----------
    Z : ndarray of shape (n_rows, n_outputs)
        The embedded rows.
    kernel_parameters : ndarray of shape (2,)
        See `build_kernel`.
    sites : Sites
    signs : ndarray of shape (n_rows, n_problems)
    counts : ndarray of shape (n_rows,)
    sweep_count : int
        Site updates before the differentiation.

    Returns
    -------
    BatchResult
    """
    half_power = build_kernel(kernel_parameters).power / 2
    distances = compute_squared_distances(Z, Z)
    distances += SMOOTHING
    log_distances = np.log(distances)
    exponents = np.minimum(np.exp(half_power * log_distances), MAX_EXPONENT)
    radial_part = np.exp(float(kernel_parameters[0]) - exponents)
    kernel_matrix = radial_part + KERNEL_OFFSET
    sites = run_sweeps(kernel_matrix, sites, signs, counts, sweep_count)
    posterior = solve_ridge(kernel_matrix, sites, counts)

    # A row constrains only the problems in which it is near the boundary, so the shared
    # determinant counts for that many problems, not for all.
    curvatures = (
        differentiate_probit(posterior.loo_means, posterior.loo_variances, signs)[2] + 1e-12
    )
    problem_count = float(curvatures.sum() / curvatures.max(axis=1).sum())
    coefficients = posterior.coefficients
    loss = 0.5 * np.vdot(sites.targets, coefficients)
    loss -= problem_count * np.log(posterior.factor.diagonal()).sum()

    # Twice the gradient in the kernel matrix, carried through the chain rule in place.
    weights = compute_inverse(posterior.factor)
    weights *= problem_count
    weights -= np.dot(coefficients, coefficients.T.copy())
    weights *= radial_part
    amplitude_gradient = 0.5 * weights.sum()
    weights *= exponents
    power_gradient = -0.5 * half_power * (1 - half_power) * np.vdot(weights, log_distances)
    weights /= distances
    np.fill_diagonal(weights, 0)
    row_gradients = weights @ Z
    row_gradients -= weights.sum(axis=1)[:, None] * Z
    row_gradients *= 2 * half_power
    kernel_gradient = np.array([amplitude_gradient, power_gradient])
    return BatchResult(loss, kernel_gradient, row_gradients, update_sites(sites, posterior, signs))


def maximize_marginal_likelihood(
    embedding: Embedding,
    X: np.ndarray,
    labels: np.ndarray,
    counts: np.ndarray,
    batch_sizes: list[int],
    batch_count: int,
    random_state: np.random.RandomState,
) -> tuple[np.ndarray, RadialKernel]:
    """Run Adam on class-balanced batches, with a linearly decreasing learning rate.

    Parameters
    ----------
    embedding : Embedding
    X : ndarray of shape (n_rows, n_features)
    labels, counts : ndarray of shape (n_rows,)
        The class index and the multiplicity of each row.
    batch_sizes : list of int
        The maximum row count of a batch, for each step.
    batch_count : int
        Batches per step, which are evaluated concurrently.
    random_state : RandomState

    Returns
    -------
    parameters : ndarray
        Of `embedding`.
    kernel : RadialKernel
    """
    signs = encode_signs(labels)
    sites = initialize_sites(signs)
    visited = np.zeros(len(X), bool)
    informative_count = min(len(X), 2 * (len(X) - int(np.bincount(labels).max())))
    parameters = np.append(_KERNEL_PRIOR_MEAN, np.zeros_like(embedding.step_scales))
    step_scales = np.append([1.0, 1.0], embedding.step_scales)
    momentum, variance = np.zeros((2, len(parameters)))

    def differentiate(sweep_count: int, row_indices: np.ndarray) -> tuple[np.ndarray, Sites]:
        Z, backward = embedding.apply(parameters[2:], X[row_indices])
        batch_sites = Sites(sites.precisions[row_indices], sites.targets[row_indices])
        result = evaluate_batch(
            Z, parameters[:2], batch_sites, signs[row_indices], counts[row_indices], sweep_count
        )
        return np.append(result.kernel_gradient, backward(result.row_gradients)), result.sites

    batches: list[np.ndarray] = []
    for step, batch_size in enumerate(batch_sizes):
        sweep_count = 0
        if step == 0 or (step % _STEPS_PER_BATCH == 0 and len(batches[0]) < len(X)):
            _impute_sites(sites, visited, labels)
            batches = [
                subsample_classes(labels, batch_size, random_state)[0]
                for _ in range(batch_count if len(X) > batch_size else 1)
            ]
            sweep_count = 1 if step else 2
        results = list(map_tiles(partial(differentiate, sweep_count), batches))
        # A batch holds only part of the evidence, and so gets only part of the prior.
        prior_weight = np.sqrt(min(1, batch_size / informative_count))
        gradient = np.append(
            _KERNEL_PRIOR_PRECISION * (parameters[:2] - _KERNEL_PRIOR_MEAN),
            prior_weight * embedding.compute_penalty(parameters[2:])[1],
        )
        for row_indices, (batch_gradient, batch_sites) in zip(batches, results, strict=True):
            gradient += batch_gradient / len(batches)
            sites.precisions[row_indices], sites.targets[row_indices] = batch_sites
            visited[row_indices] = True
        momentum += (1 - _MOMENTUM) * (gradient - momentum)
        variance += (1 - _VARIANCE_DECAY) * (gradient**2 - variance)
        direction = momentum / (1 - _MOMENTUM ** (step + 1))
        # The constant keeps rounding error in a zero gradient from becoming a full step.
        direction /= np.sqrt(variance / (1 - _VARIANCE_DECAY ** (step + 1))) + 1e-2
        parameters -= _LEARNING_RATE * (1 - step / len(batch_sizes)) * step_scales * direction
    return parameters[2:], build_kernel(parameters[:2])


def _impute_sites(sites: Sites, visited: np.ndarray, labels: np.ndarray) -> None:
    """Give each row that no batch has contained the mean site of its class."""
    for label in np.unique(labels[visited]):
        visited_mask, unvisited_mask = visited & (labels == label), ~visited & (labels == label)
        sites.precisions[unvisited_mask] = sites.precisions[visited_mask].mean()
        sites.targets[unvisited_mask] = np.average(
            sites.targets[visited_mask], 0, sites.precisions[visited_mask]
        )
