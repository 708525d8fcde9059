"""DMBK's two solvers, and the default solver against standardized Euclidean distance."""

from itertools import pairwise
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from reference import dense_pairs
from reference.datasets import load_named_dataset
from skewmetric import DMBK
from skewmetric.learners import dmbk
from skewmetric.learners.solvers.dmbk.objective import DMBKObjective
from skewmetric.learners.solvers.dmbk.proximal import ProximalLoss
from skewmetric.learners.solvers.dmbk.validation_score import SoftF1Score
from skewmetric.learners.training_set import build_training_set

PACKAGED = "bupa glass ionosphere iris new_thyroid pima vehicle wdbc wine"
# The solver's constants were not chosen on these.
HELD_OUT = (
    "automobile cleveland crx mammographic movement_libras vowel0 winequality-red-4 wisconsin"
)


def compute_macro_f1(learner, X, y, repeats=1):
    """Return the scores of 1NN, 3NN and 7NN, from the pooled predictions of five folds."""
    y_true, y_pred = [], []
    for train, test in RepeatedStratifiedKFold(n_repeats=repeats, random_state=0).split(X, y):
        X_transformed = clone(learner).fit(X[train], y[train]).transform(X)
        neighbor_indices = (
            NearestNeighbors().fit(X_transformed[train]).kneighbors(X_transformed[test], 7)[1]
        )
        y_true.append(y[test])
        y_pred.append(np.eye(y.max() + 1)[y[train][neighbor_indices]].cumsum(axis=1).argmax(axis=2))
    y_true, y_pred = np.concatenate(y_true), np.concatenate(y_pred)
    return np.array([f1_score(y_true, y_pred[:, k - 1], average="macro") for k in (1, 3, 7)])


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize(
    "names",
    [PACKAGED.split(), [f"keel/{name}" for name in HELD_OUT.split()]],
    ids=["nine", "others"],
)
def test_default_outperforms_standardized_euclidean_distance(names):
    datasets = [load_named_dataset(name) for name in names]
    gains = np.array(
        [compute_macro_f1(DMBK(), *t) - compute_macro_f1(StandardScaler(), *t) for t in datasets]
    )
    assert gains.mean(axis=0).min() > 0.005
    assert gains.min() > -0.05, dict(zip(names, gains.round(3), strict=True))


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("name", ["keel/zoo", "keel/lymphography"])
def test_default_is_near_euclidean_distance_with_classes_smaller_than_the_vote(name):
    codes, y = load_named_dataset(name)
    X = OneHotEncoder(sparse_output=False).fit_transform(codes)
    actual, expected = (
        compute_macro_f1(learner, X, y, repeats=3)
        for learner in (DMBK(standardize=False), StandardScaler(with_std=False))
    )
    assert np.all(actual > expected - 0.06)


@pytest.mark.parametrize("name", ["bupa", "ionosphere", "pima", "wdbc"])
def test_default_does_not_collapse_on_two_classes(name):
    X, y = load_named_dataset(name)
    singular_values = np.linalg.svd(DMBK().fit_transform(X, y), compute_uv=False)
    assert np.sum(singular_values > 0.01 * singular_values[0]) >= 5


@pytest.fixture
def glass():
    training = build_training_set(*load_named_dataset("glass"), standardize=True)
    return training.X, training.labels


@pytest.mark.parametrize("lam", [0, 0.05])
def test_proximal_loss_equals_documented_objective(glass, lam):
    X, y = glass
    initial = np.eye(3, 9)
    penalty_weight = 8 * (1 + 2 * 9 * np.mean(1 / np.bincount(y))) / 3

    def compute_expected(flat):
        L = flat.reshape(3, 9)
        balance, _ = dense_pairs.make_dmbk_objective(X, y, 0)(L)
        distance, initial_distance = (
            dense_pairs.compute_xing_objective(components, X, y) for components in (L, initial)
        )
        penalty = penalty_weight * np.sum((L - initial) ** 2)
        return penalty - balance - 60 * lam * distance / initial_distance

    flat = initial.ravel() + np.random.default_rng(0).normal(scale=0.1, size=27)
    value, gradient = ProximalLoss(DMBKObjective(X, y, lam), 3, lam)(flat.reshape(3, 9))
    assert value == pytest.approx(compute_expected(flat))
    np.testing.assert_allclose(gradient.ravel(), approx_fprime(flat, compute_expected), atol=1e-5)


@pytest.mark.parametrize("name", ["pima", "wdbc", "glass", "vehicle"])
def test_lam_increases_between_class_distance_over_its_range(name):
    X, y = load_named_dataset(name)
    settings = [{"lam": lam} for lam in (0.001, 0.01, 0.1, 1, 100)]
    models = list(DMBK().fit_path(X, y, settings))
    values = [dense_pairs.compute_xing_objective(model.components_, X, y) for model in models]
    assert all(later > 1.001 * earlier for earlier, later in pairwise(values))
    assert dense_pairs.compute_within_sum(models[2].components_, X, y) == pytest.approx(1)


@pytest.mark.parametrize("row_step", [1, 15], ids=["tall", "wide"])
def test_fit_path_equals_fit_and_selects_each_initial_map_once(monkeypatch, row_step):
    X, y = (part[::row_step] for part in load_named_dataset("wine"))
    settings = [{"lam": 0}, {"lam": 1}, {"max_iter": 0}, {"n_components": 2}, {"solver": "paper"}]
    expected = [DMBK(**parameters).fit(X, y).components_ for parameters in settings]
    monkeypatch.setattr(dmbk, "select_initial_map", Mock(wraps=dmbk.select_initial_map))
    for model, components in zip(DMBK().fit_path(X, y, settings), expected, strict=True):
        np.testing.assert_array_equal(model.components_, components)
    assert dmbk.select_initial_map.call_count == 2


def test_validation_can_predict_a_class_smaller_than_the_vote():
    # Three rows win a vote of seven against two and two, but lose against four.
    X = np.repeat([[0.0, 0], [1, 0], [0, 1]], [3, 9, 9], axis=0)
    y = np.repeat([0, 1, 2], [3, 9, 9])
    score_maps = SoftF1Score(X, y, [np.arange(21) % 3 != fold for fold in range(3)])
    assert score_maps([np.eye(2)] * 3) > score_maps([np.diag([1.0, 2])] * 3) + 0.05


def test_zero_iterations_return_initial_map():
    X, y = load_named_dataset("vehicle")
    initial, full = DMBK(max_iter=0).fit(X, y), DMBK().fit(X, y)
    assert initial.n_steps_ == 0 < full.n_steps_
    assert initial.components_.shape == full.components_.shape
    assert dense_pairs.compute_xing_objective(
        full.components_, X, y
    ) > dense_pairs.compute_xing_objective(initial.components_, X, y)


def test_paper_solver_steps_from_the_identity_and_projects(glass):
    X, y = glass
    W = np.eye(9) + 0.1 * dense_pairs.make_dmbk_objective(X, y, 0.05)(np.eye(9))[1]
    i, j = np.nonzero(np.triu(y[:, None] == y))
    within = (X[i] - X[j]).T @ (X[i] - X[j])
    A = W.T @ W
    values, vectors = np.linalg.eigh(A - (np.sum(A * within) - 1) / np.sum(within**2) * within)
    A = vectors @ np.diag(np.maximum(values, 0)) @ vectors.T
    model = DMBK(solver="paper", max_iter=1, standardize=False).fit(X, y)
    np.testing.assert_allclose(model.get_mahalanobis_matrix(), A / np.sum(A * within), atol=1e-13)


def compute_dense_soft_f1(X, y):
    """Give seven votes to the nearest groups of equidistant rows, leaving out the query."""
    class_sizes = np.bincount(y)
    confusion = np.zeros((len(class_sizes), len(class_sizes)))
    for index, (query, label) in enumerate(zip(X, y, strict=True)):
        weights = np.where(y == label, class_sizes[label] / (class_sizes[label] - 1), 1)
        distances = np.sum((X - query) ** 2, axis=1).astype(float)
        distances[index] = np.inf
        votes = np.zeros(len(class_sizes))
        for distance in np.unique(distances)[:-1]:
            group = np.bincount(y, weights * (distances == distance))
            votes += group * np.clip((7 - votes.sum()) / group.sum(), 0, 1)
        votes **= 30 if class_sizes[label] < 7 else 3
        confusion[label] += votes / votes.sum()
    return np.mean(2 * np.diag(confusion) / (confusion.sum(axis=0) + confusion.sum(axis=1)))


@pytest.mark.parametrize(
    ("row_count", "feature_count", "level_count"),
    [(9, 1, 4), (90, 2, 2), (150, 4, 4), (120, 12, 2), (60, 3, 100)],
)
def test_tied_rows_share_validation_votes(row_count, feature_count, level_count):
    rng = np.random.default_rng(0)
    X = rng.integers(level_count, size=(row_count, feature_count))
    y = np.sort(np.append([0, 1, 2] * 2, rng.choice(3, row_count - 6, p=[0.6, 0.3, 0.1])))
    train_masks = [np.arange(row_count) % 3 != fold for fold in range(3)]
    X_quantized = np.rint(X / 3 * 2**32)  # as in a TrainingSet, ties are inexact
    score = SoftF1Score(X_quantized, y, train_masks)([np.eye(feature_count)] * 3)
    assert score == pytest.approx(compute_dense_soft_f1(X, y), rel=1e-12)
