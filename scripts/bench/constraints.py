"""Compare PairMetric and TripletMetric with metric-learn's ITML, MMC and SCML."""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from scripts.bench.output import (
    format_duration,
    format_table,
    measure_time,
    parse_arguments,
    write_page,
)
from scripts.bench.splits import load_split
from skewmetric import PairMetric, TripletMetric
from skewmetric.metric_learn_adapter import metric_learn

# From the test half of the KEEL suite, one per source table. No default was chosen on them.
DATASETS = [
    f"keel/{name}"
    for name in ("contraceptive", "ecoli1", "newthyroid", "saheart", "tae", "vowel", "yeast3")
]
TRAIN_COUNT, TEST_COUNT = 500, 20_000


def sample_triplets(X: np.ndarray, y: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Sample an anchor, another row of its class and a row of another class, `count` times."""
    rng = np.random.default_rng(seed)
    triplets = np.empty((0, 3), int)
    while len(triplets) < count:
        draws = rng.integers(len(y), size=(10 * count, 3))
        anchor, positive, negative = y[draws.T]
        is_valid = (anchor == positive) & (anchor != negative) & (draws[:, 0] != draws[:, 1])
        triplets = np.concatenate([triplets, draws[is_valid]])
    return X[triplets[:count]]


def convert_to_pairs(triplets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Take a similar pair from each even triplet and a dissimilar pair from each odd one."""
    signs = np.resize([1, -1], len(triplets))
    return np.where(signs[:, None, None] > 0, triplets[:, :2], triplets[:, ::2]), signs


def score_euclidean(tuples: np.ndarray, signs: np.ndarray | None = None) -> float:
    distances = np.linalg.norm(tuples[:, :1] - tuples[:, 1:], axis=2)
    if signs is None:
        return float(np.mean(distances[:, 0] < distances[:, 1]))
    return roc_auc_score(signs, -distances[:, 0])


def generate_section(
    learner: Any, peers: list[Any], names: Sequence[str], uses_pairs: bool
) -> Iterator[str]:
    rows, scores, ratios = [], [], []
    for name in names:
        data = load_split(name)
        train, test = (
            convert_to_pairs(triplets) if uses_pairs else (triplets,)
            for triplets in (
                sample_triplets(data.X, data.y, TRAIN_COUNT, seed=0),
                sample_triplets(data.X_test, data.y_test, TEST_COUNT, seed=1),
            )
        )
        learner.fit(*train)  # loads Numba's kernels
        fits = [measure_time(partial(clone(model).fit, *train)) for model in (learner, *peers)]
        scores.append([score_euclidean(*test), *(model.score(*test) for _, model in fits)])
        ratios.append([seconds / fits[0][0] for seconds, _ in fits[1:]])
        rows.append(
            [
                name,
                data.X.shape[1],
                *(f"{score:.3f}" for score in scores[-1]),
                format_duration(fits[0][0]),
                *(f"{ratio:.1f}x" for ratio in ratios[-1]),
            ]
        )
    mean_scores = [f"{score:.3f}" for score in np.mean(scores, axis=0)]
    mean_ratios = [f"{geometric_mean(column):.1f}x" for column in zip(*ratios, strict=True)]
    own_name, *peer_names = (type(model).__name__ for model in (learner, *peers))
    yield f"## {'Pairs: ROC-AUC' if uses_pairs else 'Triplets: accuracy'}"
    yield format_table(
        [
            *("Dataset", "Features", "Euclidean", own_name, *peer_names, f"{own_name} time"),
            *(f"{name} time" for name in peer_names),
        ],
        [*rows, ["mean", "", *mean_scores, "", *mean_ratios]],
    )


def generate_blocks(names: Sequence[str]) -> Iterator[str]:
    yield (
        f"Every learner has its defaults and gets the same {TRAIN_COUNT} constraints, drawn from "
        f"the class labels of three quarters of the standardized rows. It is scored on "
        f"{TEST_COUNT:,} constraints among the other rows. Half of the pairs are similar. "
        "metric-learn's fit times are multiples of skewmetric's, and their mean is geometric. "
        "A tied triplet counts as an error, so a learner that returns the zero map scores 0. "
        "No default was chosen on these datasets."
    )
    pair_peers = [metric_learn.ITML(random_state=0), metric_learn.MMC(random_state=0)]
    yield from generate_section(PairMetric(), pair_peers, names, uses_pairs=True)
    triplet_peers = [metric_learn.SCML(random_state=0)]
    yield from generate_section(TripletMetric(), triplet_peers, names, uses_pairs=False)


def main() -> None:
    arguments = parse_arguments(__doc__)
    warnings.filterwarnings("ignore", category=FutureWarning)  # metric-learn's, from scikit-learn
    warnings.filterwarnings("ignore", module="metric_learn")
    blocks = generate_blocks(["iris"] if arguments.quick else DATASETS)
    title = "Learning from pairs and triplets"
    write_page("constraints", title, blocks, ["metric-learn"], arguments.output)


if __name__ == "__main__":
    main()
