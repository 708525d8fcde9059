"""Gaussian-process classification with a probit likelihood, as weighted kernel ridge regression.

Expectation propagation replaces each row's likelihood by a Gaussian site: a regression target and
a precision. The one-against-rest problems share the precisions, and therefore one factorization.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from skewmetric.learners.numerics.cholesky import invert_cholesky_factor
from skewmetric.learners.numerics.radial_kernel import RadialKernel, compute_squared_distances

# The prior variance of the intercept.
KERNEL_OFFSET = 3.0
_MIN_CURVATURE = 1e-3
_STEP_SIZE = 0.8
_SWEEP_COUNT = 4
# Relative to the kernel's diagonal. It exceeds the rounding error of a float32 kernel matrix.
_MIN_NOISE = 1e-4


class Sites(NamedTuple):
    """The weighted regression problem that approximates the likelihood."""

    precisions: np.ndarray  # (n_rows,), of one copy of each row
    targets: np.ndarray  # (n_rows, n_outputs)


class Posterior(NamedTuple):
    """The solution of a weighted kernel ridge regression."""

    factor: np.ndarray  # V, where V V' is the inverse of the kernel matrix plus the noise
    coefficients: np.ndarray  # (n_rows, n_outputs)
    loo_means: np.ndarray  # (n_rows, n_outputs), predicted without one copy of the row
    loo_variances: np.ndarray  # (n_rows,)


def encode_signs(labels: np.ndarray) -> np.ndarray:
    """Return +1 or -1 for each row and class. Two classes need only the second's column."""
    signs = np.where(labels[:, None] == np.arange(labels.max() + 1), 1.0, -1.0)
    return signs[:, 1:] if signs.shape[1] == 2 else signs


def initialize_sites(signs: np.ndarray) -> Sites:
    """Return sites close to those of a row about which nothing is known."""
    return Sites(np.full(len(signs), 0.4), 1.5 * signs)


def differentiate_probit(
    means: np.ndarray, variances: np.ndarray, signs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return log Phi(signs * means / sqrt(1 + variances)), and its slope and negated curvature."""
    stds = np.sqrt(1 + variances)[:, None]
    margins = signs * means / stds
    log_likelihoods = log_ndtr(margins)
    ratios = np.exp(-0.5 * margins**2 - log_likelihoods) / np.sqrt(2 * np.pi)
    return log_likelihoods, signs * ratios / stds, ratios * (margins + ratios) / stds**2


def match_moments(means: np.ndarray, variances: np.ndarray, signs: np.ndarray) -> Sites:
    """Return the sites for leave-one-out predictions, with each row's largest precision."""
    _, slopes, curvatures = differentiate_probit(means, variances, signs)
    shared = np.maximum(curvatures.max(axis=1), _MIN_CURVATURE / (1 + variances))
    return Sites(shared / (1 - shared * variances), means + slopes / shared[:, None])


def update_sites(sites: Sites, posterior: Posterior, signs: np.ndarray) -> Sites:
    """Move all sites toward their matched moments. A full parallel step can oscillate."""
    matched = match_moments(posterior.loo_means, posterior.loo_variances, signs)
    old, new = (1 - _STEP_SIZE) * sites.precisions, _STEP_SIZE * matched.precisions
    targets = old[:, None] * sites.targets + new[:, None] * matched.targets
    return Sites(old + new, targets / (old + new)[:, None])


def solve_ridge(kernel_matrix: np.ndarray, sites: Sites, counts: np.ndarray) -> Posterior:
    """Solve the regression on `sites`, with its leave-one-out predictions.

    Parameters
    ----------
    kernel_matrix : ndarray of shape (n_rows, n_rows)
        Not modified.
    sites : Sites
    counts : ndarray of shape (n_rows,)
        The multiplicity of each row.

    Returns
    -------
    Posterior
    """
    noise = 1 / (sites.precisions * counts) + _MIN_NOISE * kernel_matrix[0, 0]
    while True:
        covariance = kernel_matrix.copy()
        covariance.flat[:: len(covariance) + 1] += noise
        try:
            factor = invert_cholesky_factor(covariance)
            break
        except np.linalg.LinAlgError:
            # Close rows far from the origin can have inexact float32 distances.
            if not noise.min() < len(noise) * kernel_matrix[0, 0]:
                raise
            noise += 3 * noise.min()
    coefficients = factor @ (factor.T @ sites.targets.astype(factor.dtype))
    diagonal = np.einsum("ij,ij->i", factor, factor).astype(np.float64)
    # The prediction without any copy of a row is combined with the site of its other copies.
    variances = np.maximum(1 / diagonal - noise, 1e-4)
    gains = variances * (1 - 1 / np.maximum(counts, 1)) / noise
    residuals = coefficients / (diagonal * (1 + gains))[:, None]
    return Posterior(factor, coefficients, sites.targets - residuals, variances / (1 + gains))


def run_sweeps(
    kernel_matrix: np.ndarray, sites: Sites, signs: np.ndarray, counts: np.ndarray, sweep_count: int
) -> Sites:
    """Return `sites` after `sweep_count` parallel updates."""
    for _ in range(sweep_count):
        sites = update_sites(sites, solve_ridge(kernel_matrix, sites, counts), signs)
    return sites


def fit_posterior(
    X: np.ndarray, labels: np.ndarray, counts: np.ndarray, kernel: RadialKernel
) -> Posterior:
    """Run expectation propagation on the rows `X` from uninformed sites."""
    signs, kernel_matrix = encode_signs(labels), kernel.evaluate(compute_squared_distances(X, X))
    sites = run_sweeps(kernel_matrix, initialize_sites(signs), signs, counts, _SWEEP_COUNT)
    return solve_ridge(kernel_matrix, sites, counts)
