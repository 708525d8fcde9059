"""The public behavior of `KernelMetric`, `KernelRidgeClassifier` and `KernelMetricClassifier`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.metrics import f1_score, log_loss, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from skewmetric import KernelMetric, KernelMetricClassifier
from skewmetric.evaluation.model_format import read_model_fields, write_model_fields
from skewmetric.learners.kernel_ridge import KernelRidgeClassifier

WINE_X, WINE_Y = load_wine(return_X_y=True)


def make_frame(row_count, seed=0):
    """Return a table whose label depends on a threshold, a category and a missing value."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "amount": rng.lognormal(size=row_count),
            "city": rng.choice(["Oslo", "Lima", "Pune", None], row_count),
            "age": pd.array(rng.integers(18, 80, row_count), "Int64"),
            "plan": pd.Categorical(rng.choice([10, 20, 30], row_count)),
            "active": rng.random(row_count) < 0.5,
            "date": pd.to_datetime(rng.integers(0, 1000, row_count), unit="D"),
            "id": [f"{seed}-{index}" for index in range(row_count)],
            "constant": 1.0,
        }
    )
    frame.loc[rng.random(row_count) < 0.05, "age"] = pd.NA
    is_positive = ((frame["amount"] > 1.5) & (frame["city"] == "Lima")) | frame["age"].isna()
    return frame, np.where(is_positive, "fraud", "valid")


def make_noisy_table(row_count, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(row_count, 4))
    probabilities = expit(2 * X[:, 0] + 2 * np.abs(X[:, 1]) - 5)
    return X, rng.random(row_count) < probabilities, probabilities


@pytest.fixture(scope="module")
def frame_model():
    return KernelMetricClassifier().fit(*make_frame(400))


@pytest.fixture(scope="module")
def wine_probabilities():
    return KernelMetricClassifier().fit(WINE_X[::2], WINE_Y[::2]).predict_proba(WINE_X[1::2])


@parametrize_with_checks(
    [KernelMetric(max_iter=3), KernelRidgeClassifier(), KernelMetricClassifier(max_iter=3)]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_raw_frame_is_classified(frame_model):
    frame, y = make_frame(1000, seed=1)
    assert f1_score(y, frame_model.predict(frame), average="macro") > 0.93
    importances = pd.Series(frame_model.feature_importances_, frame.columns)
    assert set(importances.nlargest(3).index) == {"amount", "city", "age"}
    assert importances[["id", "constant"]].tolist() == [0, 0]
    assert importances.sum() == pytest.approx(1)


def test_unseen_levels_are_equivalent_and_new_missing_values_are_accepted(frame_model):
    frame = make_frame(20, seed=1)[0].assign(amount=np.nan, date=pd.NaT)
    actual = frame_model.predict_proba(frame.assign(city="Kyiv"))
    assert np.isfinite(actual).all()
    assert_array_equal(actual, frame_model.predict_proba(frame.assign(city="Bern")))


def test_category_codes_are_equivalent_to_text():
    frame, y = make_frame(150)
    frame = frame[["amount", "city"]]
    codes = frame.assign(city=frame["city"].map({"Lima": 0, "Oslo": 1, "Pune": 2})).to_numpy(float)
    actual = KernelMetric(categorical_features=[1]).fit_transform(codes, y)
    assert_array_equal(actual, KernelMetric().fit_transform(frame, y))


def test_classifier_equals_the_pipeline_of_its_steps(wine_probabilities):
    pipeline = make_pipeline(KernelMetric(), KernelRidgeClassifier()).fit(WINE_X[::2], WINE_Y[::2])
    assert_allclose(pipeline.predict_proba(WINE_X[1::2]), wine_probabilities, atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_class_scores_do_not_leak_labels_into_the_calibration(dtype):
    X, y = np.random.default_rng(0).normal(size=(2, 200, 10)).astype(dtype), np.arange(200) < 40
    pipeline = make_pipeline(KernelMetric(), KernelRidgeClassifier()).fit(X[0], y)
    actual = pipeline.predict_proba(X[1])
    assert_allclose(actual, KernelMetricClassifier().fit(X[0], y).predict_proba(X[1]), atol=1e-6)
    # An offset changes no distance, but hides the separator column.
    Z_train, Z_test = (pipeline[0].transform(rows) + 1 for rows in X)
    overconfident = KernelRidgeClassifier().fit(Z_train, y).predict_proba(Z_test)
    assert log_loss(y, actual) < 0.8 * log_loss(y, overconfident)


def test_class_scores_have_the_requested_relative_deviation():
    embedding = KernelMetric(class_score_weight=0).fit_transform(WINE_X, WINE_Y)
    Z = KernelMetric(class_score_weight=3).fit_transform(WINE_X, WINE_Y)
    assert_array_equal(Z[:, :-4], embedding)
    assert Z[:, -4:].var(axis=0).sum() == pytest.approx(9 * embedding.var(axis=0).sum(), rel=1e-3)


def test_result_is_independent_of_units_row_order_and_label_names(wine_probabilities):
    X = (WINE_X + 3) * np.logspace(-6, 9, 13)
    order = np.random.default_rng(0).permutation(89)
    y = np.array(["c", "b", "a"])[WINE_Y]
    model = KernelMetricClassifier().fit(X[::2][order], y[::2][order])
    assert_allclose(model.predict_proba(X[1::2])[:, ::-1], wine_probabilities, atol=1e-4)


@pytest.mark.parametrize("max_centers", [5000, 200])
def test_batched_fit_is_independent_of_thread_count_and_row_order(max_centers):
    X, y, _ = make_noisy_table(650, seed=0)
    results = []
    for thread_count, step in [(1, 1), (3, -1)]:
        with threadpool_limits(thread_count):
            model = KernelMetricClassifier(max_iter=2, max_centers=max_centers)
            results.append(model.fit(X[::step], y[::step]).predict_proba(X))
    assert_array_equal(*results)


@pytest.mark.parametrize("max_centers", [5000, 600])
def test_probabilities_approach_the_true_ones(max_centers):
    X, y, _ = make_noisy_table(1500, seed=0)
    X_test, y_test, expected = make_noisy_table(2500, seed=1)
    model = KernelMetricClassifier(max_iter=12, max_centers=max_centers).fit(X, y)
    actual = model.predict_proba(X_test)[:, 1]
    assert np.abs(actual - expected).mean() < 0.03
    assert actual.mean() == pytest.approx(y_test.mean(), abs=0.015)
    assert model.predict(X_test).sum() > (actual > 0.5).sum()


def test_max_probability_rule():
    X, y, _ = make_noisy_table(200, seed=0)
    model = KernelMetricClassifier(decision_rule="max_probability").fit(X, y)
    assert_array_equal(model.predict(X), model.predict_proba(X)[:, 1] > 0.5)


def test_class_weights_shift_the_prior_and_their_unit_is_irrelevant():
    X, y, _ = make_noisy_table(300, seed=0)
    plain, scaled, weighted = (
        KernelMetricClassifier().fit(X, y, weights).predict_proba(X)[:, 1]
        for weights in (None, np.full(300, 1000.0), np.where(y, 8.0, 1.0))
    )
    assert_allclose(scaled, plain, atol=1e-6)
    assert weighted.mean() > 1.5 * plain.mean()


def test_frequencies_of_conflicting_duplicates_are_recovered():
    X = np.repeat([0.0, 1.0], 500)[:, None]
    y = np.repeat([0, 1, 0, 1], [475, 25, 300, 200])
    actual = KernelMetricClassifier().fit(X, y).predict_proba([[0], [1]])[:, 1]
    assert_allclose(actual, [0.05, 0.4], atol=0.05)


def test_category_with_many_levels_is_compact_and_informative():
    rng = np.random.default_rng(0)
    levels, effects = rng.integers(1000, size=(2, 12_000)), rng.random(1000) < 0.2
    y = rng.random(12_000) < np.where(effects[levels[0]], 0.7, 0.03)
    model = KernelMetricClassifier(categorical_features=[0, 1], max_iter=6, max_centers=600)
    model.fit(levels.T[:10_000], y[:10_000])
    assert model.embedding_.shape[1] < 200
    assert roc_auc_score(y[10_000:], model.predict_proba(levels.T[10_000:])[:, 1]) > 0.85


def test_metric_improves_nearest_neighbors_beside_irrelevant_columns():
    X, y = load_breast_cancer(return_X_y=True)
    X = np.column_stack([X[:, :5], np.random.default_rng(0).normal(size=(len(X), 40))])
    learned, euclidean = (
        make_pipeline(step, KNeighborsClassifier(7)).fit(X[::2], y[::2]).score(X[1::2], y[1::2])
        for step in (KernelMetric(), StandardScaler())
    )
    assert learned > euclidean + 0.04


@pytest.mark.parametrize("rare_count", [1, 2, 3])
def test_tiny_class_in_a_wide_collinear_separated_table(rare_count):
    rng = np.random.default_rng(0)
    y = np.repeat([-1, 0, 1], [rare_count, 15, 15])
    X = np.tile(rng.normal(size=(len(y), 150)) + 4 * y[:, None], 2)
    model = KernelMetricClassifier().fit(X, y)
    assert_array_equal(model.predict(X)[rare_count:], y[rare_count:])
    assert model.predict_proba(X)[:, 0].argmax() < rare_count


def test_distance_methods_agree_with_transform(frame_model):
    metric, frame = frame_model.metric_, make_frame(10, seed=1)[0]
    Z, rows = metric.transform(frame), frame.to_numpy()
    expected = np.linalg.norm(Z[::2] - Z[1::2], axis=1)
    assert_allclose(metric.pair_distance(rows.reshape(5, 2, -1)), expected)
    assert_allclose(metric.pair_score(rows.reshape(5, 2, -1)), -expected)
    assert metric.get_metric()(rows[0], rows[1], squared=True) == pytest.approx(expected[0] ** 2)


def test_kneighbors_matches_brute_force(frame_model):
    queries, transform = make_frame(10, seed=1)[0], frame_model.metric_.transform
    expected = cdist(transform(queries), transform(make_frame(400)[0]))
    distances, indices = frame_model.kneighbors(queries, 3)
    assert_array_equal(indices, expected.argsort(axis=1)[:, :3])
    assert_allclose(distances, np.sort(expected, axis=1)[:, :3], atol=1e-5)


def test_n_components_limits_the_output():
    Z = KernelMetric(2).fit_transform(WINE_X.astype(np.float32), WINE_Y)
    assert (Z.shape, Z.dtype) == ((178, 2), np.float32)
    assert KNeighborsClassifier(7).fit(Z, WINE_Y).score(Z, WINE_Y) > 0.95


def test_model_file_needs_no_trusted_types(frame_model, tmp_path):
    write_model_fields({"learner": None, "classifier": frame_model}, tmp_path / "model.skops")
    loaded = read_model_fields(tmp_path / "model.skops", (), ())["classifier"]
    frame = make_frame(20, seed=1)[0]
    assert_array_equal(loaded.predict_proba(frame), frame_model.predict_proba(frame))


@pytest.mark.parametrize(
    ("modify", "message"),
    [
        (lambda frame: frame[frame.columns[::-1]], "'constant' where 'amount' was"),
        (lambda frame: frame.assign(amount=np.inf), "'amount' of X contains infinity"),
        (lambda frame: frame.assign(amount="many"), "'amount' of X was numeric"),
    ],
)
def test_invalid_columns_are_named(frame_model, modify, message):
    with pytest.raises(ValueError, match=message):
        frame_model.predict(modify(make_frame(5)[0]))


@pytest.mark.parametrize(
    "parameters",
    [
        {"n_bins": 0},
        {"n_components": 1.5},
        {"decision_rule": "f1"},
        {"categorical_features": [13]},
        {"categorical_features": "auto"},
        {"random_state": -1},
    ],
    ids=str,
)
def test_invalid_parameters_are_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        KernelMetricClassifier(**parameters).fit(WINE_X, WINE_Y)
