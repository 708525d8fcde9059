"""The process environment: variables and the import path."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def is_offline() -> bool:
    """Return True if SKEWMETRIC_OFFLINE forbids downloads."""
    return os.environ.get("SKEWMETRIC_OFFLINE", "").lower() not in ("", "0", "false", "no")


@contextmanager
def extend_import_path() -> Iterator[None]:
    """Make the working directory's modules importable inside the block."""
    directory = str(Path.cwd())
    sys.path.append(directory)
    try:
        yield
    finally:
        # Remove the last occurrence, because the caller's own entry may precede it.
        del sys.path[-1 - sys.path[::-1].index(directory)]


@contextmanager
def disable_bytecode_writing() -> Iterator[None]:
    """Import the user's modules without leaving `__pycache__` beside them."""
    previous, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = previous
