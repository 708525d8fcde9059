"""Principal and discriminant axes, as columns in order of decreasing eigenvalue."""

import numpy as np

from skewmetric.learners.numerics.covariance import compute_class_means
from skewmetric.learners.numerics.parallel import compute_gram_matrix


def compute_principal_axes(X: np.ndarray) -> np.ndarray:
    """Return the principal axes of centered `X`."""
    if X.shape[1] >= len(X):
        return normalize_signs(np.linalg.svd(X, full_matrices=False)[2][:-1].T)
    return normalize_signs(np.linalg.eigh(compute_gram_matrix(X))[1][:, ::-1])


def compute_discriminant_axes(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return Fisher's axes for centered `X`, with every class weighted equally."""
    if X.shape[1] >= len(X):
        span = compute_principal_axes(X)
        return span @ compute_discriminant_axes(X @ span, labels)
    class_sizes, means = np.bincount(labels), compute_class_means(X, labels)
    # Fisher's axes are invariant to feature scales, so the ridge term must be too.
    feature_scales = np.maximum(X.std(axis=0), 1e-12 * X.std())
    residuals = (
        (X - means[labels])
        / feature_scales
        / np.sqrt(len(class_sizes) * class_sizes[labels])[:, None]
    )
    eigenvalues, vectors = np.linalg.eigh(
        compute_gram_matrix(residuals) + 1e-6 * np.eye(X.shape[1])
    )
    whitening = vectors / np.sqrt(eigenvalues) / feature_scales[:, None]
    directions = np.linalg.svd((means - means.mean(axis=0)) @ whitening, full_matrices=False)[2]
    return normalize_signs(whitening @ directions[: len(class_sizes) - 1].T)


def compute_row_space(X: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis of the row space of `X`, with shape (rank, n_features)."""
    _, singular_values, axes = np.linalg.svd(X, full_matrices=False)
    return axes[singular_values > 1e-9 * singular_values[0]]


def normalize_signs(vectors: np.ndarray) -> np.ndarray:
    """Make the largest entry of each column positive, since a solver may return either sign."""
    largest_entries = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.copysign(1.0, largest_entries)
