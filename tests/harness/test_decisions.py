"""Calibrated models, thresholds, explanations and time order, from the table to the prediction."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import permutation_importance
from sklearn.metrics import recall_score
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer

import skewmetric
from helpers.user_files import load_wine_frame, write_dataset_file
from skewmetric.cli.commands.run import parse_jobs
from skewmetric.config.repository import ConfigRepository
from skewmetric.datasets.inference.builder import build_dataset
from skewmetric.errors import InputError
from skewmetric.harness.planner import build_plan
from skewmetric.report.analysis.unbiased import check_time_order, estimate_selections

pytestmark = [
    pytest.mark.usefixtures("working_directory"),
    pytest.mark.filterwarnings("ignore:Far outside"),
]
LOGISTIC = ("learner=euclidean", "evaluator=logistic", "n_jobs=1")


def simulate_table(row_count, seed=0):
    """Return a table whose label depends on `signal` and `plan`, and the true probabilities."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(row_count, 2)), columns=["noise", "signal"])
    frame["plan"] = rng.choice(["basic", "plus"], row_count)
    probabilities = expit(2 * frame["signal"] + (frame["plan"] == "plus") - 3.5).to_numpy()
    return frame.assign(target=(rng.random(row_count) < probabilities).astype(int)), probabilities


TRAIN, (TEST, TRUE_PROBABILITIES) = simulate_table(1500)[0], simulate_table(4000, 1)


def fit_model(frame=TRAIN, **settings):
    defaults = {"learners": "euclidean", "evaluators": "logistic", "protocol__repeats": 1}
    defaults |= {"n_jobs": 1, "progress": False, "return_model": True}
    return skewmetric.compare(frame, "target", **defaults | settings)[1]


@pytest.mark.parametrize(
    ("sampler", "evaluator"),
    [("none", "logistic"), ("none", "weighted_svm"), ("none", "weighted_knn"), ("smote", "knn7")],
)
def test_probabilities_are_calibrated_whatever_the_pipeline(sampler, evaluator):
    model = fit_model(samplers=sampler, evaluators=evaluator)
    probabilities = model.predict_proba(TEST)[:, 1]
    errors = np.bincount((10 * probabilities).astype(int), probabilities - TRUE_PROBABILITIES)
    assert np.abs(errors).sum() / len(TEST) < 0.035
    assert model.threshold is None
    assert (model.predict(TEST) == model.predict_scores(TEST).idxmax(axis=1)).mean() > 0.999
    assert not list(Path().iterdir())


def test_command_saves_the_threshold_and_explains(run_cli):
    arguments = *write_dataset_file(TRAIN), *LOGISTIC, "save_model=true", "output=out"
    assert run_cli(*arguments, "decision.min_recall=0.9").exit_code == 0
    point = pd.read_csv("out/operating_point.csv", index_col="measure")
    assert point.loc["recall", "low"] < 0.9 < point.loc["recall", "high"]
    [selection] = pd.read_csv("out/selection.csv").itertuples()
    assert selection.low < selection.unbiased_score <= selection.cv_score < selection.high
    page = Path("out/report.html").read_text("utf-8").partition("Most important columns")[2]
    assert page.index("<td>signal") < page.index("<td>plan") < page.index("<td>noise")

    TEST.to_csv("new.csv", index=False)
    output = run_cli("predict", "out/model.skops", "new.csv", "--explain").stdout
    predictions = pd.read_csv(io.StringIO(output))
    assert recall_score(TEST["target"], predictions["predicted"]) == pytest.approx(0.9, abs=0.05)
    threshold = skewmetric.load_model("out/model.skops").threshold
    assert threshold == pytest.approx(point["threshold"].iloc[0], rel=1e-5)
    assert (predictions["predicted"] == (predictions["probability_1"] >= threshold)).all()
    assert (predictions["column_1"][TEST["signal"].abs() > 1] == "signal").all()
    assert not predictions.columns.str.startswith("nearest").any()

    result = run_cli(*arguments, "decision.min_recall=0.99", "decision.min_precision=0.9")
    assert (result.exit_code, "reachable precision" in result.stderr) == (2, True)
    assert skewmetric.load_model("out/model.skops").threshold == threshold


@pytest.mark.parametrize(
    "arguments",
    [
        ["decision.recall=0.8"],
        ["decision=0.8"],
        ["decision.min_recall=0.8", "datasets=[wine,iris]"],
    ],
)
def test_invalid_decision_is_rejected_before_any_fit(run_cli, arguments):
    result = run_cli(*arguments)
    assert result.exit_code == 2
    assert "decision" in result.stderr and "Evaluations" not in result.stderr


def test_effects_of_a_linear_model_are_its_terms():
    model = fit_model()
    rows = pd.DataFrame({"noise": 0.0, "signal": [3.0, -2.0], "plan": "plus"}, index=["a", "b"])
    explanation = model.explain(rows)
    assert explanation["predicted"].to_dict() == {"a": "1", "b": "0"}
    assert explanation[["column_1", "column_2"]].to_numpy().tolist() == [["signal", "plan"]] * 2
    expected = [[6, 0.5], [4, -0.5]]
    np.testing.assert_allclose(explanation[["effect_1", "effect_2"]], expected, rtol=0.35)


def test_nearest_rows_are_training_lines_in_the_learned_space(run_cli):
    wine = load_wine_frame().sample(frac=1, random_state=0)
    arguments = "learner=dlsr", "sampler=smote", "save_model=true", "output=out", "n_jobs=1"
    run_cli(*write_dataset_file(wine[20:]), *arguments, "decision.false_negative_cost=50")
    model = skewmetric.load_model("out/model.skops")
    explanation = model.explain(wine[:20])
    distances = cdist(model.transform(wine[:20]), model.transform(wine[20:]))
    for label in range(3):
        lines = np.where(wine["target"][20:] == label, distances, np.inf).argsort()[:, :3] + 2
        assert explanation[f"nearest_{label}"].tolist() == [" ".join(map(str, r)) for r in lines]
    # Classes 0 and 2 are below the mean size, and so positive.
    is_alert = model.predict_proba(wine)[:, 1] <= 50 / 51
    np.testing.assert_array_equal(model.predict(wine) != "1", is_alert)


def test_model_is_a_scikit_learn_classifier():
    model = fit_model()
    X, y = TEST.drop(columns="target")[:600], TEST["target"][:600]
    assert model.classes_.tolist() == ["0", "1"]
    assert model.score(X, y) == np.mean(model.predict(X) == y.astype(str))
    matched = model.match_labels(y)
    for estimator, scoring in [(model, None), (model, "roc_auc"), (matched, "average_precision")]:
        result = permutation_importance(
            estimator, X, y, scoring=scoring, n_repeats=1, random_state=0
        )
        assert X.columns[result.importances_mean.argmax()] == "signal"
    frozen = FrozenEstimator(matched)
    actual = FixedThresholdClassifier(frozen, threshold=0.2).fit(X, y).predict(X)
    np.testing.assert_array_equal(actual, model.predict_proba(X)[:, 1] >= 0.2)
    assert CalibratedClassifierCV(frozen).fit(X, y).score(X, y) > 0.85
    with pytest.raises(InputError, match="FrozenEstimator"):
        model.fit(X, y)


def test_model_of_format_1_has_no_probabilities():
    model = skewmetric.load_model(Path(__file__).parents[1] / "samples" / "model_v1_knn.skops")
    rows = np.ones((1, len(model.feature_names)))
    for method in (model.predict_proba, model.explain):
        with pytest.raises(InputError, match="without a calibration"):
            method(rows, force=True)


def test_many_classes_are_calibrated_and_tuned_by_log_loss():
    y = np.arange(250) % 25
    frame = pd.DataFrame(np.eye(25)[y] + np.random.default_rng(0).normal(0, 0.1, (250, 25)))
    frame = frame.add_prefix("x").assign(target=y)
    learners = [("pca", {"latent_dim": [1, 24]})]
    model = fit_model(frame, learners=learners, evaluators="knn3", score="log_loss").match_labels(y)
    assert "latent_dim=24" in model.description
    assert model.predict_proba(frame)[np.arange(250), y].mean() > 0.9


def test_drift_is_detected_from_a_date_column():
    frame = TRAIN.assign(day=pd.date_range("2020-01-01", periods=len(TRAIN)))
    # Each month has its own label, which a random split can memorize through `counter`.
    labels = np.random.default_rng(0).integers(2, size=50).repeat(30)
    frame = frame[["day"]].assign(counter=np.sqrt(np.arange(1500)), target=labels)
    settings = {"learners": "euclidean", "evaluators": "knn7", "n_jobs": 1, "progress": False}
    with pytest.warns(UserWarning, match="On later rows"):
        [checked] = skewmetric.compare(frame, "target", **settings).attrs["selection"]
    [ordered] = skewmetric.compare(frame, "target", time="day", **settings).attrs["selection"]
    assert checked["unbiased_score"] > 0.9 > 0.65 > checked["time_score"]
    assert checked["time_score"] == ordered["unbiased_score"]


def simulate_visits():
    """Return a table in which only a patient's other rows predict the label."""
    rng = np.random.default_rng(0)
    patient_ids = np.arange(240) // 60 * 10 + np.tile(np.arange(30), 8)
    frame = pd.DataFrame(rng.normal(size=(60, 2))[patient_ids], columns=["a", "b"])
    days = pd.date_range("2020-01-01", periods=len(frame))
    return frame.assign(patient_id=patient_ids, day=days, target=patient_ids % 2)


def test_time_order_check_respects_a_specified_group():
    frame, classifier = simulate_visits(), KNeighborsClassifier(1)
    settings = {"learners": "euclidean", "evaluators": classifier, "n_jobs": 1, "progress": False}
    settings |= {"group": "patient_id"}
    [checked] = skewmetric.compare(frame, "target", **settings).attrs["selection"]
    [ordered] = skewmetric.compare(frame, "target", time="day", **settings).attrs["selection"]
    assert checked["time_score"] == ordered["unbiased_score"] < 0.7


@pytest.mark.parametrize(
    ("group", "expected"), [("null", True), ("patient_id", False), ("false", False)]
)
def test_time_order_check_records_an_ignored_group(run_harness, group, expected):
    arguments = *write_dataset_file(simulate_visits()), *LOGISTIC, f"dataset.group={group}"
    results = run_harness(*arguments).results
    [check] = check_time_order(results, estimate_selections(results)[0])
    assert check.ignores_groups is expected


def test_time_order_names_a_repeated_identifier():
    dataset = build_dataset(simulate_visits(), "target", time="day")
    assert dataset.groups is None
    assert any("patient_id" in note and "dataset.group" in note for note in dataset.notes)


@pytest.mark.parametrize(("role", "positive_start"), [("test", 0), ("training", 92)])
def test_time_order_with_one_class_on_a_side_is_rejected(role, positive_start):
    days = np.arange(100)
    frame = TRAIN[:100].assign(day=days, target=np.isin(days - positive_start, range(8)))
    with pytest.raises(InputError, match=f"every {role} row has the class 'False'"):
        fit_model(frame, time="day")


def reject_unequal_columns(X):
    np.testing.assert_array_equal(X[:, 0], X[:, 1])
    return X


def test_model_is_returned_although_permuted_rows_fail():
    frame = TRAIN[["signal", "target"]][:300].assign(duplicate=TRAIN["signal"])
    learner = FunctionTransformer(reject_unequal_columns)
    model = fit_model(frame, learners=[learner], output="out")
    assert model.score(frame, frame["target"]) > 0.7
    assert "Most important columns" not in Path("out/report.html").read_text("utf-8")


def test_failure_in_time_order_is_printed_with_its_cause(run_cli):
    # The random splits have 192 training rows, and the first time-ordered one has 120.
    evaluator = "{name:knn,_target_:sklearn.neighbors.KNeighborsClassifier,n_neighbors:150}"
    arguments = *write_dataset_file(simulate_visits()), "dataset.group=false", "n_jobs=1"
    result = run_cli(*arguments, "learner=euclidean", f"evaluators=[{evaluator}]", "output=out")
    assert (result.exit_code, "n_neighbors" in result.stderr) == (0, True)
    assert "time_score" not in pd.read_csv("out/selection.csv")


def test_fit_time_includes_the_classifier(run_harness):
    rows = run_harness(*LOGISTIC).results.fold_results
    assert (rows["fit_time"] > rows["learner_time"]).all()
    assert (rows["predict_time"] > 0).all()


def test_added_learner_gets_every_classifier_and_its_search():
    def plan(*overrides):
        return build_plan(
            parse_jobs(["experiment=compare", *overrides], ConfigRepository())
        ).entries

    entries = plan("learner=lmnn")
    evaluators = {
        name: {k.evaluator for k in entries if k.learner == name} for name in ("lmnn", "euclidean")
    }
    assert (
        evaluators["lmnn"]
        == evaluators["euclidean"]
        >= {"boosting", "kernel_ridge", "weighted_knn"}
    )
    assert {key.learner for key, entry in entries.items() if len(entry.candidates) > 1} == {"lmnn"}
    assert len(plan("learners=[nca,dlsr]", "samplers=[none,smote]")) == 4 * len(evaluators["lmnn"])
    assert not plan("evaluator.max_columns=5")
