"""A real Dask cluster and submitit's executor, both on this machine."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from helpers.processes import has_exited, start_cli, wait_until
from helpers.user_files import get_scores, read_fit_log, read_scores, write_custom_learner
from skewmetric.cli.commands.run import parse_jobs
from skewmetric.config.repository import ConfigRepository
from skewmetric.environment import extend_import_path
from skewmetric.errors import RunError
from skewmetric.filesystem import get_cache_directory
from skewmetric.harness.planner import build_plan
from skewmetric.runner.tasks import run_task
from skewmetric.store.cleanup import clear_section
from skewmetric.store.records import Store

GRID = ["dataset=glass", "sampler=smote", "evaluators=[knn7,svm]", "protocol.repeats=2"]
LAUNCHER = ["hydra/launcher=submitit_local", "hydra.launcher.timeout_min=5", "cluster_jobs=2"]


@pytest.fixture
def dask_cluster(tmp_path):
    """A scheduler's address and process. Each of two workers has its own directory and cache."""
    pytest.importorskip("distributed")
    processes = []

    def start_node(name, role, *arguments):
        directory = tmp_path / name
        directory.mkdir()
        command_line = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments]
        command_line += ["--host", "127.0.0.1", "--no-dashboard"]
        command_line += ["--dashboard-address", "127.0.0.1:0"]
        environment = os.environ | {"SKEWMETRIC_CACHE": str(directory / "cache")}
        processes.append(
            subprocess.Popen(
                command_line, cwd=directory, env=environment, stderr=subprocess.DEVNULL
            )
        )

    try:
        scheduler_file = tmp_path / "scheduler.json"
        start_node("scheduler", "scheduler", "--port", "0", "--scheduler-file", str(scheduler_file))
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"))
        address = json.loads(scheduler_file.read_text())["address"]
        for name in ("first", "second"):
            start_node(name, "worker", address, "--nthreads=1", "--no-nanny", "--local-directory=.")
        yield address, processes[0]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_when_a_worker_or_the_scheduler_is_killed(
    run_harness, working_directory, dask_cluster
):
    dask_address, scheduler_process = dask_cluster
    write_custom_learner(working_directory)
    log = working_directory / "fits.log"
    grid = [*GRID, f"learners=[dlsr,{{use:custom,delay:0.3,log:'{log}'}}]"]

    def kill_worker():
        wait_until(lambda: len({pid for pid, _ in read_fit_log(log)}) == 2, timeout=60)
        os.kill(read_fit_log(log)[-1][0], signal.SIGKILL)

    with ThreadPoolExecutor() as executor:
        future = executor.submit(kill_worker)
        dask_run = run_harness(*grid, f"scheduler={dask_address}")
        future.result()
    assert not list(working_directory.parent.glob("*/cache/fits"))
    assert run_harness(*grid).computed_count == 0

    clear_section("fits")
    local_run = run_harness(*GRID, "learners=[dlsr,custom]", "n_jobs=1")
    pd.testing.assert_frame_equal(get_scores(dask_run), get_scores(local_run))

    def kill_scheduler():
        wait_until(lambda: list(get_cache_directory().rglob("*.pack")), timeout=60)
        scheduler_process.kill()

    clear_section("fits")
    with ThreadPoolExecutor() as executor, pytest.raises(RunError, match="was lost"):
        executor.submit(kill_scheduler)
        run_harness(*grid, f"scheduler={dask_address}")
    assert list(get_cache_directory().rglob("*.pack"))


def test_submitit_equals_one_process_with_many_evaluations_per_job(run_cli, working_directory):
    pytest.importorskip("hydra_plugins.hydra_submitit_launcher")
    write_custom_learner(working_directory)
    sweep = ["-m", *GRID, "learner=custom", "learner.tag=1,2,3", "n_jobs=1"]
    result = run_cli(*sweep, *LAUNCHER, "learner.log=fits.log", "output=cluster")
    assert result.exit_code == 0, result.stderr
    assert len({pid for pid, _ in read_fit_log("fits.log")} - {os.getpid()}) == 2
    assert len(read_fit_log("fits.log")) == 30
    assert run_cli(*sweep, "output=local").exit_code == 0
    pd.testing.assert_frame_equal(read_scores("cluster"), read_scores("local"))
    assert not list(Path("cluster/launcher").glob(".partial-*"))


@pytest.mark.parametrize("fault", ["kill job", "interrupt"])
def test_submitit_jobs_finish_after_a_failure_and_stop_on_interrupt(
    run_harness, working_directory, fault
):
    pytest.importorskip("hydra_plugins.hydra_submitit_launcher")
    write_custom_learner(working_directory)
    delay = 0.5 if fault == "kill job" else 999
    overrides = [*GRID, "learner=custom", "learner.log=fits.log", f"learner.delay={delay}"]
    process = start_cli(*overrides, *LAUNCHER, "n_jobs=1")
    wait_until(lambda: len({pid for pid, _ in read_fit_log("fits.log")}) == 2)
    pids = sorted({pid for pid, _ in read_fit_log("fits.log")})
    if fault == "interrupt":
        process.send_signal(signal.SIGINT)
        wait_until(lambda: all(map(has_exited, pids)), timeout=60)
    else:
        os.kill(pids[0], signal.SIGKILL)
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == (130 if fault == "interrupt" else 1), stderr
    if fault == "kill job":
        assert [pid for pid, _ in read_fit_log("fits.log")].count(pids[1]) == 5
        assert 10 <= run_harness(*overrides, "n_jobs=1").cached_count < 20


def test_requeued_task_computes_only_what_the_store_lacks(working_directory):
    write_custom_learner(working_directory)
    overrides = ["learners=[{use:custom,log:fits.log},{use:custom,name:b,tag:1,log:fits.log}]"]
    with extend_import_path():
        plan = build_plan(parse_jobs(overrides, ConfigRepository()))
    task, dataset, store = plan.merge_tasks()[0], plan.datasets["wine"], Store(Path("store"))
    run_task(task.replace_pipelines(task.pipelines[:1]), dataset, store)
    _, result = run_task(task, dataset, store)
    assert len(result.records) == len(read_fit_log("fits.log")) == 2
