"""IML against its definition, written pair by pair."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.spatial.distance import cdist

from reference.datasets import load_named_dataset
from skewmetric import IML
from skewmetric.learners.solvers.iml import PairHingeLoss

PARAMETERS = {"k": 3, "margin": 2.0, "pull": 0.3, "lam": 0.05}


def compute_reference_loss(L, X, y, k, margin, pull, lam):
    input_distances, learned_distances = cdist(X, X), cdist(X @ L.T, X @ L.T, "sqeuclidean")
    loss = lam * np.sum((L.T @ L - np.eye(len(L))) ** 2)
    for i, label in enumerate(y):
        same_class_indices = [j for j in np.argsort(input_distances[i]) if y[j] == label and j != i]
        similar = sum(max(0, learned_distances[i, j] - 1) for j in same_class_indices[:k])
        dissimilar = sum(
            max(0, 1 + margin - q) for q in np.sort(learned_distances[i, y != label])[:k]
        )
        loss += (pull * similar + (1 - pull) * dissimilar) / np.sum(y == label)
    return loss


def sample_wine(*class_sizes):
    X, y = load_named_dataset("wine")
    row_indices = np.concatenate(
        [np.flatnonzero(y == c)[:size] for c, size in enumerate(class_sizes)]
    )
    X = X[row_indices, :3]
    return (X - X.mean(axis=0)) / X.std(axis=0), y[row_indices]


@pytest.mark.parametrize("class_sizes", [(30, 6), (20, 9, 5), (20, 2, 1), (20, 2)])
def test_loss_and_gradient_equal_the_definition(class_sizes):
    X, y = sample_wine(*class_sizes)
    L = np.random.default_rng(0).normal(size=(3, 3))
    value, gradient = PairHingeLoss(X, y, **PARAMETERS)(L)
    assert value == pytest.approx(compute_reference_loss(L, X, y, **PARAMETERS))
    numeric = approx_fprime(
        L.ravel(), lambda v: compute_reference_loss(v.reshape(3, 3), X, y, **PARAMETERS)
    )
    np.testing.assert_allclose(gradient.ravel(), numeric, atol=1e-4)


def test_fit_reaches_loss_of_reference_optimizer():
    X, y = sample_wine(20, 9, 5)
    reference = minimize(
        lambda v: compute_reference_loss(v.reshape(3, 3), X, y, **PARAMETERS),
        np.eye(3).ravel(),
        method="L-BFGS-B",
        options={"maxiter": 30},
    )
    model = IML(margin=2.0, pull=0.3, lam=0.05).fit(X, y)
    assert reference.fun < 0.95 * compute_reference_loss(np.eye(3), X, y, **PARAMETERS)
    assert compute_reference_loss(model.components_, X, y, **PARAMETERS) < 1.005 * reference.fun


def test_large_penalty_keeps_the_euclidean_metric():
    matrix = IML(lam=1e6).fit(*sample_wine(20, 9, 5)).get_mahalanobis_matrix()
    np.testing.assert_allclose(matrix, np.eye(3), atol=1e-4)
