"""DLSR and manifold + DLSR as their papers write them, with every n x n matrix.

It shares no code with the package, which the tests and the benchmark compare with it.
"""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA


def fit_dense_dlsr(X, Y, B, lam=1.0):
    """Return W, features x outputs, and the number of iterations."""
    X = X - X.mean(axis=0)  # the same as X'H, without the cost of the centering matrix
    solver = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T)
    M, W, t = np.zeros_like(Y), 0.0, 0.0
    for n_iter in range(1, 31):  # noqa: B007
        T = Y + B * M
        previous_W, previous_t = W, t
        W, t = solver @ T, T.mean(axis=0)
        M = np.maximum(B * (X @ W + t - Y), 0)
        if np.sum((W - previous_W) ** 2) + np.sum((t - previous_t) ** 2) < 1e-4:
            break
    return W, n_iter


def build_dense_targets(embedded, y, n_neighbors=7, similar="farthest"):
    """Return the n x n matrices Y and B."""
    distances = cdist(embedded, embedded, "sqeuclidean")
    B = np.zeros_like(distances)
    sign = -1 if similar == "farthest" else 1
    for row, row_distances in enumerate(distances):
        same = y == y[row]
        order = np.argsort(np.where(same, sign * row_distances, row_distances), stable=True)
        same_class, other_class = order[same[order] & (order != row)], order[~same[order]]
        count = min(n_neighbors, len(same_class), len(other_class))
        B[row, same_class[:count]] = 1
        B[row, other_class[:count]] = -1
    return np.maximum(B, 0), B


def fit_dense_manifold_dlsr(X, y, latent_dim=5, n_neighbors=7, lam=1.0):
    """Return the Mahalanobis matrix of PCA + DLSR, on the features as they are given."""
    axes = PCA(min(latent_dim, X.shape[1]), svd_solver="full").fit(X).components_
    embedded = np.einsum("ij,kj->ik", X, axes)  # unlike BLAS, gives equal rows equal bits
    W, _ = fit_dense_dlsr(X, *build_dense_targets(embedded, np.asarray(y), n_neighbors), lam)
    return W @ W.T
