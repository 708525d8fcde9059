"""SizedRCA against metric-learn, and on data with a singular covariance."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier

from helpers.learners import assert_same_distances, assert_valid_metric, compute_distances
from skewmetric.learners.metric_learn_rca import SizedRCA
from skewmetric.learners.training_set import build_training_set
from skewmetric.metric_learn_adapter import metric_learn

X, y = load_wine(return_X_y=True)
ONE_HOT = np.eye(3)[np.random.default_rng(0).integers(3, size=len(X))]


@pytest.mark.parametrize("n_components", [None, 2])
@pytest.mark.parametrize(("shape", "n_chunks"), [((60, 4), 30), ((600, 4), 100), ((600, 110), 220)])
def test_full_rank_result_equals_metric_learn(shape, n_chunks, n_components):
    X, y = np.random.default_rng(0).normal(size=shape), np.arange(shape[0]) % 3
    training = build_training_set(X, y, standardize=True)
    X, y = X[training.order], training.labels
    reference = metric_learn.RCA_Supervised(n_components, n_chunks=n_chunks, random_state=0)
    expected = pdist(reference.fit(X, y).transform(X).real)
    assert_same_distances(compute_distances(SizedRCA(n_components), X, y), expected)


@pytest.mark.filterwarnings("error")
def test_redundant_indicator_does_not_change_distances():
    expected = compute_distances(SizedRCA(), np.c_[X, ONE_HOT[:, :2]], y)
    assert_same_distances(compute_distances(SizedRCA(), np.c_[X, ONE_HOT], y), expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_components", [None, 2])
@pytest.mark.parametrize(
    "X",
    [
        pytest.param(np.c_[X, ONE_HOT], id="one-hot"),
        pytest.param(np.c_[X, np.eye(len(X))[:, :20]], id="rare categories"),
        pytest.param(np.c_[X, np.ones(len(X))], id="constant"),
        pytest.param(np.eye(3)[y], id="one point per class"),
        pytest.param(np.random.default_rng(0).normal(size=(len(X), 200)), id="wide"),
    ],
)
def test_singular_covariance_gives_finite_metric(X, n_components):
    assert_valid_metric(SizedRCA(n_components, random_state=0).fit(X, y), X)


def test_feature_that_is_constant_within_classes_is_retained():
    X = np.c_[np.random.default_rng(0).normal(size=(len(y), 2)), y]
    X_transformed = SizedRCA(random_state=0).fit_transform(X, y)
    classifier = KNeighborsClassifier(1).fit(X_transformed[::2], y[::2])
    assert classifier.score(X_transformed[1::2], y[1::2]) > 0.95
