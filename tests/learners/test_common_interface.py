"""Every exported learner implements the scikit-learn and metric-learn interfaces."""

import doctest
import pickle
import subprocess
import sys
import tracemalloc
from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator
from threadpoolctl import threadpool_limits

from helpers.learners import fit_clone, parametrize_learners
from reference.learners import CLASSES
from skewmetric import CMM, DLSR, LMNN, PairMetric, TripletMetric, Xing
from skewmetric.learners.base import LinearMetric

X, y = load_wine(return_X_y=True)


def make_blobs(n_rows, n_features=4):
    labels = np.arange(n_rows) % 3
    return np.random.default_rng(0).normal(size=(n_rows, n_features)) + 2 * labels[:, None], labels


def limit_iterations(learner, max_iter):
    return {"max_iter": max_iter} if "max_iter" in learner.get_params() else {}


def test_discovery_finds_the_public_learners():
    names = "BalancedMetric CMM DLSR DMBK IML ITML LFDA LMNN ManifoldDLSR NCA Xing"
    assert {learner.__name__ for learner in CLASSES} >= set(names.split())


@parametrize_learners
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks(learner):
    # sample_weight equals repetition only where a row's copies would not be its own neighbors.
    inexact_checks = {
        f"check_sample_weight_equivalence_on_{kind}_data": "copies would be neighbors"
        for kind in ("dense", "sparse")
        if not isinstance(learner, CMM | DLSR | Xing)
    }
    check_estimator(learner, expected_failed_checks=inexact_checks)
    check_dataframe_column_names_consistency(type(learner).__name__, learner)


@parametrize_learners
@pytest.mark.filterwarnings("error")
def test_grid_search_over_a_pipeline_raises_no_warning(learner):
    pipeline = Pipeline([("metric", learner), ("knn", KNeighborsClassifier(3))])
    search = GridSearchCV(pipeline, {"metric__standardize": [True, False]}, cv=2).fit(X, y)
    assert search.best_score_ > 0.75  # raw Euclidean distance scores 0.68


@parametrize_learners
def test_distance_methods_agree(learner):
    model = fit_clone(learner, X, y)
    differences = X[:20] - X[-20:]
    expected = np.sqrt(
        np.einsum("ij,jk,ik->i", differences, model.get_mahalanobis_matrix(), differences)
    )
    X_transformed = model.transform(X[:20]) - model.transform(X[-20:])
    metric = pickle.loads(pickle.dumps(model.get_metric()))
    np.testing.assert_allclose(np.linalg.norm(X_transformed, axis=1), expected)
    np.testing.assert_allclose(model.pair_distance(np.stack([X[:20], X[-20:]], axis=1)), expected)
    np.testing.assert_allclose(model.pair_score(np.stack([X[:20], X[-20:]], axis=1)), -expected)
    assert len(model.get_feature_names_out()) == len(model.components_) == X_transformed.shape[1]
    model.fit(X[::2], y[::2])
    assert metric(X[0], X[-20]) == pytest.approx(expected[0])
    assert metric(X[0], X[-20], squared=True) == pytest.approx(expected[0] ** 2)


@parametrize_learners
def test_n_components_limits_outputs_and_float32_is_preserved(learner):
    X_single = X.astype(np.float32)
    model = fit_clone(learner, X_single, y, n_components=2)
    assert model.components_.shape == (2, 13)
    assert (
        model.transform(X_single).dtype == model.pair_score(X_single[None, :2]).dtype == np.float32
    )
    assert model.transform(X).dtype == np.float64
    np.testing.assert_array_equal(
        model.transform(X_single), model.transform(X_single.astype(float)).astype(np.float32)
    )
    with pytest.raises(ValueError, match="<= 13, got 14"):
        fit_clone(learner, X, y, n_components=14)


class EuclideanMetric(LinearMetric):
    def __init__(self, n_components=None, standardize=False):
        self.n_components = n_components
        self.standardize = standardize

    def _learn(self, X, labels):
        return np.eye(X.shape[1])


def test_custom_subclass_gets_n_components_that_retain_a_rare_class():
    labels = np.arange(1000) < 10
    rows = np.random.default_rng(0).normal(size=(1000, 3)) * [2, 1, 1]
    rows[labels, 1] += 8  # the first feature still has the largest variance
    components = EuclideanMetric(1).fit(rows, labels).components_
    np.testing.assert_allclose(components, [[0, 1, 0]], atol=0.2)


def test_reducing_to_the_rank_preserves_distances():
    rows = np.column_stack([X[:, :3], X[:, :3]])
    pairs = np.stack([rows[:20], rows[-20:]], axis=1)
    actual, expected = (LMNN(n_components=k).fit(rows, y).pair_distance(pairs) for k in (3, None))
    np.testing.assert_allclose(actual, expected)


@parametrize_learners
def test_unfitted_model_and_invalid_pairs_raise(learner):
    for method in (learner.get_mahalanobis_matrix, learner.get_metric):
        with pytest.raises(NotFittedError):
            method()
    with pytest.raises(ValueError, match=r"must be \(n_pairs, 2, 13\)"):
        fit_clone(learner, X, y).pair_distance(X[:2])


@parametrize_learners
def test_invalid_parameter_error_names_parameter(learner):
    for name, value in product(learner.get_params(), [-1, float("nan"), "many"]):
        with pytest.raises(ValueError, match=name):
            fit_clone(learner, X[::4], y[::4], **{name: value})


@pytest.mark.parametrize("learner", [*CLASSES, PairMetric, TripletMetric])
def test_docstring_example_runs(learner):
    name = learner.__name__
    example = doctest.DocTestParser().get_doctest(learner.__doc__, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > 0
    assert failed == 0


@parametrize_learners
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_result_is_independent_of_thread_count(learner):
    X_blobs, labels = make_blobs(1600)
    components = []
    for thread_count in (1, 3):
        with threadpool_limits(thread_count):
            components.append(
                fit_clone(learner, X_blobs, labels, **limit_iterations(learner, 4)).components_
            )
    np.testing.assert_array_equal(*components)


@parametrize_learners
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_memory_is_linear_in_rows(learner):
    parameters = limit_iterations(learner, 2)
    peaks = []
    with threadpool_limits(1):
        fit_clone(learner, *make_blobs(1500), **parameters)  # exclude loading the Numba kernels
        for n_rows in (1500, 6000):
            X_blobs, labels = make_blobs(n_rows)
            tracemalloc.start()
            fit_clone(learner, X_blobs, labels, **parameters)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] < 6 * peaks[0]  # quadratic growth would give 16
    assert peaks[1] < 6000**2  # a byte for each pair


def test_estimators_load_neither_hydra_nor_matplotlib():
    names = ", ".join(learner.__name__ for learner in CLASSES)
    code = f"import sys; from skewmetric import {names}; print(*sys.modules)"
    module_names = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sklearn" in module_names
    assert not {"hydra", "omegaconf", "matplotlib"} & set(module_names)
