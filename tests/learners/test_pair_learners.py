"""What Xing, CMM, ITML, LMNN and NCA converge to."""

from functools import partial

import numpy as np
import pytest
from scipy.linalg import polar
from scipy.optimize import approx_fprime
from sklearn.datasets import load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline

from reference import dense_pairs
from skewmetric import CMM, DMBK, ITML, LMNN, NCA, Xing
from skewmetric.learners.solvers.itml import sample_constraints, solve_itml
from skewmetric.learners.training_set import build_training_set

WINE = build_training_set(*load_wine(return_X_y=True), standardize=True)
X, y = WINE.X, WINE.labels


def estimate_gradient(function, L):
    return approx_fprime(L.ravel(), lambda flat: function(flat.reshape(L.shape)), 1e-7)


def test_xing_meets_its_constraint_at_the_global_optimum():
    L = Xing(penalty=0, tol=1e-12).fit(X, y).components_
    assert dense_pairs.compute_within_sum(L, X, y) == pytest.approx(1)
    # The problem is concave in L'L, so no direction may gain more than its cost in the constraint.
    full = np.vstack([L, 1e-9 * np.eye(13)])
    value, gradient = dense_pairs.compute_between_class_distance(full, X, y)
    scatter = gradient[-13:] / 1e-9
    within = sum(np.sum(y == label) ** 2 * np.cov(X[y == label].T, bias=True) for label in range(3))
    assert np.linalg.eigvals(np.linalg.solve(within, scatter)).real.max() == pytest.approx(value)


def test_penalized_xing_is_a_stationary_point_of_its_documented_objective():
    L = Xing(penalty=2, tol=1e-14).fit(X, y).components_
    assert dense_pairs.compute_within_sum(L, X, y) == pytest.approx(1, rel=1e-4)
    initial_value = dense_pairs.compute_xing_objective(np.eye(13), X, y)

    def compute_loss(components):
        ratio = initial_value / dense_pairs.compute_xing_objective(components, X, y)
        return ratio**2 / 2 + 2 * (0.5 / 13 + 2 / len(X)) * compute_isotropy_distance(components)

    assert np.linalg.norm(estimate_gradient(compute_loss, align_with_identity(L))) < 1e-5


def align_with_identity(L):
    """Return the rotation and multiple of L that is nearest the identity."""
    root = polar(L)[1]
    return root * np.trace(root) / np.sum(root**2)


def compute_isotropy_distance(L):
    return np.sum((L - np.eye(len(L))) ** 2)


def test_penalized_lmnn_minimizes_its_documented_objective():
    targets = dense_pairs.find_lmnn_targets(X, y)
    mean_distance = np.sum((X[:, None] - X[targets]) ** 2, axis=2).mean()

    def compute_loss(L):
        root = polar(L)[1]
        deviation = root - np.trace(root) / 13 * np.eye(13)
        penalty = 10 * mean_distance * np.sum(deviation**2)
        return dense_pairs.compute_lmnn_loss(L, X, y, targets) + penalty

    L = LMNN(tol=1e-9).fit(X, y).components_
    alternatives = [LMNN(penalty=value).fit(X, y).components_ for value in (0, 5, 20)]
    assert compute_loss(L) < min(map(compute_loss, [0.98 * L, 1.02 * L, *alternatives]))


@pytest.mark.parametrize("learner", [LMNN, Xing])
def test_default_does_not_overfit_noisy_copies_of_each_column(learner):
    rows, labels = load_iris(return_X_y=True)
    rows = np.repeat(rows / rows.std(axis=0), 25, axis=1)
    rows += np.random.default_rng(0).normal(scale=0.5, size=rows.shape)

    def compute_accuracy(*steps):
        pipeline = make_pipeline(*steps, KNeighborsClassifier(1))
        return cross_val_score(pipeline, rows, labels, cv=3).mean()

    assert compute_accuracy(learner()) > compute_accuracy() - 0.02
    assert compute_accuracy(learner(penalty=0)) < compute_accuracy() - 0.1


@pytest.mark.parametrize("weights", [(1, 4, 4), (0, 1, 1), (2, 0.5, 3)])
def test_cmm_keeps_the_directions_of_positive_margin(weights):
    i, j = np.triu_indices(len(X), 1)
    within, between = (X[i] - X[j])[y[i] == y[j]], (X[i] - X[j])[y[i] != y[j]]
    scatters = [rows.T @ rows / len(rows) for rows in (X, between, within)]
    margin = weights[0] * scatters[0] + weights[1] * scatters[1] - weights[2] * scatters[2]
    names = "variance_weight", "cannot_link_weight", "must_link_weight"
    values, vectors = np.linalg.eigh(margin)
    positive_directions = vectors[:, values > 0]
    assert 0 < positive_directions.shape[1] < 13
    np.testing.assert_allclose(
        CMM(**dict(zip(names, weights, strict=True))).fit(X, y).get_mahalanobis_matrix(),
        positive_directions @ positive_directions.T,
        atol=1e-7,
    )


@pytest.mark.parametrize("gamma", [0.1, 1.0])
def test_itml_converges_to_stationary_point(gamma):
    constraints = sample_constraints(X, y, None, 0)
    L = solve_itml(X, *constraints, gamma, max_iter=1000, tol=1e-7).components

    def compute_loss(components):
        return dense_pairs.compute_itml_loss(components, X, *constraints, gamma)

    assert np.linalg.norm(estimate_gradient(compute_loss, L)) < 1e-5 * np.linalg.norm(
        estimate_gradient(compute_loss, np.eye(13))
    )


def test_itml_bounds_are_percentiles_of_squared_distances():
    i, j = np.triu_indices(len(X), 1)
    squared_distances = np.sum((X[i] - X[j]) ** 2, axis=1)
    fractions = [
        np.mean(squared_distances < bound) for bound in sample_constraints(X, y, None, 0)[2]
    ]
    assert fractions == pytest.approx([0.05, 0.95], abs=0.015)


def test_nca_follows_scikit_learn():
    actual = NCA(max_iter=5, tol=0, standardize=False).fit(X, y).components_
    expected = NeighborhoodComponentsAnalysis(max_iter=5, tol=0).fit(X, y).components_
    np.testing.assert_allclose(actual, expected, atol=1e-4 * np.abs(expected).max())


def test_nca_learns_on_unscaled_columns_in_any_common_unit():
    rows, labels = load_iris(return_X_y=True)
    for unit in (1e-6, 1e6):
        L = NCA(standardize=False).fit(rows * unit, labels).components_
        assert dense_pairs.compute_nca_loss(L, rows * unit, labels) < 3


@pytest.mark.parametrize("learner", [Xing, ITML, LMNN])
def test_reaching_max_iter_warns(learner):
    with pytest.warns(ConvergenceWarning, match="max_iter=1 "):
        assert learner(max_iter=1).fit(X, y).n_iter_ == 1


@pytest.mark.parametrize("learner", [DMBK, LMNN, NCA, partial(Xing, penalty=0)])
def test_subsampling_retains_rare_class(learner):
    labels = np.arange(4000) < 40
    rows = np.random.default_rng(0).normal(size=(4000, 8))
    rows[:, 0] += 5 * rows[:, 1] + 8 * labels
    model = learner(max_rows=300).fit(rows[::2], labels[::2])
    classifier = KNeighborsClassifier(1).fit(model.transform(rows[::2]), labels[::2])
    assert classifier.predict(model.transform(rows[1:40:2])).mean() >= 0.85
    assert KNeighborsClassifier(1).fit(rows[::2], labels[::2]).predict(rows[1:40:2]).mean() < 0.7


def test_degenerate_map_falls_back_to_euclidean_distance():
    # Each row is nearer the other class than its own, so LMNN's optimum is the zero map.
    with pytest.warns(UserWarning, match="keeps Euclidean distance"):
        model = LMNN(penalty=0, standardize=False).fit([[0], [1], [1]], [1, 0, 1])
    assert model.components_.tolist() == [[1]]


@pytest.mark.parametrize("learner", [CMM, DMBK, ITML, LMNN, NCA, Xing])
def test_wide_data_is_fitted_in_row_space(learner):
    labels = np.arange(40) < 20
    rows = np.random.default_rng(0).normal(size=(40, 20_000))  # such a matrix would take 3 GB
    rows[labels, :4000] += 2
    model = learner().fit(rows[::2], labels[::2])
    classifier = KNeighborsClassifier(1).fit(model.transform(rows[::2]), labels[::2])
    assert classifier.score(model.transform(rows[1::2]), labels[1::2]) == 1
