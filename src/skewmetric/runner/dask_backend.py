"""Execute tasks on a Dask cluster. Workers need the same software, but no shared disk."""

import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError

from skewmetric.datasets.dataset import Dataset
from skewmetric.errors import InputError, RunError, build_missing_extra_error
from skewmetric.hashing import hash_source
from skewmetric.runner.fitting import TaskResult
from skewmetric.runner.specs import SplitTask
from skewmetric.runner.tasks import KeyedTaskResult, partition_tasks, run_task
from skewmetric.store.keys import get_library_versions
from skewmetric.store.records import Store

CONNECT_TIMEOUT_SECONDS = 10
FIRST_WORKER_TIMEOUT_SECONDS = 600


def run_on_dask(
    tasks: list[SplitTask], datasets: dict[str, Dataset], store: Store, scheduler: str
) -> Iterator[KeyedTaskResult]:
    """A `Backend` that sends each dataset to `scheduler` once, and stores records locally."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise build_missing_extra_error("scheduler=", "dask") from error
    try:
        client = Client(scheduler, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler responds at {scheduler}: {error}") from error

    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise RunError(f"The Dask scheduler at {scheduler} has no workers.") from error
        # Unlike scattered data, a task's result is recomputed if the workers that hold it die.
        dataset_futures = {
            fingerprint: client.submit(
                _Opaque.get_value, _Opaque(datasets[fingerprint]), pure=False
            )
            for fingerprint in {task.dataset_fingerprint for task in tasks}
        }
        versions = _get_software_versions()
        pending_tasks = {}
        for task in partition_tasks(tasks, sum(client.nthreads().values())):
            arguments = _Opaque(task), dataset_futures[task.dataset_fingerprint], versions
            pending_tasks[client.submit(_run_on_worker, *arguments, pure=False)] = task
        for future in as_completed(pending_tasks, loop=client.loop):
            task = pending_tasks.pop(future)
            try:
                _, result = future.result()
            except KilledWorker:
                message = "Every worker that ran this task died, most likely for lack of memory."
                result = TaskResult(errors={pipeline.key: message for pipeline in task.pipelines})
            except CancelledError as error:
                raise RunError(
                    f"The Dask scheduler at {scheduler} was lost, or cancelled the run's tasks."
                ) from error
            store.write_records(task.key, result.records)
            yield task.key, result


class _Opaque[T]:
    """Stops Dask from traversing a dataclass in search of futures."""

    def __init__(self, value: T) -> None:
        self._value = value

    def get_value(self) -> T:
        return self._value


def _get_software_versions() -> dict[str, str]:
    return get_library_versions() | {"skewmetric": hash_source("skewmetric")[:8]}


def _run_on_worker(
    task: _Opaque[SplitTask], dataset: Dataset, expected_versions: dict[str, str]
) -> KeyedTaskResult:
    # Records are keyed by the client's versions, so other versions must not produce them.
    mismatches = [
        f"{name} {version} (client: {expected_versions[name]})"
        for name, version in _get_software_versions().items()
        if version != expected_versions[name]
    ]
    if mismatches:
        raise InputError(f"A Dask worker runs {', '.join(mismatches)}. Install the same on both.")
    return run_task(task.get_value(), dataset, None)
