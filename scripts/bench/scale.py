"""Time and peak memory of every learner on large real tables. Needs KDDCup99 and ISOLET."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from reference.datasets import load_named_dataset
from reference.dense_dlsr import fit_dense_manifold_dlsr
from reference.learners import LEARNERS
from scripts.bench.fresh_fit import FitMeasurement, measure_fit
from scripts.bench.output import (
    format_duration,
    format_table,
    measure_time,
    parse_arguments,
    write_page,
)
from scripts.bench.splits import Split, split_dataset
from skewmetric import DMBK, LMNN, NCA, ManifoldDLSR, Xing
from skewmetric.errors import DatasetUnavailableError
from skewmetric.learners.numerics.sampling import MAX_ROWS


class Sizes(NamedTuple):
    base: int = 5000
    sampled: int = MAX_ROWS
    all_pairs: int = 20_000
    isolet: slice = slice(None)
    kdd: slice = slice(None)


QUICK_SIZES = Sizes(200, 200, 500, slice(None, None, 100), slice(None, None, 50))


def load_kdd() -> tuple[np.ndarray, np.ndarray]:
    """Return KDD's distinct rows in 50 columns: numeric, then the most frequent categories."""
    X, y = load_named_dataset("kddcup99")
    categorical_indices = [1, 2, 3]
    unique_indices = np.unique(np.ascontiguousarray(X).view(f"V{X[0].nbytes}"), return_index=True)[
        1
    ]
    X, y = X[unique_indices], y[unique_indices]
    X_numeric = np.delete(X, categorical_indices, axis=1)
    X_numeric = X_numeric[:, np.ptp(X_numeric, axis=0) > 0]
    indicators = np.hstack(
        [X[:, [column]] == np.unique(X[:, column]) for column in categorical_indices]
    )
    frequent_indices = np.argsort(-indicators.sum(axis=0), stable=True)[: 50 - X_numeric.shape[1]]
    return np.hstack([X_numeric, indicators[:, frequent_indices]]), y


def format_cost(fit: FitMeasurement) -> list[str]:
    return [format_duration(fit.seconds), f"{fit.megabytes:.0f} MB"]


def benchmark_row_scaling(sizes: Sizes) -> Iterator[str]:
    X, y = load_kdd()
    shuffled = np.random.default_rng(0).permutation(len(y))
    subsets = [shuffled[:count] for count in (sizes.base, 10 * sizes.base)]
    yield (
        "Random distinct rows of KDDCup99 in 50 columns: its numeric features, and indicators of "
        "its most frequent categories. A learner with `max_rows` samples above "
        f"{MAX_ROWS:,} rows."
    )
    yield format_table(
        [
            "Learner",
            *(
                f"{quantity}, {len(rows):,} rows"
                for rows in subsets
                for quantity in ("Time", "Peak")
            ),
        ],
        [
            [
                learner,
                *(
                    cell
                    for rows in subsets
                    for cell in format_cost(measure_fit(learner, X[rows], y[rows]))
                ),
            ]
            for learner in LEARNERS
        ],
    )


def benchmark_isolet(sizes: Sizes) -> Iterator[str]:
    X, y = (part[sizes.isolet] for part in load_named_dataset("isolet"))
    yield f"{len(X):,} rows of {X.shape[1]} features."
    rows = [[learner, *format_cost(measure_fit(learner, X, y))] for learner in LEARNERS]
    yield format_table(["Learner", "Time", "Peak"], rows)


def benchmark_threads(sizes: Sizes) -> Iterator[str]:
    data = split_dataset(*load_kdd(), sizes.sampled)
    rows = []
    for learner in (DMBK(), NCA(max_iter=10)):
        single_threaded, multithreaded = (
            measure_fit(learner, data.X, data.y, count) for count in (1, None)
        )
        is_identical = (
            "yes" if np.array_equal(single_threaded.components, multithreaded.components) else "no"
        )
        speedup = f"{single_threaded.seconds / multithreaded.seconds:.2f}x"
        rows.append(
            [
                learner,
                format_duration(single_threaded.seconds),
                format_duration(multithreaded.seconds),
                speedup,
                is_identical,
            ]
        )
    yield f"{len(data.X):,} rows of KDDCup99, as above."
    yield format_table(["Learner", "One thread", "All threads", "Speedup", "Bit-identical"], rows)


def measure_subsampling(name: str, data: Split, max_rows: int) -> Iterator[list[object]]:
    euclidean = f"{data.compute_macro_f1(np.eye(data.X.shape[1])):.3f}"
    for learner in (DMBK(), LMNN(), NCA(), Xing()):
        fits = [
            measure_fit(clone(learner).set_params(max_rows=count), data.X, data.y)
            for count in (max_rows, None)
        ]
        times = " / ".join(format_duration(fit.seconds) for fit in fits)
        scores = " / ".join(f"{data.compute_macro_f1(fit.components):.3f}" for fit in fits)
        yield [name, learner, times, scores, euclidean]


def benchmark_subsampling(sizes: Sizes) -> Iterator[str]:
    yield (
        f"{sizes.all_pairs:,} training rows. Each cell gives a sample of {sizes.sampled:,} rows, "
        "then all pairs. Macro-F1 is that of 3NN, with all training rows, on held-out rows."
    )
    data = split_dataset(*load_named_dataset("keel/kr-vs-k"), sizes.all_pairs)
    header = ["Dataset", "Learner", "Time", "Macro-F1", "Euclidean macro-F1"]
    yield format_table(header, measure_subsampling("keel/kr-vs-k", data, sizes.sampled))


def benchmark_full_kdd(sizes: Sizes) -> Iterator[str]:
    X, y = (part[sizes.kdd] for part in load_named_dataset("kddcup99"))
    measurement = measure_fit(ManifoldDLSR(), X, y)
    subset = split_dataset(X, y, len(X) // 100)
    dense_seconds, _ = measure_time(lambda: fit_dense_manifold_dlsr(subset.X, subset.y))
    yield f"All {X.shape[1]} columns, standardized, with text as codes; the PCA embedding."
    yield format_table(
        ["Form", "Rows", "Time", "Peak", "Time against the dense form"],
        [
            [
                "ManifoldDLSR",
                f"{len(X):,}",
                *format_cost(measurement),
                f"{measurement.seconds / dense_seconds:.2f}x",
            ],
            [
                "The paper's dense form",
                f"{len(subset.X):,}",
                format_duration(dense_seconds),
                "",
                "",
            ],
        ],
    )


SECTIONS = {
    "Scaling with the row count": benchmark_row_scaling,
    "ISOLET without PCA": benchmark_isolet,
    "One thread against all": benchmark_threads,
    "Sampled against all pairs": benchmark_subsampling,
    "ManifoldDLSR on all of KDDCup99": benchmark_full_kdd,
}


def generate_blocks(sizes: Sizes) -> Iterator[str]:
    yield (
        "Each figure is one fit in a new process, with defaults unless shown. The peak is the "
        "whole process's resident memory."
    )
    for title, section in SECTIONS.items():
        yield f"## {title}"
        try:
            yield from section(sizes)
        except DatasetUnavailableError as error:
            yield f"Not run. {error}"


def main() -> None:
    arguments = parse_arguments(__doc__)
    sizes = QUICK_SIZES if arguments.quick else Sizes()
    write_page(
        "scale", "Time and memory at scale", generate_blocks(sizes), directory=arguments.output
    )


if __name__ == "__main__":
    main()
