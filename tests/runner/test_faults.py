"""Real processes that are killed, interrupted, run concurrently or cannot write."""

import errno
import os
import random
import signal
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from helpers.processes import has_exited, start_cli, wait_until
from helpers.user_files import get_scores, read_fit_log, read_scores, write_custom_learner
from skewmetric.filesystem import get_cache_directory

OVERRIDES = ["dataset=glass", "sampler=smote", "learner=custom", "learner.log=fits.log"]
BLOCKING_RUN = [*OVERRIDES, "dataset=wdbc", "protocol.repeats=99", "learner.delay=999", "n_jobs=2"]


@pytest.fixture(autouse=True)
def add_custom_learner(working_directory):
    write_custom_learner(working_directory)


def list_worker_pids(process):
    return {pid for pid, _ in read_fit_log("fits.log")} - {process.pid}


def test_killed_runs_resume_to_the_scores_of_an_uninterrupted_run(run_harness):
    overrides = [*OVERRIDES, "protocol.repeats=8", "n_jobs=1"]
    rng = random.Random(0)
    for _ in range(3):
        minimum = len(read_fit_log("fits.log")) + 2
        process = start_cli(*overrides, "learner.delay=0.03")
        wait_until(lambda minimum=minimum: len(read_fit_log("fits.log")) >= minimum)
        time.sleep(rng.uniform(0, 0.1))
        process.kill()
        process.communicate()
    resumed_run = run_harness(*overrides, "learner.delay=0.03")
    assert resumed_run.cached_count >= 3
    pd.testing.assert_frame_equal(get_scores(resumed_run), get_scores(run_harness(*overrides)))


def test_concurrent_runs_share_a_cache(run_harness):
    overrides = [*OVERRIDES, "protocol.repeats=6", "learner.delay=0.03", "n_jobs=1"]
    processes = [start_cli(*overrides, f"output={name}") for name in "ab"]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    assert run_harness(*overrides).computed_count == 0
    pd.testing.assert_frame_equal(read_scores("a"), read_scores("b"))


@pytest.mark.parametrize("fault", ["interrupt", "kill parent", "kill worker"])
def test_workers_exit_with_the_run(fault):
    process = start_cli(*BLOCKING_RUN)
    try:
        wait_until(lambda: len(list_worker_pids(process)) == 2)
        if fault == "interrupt":
            os.killpg(process.pid, signal.SIGINT)
        else:
            pid = process.pid if fault == "kill parent" else list_worker_pids(process).pop()
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: all(map(has_exited, list_worker_pids(process))))
        _, stderr = process.communicate(timeout=60)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == {"interrupt": 130, "kill parent": -9, "kill worker": 1}[fault]
    if fault != "kill parent":
        assert ("Interrupted" if fault == "interrupt" else "A worker died") in stderr
        assert "Traceback" not in stderr
        assert not list((get_cache_directory() / "scratch").iterdir())


def test_workers_use_the_current_working_directory(run_harness, tmp_path, monkeypatch):
    monkeypatch.setattr("skewmetric.runner.local_backend.MAX_SERIAL_VALUES", 0)
    run_harness("learner=metric_learn_lmnn", "learner.max_iter=3", "n_jobs=2")
    write_custom_learner(tmp_path / "other")
    monkeypatch.chdir(tmp_path / "other")
    run_harness(*OVERRIDES, "n_jobs=2")
    pids = [pid for pid, _ in read_fit_log("fits.log")]
    assert len(pids) == 5
    assert os.getpid() not in pids


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_disk_failure_loses_no_stored_evaluation(run_cli, run_harness, monkeypatch, code):
    write_bytes, paths = Path.write_bytes, []

    def fail_after_three_writes(path, content):
        paths.append(path)
        write_bytes(path, content if len(paths) <= 3 else content[:10])
        if len(paths) > 3:
            raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fail_after_three_writes)
        result = run_cli("learner=euclidean", "n_jobs=1")
    assert result.exit_code == 1
    assert os.strerror(code) in result.stderr
    assert not list(get_cache_directory().rglob(".partial-*"))
    assert run_harness("learner=euclidean").cached_count == 3


def test_full_disk_keeps_the_previous_report(run_cli, monkeypatch):
    run_cli("learner=euclidean", "output=out")
    contents = {path.name: path.read_bytes() for path in Path("out").iterdir()}

    def raise_disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("skewmetric.harness.run.format_config", raise_disk_full)
    assert "No space left" in run_cli("learner=dlsr", "output=out").stderr
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == contents


@pytest.mark.parametrize("name", ["output", "cache"])
def test_unwritable_directory_exits_before_fitting(run_cli, monkeypatch, name):
    Path("file").touch()  # Permissions do not stop root, but nobody can write inside a file.
    if name == "cache":
        monkeypatch.setenv("SKEWMETRIC_CACHE", "file/cache")
    result = run_cli(*OVERRIDES, "output=file/output" if name == "output" else "output=out")
    assert result.exit_code == 1
    assert f"file/{name}" in result.stderr
    assert not read_fit_log("fits.log")
