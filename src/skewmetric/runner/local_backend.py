"""Execute tasks on the cores of this machine."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError

from skewmetric.datasets.dataset import Dataset
from skewmetric.errors import RunError
from skewmetric.filesystem import TEMPORARY_PREFIX, get_cache_directory
from skewmetric.runner.specs import SplitTask
from skewmetric.runner.tasks import KeyedTaskResult, partition_tasks, run_task
from skewmetric.store.records import Store

# A run that ends sooner than workers can start is faster in one process.
WORKER_STARTUP_SECONDS = 1.5
MAX_SERIAL_VALUES = 5_000_000


def run_locally(
    tasks: list[SplitTask], datasets: dict[str, Dataset], store: Store, n_jobs: int = -1
) -> Iterator[KeyedTaskResult]:
    """A `Backend` that starts up to `n_jobs` workers once the remaining work justifies them."""
    worker_count = max(1, cpu_count() + 1 + n_jobs) if n_jobs < 0 else n_jobs
    if any(task.timed for task in tasks):
        worker_count = 1
    tasks = partition_tasks(tasks, worker_count)
    value_count = sum(len(t.pipelines) * datasets[t.dataset_fingerprint].X.size for t in tasks)

    start_time = time.monotonic()
    for index, task in enumerate(tasks):
        elapsed, remaining_count = time.monotonic() - start_time, len(tasks) - index
        is_slow = (
            elapsed > WORKER_STARTUP_SECONDS
            and elapsed * remaining_count > 2 * WORKER_STARTUP_SECONDS * index
        )
        worker_count = min(worker_count, remaining_count)
        if worker_count > 1 and (is_slow or value_count > MAX_SERIAL_VALUES):
            yield from _run_in_workers(tasks[index:], datasets, store, worker_count)
            return
        yield run_task(task, datasets[task.dataset_fingerprint], store)


def _run_in_workers(
    tasks: list[SplitTask], datasets: dict[str, Dataset], store: Store, worker_count: int
) -> Iterator[KeyedTaskResult]:
    # Longest first, to balance the load at the end.
    tasks = sorted(tasks, key=lambda task: -len(task.split.train) * len(task.pipelines))
    scratch_directory = get_cache_directory() / "scratch"
    scratch_directory.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=scratch_directory) as memmap_directory,
        parallel_config("loky", inner_max_num_threads=max(1, cpu_count() // worker_count)),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", ".*tasks .* have been cancelled")
        # joblib restarts a worker whose memory has grown, and loses no task.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        parallel = Parallel(
            worker_count,
            return_as="generator_unordered",
            batch_size=1,
            temp_folder=memmap_directory,
            initializer=_initialize_worker,
            initargs=(os.getpid(), _compute_reuse_key(tasks)),
        )
        try:
            yield from parallel(
                delayed(run_task)(task, datasets[task.dataset_fingerprint], store) for task in tasks
            )
        except TerminatedWorkerError as error:
            raise RunError(
                "A worker died, most likely for lack of memory. Fewer workers need less: n_jobs=1."
            ) from error


def _compute_reuse_key(tasks: list[SplitTask]) -> int:
    """Hash the state that workers inherit. joblib reuses workers only under equal `initargs`."""
    if any(step.has_user_code for t in tasks for p in t.pipelines for step in p.steps):
        return uuid4().int  # A worker may have imported an earlier version of that code.
    return hash((Path.cwd(), *sys.path, *os.environ.items()))


def _initialize_worker(parent_pid: int, _reuse_key: int) -> None:
    """Leave SIGINT to the parent, and exit when the parent does, even after SIGKILL."""

    def wait_for_parent_exit() -> None:
        while os.getppid() == parent_pid:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_for_parent_exit, daemon=True).start()
