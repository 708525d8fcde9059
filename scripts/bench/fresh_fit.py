"""Fit one learner in a new process, to measure the peak memory of that fit alone."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits


class FitMeasurement(NamedTuple):
    seconds: float
    megabytes: float
    components: np.ndarray


def measure_fit(
    learner: Any, X: np.ndarray, y: np.ndarray, thread_count: int | None = None
) -> FitMeasurement:
    """Return the time of `fit`, and the peak of the whole process, libraries and data included."""
    # A child of this process would inherit its peak. A fork server has only the libraries.
    context = get_context("forkserver")
    context.set_forkserver_preload([__name__, "numba", "sklearn.neighbors"])
    with TemporaryDirectory() as directory, ProcessPoolExecutor(1, mp_context=context) as executor:
        path = Path(directory) / "rows.npz"
        np.savez(path, X=X, y=y)
        return executor.submit(_fit_in_worker, learner, path, thread_count).result()


def _fit_in_worker(learner: Any, path: Path, thread_count: int | None) -> FitMeasurement:
    with np.load(path) as arrays:
        X, y = arrays["X"], arrays["y"]
    # A small fit loads Numba's kernels. The latency benchmark measures that time.
    clone(learner).fit(np.random.default_rng(0).normal(size=(300, 12)), np.arange(300) % 3)
    with threadpool_limits(thread_count):
        start = time.perf_counter()
        learner.fit(X, y)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return FitMeasurement(
        seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), learner.components_
    )
