"""Disk cache for parsed tables and image features."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from skewmetric.datasets.dataset import Dataset
from skewmetric.filesystem import get_cache_directory, write_atomically
from skewmetric.hashing import hash_source


def compute_cache_key(*inputs: object, modules: Iterable[str]) -> str:
    """Hash the `repr` of `inputs` with the source of `modules` and of their imports."""
    source_hashes = [hash_source(module) for module in modules]
    return hashlib.sha256(repr((inputs, source_hashes)).encode()).hexdigest()[:32]


def cache_matrix(key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """Return the matrix under `key` as a read-only float32 memory map; `compute` it on a miss."""
    return _read_or_write(
        f"{key}.npy",
        read=lambda path: np.load(path, mmap_mode="r"),
        write=lambda path: np.save(path, np.ascontiguousarray(compute(), np.float32)),
    )


def cache_json(key: str, compute: Callable[[], Any]) -> Any:
    """Return the JSON value under `key`; `compute` it on a miss."""
    return _read_or_write(
        f"{key}.json",
        read=lambda path: json.loads(path.read_bytes()),
        write=lambda path: path.write_text(json.dumps(compute())),
    )


def cache_dataset(key: str, compute: Callable[[], Dataset]) -> Dataset:
    """Return the features, labels and names under `key`; `compute` them on a miss."""
    get_dataset = cache(compute)

    def compute_metadata() -> list[object]:
        dataset = get_dataset()
        categories = list(dataset.categories.items())
        return [dataset.y.tolist(), dataset.classes, dataset.feature_names, categories]

    y, classes, feature_names, categories = cache_json(key, compute_metadata)
    return Dataset(
        X=cache_matrix(key, lambda: get_dataset().X),
        y=np.array(y),
        classes=tuple(classes),
        feature_names=tuple(feature_names),
        categories={column: tuple(names) for column, names in categories},
    )


def _read_or_write(name: str, read: Callable[[Path], Any], write: Callable[[Path], object]) -> Any:
    path = get_cache_directory() / "features" / name
    with suppress(FileNotFoundError, EOFError, ValueError):  # The file is missing or truncated.
        return read(path)
    with write_atomically(path) as temporary_path:
        write(temporary_path)
    return read(path)
