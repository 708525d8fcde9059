"""PairMetric and TripletMetric."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.linalg import polar
from scipy.optimize import approx_fprime, minimize_scalar
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, fbeta_score, recall_score
from sklearn.model_selection import GridSearchCV

from skewmetric import PairMetric, TripletMetric
from skewmetric.metric_learn_adapter import metric_learn

X, LABELS = load_wine(return_X_y=True)
X = (X - X.mean(axis=0)) / X.std(axis=0)


def sample_constraints(learner, row_indices=range(178), count=120):
    """Return the arguments of `fit`, as row indices."""
    draws = np.random.default_rng(0).choice(row_indices, size=(20 * count, 3))
    draws = draws[draws[:, 0] != draws[:, 1]]
    anchor, positive, negative = LABELS[draws.T]
    if learner is PairMetric:
        return draws[:count, :2], np.where(anchor == positive, 1, -1)[:count]
    return (draws[(anchor == positive) & (anchor != negative)][:count],)


PAIRS, SIGNS = sample_constraints(PairMetric)
parametrize_learners = pytest.mark.parametrize("learner", [PairMetric, TripletMetric])


@parametrize_learners
def test_solution_is_stationary_point_of_documented_objective(learner):
    tuples, *labels = sample_constraints(learner)
    differences = X[tuples[:, :1]] - X[tuples[:, 1:]]

    def compute_loss(flat):
        L = flat.reshape(13, 13)
        distances = np.sqrt(1 + np.sum((differences @ L.T) ** 2, axis=2))
        deviation = L - np.trace(L) / 13 * np.eye(13)
        penalty = 0.03 * np.sum(differences**2, axis=2).mean() * np.sum(deviation**2)
        if learner is TripletMetric:
            return penalty + np.logaddexp(0, distances[:, 0] - distances[:, 1]).sum()
        weights = 0.5 / np.where(SIGNS > 0, np.mean(SIGNS > 0), np.mean(SIGNS < 0))
        result = minimize_scalar(lambda t: weights @ np.logaddexp(0, SIGNS * (distances[:, 0] - t)))
        return penalty + result.fun

    L = learner(tol=1e-14, standardize=False).fit(X[tuples], *labels).components_
    assert np.abs(approx_fprime(polar(L)[1].ravel(), compute_loss)).max() < 1e-3


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::RuntimeWarning:metric_learn")
@pytest.mark.parametrize(
    ("learner", "peer"),
    [
        (PairMetric, metric_learn.ITML(max_iter=100)),
        (TripletMetric, metric_learn.SCML(n_basis=200, max_iter=2000, random_state=0)),
    ],
)
def test_held_out_score_is_at_least_that_of_metric_learn(learner, peer):
    train, *train_labels = sample_constraints(learner, range(0, len(X), 2))
    test, *test_labels = sample_constraints(learner, range(1, len(X), 2), 2000)
    actual, expected = (
        model.fit(X[train], *train_labels).score(X[test], *test_labels)
        for model in (learner(), peer)
    )
    assert actual >= expected > 0.8


@parametrize_learners
@pytest.mark.parametrize(
    "preprocessor",
    [X, X.tolist(), pd.DataFrame(X).add_prefix("x"), sparse.coo_array(X), lambda rows: X[rows]],
    ids=["array", "list", "frame", "sparse", "callable"],
)
@pytest.mark.filterwarnings("error")
def test_indices_with_preprocessor_equal_points(learner, preprocessor):
    tuples, *labels = sample_constraints(learner)
    actual = learner(preprocessor=preprocessor).fit(tuples, *labels)
    expected = learner().fit(X[tuples], *labels)
    np.testing.assert_array_equal(actual.components_, expected.components_)
    np.testing.assert_array_equal(actual.predict(tuples), expected.predict(X[tuples]))
    np.testing.assert_allclose(actual.pair_score(PAIRS), actual.pair_score(X[PAIRS]))
    np.testing.assert_allclose(actual.transform([3, 5]), expected.transform(X[[3, 5]]))


def test_callable_preprocessor_accepts_string_identifiers():
    model = PairMetric(preprocessor=lambda names: X[names.astype(int)])
    actual = model.fit(PAIRS.astype(str), SIGNS).components_
    np.testing.assert_array_equal(actual, PairMetric().fit(X[PAIRS], SIGNS).components_)


@parametrize_learners
def test_invariant_to_units_and_constraint_order(learner):
    tuples, *labels = sample_constraints(learner)
    expected = learner().fit(X[tuples], *labels).decision_function(X[tuples])
    points = ((X + 5) * np.logspace(-6, 9, 13))[tuples]
    model = learner().fit(points[::-1], *(part[::-1] for part in labels))
    np.testing.assert_allclose(model.decision_function(points), expected, atol=1e-7)


@parametrize_learners
def test_integer_weights_equal_repeated_constraints(learner):
    arguments = sample_constraints(learner)
    counts = np.random.default_rng(0).integers(4, size=len(arguments[0]))
    weighted = learner(preprocessor=X, tol=1e-12).fit(*arguments, sample_weight=counts)
    repeated = learner(preprocessor=X, tol=1e-12).fit(*(a.repeat(counts, 0) for a in arguments))
    np.testing.assert_allclose(weighted.pair_score(PAIRS), repeated.pair_score(PAIRS), atol=1e-3)


@parametrize_learners
@pytest.mark.filterwarnings("error")
def test_grid_search_n_components_and_float32(learner):
    arguments = sample_constraints(learner)
    model = learner(2, preprocessor=X.astype(np.float32))
    search = GridSearchCV(model, {"penalty": [0.03, 1]}, cv=2).fit(*arguments)
    assert search.best_score_ > 0.9
    assert search.transform([0]).shape == (1, 2)
    assert search.transform([0]).dtype == search.decision_function(arguments[0]).dtype == np.float32


@parametrize_learners
@pytest.mark.filterwarnings("error")
def test_wide_data_with_constant_features_and_contradictory_constraints(learner):
    tuples, *labels = sample_constraints(learner, range(0, len(X), 6))
    rows = np.column_stack([np.tile(X, 1000), np.ones(len(X))])
    tuples[0], tuples[1] = tuples[2][::-1], tuples[3][0]
    model = learner(preprocessor=rows).fit(tuples, *labels)
    assert not model.components_[:, -1].any()
    assert model.score(tuples, *labels) > 0.9


@pytest.mark.parametrize(
    "parameters",
    [
        {"strategy": "accuracy"},
        {"strategy": "f_beta", "beta": 2},
        {"strategy": "max_tpr", "min_rate": 0.9},
        {"strategy": "max_tpr", "min_rate": 1},
        {"strategy": "max_tnr", "min_rate": 0.9},
    ],
    ids=str,
)
def test_calibrated_threshold_equals_exhaustive_search_with_ties(parameters):
    points = X[PAIRS][:, :, :2].round()
    model = PairMetric().fit(points, SIGNS, calibration_params=parameters)

    def compute_score(y_pred):
        tnr, tpr = recall_score(SIGNS, y_pred, average=None)
        return {
            "accuracy": accuracy_score(SIGNS, y_pred),
            "f_beta": fbeta_score(SIGNS, y_pred, beta=2, zero_division=0),
            "max_tpr": tpr if tnr >= parameters.get("min_rate", 0) else -1,
            "max_tnr": tnr if tpr >= parameters.get("min_rate", 0) else -1,
        }[parameters["strategy"]]

    actual = compute_score(model.predict(points))
    thresholds = [-1, *np.unique(model.pair_distance(points))]
    assert actual == max(compute_score(model.set_threshold(t).predict(points)) for t in thresholds)


@pytest.mark.parametrize(
    ("parameters", "pairs", "y", "cause"),
    [
        ({}, PAIRS, SIGNS, r"must be \(n_pairs, 2, n_features\)"),
        ({}, X[PAIRS[:, [0, 1, 1]]], SIGNS, r"must be \(n_pairs, 2, n_features\)"),
        ({}, X[PAIRS] * np.nan, SIGNS, "NaN"),
        ({}, X[PAIRS], SIGNS > 0, "got False, True"),
        ({}, X[PAIRS], np.abs(SIGNS), "both 1"),
        ({}, X[PAIRS], SIGNS[1:], "y has shape"),
        ({}, X[PAIRS[:, [0, 0]]], SIGNS, "are equal"),
        ({"preprocessor": X}, PAIRS + 1000, SIGNS, "out of range"),
        ({"preprocessor": X}, PAIRS / 2, SIGNS, "must be integers"),
        ({"preprocessor": X}, PAIRS[:, :1], SIGNS, r"must be \(n_pairs, 2\)"),
        ({"preprocessor": "table"}, PAIRS, SIGNS, "preprocessor must be"),
        ({"preprocessor": np.sqrt}, PAIRS, SIGNS, "preprocessor returned"),
        ({"penalty": 0}, X[PAIRS], SIGNS, "penalty"),
    ],
)
def test_invalid_input_error_names_cause(parameters, pairs, y, cause):
    with pytest.raises(ValueError, match=cause):
        PairMetric(**parameters).fit(pairs, y)


def test_unfitted_model_and_missing_min_rate_raise():
    with pytest.raises(NotFittedError):
        PairMetric().predict(X[PAIRS])
    with pytest.raises(ValueError, match="min_rate"):
        PairMetric().fit(X[PAIRS], SIGNS, calibration_params={"strategy": "max_tpr"})
