"""Workbooks, Parquet, ARFF, KEEL, .npz and .mat files."""

import os
import pickle
from datetime import timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import io, sparse
from scipy.io import arff
from sklearn.datasets import dump_svmlight_file, load_iris

from helpers.user_tables import (
    PACKAGED_DIRECTORY,
    assert_is_heart,
    join_notes,
    load_heart_frame,
    load_table,
)
from skewmetric.datasets.readers.arff import read_arff
from skewmetric.errors import InputError

IRIS = load_iris()
SPECIES = IRIS.target_names[IRIS.target]


def assert_is_iris(dataset):
    np.testing.assert_array_equal(dataset.X, IRIS.data)
    np.testing.assert_array_equal(dataset.y, IRIS.target)


def test_workbook_with_a_title_notes_dates_and_totals(tmp_path):
    path = tmp_path / "heart.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"About": ["Rossouw et al. 1983"]}).to_excel(book, sheet_name="Notes")
        frame = load_heart_frame().assign(seen=pd.date_range("2024-01-01", periods=120))
        frame.to_excel(book, sheet_name="Data", startrow=3, startcol=1)
        book.sheets["Data"]["A1"] = "Heart study"
        book.sheets["Data"].append(
            [None, "Total", *frame.iloc[:, :4].sum(), None, *frame.iloc[:, 5:9].sum(), 120]
        )
    dataset = load_table(path)
    assert_is_heart(dataset)
    assert "Read the sheet 'Data'. Skipped the lines above line 4." in join_notes(dataset)


def test_several_sheets_of_data_require_parameter(tmp_path):
    path = tmp_path / "heart.xlsx"
    with pd.ExcelWriter(path) as book:
        load_heart_frame().tail(50).to_excel(book, sheet_name="2023")
        load_heart_frame().to_excel(book, sheet_name="2024")
    with pytest.raises(InputError, match=r"2023, 2024.*dataset\.sheet"):
        load_table(path)
    with pytest.raises(InputError, match=r"Unknown sheet '2025'.*2023, 2024"):
        load_table(path, sheet=2025)
    assert_is_heart(load_table(path, sheet=2024))


def test_numeric_cells_among_text_with_decimal_commas(tmp_path):
    frame = load_heart_frame().astype({"Ldl": object})
    frame.loc[1:, "Ldl"] = [str(value).replace(".", ",") for value in frame.Ldl[1:]]
    frame.loc[0, "Ldl"] = 5.731
    frame.to_excel(tmp_path / "heart.xlsx", index=False)
    np.testing.assert_array_equal(
        load_table(tmp_path / "heart.xlsx").X[:, 2], [5.731, *load_heart_frame().Ldl[1:]]
    )


def test_parquet_with_an_index_and_numbers_stored_as_text(tmp_path):
    frame = load_heart_frame().astype({"Ldl": str, "Famhist": "category"})
    frame.set_index(np.arange(120) ** 3).to_parquet(tmp_path / "heart.parquet")
    assert_is_heart(load_table(tmp_path / "heart.parquet"))


def test_parquet_with_embeddings(tmp_path):
    path = tmp_path / "iris.parquet"
    pd.DataFrame({"vector": list(IRIS.data), "species": SPECIES}).to_parquet(path)
    assert_is_iris(load_table(path, "species"))
    pd.DataFrame({"vector": [[1], [1, 2]], "species": ["a", "b"]}).to_parquet(path)
    with pytest.raises(InputError, match=r"'vector' holds .* lists of unequal length"):
        load_table(path, "species")


def test_arff_agrees_with_scipy():
    path = PACKAGED_DIRECTORY / "pc1" / "pc1.arff"
    expected = pd.DataFrame(arff.loadarff(path)[0])
    dataset = load_table(path, None)
    np.testing.assert_array_equal(dataset.X, expected.iloc[:, :-1])
    assert [dataset.classes[label] for label in dataset.y] == list(
        expected.iloc[:, -1].str.decode("ascii")
    )


def test_every_small_keel_file_retains_all_rows_and_columns():
    paths = [path for path in PACKAGED_DIRECTORY.rglob("*.dat") if path.stat().st_size < 100_000]
    assert len(paths) > 90
    for path in paths:
        rows = [line for line in path.read_text().splitlines() if line.strip() and "@" not in line]
        assert load_table(path, None).X.shape == (len(rows), rows[0].count(",")), path


def test_keel_nulls_are_missing():
    dataset = load_table(PACKAGED_DIRECTORY / "cleveland-0_vs_4" / "cleveland-0_vs_4.dat", None)
    assert np.isnan(dataset.X).sum() == 4


HEADER = """% a comment
@RELATION 'two words'
@ATTRIBUTE 'petal width' NUMERIC
@attribute class{'a, b', "it's", 3}
@attribute size integer[1,5]
@outputs class
@DATA
"""


def test_arff_quotes_comments_and_sparse_rows(tmp_path):
    path = tmp_path / "quoted.arff"
    path.write_text(
        HEADER + "0.2, 'it\\'s' ,1\n\n% note\n?,\"a, b\",2\n{0 1.5, 1 3}\n{2 4}\n1\t3 5 % last\n"
    )
    table = read_arff(path)
    frame = table.frame
    assert table.target == "class"
    assert list(frame["class"]) == ["it's", "a, b", "3", "a, b", "3"]
    np.testing.assert_array_equal(frame["petal width"], [0.2, np.nan, 1.5, 0, 1])
    np.testing.assert_array_equal(frame["size"], [1, 2, 0, 4, 5])


@pytest.mark.parametrize("rows", ["1,3", "1,3,2,2", "wide,3,1", "1,4,1", "{7 1}", "1,3\n1,3,2,2"])
def test_error_names_invalid_arff_line(tmp_path, rows):
    (tmp_path / "invalid.dat").write_text(f"{HEADER}1,3,1\n{rows}\n")
    with pytest.raises(InputError, match="Line 9 "):
        load_table(tmp_path / "invalid.dat", None)


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": IRIS.data, "y": IRIS.target},
        {"arr_0": IRIS.data.astype(">f8"), "arr_1": SPECIES.astype("S")},
        {"images": IRIS.data.reshape(150, 2, 2), "labels": SPECIES, "fold": IRIS.target},
        {key: np.asarray(IRIS[key]) for key in ("data", "target", "target_names", "feature_names")},
    ],
)
def test_npz(tmp_path, arrays):
    np.savez_compressed(tmp_path / "iris.npz", **arrays)
    assert_is_iris(load_table(tmp_path / "iris.npz", None))


@pytest.mark.parametrize(
    "arrays",
    [
        {"fea": IRIS.data, "gnd": IRIS.target[:, None] + 1.0},
        {"X": IRIS.data.T, "Y": IRIS.target, "about": {"year": 1936}},
        {"meas": IRIS.data, "species": SPECIES.astype(object)},
        {"X": sparse.csc_matrix(IRIS.data), "y": SPECIES},
    ],
)
def test_mat(tmp_path, arrays):
    io.savemat(tmp_path / "iris.mat", arrays, do_compression=True)
    assert_is_iris(load_table(tmp_path / "iris.mat", None))


def test_two_matrices_require_parameter(tmp_path):
    path = tmp_path / "iris.npz"
    np.savez(path, X=IRIS.data, onehot=np.eye(3)[IRIS.target], y=IRIS.target)
    with pytest.raises(InputError, match=r"dataset\.array.*X \(150, 4\), onehot \(150, 3\)"):
        load_table(path, None)
    assert_is_iris(load_table(path, None, array="X"))


def test_published_yale_file():
    path = Path(os.environ.get("SKEWMETRIC_DATA", ""), "yale", "Yale_32x32.mat")
    if not path.exists():
        pytest.skip("needs SKEWMETRIC_DATA")
    np.testing.assert_array_equal(load_table(path, None).X, io.loadmat(path, spmatrix=False)["fea"])


class FileCreator:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(tmp_path):
    marker_path = tmp_path / "unpickled"
    np.savez(tmp_path / "objects.npz", X=IRIS.data, y=np.array([FileCreator(marker_path)] * 150))
    for name in ("frame.pkl", "frame.npz"):
        (tmp_path / name).write_bytes(pickle.dumps(FileCreator(marker_path)))
    for name, message in {
        "objects.npz": "pickled",
        "frame.pkl": "pickle",
        "frame.npz": "corrupt",
    }.items():
        with pytest.raises(InputError, match=message):
            load_table(tmp_path / name)
    assert not marker_path.exists()


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".npz", ".mat"])
def test_truncated_file_raises_input_error(tmp_path, suffix):
    path = tmp_path / f"iris{suffix}"
    {
        ".xlsx": lambda: load_heart_frame().to_excel(path),
        ".parquet": lambda: load_heart_frame().to_parquet(path),
        ".npz": lambda: np.savez(path, X=IRIS.data, y=IRIS.target),
        ".mat": lambda: io.savemat(path, {"X": IRIS.data, "y": IRIS.target}),
    }[suffix]()
    path.write_bytes(path.read_bytes()[:-700])
    with pytest.raises(InputError, match=f"{path.name} (is corrupt|cannot be read)"):
        load_table(path, None)


def test_arff_weights_comments_escapes_and_declared_na(tmp_path):
    path = tmp_path / "regions.arff"
    path.write_text(
        "@relation r\n@attribute size real % cm\n@attribute note string\n"
        "@attribute seen date 'yyyy-MM'\n@attribute region {NA,'E\\tU'}\n@data\n"
        "1.5,'5%',2024-01,NA%comment\n2,b,2024-02,'E\\tU',{0.5}\n{0 3,1 b,2 2024-03}, {2}\n"
    )
    dataset = load_table(path, None)
    assert dataset.classes == ("E\tU", "NA")
    assert dataset.y.tolist() == [1, 0, 1]
    assert dataset.X.tolist() == [[1.5, 0], [2, 1], [3, 1]]
    assert (dataset.categories, dataset.date_columns) == ({1: ("5%", "b")}, ("seen",))
    assert "instance weights" in join_notes(dataset)


def test_keel_attributes_outside_inputs_are_excluded(tmp_path):
    header = "@relation r\n" + "".join(f"@attribute {name} real\n" for name in "abyc")
    (tmp_path / "k.dat").write_text(f"{header}@inputs c, a\n@outputs y\n@data\n1,2,0,3\n4,5,1,6\n")
    assert load_table(tmp_path / "k.dat", None).X.tolist() == [[1, 3], [4, 6]]


@pytest.mark.parametrize(("name", "zero_based"), [("iris.svm", True), ("iris.scale", False)])
def test_libsvm(tmp_path, name, zero_based):
    path = str(tmp_path / name)
    dump_svmlight_file(IRIS.data, IRIS.target - 1, path, zero_based=zero_based, comment="iris")
    dataset = load_table(path, None)
    np.testing.assert_allclose(dataset.X, IRIS.data)
    assert dataset.classes == ("-1", "0", "1")


def test_workbook_with_merged_cells_and_durations(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Race results"])
    book.active.append(["club", "lap", "first", "second", "medal"])
    for row in range(12):
        book.active.append([f"c{row // 4}", timedelta(hours=3 * row), row / 8, 0.5, row % 2])
    for cell_range in ("A1:E1", "A3:A6", "A7:A10", "A11:A14", "C4:D4"):
        book.active.merge_cells(cell_range)
    book.save(tmp_path / "race.xlsx")
    dataset = load_table(tmp_path / "race.xlsx", "medal")
    expected = [[r // 4, 10_800 * r, r / 8, 0.125 if r == 1 else 0.5] for r in range(12)]
    assert dataset.X.tolist() == expected
    assert dataset.line_numbers.tolist() == list(range(3, 15))
