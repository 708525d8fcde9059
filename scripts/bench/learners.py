"""Compare the time and solution quality of each learner with a reference implementation."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from reference import dense_pairs
from reference.dense_dlsr import fit_dense_manifold_dlsr
from scripts.bench.output import (
    format_duration,
    format_table,
    measure_time,
    parse_arguments,
    write_page,
)
from scripts.bench.splits import Split, load_split
from skewmetric import ITML, LMNN, NCA, ManifoldDLSR, Xing
from skewmetric.errors import DatasetUnavailableError
from skewmetric.learners.numerics.neighbors import NeighborIndex
from skewmetric.learners.solvers.dmbk.objective import DMBKObjective
from skewmetric.learners.solvers.itml import sample_constraints
from skewmetric.metric_learn_adapter import metric_learn

DEVELOPMENT_DATASETS = ("ionosphere", "wdbc", "pima", "vehicle")
HELD_OUT_DATASETS = ("keel/wisconsin", "keel/vowel", "keel/segment", "keel/page-blocks")
LARGE_DATASETS = ("keel/page-blocks", "keel/abalone19", "keel/nursery", "keel/kr-vs-k", "keel/fars")
LARGE_HELD_OUT_DATASETS = ("corel10k", "isolet")


class BenchmarkResult(NamedTuple):
    """Each pair holds the value for skewmetric, then for the reference."""

    seconds: tuple[float, float]
    loss: tuple[float, float] | None = None
    compute_macro_f1: tuple[float, float] | None = None
    differences: tuple[float, ...] = ()


def time_implementations(
    data: Split, learner: Any, baseline: Callable[[], Any], loss: Callable[[np.ndarray], float]
) -> tuple[BenchmarkResult, list[np.ndarray]]:
    """Time both implementations, and return the result and both maps."""
    learner.set_params(standardize=False).fit(data.X, data.y)  # loads Numba's kernels
    (seconds, _), (reference_seconds, reference_model) = (
        measure_time(lambda: learner.fit(data.X, data.y)),
        measure_time(baseline),
    )
    first, second = maps = [learner.components_, reference_model.components_]
    scores = data.compute_macro_f1(first), data.compute_macro_f1(second)
    return BenchmarkResult((seconds, reference_seconds), (loss(first), loss(second)), scores), maps


def compute_relative_difference(actual: np.ndarray, expected: np.ndarray) -> float:
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected))


def benchmark_lmnn(data: Split) -> BenchmarkResult:
    """The published objective (`penalty=0, tol=1e-6`) against metric-learn's defaults. The loss
    uses skewmetric's targets, which matters only in ties."""
    targets = NeighborIndex(data.X, data.y).find_nearest_same_class(3)
    loss = partial(dense_pairs.compute_lmnn_loss, X=data.X, y=data.y, targets=targets)
    return time_implementations(
        data, LMNN(penalty=0, tol=1e-6), lambda: metric_learn.LMNN().fit(data.X, data.y), loss
    )[0]


def benchmark_itml(data: Split) -> BenchmarkResult:
    """The same pairs and bounds; only skewmetric's time includes sampling them.

    The first difference is between these matrices. It is large where metric-learn's 1,000 sweeps
    stop before the optimum, as its loss shows. The second is with 20 pairs of each kind and both
    run to convergence.
    """
    constraints = sample_constraints(data.X, data.y, None, random_state=0)
    result, maps = time_implementations(
        data,
        ITML(random_state=0),
        lambda: dense_pairs.fit_reference_itml(metric_learn.ITML(), data.X, *constraints),
        lambda L: dense_pairs.compute_itml_loss(L, data.X, *constraints),
    )
    small_constraints = sample_constraints(data.X, data.y, 20, random_state=0)
    baseline = dense_pairs.fit_reference_itml(
        metric_learn.ITML(tol=1e-8, max_iter=10_000), data.X, *small_constraints
    )
    learner = ITML(20, tol=1e-8, standardize=False, random_state=0).fit(data.X, data.y)
    both_runs = maps, [learner.components_, baseline.components_]
    differences = tuple(compute_relative_difference(a.T @ a, b.T @ b) for a, b in both_runs)
    return result._replace(differences=differences)


def benchmark_xing(data: Split) -> BenchmarkResult:
    """The published objective (`penalty=0, tol=1e-6`) against MMC's defaults, so MMC visits
    20 x classes^2 pairs of each kind and Xing all. The loss is minus the objective over all pairs.
    """
    baseline = partial(metric_learn.MMC_Supervised(random_state=0).fit, data.X, data.y)
    return time_implementations(
        data,
        Xing(penalty=0, tol=1e-6),
        baseline,
        lambda L: -dense_pairs.compute_xing_objective(L, data.X, data.y),
    )[0]


def benchmark_nca(data: Split) -> BenchmarkResult:
    """Both at their defaults: at most 50 iterations from the identity."""
    baseline = partial(NeighborhoodComponentsAnalysis().fit, data.X, data.y)
    return time_implementations(
        data, NCA(), baseline, partial(dense_pairs.compute_nca_loss, X=data.X, y=data.y)
    )[0]


def benchmark_dmbk(data: Split) -> BenchmarkResult:
    """One value and gradient at a random map with half as many outputs as features. The loss is
    minus the value, and the difference is between the gradients."""
    n_features = data.X.shape[1]
    components = np.random.default_rng(0).normal(size=(n_features // 2, n_features))
    compute_objective = partial(DMBKObjective(data.X, data.y, 0.05), components)
    baseline = partial(dense_pairs.make_dmbk_objective(data.X, data.y, 0.05), components)
    compute_objective()
    (seconds, (value, gradient)), (reference_seconds, expected) = (
        measure_time(compute_objective, max_runs=25),
        measure_time(baseline, max_runs=25),
    )
    difference = compute_relative_difference(gradient, expected[1])
    return BenchmarkResult(
        (seconds, reference_seconds), (-value, -expected[0]), differences=(difference,)
    )


def benchmark_manifold_dlsr(data: Split) -> BenchmarkResult:
    """The PCA embedding. Noise of 0.0001 standard deviations breaks ties, which the two forms
    resolve differently. The difference is between the matrices."""
    X = data.X + np.random.default_rng(0).normal(scale=1e-4, size=data.X.shape)
    learner = ManifoldDLSR(standardize=False).fit(X, data.y)
    seconds, _ = measure_time(lambda: learner.fit(X, data.y))
    reference_seconds, matrix = measure_time(lambda: fit_dense_manifold_dlsr(X, data.y))
    values, vectors = np.linalg.eigh(matrix)
    root = (vectors * np.sqrt(np.maximum(values, 0))).T
    scores = data.compute_macro_f1(learner.components_), data.compute_macro_f1(root)
    difference = compute_relative_difference(learner.get_mahalanobis_matrix(), matrix)
    return BenchmarkResult(
        (seconds, reference_seconds), compute_macro_f1=scores, differences=(difference,)
    )


class BenchmarkCase(NamedTuple):
    name: str
    baseline: str
    run: Callable[[Split], BenchmarkResult]
    development_datasets: tuple[str, ...] = DEVELOPMENT_DATASETS
    held_out_datasets: tuple[str, ...] = HELD_OUT_DATASETS
    n_train: int | None = None


CASES = (
    # metric-learn would spend minutes on the largest table.
    BenchmarkCase("LMNN", "metric-learn", benchmark_lmnn, held_out_datasets=HELD_OUT_DATASETS[:-1]),
    BenchmarkCase("ITML", "metric-learn", benchmark_itml),
    BenchmarkCase("Xing", "metric-learn's MMC", benchmark_xing),
    BenchmarkCase("NCA", "scikit-learn", benchmark_nca),
    BenchmarkCase("DMBK, per iteration", "plain NumPy over all pairs", benchmark_dmbk),
    BenchmarkCase(
        "ManifoldDLSR",
        "the paper's dense form",
        benchmark_manifold_dlsr,
        LARGE_DATASETS,
        LARGE_HELD_OUT_DATASETS,
        4000,
    ),
)


def format_pair(pair: tuple[float, float] | None, format_value: Callable[[float], str]) -> str:
    return "" if pair is None else " / ".join(map(format_value, pair))


def generate_blocks(cases: list[BenchmarkCase]) -> Iterator[str]:
    yield (
        "Each cell gives skewmetric, then the reference. Both get the same standardized training "
        "rows and may use every core. A time is the median of repeated runs, or one run if it "
        "takes over a second. Macro-F1 is that of 3NN on held-out rows. The solvers were not tuned"
        " for speed on the datasets marked *."
    )
    summary = []
    for case in cases:
        rows, ratios = [], {}
        for name in case.development_datasets + case.held_out_datasets:
            try:
                data = load_split(name, case.n_train)
            except DatasetUnavailableError:
                rows.append([name, "not run", *[""] * 5])
                continue
            result = case.run(data)
            ratios[name] = result.seconds[1] / result.seconds[0]
            rows.append(
                [
                    name + (" *" if name in case.held_out_datasets else ""),
                    "{:,} x {}".format(*data.X.shape),
                    format_pair(result.seconds, format_duration),
                    f"{ratios[name]:.1f}x",
                    format_pair(result.loss, "{:.6g}".format),
                    format_pair(result.compute_macro_f1, "{:.3f}".format),
                    ", ".join(f"{difference:.0e}" for difference in result.differences),
                ]
            )
        yield f"## {case.name} against {case.baseline}"
        yield " ".join(str(case.run.__doc__).split())
        yield format_table(
            ["Dataset", "Size", "Time", "Ratio", "Loss", "Macro-F1", "Difference"], rows
        )
        held_out_ratios = [ratios[name] for name in case.held_out_datasets if name in ratios]
        summary.append(
            [
                case.name,
                case.baseline,
                f"{geometric_mean(ratios.values()):.1f}x",
                f"{min(ratios.values()):.1f}x to {max(ratios.values()):.1f}x",
                f"{geometric_mean(held_out_ratios):.1f}x" if held_out_ratios else "",
            ]
        )
    yield "## Summary"
    yield format_table(
        ["Learner", "Reference", "Geometric mean", "Range", "On datasets marked *"], summary
    )


def main() -> None:
    arguments = parse_arguments(__doc__)
    cases = list(CASES)
    if arguments.quick:
        cases = [
            case._replace(development_datasets=("wine",), held_out_datasets=(), n_train=None)
            for case in cases
        ]
    warnings.filterwarnings("ignore", category=FutureWarning)  # metric-learn's, from scikit-learn
    warnings.filterwarnings("ignore", module="metric_learn")
    title = "Learners against reference implementations"
    write_page("learners", title, generate_blocks(cases), ["metric-learn"], arguments.output)


if __name__ == "__main__":
    main()
