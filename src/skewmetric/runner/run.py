"""Read each evaluation from the store, or compute it."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from skewmetric.datasets.dataset import Dataset
from skewmetric.filesystem import check_writable
from skewmetric.runner.fitting import TaskResult
from skewmetric.runner.specs import SplitTask
from skewmetric.runner.tasks import Backend, read_stored_result
from skewmetric.store.records import Store


class Execution(NamedTuple):
    """Task results by task key, and the numbers of evaluations read and computed."""

    task_results: dict[str, TaskResult]
    cached_count: int
    computed_count: int


def run_tasks(
    tasks: Iterable[SplitTask],
    datasets: dict[str, Dataset],
    store: Store,
    backend: Backend,
    console: Console,
) -> Execution:
    """Execute the evaluations that `store` lacks. Failures are not stored, so they are retried.

    Parameters
    ----------
    tasks : iterable of SplitTask
        Tasks with distinct keys.
    datasets : dict
        The tasks' datasets, by fingerprint.
    store : Store
        Supplies and receives records.
    backend : Backend
        Executes the pending tasks.
    console : Console
        Shows the counts and a progress bar.

    Returns
    -------
    Execution
    """
    task_results, pending_tasks = {}, []
    for task in tasks:
        task_results[task.key], pending_task = read_stored_result(task, store)
        if pending_task.pipelines:
            pending_tasks.append(pending_task)
    cached_count = sum(len(result.records) for result in task_results.values())
    pending_count = sum(len(task.pipelines) for task in pending_tasks)
    console.print(f"Evaluations: {cached_count:,} in the store, {pending_count:,} to compute.")

    if pending_tasks:
        check_writable(store.root)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
        is_hidden = console.quiet or not (console.is_terminal or console.is_jupyter)
        with Progress(*columns, console=console, transient=True, disable=is_hidden) as progress:
            progress_id = progress.add_task("Fitting", total=pending_count)
            for key, result in backend(pending_tasks, datasets, store):
                task_results[key].update(result)
                progress.advance(progress_id, len(result.records) + len(result.errors))
    return Execution(task_results, cached_count, pending_count)
