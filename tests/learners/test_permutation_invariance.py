"""Row order and class names change no bit of any learner's result, also when distances tie."""

from itertools import product

import numpy as np
import pytest

from helpers.learners import fit_clone
from reference.datasets import load_named_dataset
from reference.learners import LEARNERS
from skewmetric import ManifoldDLSR
from skewmetric.learners import embeddings
from skewmetric.learners.baselines import FeatureSelection, Reduction
from skewmetric.learners.metric_learn_rca import SizedRCA

ESTIMATORS = [
    *LEARNERS,
    *(ManifoldDLSR(name) for name in embeddings.EMBEDDINGS if name not in ("pca", "mds")),
    ManifoldDLSR(similar="nearest", sampling="stratified"),
    *map(Reduction, embeddings.UNSUPERVISED_EMBEDDINGS),
    FeatureSelection("fisher", 2),
    FeatureSelection("gini", 2),
    SizedRCA(),
]


def make_duplicated_rows(rng):
    """Return four distinct points, each in both classes."""
    X = rng.integers(2, size=(120, 2))
    return X, (rng.random(120) < 0.1 + 0.3 * X.sum(axis=1)).astype(int)


def make_symmetric_classes(rng):
    """Return a full grid, on which two classes mirror each other."""
    X = np.array(list(product(range(4), repeat=3)))
    return X, np.sign(X[:, 0] - X[:, 1]) + 1


def sample_car(rng):
    X, y = load_named_dataset("keel/car")
    row_indices = rng.choice(len(X), 150, replace=False)
    return X[row_indices], y[row_indices]


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore:.*keeps Euclidean distance"
)
@pytest.mark.parametrize("learner", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("make_dataset", [make_duplicated_rows, make_symmetric_classes, sample_car])
def test_row_order_and_class_names_do_not_change_result(learner, make_dataset, monkeypatch):
    monkeypatch.setattr(embeddings, "MAX_LANDMARKS", 100)
    rng = np.random.default_rng(0)
    X, y = make_dataset(rng)
    for overrides in ({"max_rows": 50}, {"standardize": False}):
        parameters = {name: overrides[name] for name in overrides.keys() & learner.get_params()}
        expected = fit_clone(learner, X, y, **parameters).transform(X)
        order, class_names = rng.permutation(len(X)), np.array(list("dcba"))
        actual = fit_clone(learner, X[order], class_names[y][order], **parameters).transform(X)
        assert np.isfinite(expected).all()
        np.testing.assert_array_equal(actual, expected)
