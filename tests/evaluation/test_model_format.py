"""Saved models keep their predictions across releases. See tests/samples/README.md."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import skops.io
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import skewmetric
from helpers.user_files import load_wine_frame
from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import ConfigRepository
from skewmetric.errors import InputError
from skewmetric.evaluation.conversion import convert_estimator
from skewmetric.evaluation.model_format import FORMAT_VERSION
from skewmetric.evaluation.protocols import make_full_split
from skewmetric.harness.planner import build_plan
from skewmetric.harness.refit import fit_model

SAMPLE_DIRECTORY = Path(__file__).parents[1] / "samples" / "models_v1"
RECORDED = json.loads((SAMPLE_DIRECTORY / "predictions.json").read_text())
INPUTS = pd.read_csv(SAMPLE_DIRECTORY / "inputs.csv")

pytestmark = pytest.mark.filterwarnings(
    "error::sklearn.exceptions.InconsistentVersionWarning", "ignore:Missing, imputed"
)


def assert_recorded_predictions(model, name):
    assert model.predict(INPUTS).tolist() == RECORDED[name]["predicted"]
    actual, expected = model.predict_scores(INPUTS), pd.DataFrame(RECORDED[name]["scores"])
    if name == "chebyshev":  # its recorded scores resolved ties at the 7th distance by row order
        distances = np.sort(cdist(model.transform(INPUTS), model.classifier.rows_, "chebyshev"))
        is_untied = ~np.isclose(distances[:, 6], distances[:, 7])
        assert is_untied.sum() > 15
        actual, expected = actual[is_untied], expected[is_untied]
    pd.testing.assert_frame_equal(actual, expected, check_column_type=False, atol=1e-7)


def read_stored_packages(path):
    with ZipFile(path) as archive:
        return set(re.findall(r'"__module__": "(\w+)', archive.read("schema.json").decode()))


@pytest.mark.parametrize("name", RECORDED)
def test_format_1_sample_gives_recorded_predictions(name):
    assert_recorded_predictions(skewmetric.load_model(SAMPLE_DIRECTORY / f"{name}.skops"), name)


@pytest.mark.parametrize("name", ["boosting", "logistic", "sklearn_nca"])
def test_format_2_sample_gives_recorded_predictions(name):
    path = SAMPLE_DIRECTORY.with_name("models_v2") / f"{name}.skops"
    assert_recorded_predictions(skewmetric.load_model(path), name)


@pytest.mark.parametrize("name", ["model_v1_knn.skops", "model_v1_svm.skops"])
def test_format_1_wine_model_predicts_its_training_rows(name):
    wine = load_wine_frame()
    y_pred = skewmetric.load_model(SAMPLE_DIRECTORY.parent / name).predict(wine)
    assert (y_pred == wine["target"].astype(str)).mean() > 0.98


@pytest.mark.parametrize("name", ["boosting_binary", "metric_learn_itml"])
def test_format_1_accepts_trusted_types_and_saves_as_format_2(name, tmp_path):
    path = SAMPLE_DIRECTORY / f"{name}.skops"
    skewmetric.load_model(path, skops.io.get_untrusted_types(file=path)).save(tmp_path / "model")
    assert_recorded_predictions(skewmetric.load_model(tmp_path / "model"), name)


@pytest.mark.parametrize(
    ("group", "name"),
    [(g, name) for g in ("learner", "evaluator") for name in ConfigRepository().list_files(g)],
)
def test_built_in_pipeline_is_saved_as_arrays(group, name, tmp_path):
    overrides = {"dataset": "iris", "learner": "euclidean", group: name}
    plan = build_plan([resolve_job(overrides, (), ConfigRepository())])
    [entry], dataset = plan.entries.values(), plan.datasets["iris"]
    pipeline = entry.candidates[0][1]
    model = fit_model(
        dataset,
        entry.preprocessing,
        pipeline,
        make_full_split(dataset, 0),
        "",
        plan.sources["iris"],
    )
    model.save(tmp_path / "model.skops")
    assert read_stored_packages(tmp_path / "model.skops") == {"builtins", "numpy", "skewmetric"}
    y_pred, scores = skewmetric.load_model(tmp_path / "model.skops").classify(dataset.X)
    np.testing.assert_array_equal(y_pred, model.predict(dataset.X))
    pd.testing.assert_frame_equal(scores, model.predict_scores(dataset.X), atol=1e-12)
    assert (y_pred == np.array(dataset.classes)[dataset.y]).mean() > 0.85


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("min_samples_leaf", [2, 500], ids=["deep", "single_leaf"])
def test_converted_trees_equal_scikit_learn_with_missing_values(class_count, min_samples_leaf):
    X, y = load_wine(return_X_y=True)
    X[np.random.default_rng(0).random(X.shape) < 0.2] = np.nan
    original = HistGradientBoostingClassifier(max_iter=10, min_samples_leaf=min_samples_leaf)
    predictor = convert_estimator(original.fit(X[::2], y[::2] % class_count))
    assert predictor is not original
    np.testing.assert_allclose(predictor.predict_proba(X), original.predict_proba(X), atol=1e-12)


def test_estimators_without_an_equivalent_are_not_converted():
    class Subclass(LogisticRegression):
        pass

    X, y = load_wine(return_X_y=True)
    categorical = HistGradientBoostingClassifier(max_iter=2, categorical_features=[0])
    redefined = LogisticRegression().fit(scale(X), y)
    redefined.predict_proba = lambda X: np.full((len(X), 3), 1 / 3)
    for estimator in (categorical.fit(X.round(), y), Subclass().fit(scale(X), y), redefined):
        assert convert_estimator(estimator) is estimator


@pytest.mark.parametrize("format_version", [1, 2])
def test_damaged_file_raises_input_error_or_predicts_correctly(format_version, tmp_path):
    path = tmp_path / "model.skops"
    path.write_bytes((SAMPLE_DIRECTORY / "logistic.skops").read_bytes())
    if format_version == 2:
        skewmetric.load_model(path).save(path)
    content = path.read_bytes()
    for size in (0, 10, len(content) // 2, len(content) - 1):
        path.write_bytes(content[:size])
        with pytest.raises(InputError, match="damaged"):
            skewmetric.load_model(path)
    rng, error_count = np.random.default_rng(0), 0
    for index in rng.integers(len(content), size=60):
        damaged = bytearray(content)
        damaged[index] ^= 1 << int(rng.integers(8))
        path.write_bytes(damaged)
        try:
            model = skewmetric.load_model(path)
        except InputError:
            error_count += 1
        else:  # the bit was in unused zip metadata, such as a timestamp
            assert_recorded_predictions(model, "logistic")
    assert error_count > 30


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ([1], "not a saved model"),
        ({}, "not a saved model"),
        ({"format": 1}, "damaged"),
        ({"format": 2, "learner": None}, "lacks the fields description"),
        ({"format": FORMAT_VERSION + 1}, f"has model format {FORMAT_VERSION + 1}"),
        ({"format": 99, "learner": json.loads}, "has model format 99"),
        ({"format": 2, "learner": json.loads}, "--trust json.loads"),
        ({"format": 2, "learner": fit_model}, "--trust skewmetric.harness"),
        ({"format": 2, "learner": convert_estimator}, "--trust skewmetric.evaluation"),
    ],
)
def test_invalid_content_raises_input_error(content, expected_message, tmp_path):
    skops.io.dump(content, tmp_path / "model.skops")
    with pytest.raises(InputError, match=expected_message):
        skewmetric.load_model(tmp_path / "model.skops")
