"""ITML, LMNN and Xing against metric-learn."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from reference import dense_pairs
from skewmetric import ITML, LMNN, Xing
from skewmetric.learners.solvers.itml import sample_constraints
from skewmetric.learners.solvers.lmnn import MarginLoss
from skewmetric.learners.training_set import build_training_set
from skewmetric.metric_learn_adapter import metric_learn


@pytest.fixture(params=[load_wine, load_breast_cancer])
def dataset(request):
    X, y = request.param(return_X_y=True)
    training = build_training_set(X[:200, :8], y[:200], standardize=True)
    return training.X, training.labels


def test_itml_gives_the_same_matrix_for_the_same_pairs_and_bounds(dataset):
    X, y = dataset
    reference = metric_learn.ITML(tol=1e-8, max_iter=10_000)
    dense_pairs.fit_reference_itml(reference, X, *sample_constraints(X, y, 40, random_state=0))
    expected = reference.get_mahalanobis_matrix()
    for tol, max_error in [(1e-8, 1e-6), (1e-3, 1e-2)]:
        actual = ITML(40, tol=tol, standardize=False).fit(X, y).get_mahalanobis_matrix()
        assert np.linalg.norm(actual - expected) < max_error * np.linalg.norm(expected)


def test_lmnn_reaches_a_loss_no_higher(dataset):
    X, y = dataset
    targets = dense_pairs.find_lmnn_targets(X, y)
    actual, reference_components = (
        model.fit(X, y).components_ for model in (LMNN(penalty=0), metric_learn.LMNN())
    )
    assert dense_pairs.compute_lmnn_loss(actual, X, y, targets) <= dense_pairs.compute_lmnn_loss(
        reference_components, X, y, targets
    )
    # It also minimizes the same loss: metric-learn's solution is close to the optimum.
    loss = MarginLoss(X, y, targets, 0.5)
    assert loss(reference_components)[0] < 1.05 * loss(actual)[0]


def test_xing_reaches_an_objective_no_worse_on_the_same_pairs(dataset):
    X, y = (part[::4] for part in dataset)
    pairs = np.column_stack(np.triu_indices(len(X), 1))
    reference = metric_learn.MMC(max_proj=1000)
    reference.fit(X[pairs], np.where(y[pairs[:, 0]] == y[pairs[:, 1]], 1, -1))
    actual = dense_pairs.compute_xing_objective(Xing(penalty=0).fit(X, y).components_, X, y)
    assert actual >= dense_pairs.compute_xing_objective(reference.components_, X, y)
