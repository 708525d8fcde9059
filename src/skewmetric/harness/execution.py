"""Select a backend, and execute a plan on it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console

from skewmetric.filesystem import get_cache_directory
from skewmetric.harness.planner import Plan
from skewmetric.runner.dask_backend import run_on_dask
from skewmetric.runner.local_backend import run_locally
from skewmetric.runner.run import Execution, run_tasks
from skewmetric.runner.tasks import Backend
from skewmetric.store.records import Store


def build_backend(
    settings: dict[str, Any], hydra_overrides: Sequence[str], output_directory: Path
) -> Backend:
    """Return the backend that `hydra_overrides` or `scheduler` select, else the local one."""
    if hydra_overrides:
        from skewmetric.harness.launcher import HydraLauncherBackend

        job_counts = settings["cluster_jobs"], settings["n_jobs"]
        return HydraLauncherBackend(hydra_overrides, output_directory / "launcher", *job_counts)
    if settings["scheduler"] is not None:
        return partial(run_on_dask, scheduler=str(settings["scheduler"]))
    return partial(run_locally, n_jobs=settings["n_jobs"])


def run_plan(plan: Plan, backend: Backend, console: Console) -> Execution:
    """Read each evaluation of `plan` from the store, or compute it on `backend`."""
    datasets = {dataset.fingerprint: dataset for dataset in plan.datasets.values()}
    store = Store(get_cache_directory() / "fits")
    return run_tasks(plan.merge_tasks(), datasets, store, backend, console)
