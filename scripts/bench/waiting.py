"""The latency of common operations, each timed in a new process."""

import shutil
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from scripts.bench.command import run_command, run_python
from scripts.bench.output import format_duration, format_table, write_page

RUN_COUNT = 3
FIT_SOURCE = (
    "from sklearn.datasets import load_wine; import skewmetric; "
    "skewmetric.{}().fit(*load_wine(return_X_y=True))"
)
READ_SOURCE = (
    "from skewmetric.datasets.user_sources import File; "
    "File(name='big', path='big.csv', target='label').load()"
)
SMALL_RUN = ("dataset=glass", "learner=dmbk", "evaluator=knn1")
SWEEP = (
    *("-m", "dataset=vehicle", "learner=manifold_dlsr"),
    *("learner.latent_dim=range(1,11)", "learner.lam=0.01,0.1,1,10,100"),
)
COMPARE = ("dataset=pima", "experiment=compare")


def build_cases(directory: Path) -> dict[str, Callable[[], float]]:
    python, command = partial(run_python, directory), partial(run_command, directory)

    def time_cold_fit(learner: str) -> float:
        shutil.rmtree(directory / "cache/compiled/numba", ignore_errors=True)
        return python("-c", FIT_SOURCE.format(learner))

    learners = ("DMBK", "LMNN", "BalancedMetric")
    return {
        "import sklearn.neighbors (baseline)": partial(python, "-c", "import sklearn.neighbors"),
        "import skewmetric": partial(python, "-c", "import skewmetric"),
        "from skewmetric import DMBK": partial(python, "-c", "from skewmetric import DMBK"),
        "skewmetric --help": partial(python, "-m", "skewmetric", "--help"),
        **{f"First {n} fit on Wine, compiling": partial(time_cold_fit, n) for n in learners},
        **{
            f"First {n} fit on Wine, from Numba's cache": partial(
                python, "-c", FIT_SOURCE.format(n)
            )
            for n in learners
        },
        "A small run: DMBK on Glass, five folds": partial(command, *SMALL_RUN),
        "The same, with stored predictions": partial(command, *SMALL_RUN, delete_first=("output",)),
        "A sweep of 50 jobs: ManifoldDLSR on Vehicle": partial(command, *SWEEP),
        "experiment=compare on Pima": partial(command, *COMPARE),
        "Reading a CSV of 1,000,000 x 11 (generated)": partial(python, "-c", READ_SOURCE),
    }


def generate_blocks() -> Iterator[str]:
    yield f"The median and range of {RUN_COUNT} new processes, after one warm-up run."
    with TemporaryDirectory() as name:
        directory, rng = Path(name), np.random.default_rng(0)
        frame = pd.DataFrame(rng.normal(size=(1_000_000, 10)).round(4)).add_prefix("x")
        frame.assign(label=rng.random(len(frame)) < 0.05).to_csv(directory / "big.csv", index=False)
        rows = []
        for title, measure in build_cases(directory).items():
            seconds = [measure() for _ in range(RUN_COUNT + 1)][1:]
            time_range = f"{format_duration(min(seconds))} to {format_duration(max(seconds))}"
            rows.append([title, format_duration(statistics.median(seconds)), time_range])
    yield format_table(["Operation", "Median", "Range"], rows)


if __name__ == "__main__":
    write_page("waiting", "Latency of common operations", generate_blocks())
