"""Partition tasks among workers, and execute one task."""

import time
from collections.abc import Callable, Iterator

from threadpoolctl import threadpool_limits

from skewmetric.datasets.dataset import Dataset
from skewmetric.runner.fitting import TaskResult, fit_split_task, group_by_shared_fit
from skewmetric.runner.specs import SplitTask
from skewmetric.store.records import Record, Store

type KeyedTaskResult = tuple[str, TaskResult]
# Executes tasks on datasets (by fingerprint), stores their records and yields them by task key.
type Backend = Callable[[list[SplitTask], dict[str, Dataset], Store], Iterator[KeyedTaskResult]]

TASKS_PER_WORKER = 4
# Below these sizes, starting threads costs more than it saves.
MIN_VALUES_FOR_BLAS_THREADS = 50_000
MIN_TEST_ROWS_FOR_OPENMP_THREADS = 20_000
SAVE_INTERVAL_SECONDS = 0.5


def partition_tasks(tasks: list[SplitTask], worker_count: int) -> list[SplitTask]:
    """Split `tasks` only if there are too few for the workers, since parts repeat shared work."""
    if worker_count == 1 or len(tasks) >= TASKS_PER_WORKER * worker_count:
        return tasks
    return [
        task.replace_pipelines(pipelines)
        for task in tasks
        for pipelines in group_by_shared_fit(task.pipelines)
    ]


def read_stored_result(task: SplitTask, store: Store) -> tuple[TaskResult, SplitTask]:
    """Return the records of `task` that `store` has, and the task with its other pipelines."""
    stored_records = store.read_records(task.key)
    records = {p.key: stored_records[p.key] for p in task.pipelines if p.key in stored_records}
    return TaskResult(records), task.replace_pipelines(
        pipeline for pipeline in task.pipelines if pipeline.key not in records
    )


def run_task(task: SplitTask, dataset: Dataset, store: Store | None) -> KeyedTaskResult:
    """Execute `task`, and write to `store` periodically so that a kill loses little work."""
    # A requeued cluster job or a concurrent run may have computed some of it.
    task_result, task = read_stored_result(task, store) if store else (TaskResult(), task)
    if not task.pipelines:
        return task.key, task_result
    last_save_time = time.monotonic()
    unsaved_records: dict[str, Record] = {}
    value_count = len(task.split.train) * dataset.X.shape[1]
    limits = {
        "blas": 1 if value_count < MIN_VALUES_FOR_BLAS_THREADS else None,
        "openmp": 1 if len(task.split.test) < MIN_TEST_ROWS_FOR_OPENMP_THREADS else None,
    }
    with threadpool_limits(limits):
        try:
            for partial_result in fit_split_task(task, dataset):
                task_result.update(partial_result)
                unsaved_records |= partial_result.records
                if store and time.monotonic() - last_save_time > SAVE_INTERVAL_SECONDS:
                    store.write_records(task.key, unsaved_records)
                    unsaved_records, last_save_time = {}, time.monotonic()
        finally:
            if store:
                store.write_records(task.key, unsaved_records)
    return task.key, task_result
