"""Fit learners, and compare the metrics that they learn."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import clone

from reference.learners import LEARNERS

parametrize_learners = pytest.mark.parametrize("learner", LEARNERS, ids=repr)


def fit_clone(learner, X, y, **parameters):
    """Fit a seeded clone."""
    if "random_state" in learner.get_params():
        parameters.setdefault("random_state", 0)
    return clone(learner).set_params(**parameters).fit(X, y)


def compute_distances(learner, X, y, **parameters):
    """Return the learned distances between the training rows."""
    return pdist(fit_clone(learner, X, y, **parameters).transform(X))


def assert_same_distances(actual, expected, tolerance=1e-6):
    assert expected.max() > 0
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * expected.max())


def assert_valid_metric(model, X):
    assert model.components_.dtype == np.float64
    assert model.components_.shape[1] == X.shape[1]
    assert np.isfinite(model.components_).all()
    assert np.ptp(model.transform(X), axis=0).max() > 0
