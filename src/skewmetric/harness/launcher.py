"""Execute tasks through a Hydra launcher, such as submitit's for SLURM."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from hydra import compose
from hydra._internal.callbacks import Callbacks  # HydraContext needs one, and Hydra exports none.
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, MissingConfigException
from hydra.types import HydraContext
from omegaconf import DictConfig

from skewmetric.config.repository import initialize_hydra, quote_override_value
from skewmetric.datasets.dataset import Dataset
from skewmetric.errors import InputError, build_missing_extra_error
from skewmetric.filesystem import TEMPORARY_PREFIX, get_resource_directory, write_atomically
from skewmetric.runner.local_backend import run_locally
from skewmetric.runner.specs import SplitTask
from skewmetric.runner.tasks import KeyedTaskResult, partition_tasks, read_stored_result
from skewmetric.store.records import Store


class HydraLauncherBackend:
    """A `Backend` that distributes tasks over a few long jobs, since each waits in the queue.

    Parameters
    ----------
    overrides : sequence of str
        Hydra overrides that select and configure the launcher.
    directory : Path
        Receives the jobs' inputs and logs. The nodes must share it.
    max_jobs : int
        The maximum number of launcher jobs.
    n_jobs : int
        The number of worker processes in each job.
    """

    def __init__(self, overrides: Sequence[str], directory: Path, max_jobs: int, n_jobs: int):
        self.directory, self.max_jobs, self.n_jobs = directory.absolute(), max_jobs, n_jobs
        sweep_directory = f"hydra.sweep.dir={quote_override_value(self.directory)}"
        overrides = [sweep_directory, "hydra.output_subdir=null", *overrides]
        with initialize_hydra(get_resource_directory("conf")):
            try:
                self.config = compose("config", overrides, return_hydra_config=True)
            except HydraException as error:
                is_missing = isinstance(error, MissingConfigException)
                if is_missing and "submitit" not in str(vars(error).get("options")):
                    raise build_missing_extra_error("submitit's launcher", "slurm") from error
                raise InputError(" ".join(str(error).split())) from error
            config_loader = GlobalHydra.instance().config_loader()
        self.context = HydraContext(config_loader, Callbacks(self.config))

    def __call__(
        self, tasks: list[SplitTask], datasets: dict[str, Dataset], store: Store
    ) -> Iterator[KeyedTaskResult]:
        """Execute `tasks`, and yield their results when every job has ended."""
        tasks = partition_tasks(tasks, self.max_jobs)
        shards = [tasks[index :: self.max_jobs] for index in range(min(self.max_jobs, len(tasks)))]
        self.directory.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=self.directory) as name:
            exchange_directory = Path(name)
            for fingerprint in {task.dataset_fingerprint for task in tasks}:
                (exchange_directory / fingerprint).write_bytes(pickle.dumps(datasets[fingerprint]))
            for index, shard in enumerate(shards):
                (exchange_directory / f"{index}.tasks").write_bytes(pickle.dumps(shard))
            cause = self._launch_jobs(exchange_directory, len(shards), store)
            message = f"A cluster job failed; its log is in {self.directory}. {cause}"
            for index, shard in enumerate(shards):
                results_path = exchange_directory / f"{index}.results"
                if results_path.exists():
                    yield from _import_results(results_path, store)
                    continue
                for task in shard:
                    result, failed_task = read_stored_result(task, store)
                    result.errors |= {pipeline.key: message for pipeline in failed_task.pipelines}
                    yield task.key, result

    def _launch_jobs(self, exchange_directory: Path, job_count: int, store: Store) -> str:
        """Wait for every job, even after one fails. Return the first error, or ""."""
        launcher = Plugins.instance().instantiate_launcher(
            hydra_context=self.context,
            task_function=partial(_run_shard, exchange_directory, store, self.n_jobs),
            config=self.config,
        )
        try:
            with _supervise_submitit_jobs():
                for job in launcher.launch([[f"+shard={i}"] for i in range(job_count)], 0):
                    _ = job.return_value  # Raises the job's exception.
        except Exception as error:
            return f"{type(error).__name__}: {str(error).strip().partition('\n')[0]}"
        return ""


@contextmanager
def _supervise_submitit_jobs() -> Iterator[None]:
    """Wait for the jobs submitted in the block, or cancel them on an interrupt.

    Hydra's launcher raises at the first failed job and does not expose the others.
    """
    if not find_spec("submitit"):
        yield
        return
    import submitit

    jobs: list[submitit.Job] = []
    map_array = submitit.AutoExecutor.map_array

    def submit_and_record(*arguments: Any) -> list[submitit.Job]:
        jobs.extend(submitted_jobs := map_array(*arguments))
        return submitted_jobs

    try:
        with patch.object(submitit.AutoExecutor, "map_array", submit_and_record):
            try:
                yield
            except Exception:
                for job in jobs:
                    job.wait()
                raise
    except KeyboardInterrupt:
        for job in jobs:
            job.cancel(check=False)
        raise


def _run_shard(exchange_directory: Path, store: Store, n_jobs: int, config: DictConfig) -> None:
    tasks = pickle.loads((exchange_directory / f"{config.shard}.tasks").read_bytes())
    datasets = {
        fingerprint: pickle.loads((exchange_directory / fingerprint).read_bytes())
        for fingerprint in {task.dataset_fingerprint for task in tasks}
    }
    results = list(run_locally(tasks, datasets, store, n_jobs))
    with write_atomically(exchange_directory / f"{config.shard}.results") as temporary_path:
        temporary_path.write_bytes(pickle.dumps(results))


def _import_results(path: Path, store: Store) -> Iterator[KeyedTaskResult]:
    for key, result in pickle.loads(path.read_bytes()):
        # Jobs write to the store themselves, but their cache may be on another disk.
        stored_keys = store.read_records(key).keys()
        store.write_records(key, {k: result.records[k] for k in result.records - stored_keys})
        yield key, result
