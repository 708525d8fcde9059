"""A command-line comparison, timed against a `cross_validate` loop over metric-learn."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from scripts.bench.command import run_command
from scripts.bench.output import format_duration, format_table, write_page
from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import ConfigRepository
from skewmetric.harness.planner import build_plan

DEVELOPMENT_DATASETS = (
    *("ionosphere", "wdbc", "pima", "vehicle"),
    *("keel/contraceptive", "keel/segment", "keel/shuttle-2_vs_5"),
)
HELD_OUT_DATASETS = ("keel/wisconsin", "keel/vowel")
DATASETS = DEVELOPMENT_DATASETS + HELD_OUT_DATASETS
LEARNERS = "learners=[lmnn,itml]"
# The loop prints a line after each classifier, so one run of it times both comparisons.
STAGES = {"Under 7NN alone": ["knn7"], "Under 7NN, 1NN and an SVM": ["knn7", "knn1", "svm"]}
LOOP_SOURCE = """
import sys, time
import numpy as np
import skewmetric.metric_learn_adapter
from metric_learn import ITML_Supervised, LMNN
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier as KNN
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y, fold = np.load(sys.argv[1]).values()
scores = []
for classifier in KNN(7), KNN(1), OneVsRestClassifier(SVC()):
    for learner in LMNN(n_neighbors=3), ITML_Supervised(random_state=0):
        scores += cross_validate(
            make_pipeline(StandardScaler(), learner, classifier),
            X, y, cv=PredefinedSplit(fold), scoring="f1_macro", n_jobs=-1, error_score="raise",
        )["test_score"].tolist()
    print(time.time(), np.mean(scores))
"""


class BenchmarkResult(NamedTuple):
    size: str
    loop_seconds: float
    command_seconds: float
    loop_score: float
    command_score: float


def benchmark_dataset(name: str, directory: Path) -> Iterator[BenchmarkResult]:
    """Time each stage on the same folds, as a new process with an empty store."""
    plan = build_plan([resolve_job({"dataset": name}, (), ConfigRepository())])
    dataset = plan.datasets[name]
    fold = np.zeros(len(dataset.y), int)
    for task in plan.merge_tasks():
        fold[task.split.test] = task.split.fold
    np.savez(directory / "data.npz", dataset.X, dataset.y, fold)
    start = time.time()
    loop_command = [sys.executable, "-W", "ignore", "-c", LOOP_SOURCE, str(directory / "data.npz")]
    lines = subprocess.run(loop_command, check=True, capture_output=True).stdout.splitlines()
    size = "{:,} x {}".format(*dataset.X.shape)
    for evaluators in STAGES.values():
        end, loop_score = map(float, lines[len(evaluators) - 1].split())
        arguments = f"dataset={name}", LEARNERS, f"evaluators=[{','.join(evaluators)}]"
        command_seconds = statistics.median(run_command(directory, *arguments) for _ in range(3))
        command_score = pd.read_csv(directory / "output/scores.csv")["f1_macro"].mean()
        yield BenchmarkResult(size, end - start, command_seconds, loop_score, command_score)


def generate_blocks() -> Iterator[str]:
    yield (
        "LMNN and ITML on the same five folds and all cores. Times run from the start of Python, "
        "and skewmetric's include the report. The loop refits each learner for each classifier, as "
        "`cross_validate` does, so under one classifier both make the same fits. MMC is excluded: "
        "one of its fits can take half a minute, which would dominate the ratio. The "
        "command was not tuned for speed on the datasets marked *."
    )
    with TemporaryDirectory() as directory:
        run_command(Path(directory), "dataset=iris", LEARNERS)  # fills Numba's cache
        by_dataset = [list(benchmark_dataset(name, Path(directory))) for name in DATASETS]
    for title, results in zip(STAGES, zip(*by_dataset, strict=True), strict=True):
        ratios = [result.loop_seconds / result.command_seconds for result in results]
        rows = [
            [
                f"{name} *" if name in HELD_OUT_DATASETS else name,
                result.size,
                " / ".join(map(format_duration, (result.command_seconds, result.loop_seconds))),
                f"{ratio:.1f}x",
                f"{result.command_score:.3f} / {result.loop_score:.3f}",
            ]
            for name, result, ratio in zip(DATASETS, results, ratios, strict=True)
        ]
        yield f"## {title}"
        yield format_table(
            ["Dataset", "Size", "Time, skewmetric / loop", "Ratio", "Macro-F1"], rows
        )
        mean = statistics.geometric_mean(ratios)
        held_out_mean = statistics.geometric_mean(ratios[len(DEVELOPMENT_DATASETS) :])
        yield (
            f"Geometric mean: **{mean:.1f}x**, from {min(ratios):.1f}x to {max(ratios):.1f}x, "
            f"and {held_out_mean:.1f}x on the datasets marked *."
        )


if __name__ == "__main__":
    write_page("comparison", "A complete comparison", generate_blocks(), ["metric-learn"])
