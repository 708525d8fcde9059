"""Parquet files."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from skewmetric.datasets import limits
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import InputError

_BATCH_CELLS = 2_000_000
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def read_parquet(path: Path, in_batches: bool) -> Iterator[ParsedTable]:
    """Read a table. A column of equal-length lists, such as embeddings, becomes several."""
    metadata = pq.read_metadata(path)
    limits.FEATURES.check(metadata.num_columns, path)
    chunks = [
        (metadata.row_group(group).column(column), metadata.schema.column(column))
        for group in range(metadata.num_row_groups)
        for column in range(metadata.num_columns)
    ]
    limits.CELLS.check(sum(chunk.num_values for chunk, _ in chunks), path)
    limits.UNPACKED_BYTES.check(
        sum(
            max(chunk.total_uncompressed_size, chunk.num_values * kind.length)
            for chunk, kind in chunks
        ),
        path,
    )
    schema = metadata.schema.to_arrow_schema()
    index_columns = (schema.pandas_metadata or {}).get("index_columns", ())
    excluded = {name: "a saved index" for name in index_columns if isinstance(name, str)}
    text_names = {field.name for field in schema if field.type in _TEXT_TYPES}
    # A long string can be stored once for all rows, so measure it before decoding the dictionary.
    binary_paths = list({kind.path for _, kind in chunks if kind.physical_type == "BYTE_ARRAY"})
    cell_count = sum(chunk.num_values for chunk, _ in chunks)
    batch_size = 1 + _BATCH_CELLS * metadata.num_rows // (cell_count + 1)
    first_row = 1
    with pq.ParquetFile(path, read_dictionary=binary_paths) as file:
        for batch in file.iter_batches(batch_size) if in_batches else [file.read()]:
            frame = _convert_to_frame(pa.table(batch).flatten(), text_names, path)
            frame.index = pd.RangeIndex(first_row, first_row + len(frame), name="row")
            first_row += len(frame)
            yield ParsedTable(frame, excluded_columns=excluded)


def _convert_to_frame(table: pa.Table, text_names: set[str], path: Path) -> pd.DataFrame:
    limits.UNPACKED_BYTES.check(sum(map(_count_text_bytes, table.columns)), path)
    names, columns = [], []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_nested(column.type):
            elements = _split_lists(name, column)
            names += [f"{name}_{number}" for number in range(1, len(elements) + 1)]
            columns += elements
        else:
            names.append(name)
            columns.append(column.cast(column.type.value_type) if name in text_names else column)
    return pa.table(columns, names).to_pandas()


def _count_text_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or column.type.value_type not in _TEXT_TYPES:
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(chunk, min_count=0).as_py() for chunk in lengths)


def _split_lists(name: str, column: pa.ChunkedArray) -> list[pa.ChunkedArray]:
    is_list = hasattr(column.type, "value_type") and not pa.types.is_nested(column.type.value_type)
    lengths = pc.list_value_length(column).unique().drop_null().to_pylist() if is_list else []
    if len(lengths) != 1:
        raise InputError(
            f"Column {name!r} holds nested values or lists of unequal length. "
            "Save the table without it."
        )
    limits.FEATURES.check(lengths[0], f"Column {name!r}")
    return [pc.list_element(column, index) for index in range(lengths[0])]
