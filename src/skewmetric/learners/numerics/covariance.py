"""Class statistics, and whitening by a shrunk within-class covariance."""

import numpy as np
from scipy import sparse

# Keeps the covariance nonsingular when features are collinear.
_MIN_SHRINKAGE = 1e-4


def compute_class_means(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Return the mean of each class, with shape (n_classes, n_features)."""
    weights = np.ones(len(X)) if weights is None else weights
    indicators = sparse.csc_array((weights, labels, np.arange(len(X) + 1)))
    return (indicators @ X) / np.bincount(labels, weights)[:, None]


def estimate_within_covariance(
    X: np.ndarray,
    labels: np.ndarray,
    balanced: bool = False,
    shrinkage: float | None = None,
    sample_weight: np.ndarray | None = None,
) -> np.ndarray:
    """Estimate the pooled within-class covariance, shrunk toward a multiple of the identity.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
    labels : ndarray of shape (n_samples,)
        Class indices.
    balanced : bool, default=False
        Weight classes equally instead of samples.
    shrinkage : float or None, default=None
        In [0, 1]. None selects the Ledoit-Wolf estimate.
    sample_weight : ndarray of shape (n_samples,), optional

    Returns
    -------
    ndarray of shape (n_features, n_features)
        A positive definite matrix.
    """
    weights = np.ones(len(X)) if sample_weight is None else sample_weight
    residuals = X - compute_class_means(X, labels, weights)[labels]
    if balanced:
        weights = weights / np.bincount(labels, weights)[labels]
    # A singleton class carries no information about the variance.
    weights = weights * (np.bincount(labels)[labels] > 1)
    identity = np.eye(X.shape[1])
    squared_norms = np.einsum("ij,ij->i", residuals, residuals)
    if weights @ squared_norms <= 1e-20 * weights.max() * X.var(axis=0).sum():
        return identity * X.var(axis=0).mean()
    weights /= weights.sum()
    residuals *= np.sqrt(weights)[:, None]
    covariance = residuals.T @ residuals
    target = identity * np.trace(covariance) / len(identity)
    if shrinkage is None:
        estimator_variance = weights**2 @ (squared_norms**2 - np.sum(covariance**2))
        target_distance = np.sum((covariance - target) ** 2)
        shrinkage = (
            estimator_variance / target_distance
            if estimator_variance < target_distance and target_distance > 0
            else 1.0
        )
    shrinkage = max(shrinkage, _MIN_SHRINKAGE)
    return (1 - shrinkage) * covariance + shrinkage * target


def compute_inverse_sqrt(covariance: np.ndarray) -> np.ndarray:
    """Return the symmetric inverse square root of a positive definite matrix."""
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return (eigenvectors / np.sqrt(eigenvalues)) @ eigenvectors.T


def compute_span_whitening(
    X: np.ndarray, scatter: np.ndarray, eigenvalue_floor: float
) -> np.ndarray:
    """Compute a linear map that whitens `scatter` in the row space of `X`.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
        Centered samples.
    scatter : ndarray of shape (n_features, n_features)
    eigenvalue_floor : float
        Lower bound on the eigenvalues of `scatter` relative to the total scatter, as a fraction
        of the largest. Unlike shrinkage, it is invariant to feature scales.

    Returns
    -------
    ndarray of shape (rank, n_features)
    """
    total_scatter = X.T @ X
    column_norms = np.sqrt(np.diag(total_scatter))
    eigenvalues, eigenvectors = np.linalg.eigh(total_scatter / np.outer(column_norms, column_norms))
    in_span = eigenvalues > 1e-12 * eigenvalues[-1]
    total_whitening = (eigenvectors[:, in_span] / np.sqrt(eigenvalues[in_span])).T / column_norms
    eigenvalues, eigenvectors = np.linalg.eigh(total_whitening @ scatter @ total_whitening.T)
    min_eigenvalue = eigenvalue_floor * eigenvalues[-1] if eigenvalues[-1] > 1e-20 else 1.0
    return (eigenvectors / np.sqrt(np.maximum(eigenvalues, min_eigenvalue))).T @ total_whitening
