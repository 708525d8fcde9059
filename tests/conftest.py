"""Isolate the tests from the network and from the user's cache."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

# Compiled kernels and font lists are slow to rebuild and hold no results, so all tests share them.
SHARED_CACHE_DIRECTORY = Path(__file__).parents[1] / ".test_cache"
os.environ.setdefault("NUMBA_CACHE_DIR", str(SHARED_CACHE_DIRECTORY / "numba"))
os.environ.setdefault("MPLCONFIGDIR", str(SHARED_CACHE_DIRECTORY / "matplotlib"))
os.environ["SKEWMETRIC_OFFLINE"] = "1"
if os.environ.get("SKEWMETRIC_DATA"):
    os.environ["SKEWMETRIC_DATA"] = str(Path(os.environ["SKEWMETRIC_DATA"]).absolute())


class CommandResult(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


@pytest.fixture(autouse=True, scope="session")
def isolate_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKEWMETRIC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """An empty working directory and an empty cache. Modules imported from it are unloaded."""
    directory = tmp_path / "work"
    directory.mkdir()
    monkeypatch.chdir(directory)
    monkeypatch.setenv("SKEWMETRIC_CACHE", str(tmp_path / "cache"))
    initial_modules = set(sys.modules)
    yield directory
    new_modules = sys.modules.keys() - initial_modules
    for name in [name for name in new_modules if str(tmp_path) in repr(sys.modules[name])]:
        del sys.modules[name]


@pytest.fixture
def run_cli(working_directory, capsys):
    """Run `skewmetric ...` in this process."""
    from skewmetric.cli.main import main

    def run_command(*arguments):
        capsys.readouterr()
        exit_code = main([str(argument) for argument in arguments])
        return CommandResult(exit_code, *capsys.readouterr())

    return run_command


@pytest.fixture
def run_harness(working_directory):
    """Run command-line overrides without rendering a report, and return the `RunResult`."""
    from rich.console import Console

    from skewmetric.cli.commands.run import parse_jobs
    from skewmetric.config.repository import ConfigRepository
    from skewmetric.harness.run import run_jobs

    def run_overrides(*overrides, multirun=False):
        jobs = parse_jobs(overrides, ConfigRepository(), multirun)
        return run_jobs(jobs, "", Console(quiet=True), write_files=False)

    return run_overrides
