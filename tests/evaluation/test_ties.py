"""No prediction depends on the order of the training rows or on the class names."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group
from sklearn.metrics import f1_score

from helpers.user_files import get_scores
from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import ConfigRepository
from skewmetric.datasets.dataset import Dataset
from skewmetric.evaluation import classifiers, voting
from skewmetric.evaluation.classifiers import NeighbourVote
from skewmetric.evaluation.ordering import rank_rows
from skewmetric.evaluation.protocols import CrossValidation, get_positive_classes
from skewmetric.harness.planner import build_plan
from skewmetric.runner.fitting import fit_split_task

DATA_DIRECTORY = Path(__file__).with_name("data")
EXACT_DISTANCES = {"euclidean": lambda d: sum(v * v for v in d), "manhattan": sum, "chebyshev": max}


@pytest.fixture(params=["scan", "index"])
def search_method(request, monkeypatch):
    if request.param == "index":
        monkeypatch.setattr(voting, "_MAX_SCAN_OPERATIONS", 0)
        monkeypatch.setattr(voting, "_MAX_BATCH_VALUES", 500)
        monkeypatch.setattr(classifiers, "_MAX_UNMERGED_ROWS", 0)


def compute_exact_vote(X, y, query, k, metric, X_fitted):
    """Return the predicted class and the vote fractions, in integer and rational arithmetic."""
    distances = [EXACT_DISTANCES[metric](d) for d in np.abs(X - query).tolist()]
    radius = sorted(distances)[k - 1]
    tied_vote = Fraction(k - sum(d < radius for d in distances), distances.count(radius))
    votes = Counter()
    for distance, label in zip(distances, y, strict=True):
        votes[label] += 1 if distance < radius else tied_vote * (distance == radius)

    def get_priority(label):
        nearest = min(np.compress(y == label, distances))
        return votes[label], -nearest, -sum(y == label), sorted(X_fitted[y == label].tolist())

    return max(votes, key=get_priority), [float(votes[label] / k) for label in sorted(votes)]


def make_discrete_dataset(seed, row_count=90):
    rng = np.random.default_rng(seed)
    X = rng.integers(3, size=(row_count, 3)) * [0.1, 7, 1] + [3, 0, -1]
    y = rng.permutation(np.arange(row_count) % 5).clip(max=3) % 3
    return Dataset(X, y, ("a", "b", "c"), ("u", "v", "w"))


def permute_dataset(dataset, seed):
    """Return the permuted dataset, and the new index of each row and of each class."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(dataset.y))
    new_classes = np.roll(np.arange(len(dataset.classes)), 1)
    permuted = replace(dataset, X=dataset.X[order], y=new_classes[dataset.y[order]])
    return permuted, np.argsort(order), new_classes


def assert_permutation_invariance(task, dataset):
    permuted, new_rows, new_classes = permute_dataset(dataset, 1)
    split = replace(
        task.split,
        train=np.sort(new_rows[task.split.train]),
        test=new_rows[task.split.test],
        positive=tuple(new_classes[list(task.split.positive)]),
    )
    results = fit_split_task(task, dataset), fit_split_task(replace(task, split=split), permuted)
    record_count = 0
    for expected, actual in zip(*results, strict=True):
        assert not expected.errors
        for key, record in expected.records.items():
            record_count += 1
            assert actual.records[key].predicted.tolist() == new_classes[record.predicted].tolist()
            assert (actual.records[key].decision[:, new_classes] == record.decision).all()
    assert record_count == len(task.pipelines)


@pytest.mark.parametrize("metric", EXACT_DISTANCES)
@pytest.mark.parametrize(("k", "level_count", "feature_count"), [(1, 9, 2), (4, 5, 3), (7, 2, 17)])
def test_vote_equals_exact_reference(search_method, metric, k, level_count, feature_count):
    rng = np.random.default_rng(k)
    X, queries = (rng.integers(level_count, size=(n, feature_count)) for n in (240, 40))
    y = rng.permutation(np.arange(240) % 4).clip(max=2)
    # An isometry and a change of units preserve ties mathematically, but not in floating point.
    matrix = np.eye(feature_count)
    if metric == "euclidean":
        matrix = ortho_group.rvs(feature_count, random_state=0)
    X_fitted = (X @ matrix + 1000.1) / 3.7
    expected = [compute_exact_vote(X, y, query, k, metric, X_fitted) for query in queries]
    queries = (queries @ matrix + 1000.1) / 3.7
    classifier = NeighbourVote(k, metric=metric).fit(X_fitted, y)
    assert classifier.predict(queries).tolist() == [label for label, _ in expected]
    scores = classifier.predict_proba(queries)
    np.testing.assert_allclose(scores, [fractions for _, fractions in expected], atol=1e-12)
    np.testing.assert_array_equal(classifier.predict_proba(queries[5:6]), scores[5:6])


def test_distant_clusters_keep_their_nearest_neighbors(search_method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 20))
    X[:100, 0] += 1e9  # expanded squared distances have no correct digit in this cluster
    y = rng.integers(2, size=300)
    np.testing.assert_array_equal(NeighbourVote(1).fit(X, y).predict(X + 0.01), y)


@pytest.mark.parametrize("names", [("a", "b"), ("b", "a")])
@pytest.mark.parametrize(
    ("first", "second"),
    [([1, 8, 9], [-2, -9]), ([-1, 9], [1, 8, 9]), ([1, 9], [-1, 9])],
    ids=["nearer_neighbor", "rarer_class", "larger_values"],
)
def test_tied_vote_is_resolved_by_the_data(names, first, second):
    X = np.array([*first, *second], float)[:, None]
    y = np.repeat(names, [len(first), len(second)])
    for order in (slice(None), slice(None, None, -1)):
        assert NeighbourVote(2).fit(X[order], y[order]).predict(np.zeros((1, 1))) == [names[0]]


def test_row_ranks_equal_tuple_comparison():
    rng = np.random.default_rng(0)
    X = rng.choice([-2.5, -1e-300, -0.0, 0.0, 3.0, np.nan], size=(6, 150))[rng.integers(6, size=60)]
    X[np.arange(30), rng.integers(150, size=30)] = -1
    rows = np.nan_to_num(X, nan=np.inf).tolist()
    assert rank_rows(X).tolist() == [sum(other < row for other in rows) for row in rows]


@pytest.mark.parametrize(
    "overrides",
    [
        {"learner": "euclidean", "evaluators": list(ConfigRepository().list_files("evaluator"))},
        {"learners": ["sklearn_nca", "dlsr"], "protocol.pca": 2},
    ],
    ids=["evaluators", "learners"],
)
def test_row_order_and_class_names_change_no_prediction(overrides):
    overrides = overrides | {"dataset": "iris", "samplers": ["none", "smote"]}
    plan = build_plan([resolve_job(overrides, (), ConfigRepository())])
    dataset = make_discrete_dataset(0)
    split = CrossValidation().make_splits(dataset, 0)[0]
    assert_permutation_invariance(replace(plan.merge_tasks()[0], split=split), dataset)


def test_row_order_changes_no_prediction_on_car():
    overrides = {"dataset": "keel/car", "learner": "euclidean", "evaluators": ["knn1", "knn7"]}
    plan = build_plan([resolve_job(overrides, (), ConfigRepository())])
    [dataset] = plan.datasets.values()
    for task in plan.merge_tasks():
        assert_permutation_invariance(task, dataset)


@pytest.mark.parametrize("keep_duplicates_together", [False, True])
def test_row_order_changes_no_tuning_fold(keep_duplicates_together):
    protocol = CrossValidation(keep_duplicates_together=keep_duplicates_together)
    dataset = make_discrete_dataset(1)
    permuted, _, new_classes = permute_dataset(dataset, 2)
    tables = np.c_[dataset.X, new_classes[dataset.y]], np.c_[permuted.X, permuted.y]
    expected, actual = (
        [sorted(table[fold.test].tolist()) for fold in protocol.make_final_folds(data, 0)]
        for table, data in zip(tables, (dataset, permuted), strict=True)
    )
    assert actual == expected


@pytest.mark.parametrize("seed", range(5))
def test_row_order_does_not_change_the_positive_class(seed):
    dataset = replace(make_discrete_dataset(seed), y=np.arange(90) % 3)
    permuted, _, new_classes = permute_dataset(dataset, seed)
    [positive_class] = get_positive_classes(dataset)
    assert get_positive_classes(permuted) == (new_classes[positive_class],)


@pytest.mark.parametrize("name", ["ties_sorted.csv", "ties_shuffled.csv"])
def test_discrete_table_scores_as_its_majority_rule(run_harness, name):
    dataset = "dataset=file", f"dataset.path='{DATA_DIRECTORY / name}'", "dataset.target=state"
    scores = get_scores(run_harness(*dataset, "learner=euclidean"))
    table = pd.read_csv(DATA_DIRECTORY / name)
    majority = table.groupby(["night", "rushed"])["state"].transform(lambda s: s.mode()[0])
    expected = f1_score(table["state"], majority, average="macro")
    assert scores["f1_macro"].mean() == pytest.approx(expected, abs=0.005)
