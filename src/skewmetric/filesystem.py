"""Standard directories and atomic writes."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from platformdirs import user_cache_path

TEMPORARY_PREFIX = ".partial-"


def get_cache_directory() -> Path:
    """Return the directory for downloads, derived features and stored evaluations."""
    directory = os.environ.get("SKEWMETRIC_CACHE")
    return Path(directory).expanduser().absolute() if directory else user_cache_path("skewmetric")


def get_resource_directory(name: str) -> Path:
    """Return `conf` or `experiments`: inside the package in a wheel, at the root of a clone."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f"{TEMPORARY_PREFIX}{uuid4().hex}{path.suffix}")
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def check_writable(directory: Path) -> None:
    """Create `directory`, and raise `OSError` unless a file can be written in it."""
    directory.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=directory, prefix=TEMPORARY_PREFIX, buffering=0) as file:
        file.write(b"0")


def remove_path(path: Path) -> None:
    """Delete a file or a directory tree, if it exists."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
