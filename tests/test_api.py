import sys
from pathlib import Path

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import skewmetric
from helpers.user_files import load_wine_frame, write_custom_learner, write_dataset_file
from skewmetric.errors import PARAMETER_PREFIX, InputError, RunError

pytestmark = pytest.mark.usefixtures("working_directory")
WINE = load_wine_frame()


def compute_scores(*data, score="accuracy", **settings):
    defaults = {
        "learners": "euclidean",
        "samplers": "none",
        "evaluators": "knn7",
        "progress": False,
    }
    return skewmetric.compare(*data, **defaults | settings).set_index("learner")[score]


def test_compare_equals_the_command_and_writes_nothing(run_cli, working_directory):
    wine = load_wine_frame()
    lists = {"samplers": ["none"], "evaluators": ["knn7"], "progress": False}
    learners = {"plain": "euclidean", "dlsr": (skewmetric.DLSR(), {"lam": [1.0, 10.0, 100.0]})}
    ranking = skewmetric.compare(wine.iloc[:, :-1], wine["target"], learners=learners, **lists)
    assert not list(working_directory.iterdir())
    grid = ["learners=[euclidean,dlsr]", "samplers=[none]", "evaluators=[knn7]"]
    result = run_cli(*write_dataset_file(wine), "experiment=compare", *grid, "output=out")
    assert ", 0 to compute" in result.stderr
    means = pd.read_csv("out/scores.csv").groupby("learner")["f1_macro"].mean()
    np.testing.assert_allclose(ranking["f1_macro"], sorted(means, reverse=True), atol=1e-6)


def test_compare_raises_on_failed_fit(working_directory):
    broken = FunctionTransformer(lambda X: X * np.nan)
    with pytest.raises(RunError, match="not finite"):
        skewmetric.compare("iris", learners=[broken], samplers=["none"], progress=False)


def test_fitted_learner_is_reset():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 60)), np.arange(100) % 2
    fresh, fitted = (NeighborhoodComponentsAnalysis(warm_start=True, max_iter=9) for _ in "ab")
    fitted.fit(X, y)
    assert compute_scores(X, y, learners=fitted, n_jobs=1).item() < 0.6
    assert compute_scores(X, y, learners=fresh).item() < 0.6


def test_frozen_learners_are_distinguished_by_their_fit():
    X = StandardScaler().fit_transform(WINE.iloc[:, :-1])
    frozen = {"all": X, "few": X[:3]}
    frozen = {name: FrozenEstimator(PCA(1).fit(rows)) for name, rows in frozen.items()}
    assert compute_scores(WINE, "target", learners=frozen).nunique() == 2


def test_rare_categories_do_not_dominate_the_other_columns():
    table = load_breast_cancer(as_frame=True).frame
    towns = np.random.default_rng(0).integers(150, size=len(table))
    learners = ["euclidean", "dmbk", "balanced_metric", "nca"]
    noisy = compute_scores(
        table.assign(town=[f"town {n}" for n in towns]), "target", learners=learners
    )
    assert noisy.min() > 0.93


def test_classifier_that_moves_its_threshold_is_scored_by_its_predictions():
    table = load_breast_cancer(as_frame=True).frame
    low, high = (
        compute_scores(table, "target", evaluators=rule, positive=1, score="recall").item()
        for rule in (
            FixedThresholdClassifier(LogisticRegression(), threshold=t) for t in (0.02, 0.98)
        )
    )
    assert low > high + 0.1


def test_learner_can_disable_standardization():
    learners = {"raw": skewmetric.CMM(standardize=False), "scaled": skewmetric.CMM()}
    actual = compute_scores(WINE, "target", learners=learners)
    assert actual["raw"] < actual["scaled"] - 0.1


def test_pipeline_is_one_learner_and_a_name_takes_a_grid():
    assert list(compute_scores("iris", learners=make_pipeline(StandardScaler(), PCA(2))).index) == [
        "Pipeline"
    ]
    assert compute_scores("wine", learners=[("pca", {"latent_dim": np.arange(1, 4)})]).item() > 0.9


@pytest.mark.parametrize(
    ("data", "settings", "expected"),
    [
        ((WINE.iloc[::-1, :-1], WINE["target"]), {}, "index differs"),
        ((WINE, WINE["target"]), {}, "also the column"),
        ((WINE, WINE[["ash", "hue"]]), {}, "one column"),
        ((WINE.assign(ash=np.inf), "target"), {}, "inf and -inf in missing"),
        (("wine",), {"missing": 0}, "do not accept: missing"),
        ((WINE, [0, 1]), {}, "178 rows and 2 labels"),
        ((Path("wine.csv"), "target"), {}, "data frame"),
        (("wine",), {"learners": [PCA]}, "an instance"),
        (("wine",), {"evaluators": LogisticRegression(class_weight={0: 9})}, "names classes"),
    ],
)
def test_invalid_arguments(data, settings, expected):
    with pytest.raises(InputError, match=expected):
        compute_scores(*data, **settings)


def test_one_column_target_equals_series():
    X, y = WINE.iloc[:, :-1], WINE["target"].map({0: "a", 1: "b", 2: "c"})
    expected = compute_scores(X, y).item()
    assert compute_scores(X, y.to_frame()).item() == expected
    assert compute_scores(X, y.to_numpy(str)[:, None]).item() == expected


def test_missing_parameter_equals_nan():
    sentinel, nan = (WINE.assign(ash=WINE["ash"].mask(WINE["hue"] > 1, v)) for v in (-999, np.nan))
    actual = compute_scores(sentinel, "target", missing=-999)
    assert actual.item() == compute_scores(nan, "target").item()


def test_compare_restores_process_state(working_directory):
    def get_state():
        return list(sys.path), cloudpickle.list_registry_pickle_by_value(), PARAMETER_PREFIX.get()

    write_custom_learner(working_directory)
    expected = get_state()
    compute_scores(WINE, "target", learners="custom", n_jobs=1)
    with pytest.raises(InputError):
        compute_scores(WINE, "absent")
    assert get_state() == expected
