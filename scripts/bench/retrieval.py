"""Measure retrieval among classes that the learner has not seen."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from reference.datasets import load_named_dataset
from scripts.bench.output import format_table, parse_arguments, write_page
from skewmetric import DLSR, DMBK, ITML, LFDA, LMNN, NCA, BalancedMetric, Xing
from skewmetric.errors import DatasetUnavailableError
from skewmetric.learners.numerics.sampling import subsample_classes

DATASETS = ("isolet", "orl", "yale", "corel10k", "keel/movement_libras")
MAX_ROWS, MAX_FEATURES, NEIGHBOR_COUNT = 1600, 50, 5
LEARNERS = {
    "Euclidean": FunctionTransformer(),
    "Shrunk whitening": BalancedMetric(shrinkage=0.5, max_iter=0, standardize=False),
    **{
        learner.__name__: learner(standardize=False)
        for learner in (BalancedMetric, DMBK, DLSR, ITML, LFDA, LMNN, NCA, Xing)
    },
}


def compute_retrieval_scores(X: np.ndarray, y: np.ndarray, k: int) -> tuple[float, float]:
    """Return precision at `k` and MAP@R, with each row as a query against the other rows."""
    distances = squareform(pdist(X))
    np.fill_diagonal(distances, np.inf)
    is_relevant = y[distances.argsort(axis=1, stable=True)[:, :-1]] == y[:, None]
    relevant_counts, ranks = is_relevant.sum(axis=1), np.arange(1, len(y))
    precisions = is_relevant.cumsum(axis=1) / ranks
    precision_sums = np.sum(precisions * is_relevant * (ranks <= relevant_counts[:, None]), axis=1)
    return float(precisions[:, k - 1].mean()), float(np.mean(precision_sums / relevant_counts))


def benchmark_dataset(name: str) -> np.ndarray:
    """Return both scores of each learner, averaged over the two halves of the classes."""
    X, y = load_named_dataset(name)
    rng = np.random.default_rng(0)
    # Shuffling breaks ties in distance independently of the class.
    row_indices = rng.permutation(subsample_classes(y, MAX_ROWS, random_state=0)[0])
    X, y = X[row_indices].astype(np.float64), y[row_indices]
    halves = rng.permutation(y.max() + 1)[y] % 2
    scores = []
    for train in (halves == 0, halves == 1):
        pca = PCA(min(MAX_FEATURES, X.shape[1]), random_state=0)
        X_reduced = make_pipeline(StandardScaler(), pca).fit(X[train]).transform(X)
        models = (clone(learner).fit(X_reduced[train], y[train]) for learner in LEARNERS.values())
        outputs = (model.transform(X_reduced[~train]) for model in models)
        scores.append([compute_retrieval_scores(Z, y[~train], NEIGHBOR_COUNT) for Z in outputs])
    return np.mean(scores, axis=0)


def generate_blocks(names: Sequence[str]) -> Iterator[str]:
    yield (
        f"Each dataset is undersampled to at most {MAX_ROWS:,} rows, and its classes are split "
        f"into two random halves. Standardization, PCA to {MAX_FEATURES} features and the learner "
        "are fitted on one half. Each row of the other half then queries the rest of that half. "
        "Scores are means over both directions. MAP@R is the mean average precision over the "
        "first R results, where R is the number of other rows of the query's class. Learners have "
        "their defaults and `standardize=False`; shrunk whitening is "
        "`BalancedMetric(shrinkage=0.5, max_iter=0)`. Without its images, corel10k has substitute "
        "texture features."
    )
    scores = {}
    for name in names:
        try:
            scores[name] = benchmark_dataset(name)
        except DatasetUnavailableError:
            yield f"Not run: {name} is not available."
    scores["mean"] = np.mean(list(scores.values()), axis=0)
    for column, title in enumerate([f"Precision at {NEIGHBOR_COUNT}", "MAP@R"]):
        yield f"## {title}"
        yield format_table(
            ["Metric", *scores],
            [
                [learner, *(f"{values[row, column]:.3f}" for values in scores.values())]
                for row, learner in enumerate(LEARNERS)
            ],
        )


def main() -> None:
    arguments = parse_arguments(__doc__)
    blocks = generate_blocks(DATASETS[-1:] if arguments.quick else DATASETS)
    write_page("retrieval", "Retrieval among unseen classes", blocks, directory=arguments.output)


if __name__ == "__main__":
    main()
