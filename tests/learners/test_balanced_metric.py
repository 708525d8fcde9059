"""BalancedMetric against a dense reference, and the effect of each of its components."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reference.datasets import load_named_dataset
from skewmetric import NCA, BalancedMetric
from skewmetric.learners.solvers.balanced_metric import RegularizedVoteLoss, VoteLoss


def compute_dense_loss(X_transformed, labels, multiplicities, anchors, weights):
    logits = np.log(multiplicities) - 2 * np.sqrt(
        1 + cdist(X_transformed, X_transformed, "sqeuclidean")
    )
    np.fill_diagonal(logits, -np.inf)
    probabilities = (softmax(logits, axis=1) * (labels[:, None] == labels)).sum(axis=1)
    return -weights @ np.log((probabilities[anchors] + 0.003) / 1.003)


def make_vote_arguments(class_sizes, rng):
    labels = np.repeat(np.arange(len(class_sizes)), class_sizes)
    anchors = np.flatnonzero(rng.random(len(labels)) < 0.7)
    multiplicities = rng.uniform(1, 5, len(class_sizes))[labels]
    return labels, multiplicities, anchors, rng.dirichlet(np.ones(len(anchors)))


def compute_macro_f1(transformer, X, y, fold_count=5):
    model = make_pipeline(transformer, KNeighborsClassifier(7))
    folds = StratifiedKFold(fold_count, shuffle=True, random_state=0)
    return f1_score(y, cross_val_predict(model, X, y, cv=folds), average="macro")


@pytest.mark.parametrize("class_sizes", [(30, 1, 2, 9), (1200, 300, 20)], ids=["strip", "tasks"])
@pytest.mark.parametrize("scale", [1, 30])
def test_vote_loss_equals_the_dense_form(class_sizes, scale):
    rng = np.random.default_rng(0)
    arguments = make_vote_arguments(class_sizes, rng)
    X_transformed, direction = rng.normal(size=(2, sum(class_sizes), 3))
    X_transformed *= scale
    X_transformed[1] = X_transformed[-1] = X_transformed[0]
    value, gradient = VoteLoss(*arguments)(X_transformed)
    assert value == pytest.approx(compute_dense_loss(X_transformed, *arguments), rel=1e-9)
    forward, backward = (
        compute_dense_loss(X_transformed + h * direction, *arguments) for h in (1e-5, -1e-5)
    )
    assert np.vdot(gradient, direction) == pytest.approx((forward - backward) / 2e-5, rel=1e-5)


def test_objective_and_gradient_equal_the_definition():
    rng = np.random.default_rng(0)
    arguments = make_vote_arguments((20, 5, 8), rng)
    X, whitening = rng.normal(size=(33, 5)), rng.normal(size=(3, 3))
    basis = np.linalg.qr(rng.normal(size=(5, 3)))[0]

    def compute_expected_loss(parameters):
        L = (whitening + parameters[:9].reshape(3, 3)) @ basis.T @ np.diag(np.exp(parameters[9:]))
        return compute_dense_loss(X @ L.T, *arguments) + 0.1 * np.sum(parameters**2)

    parameters = rng.normal(size=14) / 2
    value, gradient = RegularizedVoteLoss(X, VoteLoss(*arguments), whitening, basis, 0.1, True)(
        parameters
    )
    assert value == pytest.approx(compute_expected_loss(parameters))
    np.testing.assert_allclose(
        gradient, approx_fprime(parameters, compute_expected_loss), atol=1e-5
    )


@pytest.mark.parametrize("balanced", [True, False])
def test_initial_map_whitens_mean_covariance(balanced):
    X, y = load_named_dataset("glass")
    X = X / X.std(axis=0)
    covariances = [np.cov(X[y == label].T, bias=True) for label in np.unique(y)]
    mean = np.average(covariances, axis=0, weights=None if balanced else np.bincount(y))
    expected = np.linalg.inv(0.95 * mean + 0.05 * np.trace(mean) / 9 * np.eye(9))
    expected *= 6 / np.vdot(expected, np.cov(X.T, bias=True))
    model = BalancedMetric(balanced=balanced, max_iter=0).fit(X, y)
    np.testing.assert_allclose(model.get_mahalanobis_matrix(), expected, atol=1e-6)


def test_balancing_upweights_feature_of_rare_class():
    # Feature 0 separates two large classes, and feature 1 a class of 15 rows.
    y = np.repeat([0, 1, 2], [400, 400, 15])
    X = np.random.default_rng(0).normal(size=(len(y), 4))
    X[:, :2] += np.array([[-1, 0], [1, 0], [0, 2]])[y]
    fits = [BalancedMetric(balanced=flag).fit(X, y) for flag in (True, False)]
    class_weighted, row_weighted = (np.diag(fit.get_mahalanobis_matrix()) for fit in fits)
    assert class_weighted[1] / class_weighted[0] > 2 * row_weighted[1] / row_weighted[0]


def test_gains_suppress_noise_features():
    X, y = load_named_dataset("glass")
    X = np.column_stack([X, np.random.default_rng(0).normal(size=(len(X), 15))])
    fits = [BalancedMetric(weigh_features=flag).fit(X, y) for flag in (True, False)]
    weights = [np.diag(fit.get_mahalanobis_matrix()) * X.var(axis=0) for fit in fits]
    with_gains, without_gains = (weight[9:].sum() / weight.sum() for weight in weights)
    assert with_gains < without_gains / 2


@pytest.mark.parametrize("name", ["glass", "pima", "keel/vehicle2", "keel/poker-9_vs_7"])
def test_rank_does_not_collapse(name):
    X, y = load_named_dataset(name)
    scales = np.linalg.svd(BalancedMetric().fit(X, y).components_ * X.std(axis=0))[1]
    assert len(scales) == X.shape[1]
    assert scales[-1] > 1e-4 * scales[0]


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_outperforms_euclidean_and_nca_on_development_datasets():
    datasets = [load_named_dataset(f"keel/{name}") for name in ("automobile", "glass4", "vehicle1")]
    balanced, nca, euclidean = (
        np.mean([compute_macro_f1(transformer, X, y) for X, y in datasets])
        for transformer in (BalancedMetric(), NCA(), StandardScaler())
    )
    assert balanced > max(nca, euclidean) + 0.02


def test_hundred_classes_of_five_rows():
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(100), 5)
    X = rng.normal(size=(100, 20))[y] + 0.4 * rng.normal(size=(500, 20))
    X += 2 * rng.normal(size=(500, 5)) @ rng.normal(size=(5, 20))
    assert compute_macro_f1(StandardScaler(), X, y) < 0.2
    assert compute_macro_f1(BalancedMetric(), X, y) > 0.9


def test_undersampling_largest_class_preserves_macro_f1():
    X, y = load_named_dataset("keel/page-blocks0")
    full_score, subsampled_score = (
        compute_macro_f1(BalancedMetric(max_rows=n), X, y, fold_count=2) for n in (None, 1000)
    )
    assert subsampled_score > full_score - 0.015


def test_wide_data_gives_fewer_outputs_than_rows():
    X = np.random.default_rng(0).normal(size=(20, 20_000))
    assert BalancedMetric().fit(X, np.arange(20) % 2).components_.shape == (19, 20_000)


@pytest.mark.filterwarnings("error")
def test_long_fit_without_a_penalty_stays_finite():
    model = BalancedMetric(lam=0, shrinkage=0, max_iter=500).fit(*load_named_dataset("wine"))
    assert np.isfinite(model.components_).all()


@pytest.mark.parametrize(
    "arguments",
    [{"balanced": "no"}, {"weigh_features": 1}, {"shrinkage": 2}, {"lam": -1}, {"max_iter": -1}],
    ids=str,
)
def test_invalid_parameter_error_names_parameter(arguments):
    with pytest.raises(ValueError, match=f"{next(iter(arguments))} must be"):
        BalancedMetric(**arguments).fit(*load_named_dataset("wine"))
