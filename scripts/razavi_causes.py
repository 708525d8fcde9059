"""Measure the evidence for the cells of Razavi's tables that are outside the reproduced range.

Run `python -m scripts.razavi_causes [NAME ...]` with Wholesale and KDD in SKEWMETRIC_DATA. It takes
about four minutes, and updates the file from which the cause tables take their numbers.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.metrics import accuracy_score
from sklearn.model_selection import StratifiedShuffleSplit, train_test_split
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.preprocessing import FunctionTransformer

from reference.datasets import load_named_dataset
from reference.dense_dlsr import build_dense_targets, fit_dense_dlsr
from skewmetric import DLSR, ManifoldDLSR
from skewmetric.evaluation.classifiers import KernelSVM, NeighbourVote
from skewmetric.learners.baselines import FeatureSelection, Reduction
from skewmetric.papers.razavi.causes import get_evidence_path

KNN, SVM = NeighbourVote(7), KernelSVM(gamma=1.0)
type Score = Callable[[np.ndarray, np.ndarray], float]
type Split = tuple[np.ndarray, ...]  # training rows and labels, then test rows and labels
type Measurements = dict[str, float]


def generate_splits(name: str, split_count: int) -> Iterator[Split]:
    """Yield random 90/10 splits. KDD's classes other than U2R are first subsampled to 1%."""
    X, y = load_named_dataset(name)
    if name == "kddcup99":
        keep_mask = (np.random.default_rng(0).random(len(y)) < 0.01) | (np.bincount(y)[y] < 100)
        X, y = X[keep_mask], y[keep_mask]
    splitter = StratifiedShuffleSplit(split_count, test_size=0.1, random_state=0)
    for train, test in splitter.split(X, y):
        yield X[train], y[train], X[test], y[test]


def list_latent_dims(X: np.ndarray) -> range:
    return range(1, X.shape[1] + 1, X.shape[1] // 5 + 1)


def fit_latent_dims(learner: Any) -> Callable[[np.ndarray, np.ndarray], Iterator[Any]]:
    """Return a function that fits `learner` at each latent dimension."""
    return lambda X, y: learner.fit_path(
        X, y, [{"latent_dim": dim, "standardize": False} for dim in list_latent_dims(X)]
    )


def compute_scores(
    name: str,
    fit_models: Callable[[np.ndarray, np.ndarray], Iterator[Any]],
    classifier: Any,
    split_count: int,
    score: Score = accuracy_score,
) -> np.ndarray:
    """Return the scores, with one row per split and one column per latent dimension."""
    scores = [
        score(y_test, classifier.fit(model.transform(X), y).predict(model.transform(X_test)))
        for X, y, X_test, y_test in generate_splits(name, split_count)
        for model in fit_models(X, y)
    ]
    return np.reshape(scores, (split_count, -1))


def compute_specificity(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return np.mean(y_pred[y_true > 0] > 0)


def measure_favorable_splits() -> Measurements:
    fractions = [
        np.mean(compute_scores(name, fit_latent_dims(learner), KNN, 300, score).max(1) >= published)
        for name, learner, score, published in [
            ("wholesale", Reduction(), accuracy_score, 1.0),
            ("wholesale", FeatureSelection(), accuracy_score, 1.0),
            ("wholesale", ManifoldDLSR(), accuracy_score, 1.0),
            ("pima", ManifoldDLSR("lda"), compute_specificity, 0.96),
            ("vehicle", FeatureSelection(), compute_specificity, 0.9846),
        ]
    ]
    accuracies = [compute_program_accuracy(*split) for split in generate_splits("vehicle", 10)]
    return {"min": min(fractions), "max": max(fractions), "program": np.mean(accuracies)}


def measure_vehicle_splits() -> Measurements:
    scores = compute_scores("vehicle", fit_latent_dims(ManifoldDLSR("lle")), KNN, 300)
    return {"fraction": np.mean(scores.max(1) >= 0.8941)}


def measure_tie_rules() -> Measurements:
    """Score Gini selection on Glass with our tie rule, and with one that depends on row order."""
    fit_models = fit_latent_dims(FeatureSelection("gini"))
    return {
        name: compute_scores("glass", fit_models, knn, 30, compute_specificity).mean(0).max()
        for name, knn in {"shared": KNN, "row_order": KNeighborsClassifier(7)}.items()
    }


def compute_program_accuracy(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> float:
    """Score LLE + DLSR with the two departures of the authors' program: more ones, and L1."""
    embedded = Reduction("lle", 13, standardize=False).fit_transform(X)
    Y, B = build_dense_targets(embedded, y)
    for row, order in enumerate(np.argsort(cdist(embedded, embedded), axis=1)[:, 1:]):
        same_class, other_class = y[order[::-1]] == y[row], y[order] != y[row]
        visited_count = 1 + max(
            np.searchsorted(mask.cumsum(), 8) for mask in (same_class, other_class)
        )
        Y[row, order[::-1][:visited_count][same_class[:visited_count]]] = 1
    W, _ = fit_dense_dlsr(X, Y, B)
    return NeighbourVote(7, metric="manhattan").fit(X @ W, y).score(X_test @ W, y_test)


def measure_kernel_pca() -> Measurements:
    """Return the range, over datasets, of the fraction of fits that predict one class."""
    fit_models = fit_latent_dims(Reduction("kernel_pca", gamma=0.5))
    fractions = [
        compute_scores(name, fit_models, KNN, 10, lambda _, y_pred: len(set(y_pred)) == 1).mean()
        for name in ("vehicle", "bupa", "pima", "wdbc", "wholesale", "wine")
    ]
    return {"min": min(fractions), "max": max(fractions)}


def fit_unit_length_lle(X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
    for model in fit_latent_dims(Reduction("lle"))(X, y):
        yield FunctionTransformer(lambda rows, lle=model: lle.transform(rows) / np.sqrt(len(X)))


def fit_lle_on_largest_component(X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
    """Discard the rows outside the largest component of the 12-neighbor graph."""
    _, components = connected_components(kneighbors_graph(X, 12), directed=False)
    keep_mask = components == np.bincount(components).argmax()
    return fit_latent_dims(Reduction("lle"))(X[keep_mask], y[keep_mask])


def measure_lle() -> Measurements:
    def compute_best_mean(name: str, fit_models: Any, classifier: Any, *arguments: Any) -> float:
        return compute_scores(name, fit_models, classifier, *arguments).mean(0).max()

    neighbor_scores = [
        compute_best_mean("ionosphere", fit_latent_dims(Reduction("lle", 1, count)), SVM, 10)
        for count in (5, 7, 10, 20)
    ]
    split_scores = compute_scores("ionosphere", fit_latent_dims(Reduction("lle")), SVM, 100)
    return {
        "vehicle_unit_length": compute_best_mean("vehicle", fit_unit_length_lle, SVM, 10),
        "ionosphere_unit_length": compute_best_mean("ionosphere", fit_unit_length_lle, SVM, 10),
        "ionosphere_neighbors_min": min(neighbor_scores),
        "ionosphere_neighbors_max": max(neighbor_scores),
        "ionosphere_split_min": split_scores.max(1).min(),
        "kdd_component": compute_best_mean(
            "kddcup99", fit_lle_on_largest_component, KNN, 5, compute_specificity
        ),
    }


def fit_multiway_gini(X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
    """Rank columns by the Gini impurity of a split with one branch per distinct value."""
    counts = [pd.crosstab(column, y).to_numpy() for column in X.T]
    order = np.argsort([-((table**2).sum(1) / table.sum(1)).sum() for table in counts])
    return (select_columns(order[:dim]) for dim in list_latent_dims(X))


def select_columns(indices: Any) -> FunctionTransformer:
    return FunctionTransformer(lambda rows: rows[:, indices])


def measure_gini() -> Measurements:
    column_scores = compute_scores(
        "vehicle", lambda X, y: (select_columns([index]) for index in range(X.shape[1])), SVM, 5
    ).mean(0)
    glass_scores = compute_scores("glass", lambda X, y: [FunctionTransformer()], SVM, 1000)
    return {
        "vehicle_multiway": compute_scores("vehicle", fit_multiway_gini, SVM, 10).mean(0).max(),
        "vehicle_column_min": column_scores.min(),
        "vehicle_column_max": column_scores.max(),
        "glass_all_columns": glass_scores.mean(),
        "glass_split_fraction": np.mean(glass_scores < 0.4546),
    }


def fit_trace_ratio(X: np.ndarray, y: np.ndarray, means: np.ndarray, dim: int) -> np.ndarray:
    """Maximize the scatter around other classes' means, divided by that around the row's own."""
    offsets, is_same_class = X[:, None] - means, y[:, None] == np.arange(len(means))
    within, between = (offsets[mask].T @ offsets[mask] for mask in (is_same_class, ~is_same_class))
    ratio = 0.0
    for _ in range(30):
        W = np.linalg.eigh(between - ratio * within)[1][:, -dim:]
        ratio = np.trace(W.T @ between @ W) / np.trace(W.T @ within @ W)
    return W


def simulate_demo_script(name: str, score: Score, reload: bool, seed: int) -> np.ndarray:
    """Return the mean score per dimension of demoDistRatio.m, the authors' script for "DLSRAcc".

    Each of its ten rounds replaces the data by the training rows and their class means, so later
    rounds test on class means. The loop over dimensions is our addition: the paper reports the best
    one. `reload` restores the data before each dimension, which limits the leak.
    """
    X, y = dataset = load_named_dataset(name)
    rng, scores = np.random.RandomState(seed), []
    for dim in list_latent_dims(X):
        X, y = dataset if reload else (X, y)
        for _ in range(10):
            X, X_test, y, y_test = train_test_split(
                X, y, test_size=round(len(y) / 10), stratify=y, random_state=rng
            )
            means = pd.DataFrame(X).groupby(y).mean().to_numpy()
            W = fit_trace_ratio(X, y, means, dim)
            X, y = np.vstack([X, means]), np.append(y, range(len(means)))
            scores.append(score(y_test, KNN.fit(X @ W, y).predict(X_test @ W)))
    return np.reshape(scores, (-1, 10)).mean(1)


def measure_dlsr(name: str, score: Score) -> Measurements:
    X, y = load_named_dataset(name)
    X_transformed = DLSR(standardize=False).fit_transform(X, y)

    def fit_variants(X: np.ndarray, y: np.ndarray) -> Iterator[Any]:
        for standardize in (False, True):
            yield from (
                DLSR(10.0**power, standardize=standardize).fit(X, y) for power in range(-2, 5)
            )

    variant_scores = [
        compute_scores(name, fit_variants, NeighbourVote(count, metric=metric), 10, score).mean(0)
        for count, metric in [(7, "euclidean"), (7, "manhattan"), (3, "euclidean")]
    ]
    reloaded, cumulative = (
        np.array([simulate_demo_script(name, score, reload, seed) for seed in range(10)])
        for reload in (True, False)
    )
    return {
        "training_rows": score(y, KNN.fit(X_transformed, y).predict(X_transformed)),
        "variants": np.max(variant_scores),
        "demo": reloaded.max(1).mean(),
        "cumulative_demo_min": cumulative.max(1).min(),
        "cumulative_demo_max": cumulative.max(1).max(),
    }


MEASUREMENTS: dict[str, Callable[[], Measurements]] = {
    "splits": measure_favorable_splits,
    "vehicle_splits": measure_vehicle_splits,
    "ties": measure_tie_rules,
    "kernel_pca": measure_kernel_pca,
    "lle": measure_lle,
    "gini": measure_gini,
    "dlsr_vehicle": lambda: measure_dlsr("vehicle", accuracy_score),
    "dlsr_bupa": lambda: measure_dlsr("bupa", lambda y, y_pred: np.mean(y_pred[y == 0] == 0)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=MEASUREMENTS, help="default: all")
    path = get_evidence_path()
    evidence = json.loads(path.read_bytes())
    for name in parser.parse_args().names or MEASUREMENTS:
        evidence[name] = {key: round(float(v), 4) for key, v in MEASUREMENTS[name]().items()}
        print(name, evidence[name], flush=True)
        path.write_text(json.dumps(evidence, indent=2) + "\n")


if __name__ == "__main__":
    main()
