"""Evaluation records on disk.

Each split task has a directory, named by its key, that holds packs: gzipped MessagePack files that
map pipeline keys to records. A pack is written once, under a unique name, so any number of runs
can share a store without locks.
"""

import gzip
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgpack
import numpy as np

from skewmetric.filesystem import write_atomically

FORMAT_VERSION = 1
ARRAY_CODE = 1


@dataclass(frozen=True)
class Record:
    """The predictions of one pipeline on one split. The report computes the scores.

    Times are in seconds. `fit_time` covers every step, `learner_time` the learner's `fit`, and
    `predict_time` every step on the test rows. The fields with defaults are absent from older
    records.
    """

    predicted: np.ndarray
    decision: np.ndarray | None
    fit_time: float
    notes: list[str]
    view: dict[str, np.ndarray] | None
    learner_time: float = np.nan
    predict_time: float = np.nan
    has_probabilities: bool = False  # whether `decision` holds probabilities, not margins


@dataclass(frozen=True)
class Store:
    """The records under one directory."""

    root: Path

    def read_records(self, task_key: str) -> dict[str, Record]:
        """Return a task's records by pipeline key, and delete packs that are damaged."""
        records: dict[str, Record] = {}
        for path in sorted(self._get_directory(task_key).glob("[0-9a-f]*.pack")):
            try:
                pack = msgpack.unpackb(gzip.decompress(path.read_bytes()), ext_hook=_unpack_array)
            except gzip.BadGzipFile, EOFError, zlib.error, ValueError, FileNotFoundError:
                with suppress(OSError):
                    path.unlink()
                continue
            records.update({key: Record(**fields) for key, fields in pack.items()})
        return records

    def write_records(self, task_key: str, records: dict[str, Record]) -> None:
        """Add `records` atomically."""
        if records:
            pack = {key: vars(record) for key, record in records.items()}
            with write_atomically(
                self._get_directory(task_key) / f"{uuid4().hex}.pack"
            ) as temporary_path:
                temporary_path.write_bytes(
                    gzip.compress(msgpack.packb(pack, default=_pack_array), 1)
                )

    def _get_directory(self, task_key: str) -> Path:
        return self.root / f"v{FORMAT_VERSION}" / task_key[:2] / task_key


def _pack_array(array: np.ndarray) -> Any:
    fields = [array.dtype.str, array.shape, array.tobytes()]
    return msgpack.ExtType(ARRAY_CODE, msgpack.packb(fields))


def _unpack_array(_code: int, data: bytes) -> np.ndarray:
    dtype, shape, values = msgpack.unpackb(data)
    return np.frombuffer(values, dtype).reshape(shape)
