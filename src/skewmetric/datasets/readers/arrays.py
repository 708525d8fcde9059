"""NumPy's .npz and MATLAB's .mat files: one feature matrix and additional vectors."""

import struct
import zlib
from math import prod
from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.datasets import limits
from skewmetric.datasets.inference.names import convert_to_text, resolve_names
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.datasets.readers.archives import open_zip
from skewmetric.errors import InputError, format_parameter

_LABEL_NAMES = {"y", "gnd", "label", "labels", "target", "targets", "class"}
_MAT_COMPRESSED = 15


def read_npz(path: Path, array_name: object) -> ParsedTable:
    """Read an .npz file without unpickling anything."""
    npy = np.lib.format
    with open_zip(path) as archive:
        members = [member for member in archive.namelist() if member.endswith(".npy")]
        cell_count = 0
        for member in members:
            with archive.open(member) as content:
                is_version_1 = npy.read_magic(content) == (1, 0)
                read_header = (
                    npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
                )
                shape, _, dtype = read_header(content)
            if dtype.hasobject:
                raise InputError(
                    f"{member[:-4]!r} in {path} holds pickled objects, which are unsafe to load. "
                    "Save it with .astype(str) or .astype(float)."
                )
            cell_count += prod(shape)
        limits.CELLS.check(cell_count, path)
    with np.load(path, allow_pickle=False) as arrays:
        return _build_table({member[:-4]: arrays[member] for member in members}, path, array_name)


def read_mat(path: Path, array_name: object) -> ParsedTable:
    """Read a MATLAB file up to version 7."""
    from scipy import io, sparse

    version, _ = io.matlab.matfile_version(path)
    if version > 1:
        raise InputError(f"{path} is a version 7.3 file. In MATLAB, save it again with '-v7'.")
    if version == 1:
        limits.UNPACKED_BYTES.check(_count_uncompressed_bytes(path), path)
    variables = io.whosmat(path, chars_as_strings=False)
    limits.CELLS.check(sum(prod(shape) for _, shape, _ in variables), path)
    loaded = io.loadmat(path, squeeze_me=False, spmatrix=False)
    arrays = {}
    for name, _, kind in variables:
        value = loaded.get(name)
        if sparse.issparse(value):
            arrays[name] = value.toarray()
        elif kind == "cell":  # MATLAB stores text labels in cell arrays
            cells = [cell.item() if cell.size == 1 else "" for cell in value.flat]
            arrays[name] = np.array(cells, dtype=object).reshape(value.shape)
        elif kind not in ("struct", "object", "function", "opaque", "unknown"):
            arrays[name] = value
    return _build_table(arrays, path, array_name)


def _count_uncompressed_bytes(path: Path) -> int:
    """Sum the variables' sizes. A compressed variable declares its size in its first 8 bytes."""
    total = 0
    with path.open("rb") as file:
        tag = struct.Struct("<II" if file.read(128).endswith(b"IM") else ">II")
        while len(start := file.read(tag.size)) == tag.size:
            kind, size = tag.unpack(start)
            end = file.tell() + size
            if kind == _MAT_COMPRESSED:
                _, size = tag.unpack(zlib.decompressobj().decompress(file.read(4096), tag.size))
            total += size
            file.seek(end)
    return total


def _build_table(arrays: dict[str, np.ndarray], path: Path, array_name: object) -> ParsedTable:
    # pandas requires the native byte order.
    arrays = {key: a.astype(a.dtype.newbyteorder("="), copy=False) for key, a in arrays.items()}
    if not arrays:
        raise InputError(
            f"{path} holds no plain array. Save a matrix X and a vector y, not a struct."
        )
    name = _select_matrix(arrays, path, array_name)
    matrix = np.atleast_1d(arrays.pop(name))
    matrix = matrix.reshape(len(matrix), -1)
    vectors = {key: value.ravel() for key, value in arrays.items() if value.size in value.shape}
    column_names = list(vectors.pop("feature_names", ()))
    labels = [key for key in vectors if key.lower() in _LABEL_NAMES]
    lengths = {len(vectors[key]) for key in labels or vectors}
    notes = []
    if len(matrix) not in lengths and matrix.shape[1] in lengths:
        matrix = matrix.T
        notes.append(f"Read each column of {name!r} as one row.")
    limits.FEATURES.check(matrix.shape[1], path)
    if len(column_names) != matrix.shape[1]:
        column_names = [f"{name}_{position}" for position in range(1, matrix.shape[1] + 1)]
    vectors = {key: value for key, value in vectors.items() if len(value) == len(matrix)}
    if unused_names := [key for key in arrays if key not in vectors and key != "feature_names"]:
        shapes = ", ".join(f"{key} {arrays[key].shape}" for key in unused_names)
        notes.append(f"Excluded (not one value for each of {len(matrix):,} rows): {shapes}.")
    frame = pd.DataFrame(matrix, columns=[convert_to_text(column) for column in column_names])
    frame = pd.concat([frame, pd.DataFrame(vectors, index=frame.index)], axis="columns")
    targets = [key for key in labels if key in vectors] or list(vectors)
    # Other vectors are as likely to be fold indices or secondary labels as features.
    excluded_columns = dict.fromkeys(vectors, "not in the feature matrix")
    return ParsedTable(frame, targets[0] if len(targets) == 1 else None, excluded_columns, notes)


def _select_matrix(arrays: dict[str, np.ndarray], path: Path, array_name: object) -> str:
    if array_name is not None:
        return resolve_names("array", array_name, list(arrays))[0]
    matrices = [name for name, value in arrays.items() if value.ndim > 1 and value.size > 1]
    # MATLAB saves a vector as a matrix, so a single row counts only if there is nothing larger.
    matrices = [
        name for name in matrices if arrays[name].size not in arrays[name].shape
    ] or matrices
    if len(matrices) != 1:
        shapes = ", ".join(f"{name} {value.shape}" for name, value in arrays.items())
        raise InputError(
            f"Select the feature matrix with {format_parameter('array')}. {path} holds: {shapes}."
        )
    return matrices[0]
