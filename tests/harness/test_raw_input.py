"""Estimators that handle categories and missing values receive the table unprocessed."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

import skewmetric
from helpers.user_files import get_scores, load_wine_frame, write_dataset_file
from skewmetric.evaluation import peers


def make_mixed_frame():
    frame = load_wine_frame()[["alcohol", "ash", "hue", "target"]]
    frame.loc[::7, "ash"] = np.nan
    return frame.assign(hue=pd.qcut(frame["hue"], 4, labels=list("abcd")).astype(str))


def test_harness_and_saved_model_equal_the_classifier(run_cli, run_harness):
    frame = make_mixed_frame()
    overrides = [*write_dataset_file(frame), "learner=kernel_metric", "evaluator=kernel_ridge"]
    overrides += ["learner.random_state=0", "evaluator.random_state=0", "protocol.folds=2"]
    X, y = frame.drop(columns="target"), frame["target"]
    train, test = next(StratifiedKFold(2, shuffle=True, random_state=0).split(X, y))
    expected = skewmetric.KernelMetricClassifier(random_state=0).fit(X.iloc[train], y[train])
    fold_result = run_harness(*overrides).results.fold_results.iloc[0]
    np.testing.assert_allclose(
        fold_result.class_scores, expected.predict_proba(X.iloc[test]), atol=1e-3
    )
    assert fold_result.y_pred.tolist() == expected.predict(X.iloc[test]).tolist()
    assert list(fold_result.projection.feature_weights) == list(X)

    assert run_cli(*overrides, "save_model=true", "output=out").exit_code == 0
    with pytest.warns(UserWarning, match="ash"):
        scores = skewmetric.load_model("out/model.skops").predict_scores(X)
    np.testing.assert_allclose(
        scores[["0", "1", "2"]], expected.fit(X, y).predict_proba(X), atol=1e-3
    )


def test_sampler_makes_the_input_encoded(run_harness):
    overrides = ["learner=kernel_metric", "sampler=smote", "protocol=holdout"]
    run = run_harness(*write_dataset_file(make_mixed_frame()), *overrides)
    assert get_scores(run)["accuracy"].item() > 0.8


@pytest.mark.parametrize(
    "name", ["RandomForest", "BalancedRandomForest", "TunedSVM", "CatBoost", "LightGBM"]
)
def test_peer_runs_on_a_mixed_table(run_harness, name):
    if name in ("CatBoost", "LightGBM"):
        pytest.importorskip(name.lower())
    evaluator = f"evaluators=[{{name:peer,_target_:{peers.__name__}.{name}}}]"
    overrides = ["learner=euclidean", evaluator, "protocol=holdout"]
    run = run_harness(*write_dataset_file(make_mixed_frame()), *overrides)
    assert get_scores(run)["accuracy"].item() > 0.8
