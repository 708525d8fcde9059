"""LFDA against its definition, written with n x n matrices."""

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from reference.datasets import load_named_dataset
from skewmetric import LFDA


def fit_dense_lfda(X, y, k, shrinkage):
    n_rows, n_features = X.shape
    distances, same = cdist(X, X), y[:, None] == y
    # Index 0 is the row itself.
    scales = [
        np.sort(row[class_mask])[: k + 1][-1]
        for row, class_mask in zip(distances, same, strict=True)
    ]
    products = np.outer(scales, scales)
    affinity = np.exp(-(distances**2) / np.where(products > 0, products, 1e-30))
    sizes = same.sum(axis=1)
    differences = X[:, None] - X
    within, between = (
        np.einsum("ij,ijk,ijl->kl", weights, differences, differences, optimize=True) / 2
        for weights in (
            np.where(same, affinity / sizes, 0),
            np.where(same, affinity * (1 / n_rows - 1 / sizes), 1 / n_rows),
        )
    )
    ridge = np.trace(within) / n_features * np.eye(n_features)
    ratios, directions = eigh(between, (1 - shrinkage) * within + shrinkage * ridge)
    return (directions * np.sqrt(n_rows * ratios.clip(0))).T[::-1]


@pytest.mark.parametrize(
    ("name", "k", "shrinkage", "n_components"),
    [
        ("wine", 7, 1e-9, None),
        ("wine", 7, 0.01, 2),
        ("glass", 12, 0.01, None),  # a class has 9 rows
        ("keel/haberman", 1, 0.3, None),  # repeated rows have no scale
        ("pima", 7, 0.01, None),  # a class spans two tiles
    ],
)
def test_metric_equals_the_definition(name, k, shrinkage, n_components):
    X, y = load_named_dataset(name)
    X = X / X.std(axis=0)
    expected = fit_dense_lfda(X, y, k, shrinkage)[:n_components]
    model = LFDA(n_components, n_neighbors=k, shrinkage=shrinkage).fit(X, y)
    np.testing.assert_allclose(model.get_mahalanobis_matrix(), expected.T @ expected, atol=1e-5)


def test_class_of_one_row_equals_the_definition():
    X, y = load_named_dataset("wine")
    X, y = X / X.std(axis=0), np.append(y[:-1], 3)
    expected = fit_dense_lfda(X, y, 7, 0.01)
    np.testing.assert_allclose(
        LFDA().fit(X, y).get_mahalanobis_matrix(), expected.T @ expected, atol=1e-5
    )


def test_finds_axis_of_bimodal_class():
    # The class means coincide, so Fisher's criterion is zero.
    X = np.random.default_rng(0).normal(size=(300, 4))
    X[:, 2] += np.repeat([-8, 8, 0], 100)
    direction = LFDA(1).fit(X, np.repeat([0, 0, 1], 100)).components_[0] * X.std(axis=0)
    assert abs(direction[2]) > 0.99 * np.linalg.norm(direction)
