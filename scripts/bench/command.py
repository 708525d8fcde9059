"""Time new processes in a temporary directory, with a separate cache."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


def run_python(directory: Path, *arguments: str) -> float:
    """Run Python with `arguments`, and return the wall time in seconds."""
    cache = directory / "cache"
    environment = os.environ | {
        "SKEWMETRIC_CACHE": str(cache),
        "NUMBA_CACHE_DIR": str(cache / "compiled/numba"),
    }
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *arguments],
        cwd=directory,
        env=environment,
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


def run_command(
    directory: Path, *arguments: str, delete_first: tuple[str, ...] = ("cache/fits", "output")
) -> float:
    """Delete the subdirectories `delete_first`, then run and time `skewmetric`."""
    for name in delete_first:
        shutil.rmtree(directory / name, ignore_errors=True)
    return run_python(directory, "-m", "skewmetric", *arguments, "output=output")
