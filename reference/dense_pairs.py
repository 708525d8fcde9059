"""The pair objectives as their papers write them, in plain NumPy with n x n matrices.

It shares no code with the package, which the tests and the benchmark compare with it.
"""

import numpy as np
from scipy.spatial.distance import cdist


def compute_between_class_distance(L, X, y):
    """Return the sum of between-class distances and its gradient (Feng's Eq. 14 and 17)."""
    distances = cdist(X @ L.T, X @ L.T) * (y[:, None] != y)
    weights = np.divide(1, distances, out=np.zeros_like(distances), where=distances > 0)
    scatter = X.T @ (weights.sum(axis=1)[:, None] * X - weights @ X)
    return distances.sum() / 2, L @ scatter


def compute_within_sum(L, X, y):
    """Return the sum of squared within-class distances."""
    return cdist(X @ L.T, X @ L.T, "sqeuclidean")[y[:, None] == y].sum() / 2


def compute_xing_objective(L, X, y):
    """Return the between-class sum once L is scaled to meet the constraint."""
    return compute_between_class_distance(L, X, y)[0] / np.sqrt(compute_within_sum(L, X, y))


def compute_gaussian_kl(mean_i, covariance_i, mean_j, covariance_j):
    """Return the KL divergence between two Gaussians (Eq. 5, with its constant)."""
    difference = mean_i - mean_j
    trace = np.trace(np.linalg.solve(covariance_j, covariance_i + np.outer(difference, difference)))
    log_determinant_ratio = np.linalg.slogdet(covariance_j)[1] - np.linalg.slogdet(covariance_i)[1]
    return (log_determinant_ratio + trace - len(difference)) / 2


def make_dmbk_objective(X, y, lam):
    """Return the function from L to DMBK's value and gradient (Eq. 12 to 18)."""
    counts = np.bincount(y)
    means = np.array([X[y == label].mean(axis=0) for label in range(len(counts))])
    covariance = (X - means[y]).T @ (X - means[y]) / len(X)
    i, j = np.triu_indices(len(counts), 1)
    mean_differences, sizes = means[i] - means[j], counts[i] * counts[j]

    def compute_objective(L):
        solved = mean_differences @ L.T @ np.linalg.pinv(L @ covariance @ L.T)
        kl = np.sum(solved * (mean_differences @ L.T), axis=1) / 2
        kl_gradients = solved[:, :, None] * (mean_differences - solved @ L @ covariance)[:, None, :]
        total = sizes @ kl
        balance = np.log(sizes * kl / total).mean() / 2
        derivatives = (1 / (kl * len(kl)) - sizes / total) / 2
        value, gradient = compute_between_class_distance(L, X, y)
        return balance + lam * value, np.tensordot(derivatives, kl_gradients, 1) + lam * gradient

    return compute_objective


def find_lmnn_targets(X, y, k=3):
    """Return each row's k nearest rows of its own class."""
    squared_distances = np.where(y[:, None] == y, cdist(X, X, "sqeuclidean"), np.inf)
    np.fill_diagonal(squared_distances, np.inf)
    return np.argsort(squared_distances, axis=1)[:, :k]


def compute_lmnn_loss(L, X, y, targets, regularization=0.5, weights=1.0):
    """Return LMNN's loss, with each row's terms multiplied by its weight."""
    squared_distances = cdist(X @ L.T, X @ L.T, "sqeuclidean")
    target_distances = np.take_along_axis(squared_distances, targets, axis=1)
    other_class = y[:, None] != y
    hinge_loss = sum(
        (np.maximum(1 + target_distance[:, None] - squared_distances, 0) * other_class).sum(axis=1)
        for target_distance in target_distances.T
    )
    row_losses = regularization * target_distances.sum(axis=1) + (1 - regularization) * hinge_loss
    return np.sum(weights * row_losses)


def compute_itml_loss(L, X, similar, dissimilar, bounds, gamma=1.0):
    """Return ITML's loss, with each slack variable at its best value."""
    near, far = (np.sum(((X[p[:, 0]] - X[p[:, 1]]) @ L.T) ** 2, 1) for p in (similar, dissimilar))
    ratios = np.concatenate([np.maximum(near / bounds[0], 1), np.minimum(far / bounds[1], 1)])
    divergence = np.sum(L**2) - np.linalg.slogdet(L.T @ L)[1] - X.shape[1]
    return divergence + gamma * np.sum(ratios - np.log(ratios) - 1)


def fit_reference_itml(estimator, X, similar, dissimilar, bounds):
    """Fit metric-learn's ITML on pairs of row indices."""
    signs = np.repeat([1, -1], [len(similar), len(dissimilar)])
    return estimator.fit(X[np.concatenate([similar, dissimilar])], signs, bounds=bounds)


def compute_nca_loss(L, X, y, weights=1.0):
    """Return the weighted number of rows that are expected to select another class."""
    logits = -cdist(X @ L.T, X @ L.T, "sqeuclidean")
    np.fill_diagonal(logits, -np.inf)
    probabilities = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.sum(
        weights * (probabilities * (y[:, None] != y)).sum(axis=1) / probabilities.sum(axis=1)
    )
