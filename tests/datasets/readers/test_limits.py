"""Input that exceeds a limit is rejected by its declared size, before allocation."""

import struct
import tracemalloc
import zipfile
import zlib

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import io, sparse

from helpers.user_tables import load_heart_frame, load_table
from skewmetric.datasets import limits
from skewmetric.datasets.inference.builder import build_dataset
from skewmetric.errors import InputError

POOLS = []  # a pool must outlive its allocations


def assert_rejected(path, limit):
    pool = pa.proxy_memory_pool(default_pool := pa.default_memory_pool())
    POOLS.append(pool)
    pa.set_memory_pool(pool)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"{limit.unit}; the limit is {limit.maximum:,}"):
            load_table(path)
        assert tracemalloc.get_traced_memory()[1] + pool.max_memory() < 100e6
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(default_pool)


def test_limit_itself_is_accepted():
    limits.FEATURES.check(limits.FEATURES.maximum, "wide.csv")
    with pytest.raises(InputError, match=r"wide\.csv has 200,001 features.*Keep fewer columns"):
        limits.FEATURES.check(limits.FEATURES.maximum + 1, "wide.csv")


def test_large_file(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES.maximum + 1)
    assert_rejected(tmp_path / "large.csv", limits.FILE_BYTES)


def test_wide_csv(tmp_path):
    (tmp_path / "wide.csv").write_text(("1," * limits.FEATURES.maximum + "1\n") * 2)
    assert_rejected(tmp_path / "wide.csv", limits.FEATURES)


def test_empty_lines_count_as_cells(tmp_path):
    (tmp_path / "long.csv").write_text(("1," * 999 + "1\n") * 2 + "\n" * 600_000)
    assert_rejected(tmp_path / "long.csv", limits.CELLS)


def test_sparse_arff_file(tmp_path):
    header = "".join(f"@attribute a{number} real\n" for number in range(10_000))
    (tmp_path / "sparse.arff").write_text(header + "@data\n" + "{}\n" * 60_000)
    assert_rejected(tmp_path / "sparse.arff", limits.CELLS)


@pytest.mark.parametrize("name", ["bomb.xlsx", "bomb.npz"])
def test_archive_with_excessive_uncompressed_size(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("X.npy", b"0")
        archive.getinfo("X.npy").file_size = limits.UNPACKED_BYTES.maximum + 1
    assert_rejected(tmp_path / name, limits.UNPACKED_BYTES)


def test_workbook_that_understates_its_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "false.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"0" * 10**6)
        archive.getinfo("xl/sharedStrings.xml").file_size = 10_000
    with pytest.raises(InputError, match=r"corrupt.*xl/sharedStrings\.xml"):
        load_table(tmp_path / "false.xlsx")


def test_workbook_that_repeats_one_long_text(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<si><t>a</t></si><si><t>{'x' * 10**6}</t></si>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c t="s"><v>1</v></c>' * 5_000)
    assert_rejected(tmp_path / "bomb.xlsx", limits.UNPACKED_BYTES)


def test_distant_cell_in_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1048576"] = 1
    book.save(tmp_path / "distant.xlsx")
    assert_rejected(tmp_path / "distant.xlsx", limits.SHEET_CELLS)


def test_array_of_too_many_small_cells(tmp_path):
    with zipfile.ZipFile(tmp_path / "bytes.npz", "w") as archive, archive.open("X.npy", "w") as npy:
        header = {"descr": "|u1", "fortran_order": False, "shape": (10**6, 10**3)}
        np.lib.format.write_array_header_1_0(npy, header)
    assert_rejected(tmp_path / "bytes.npz", limits.CELLS)


def test_mat_files_that_expand(tmp_path):
    path = tmp_path / "bomb.mat"
    io.savemat(path, {"X": sparse.csc_matrix((10**6, 10**3))})
    assert_rejected(path, limits.CELLS)
    variable = zlib.compress(struct.pack("=II", 14, limits.UNPACKED_BYTES.maximum + 8))
    path.write_bytes(path.read_bytes()[:128] + struct.pack("=II", 15, len(variable)) + variable)
    assert_rejected(path, limits.UNPACKED_BYTES)


def test_parquet_that_repeats_one_long_text(tmp_path):
    column = pa.DictionaryArray.from_arrays(np.zeros(5_000, np.int32), ["x" * 10**6])
    pq.write_table(pa.table({"text": column}), tmp_path / "bomb.parquet", store_schema=False)
    assert (tmp_path / "bomb.parquet").stat().st_size < 10**5
    assert_rejected(tmp_path / "bomb.parquet", limits.UNPACKED_BYTES)


def test_parquet_of_too_many_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", limits.Limit(1_000, "cells", ""))
    load_heart_frame().to_parquet(tmp_path / "heart.parquet")
    assert_rejected(tmp_path / "heart.parquet", limits.CELLS)


def test_too_many_categories():
    rows = np.arange(5_005)
    frame = pd.DataFrame({"town": [f"town {row % 1_001}" for row in rows], "y": rows % 2})
    with pytest.raises(InputError, match=r"'town' has 1,001 categories"):
        build_dataset(frame, "y")
