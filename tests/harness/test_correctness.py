"""Scores equal an independent computation, and nothing leaks from test rows."""

import numpy as np
import pandas as pd
import pytest
from imblearn import FunctionSampler
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import skewmetric
from helpers.user_files import (
    get_scores,
    load_wine_frame,
    read_fit_log,
    write_custom_learner,
    write_dataset_file,
)
from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import ConfigRepository
from skewmetric.datasets.dataset import Dataset
from skewmetric.filesystem import get_cache_directory
from skewmetric.harness.planner import build_plan
from skewmetric.learners.baselines import Reduction
from skewmetric.runner.fitting import fit_split_task
from skewmetric.store.records import Store

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
SCORES = ["accuracy", "balanced_accuracy", "f1_macro"]


class ReferenceKNN(KNeighborsClassifier):
    """scikit-learn's vote, in which a tie goes to the class of the nearest neighbor."""

    def fit(self, X, y):
        self.y_ = np.asarray(y)
        return super().fit(X, y)

    def predict(self, X):
        neighbor_labels = self.y_[self.kneighbors(X, return_distance=False)].tolist()
        return np.array([max(labels, key=labels.count) for labels in neighbor_labels])


def order_canonically(X, y):
    order = np.random.RandomState(0).permutation(np.lexsort(X.T[::-1]))
    return X[order], y[order]


def apply_smote(X, y):
    """SMOTE draws for one class after another, so number them by decreasing size."""
    classes = np.argsort(-np.bincount(y))
    X, y = SMOTE(random_state=1).fit_resample(*order_canonically(X, np.argsort(classes)[y]))
    return X, classes[y]


def make_plan(overrides):
    return build_plan([resolve_job({"dataset": "wine"} | overrides, (), ConfigRepository())])


def count_correct(model, X, y):
    return (model.predict(X) == y).sum()


@pytest.mark.parametrize(
    ("arguments", "steps"),
    [
        (["learner=euclidean"], [StandardScaler()]),
        (["learner=euclidean", "learner.standardize=false"], []),
        (["learner=dlsr"], [StandardScaler(), skewmetric.DLSR()]),
        (
            ["learner=manifold_dlsr", "sampler=smote", "sampler.random_state=1"],
            [StandardScaler(), FunctionSampler(func=apply_smote), skewmetric.ManifoldDLSR()],
        ),
    ],
)
def test_scores_equal_cross_validate(run_harness, arguments, steps):
    actual = get_scores(run_harness("dataset=wine", "evaluator=knn7", *arguments))
    wine = load_wine_frame()
    pipeline = make_pipeline(*steps, ReferenceKNN(7))
    expected = cross_validate(
        pipeline, wine.iloc[:, :-1].values, wine.target, cv=FOLDS, scoring=SCORES
    )
    for score in SCORES:
        np.testing.assert_allclose(actual[score], expected[f"test_{score}"], atol=1e-6)


def test_inner_selection_equals_grid_search(run_harness):
    overrides = ["dataset=wine", "learner=pca", "learner.search={latent_dim:[1,2,9]}"]
    actual = get_scores(run_harness(*overrides, "protocol.inner_folds=2", "score=accuracy"))
    plan = make_plan({"learner": "pca", "tune": True, "protocol.inner_folds": 2})
    dataset, splits = plan.datasets["wine"], [task.split for task in plan.merge_tasks()]
    reduction = Reduction(embedding="pca")
    pipeline = make_pipeline(StandardScaler(), reduction, ReferenceKNN(7))
    expected = []
    for outer, *inner in zip(*[iter(splits)] * 3, strict=True):
        folds = [[np.searchsorted(outer.train, rows) for rows in (s.train, s.test)] for s in inner]
        search = GridSearchCV(
            pipeline, {"reduction__latent_dim": [1, 2, 9]}, cv=folds, scoring=count_correct
        )
        search.fit(dataset.X[outer.train], dataset.y[outer.train])
        expected.append(search.best_estimator_.score(dataset.X[outer.test], dataset.y[outer.test]))
    np.testing.assert_allclose(actual["accuracy"], expected, atol=1e-6)


def test_shuffled_labels_score_at_chance_with_smote_and_selection(run_harness):
    frame = load_breast_cancer(as_frame=True).frame
    frame["target"] = np.random.default_rng(0).permutation(np.arange(len(frame)) < 110)
    overrides = ["sampler=smote", "learner=manifold_dlsr", "tune=true", "evaluator=knn1"]
    scores = get_scores(run_harness(*write_dataset_file(frame), *overrides, "protocol.repeats=2"))
    # The standard error is 0.025. SMOTE before the split would score about 0.8.
    assert scores["balanced_accuracy"].mean() == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    "learner", [n for n in ConfigRepository().list_files("learner") if "metric_learn" not in n]
)
def test_no_test_row_influences_a_fit(learner):
    overrides = {"sampler": "smote", "evaluators": ["knn7", "svm"], "protocol.pca": 8}
    plan = make_plan({"learner": learner} | overrides)
    dataset, task = plan.datasets["wine"], plan.merge_tasks()[0]
    other_indices = task.split.test[1:]
    X, y = dataset.X.copy(), dataset.y.copy()
    X[other_indices], y[other_indices], X[other_indices[0], 0] = X[other_indices] * -1000, 0, np.nan
    modified = Dataset(X, y, dataset.classes, dataset.feature_names)
    before, after = (next(fit_split_task(task, d)).records for d in (dataset, modified))
    assert before
    for key, record in before.items():
        np.testing.assert_allclose(record.decision[0], after[key].decision[0], atol=1e-6)


def test_units_offsets_and_label_names_change_no_score(run_harness):
    wine = load_wine_frame()
    changed = wine * np.append(np.logspace(-6, 9, 13), 1) + np.append(np.ones(13), 0)
    changed["target"] = wine["target"].map({0: "z", 1: "-1", 2: "a"})
    grid = ["learners=[euclidean,dmbk,dlsr]", "samplers=[none,smote]", "evaluators=[knn7,svm]"]
    expected, actual = (
        get_scores(run_harness(*write_dataset_file(frame), *grid)) for frame in (wine, changed)
    )
    # These two depend on the SVM's margins, which libsvm solves to a tolerance of 1e-3.
    losses = ["log_loss", "brier"]
    pd.testing.assert_frame_equal(actual.drop(columns=losses), expected.drop(columns=losses))
    pd.testing.assert_frame_equal(actual[losses], expected[losses], atol=1e-3)


def test_smote_receives_floats_for_integer_features(working_directory):
    class RecordingScaler(StandardScaler):
        def fit(self, X, y):
            np.save("fit_input.npy", X)
            return super().fit(X)

    frame = load_wine_frame().iloc[:145].round().astype(int)
    overrides = {"protocol__standardize": False, "n_jobs": 1, "progress": False}
    skewmetric.compare(
        frame, "target", learners=[RecordingScaler()], samplers=["smote"], **overrides
    )
    fit_input = np.load("fit_input.npy")
    assert (fit_input % 1).any()


def test_evaluators_share_one_fit_and_workers_change_no_score(
    run_cli, run_harness, working_directory, monkeypatch
):
    write_custom_learner(working_directory)
    grid = ["dataset=glass", "learners=[{use:custom,log:fits.log},nca]", "sampler=smote"]
    grid.append("evaluators=[knn1,knn7,svm]")
    serial = get_scores(run_harness(*grid, "n_jobs=1"))
    assert len(read_fit_log("fits.log")) == 5
    assert run_cli("cache", "clear", "fits").exit_code == 0
    monkeypatch.setattr("skewmetric.runner.local_backend.MAX_SERIAL_VALUES", 0)
    grid[1] = f"learners=[nca,{{use:custom,log:'{working_directory}/workers.log'}}]"
    parallel = get_scores(run_harness(*grid, "n_jobs=2"))
    assert not {pid for pid, _ in read_fit_log("workers.log")} & {read_fit_log("fits.log")[0][0]}
    keys = ["learner", "evaluator", "fold"]
    pd.testing.assert_frame_equal(
        parallel.sort_values(keys, ignore_index=True), serial.sort_values(keys, ignore_index=True)
    )


def test_class_of_one_row_runs_and_is_reported(run_cli):
    result = run_cli(
        *write_dataset_file(load_wine_frame().iloc[:60]), "sampler=smote", "tune=true", "output=out"
    )
    assert result.exit_code == 0
    assert "pooled" in result.stdout


def test_thread_count_changes_no_score_with_tied_distances(run_cli, run_harness):
    grid = ["dataset=keel/kr-vs-k-zero_vs_eight", "learners=[euclidean,dmbk]", "sampler=smote"]
    decisions = []
    for thread_count in (1, 2):
        with threadpool_limits(thread_count):
            run_harness(*grid, "protocol=holdout", "n_jobs=1")
        [directory] = get_cache_directory().glob("fits/v1/*/*")
        records = Store(get_cache_directory() / "fits").read_records(directory.name)
        decisions.append([records[key].decision for key in sorted(records)])
        run_cli("cache", "clear", "fits")
    np.testing.assert_array_equal(*decisions)
