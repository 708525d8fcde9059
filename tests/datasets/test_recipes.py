import gzip

import numpy as np
import pandas as pd
import pytest
import yaml

from helpers.dataset_configs import (
    CONFIG_DIRECTORY,
    DATASET_NAMES,
    make_npz_bytes,
    make_source,
    require_data_file,
    write_files,
)
from skewmetric.errors import DatasetUnavailableError, InputError

TABLE_NAMES = [name for name in DATASET_NAMES if name.startswith("tables/")]


def convert_to_frame(dataset):
    """Decode the categories and the labels into strings."""
    columns = dict(zip(dataset.feature_names, dataset.X.T, strict=True))
    for index, categories in dataset.categories.items():
        codes = np.nan_to_num(dataset.X[:, index], nan=-1).astype(int)
        decoded = pd.Categorical.from_codes(codes, categories).astype("string")
        columns[dataset.feature_names[index]] = decoded
    labels = pd.Categorical.from_codes(dataset.y, dataset.classes).astype("string")
    return pd.DataFrame(columns | {"target": labels})


def load_from_server(http_server, name, contents, **overrides):
    """Serve `contents` as the files of `name`, and return the assembled table."""
    source = make_source(f"tables/{name}", url=http_server.url, size=None, **overrides)
    http_server.files = dict(zip(source.files, contents, strict=True))
    return convert_to_frame(source.load())


def read_suite(name):
    return yaml.safe_load((CONFIG_DIRECTORY.parent / f"suite/{name}.yaml").read_text())["datasets"]


def test_suites_partition_the_tables_and_share_no_source():
    development, test = read_suite("tables_development"), read_suite("tables_test")
    assert sorted(development + test) == TABLE_NAMES
    sources = [{make_source(name).table or name for name in part} for part in (development, test)]
    assert list(map(len, sources)) == [12, 10]
    assert sources[0].isdisjoint(sources[1])


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_parquet_copy_is_loaded_unchanged(name):
    expected = pd.read_parquet(require_data_file(f"{name}.parquet"))
    expected = expected.astype(dict.fromkeys(expected.select_dtypes("number"), float))
    source = make_source(name)
    dataset = source.load()
    assert dataset.size == source.size
    assert dataset.groups is None
    pd.testing.assert_frame_equal(convert_to_frame(dataset), expected, check_exact=True)


@pytest.mark.parametrize(
    ("name", "class_sizes", "first_features"),
    [
        ("satimage", {"class_4": 626, "other": 5809}, [92, 115, 120, 94]),
        ("sylva", {"-1": 12281, "1": 805}, [724, 0, 0, 1]),
    ],
)
def test_packaged_table_needs_no_download(data_directory, name, class_sizes, first_features):
    source = make_source(f"tables/{name}")
    assert source.is_present()
    dataset = source.load()
    assert dataset.size == source.size
    assert dict(zip(dataset.classes, np.bincount(dataset.y), strict=True)) == class_sizes
    assert dataset.X[0, :4].tolist() == first_features


def test_files_are_concatenated_with_a_file_column_and_merged_labels(http_server):
    row = b"1,2,3,4,5,6,7,8,9,10,"
    contents = [row + b"11,3\n" + row + b"12,9\n", row + b"13,4\n" + row + b"14,5"]
    table = load_from_server(http_server, "wine_quality", contents)
    assert table.iloc[:, -3:].to_dict("list") == {
        "alcohol": [11, 12, 13, 14],
        "colour": ["white", "white", "red", "red"],
        "target": ["4", "8", "4", "5"],
    }
    assert http_server.request_count == 2


def test_question_mark_is_missing_and_comments_and_leading_spaces_are_ignored(http_server):
    contents = [b"30, State-gov, >50K\n40, ?, <=50K\n", b"|a\n50,Private,<=50K.\n?,Private,>50K.\n"]
    schema = {"columns": ["age", "workclass", "income"], "categorical": ["workclass"]}
    table = load_from_server(http_server, "adult", contents, **schema)
    assert table.fillna({"age": -1, "workclass": "missing"}).to_dict("list") == {
        "age": [30, 40, 50, -1],
        "workclass": ["State-gov", "missing", "Private", "Private"],
        "target": [">50K", "<=50K", "<=50K", ">50K"],
    }


@pytest.mark.parametrize(
    ("name", "content", "overrides", "expected"),
    [
        ("oil", b"1,0.5,1\n2,1.5,0\n", {}, {"x1": [0.5, 1.5], "target": ["1", "0"]}),
        ("mammography", b"2,'-1'\n3,'1'\n", {}, {"x1": [2, 3], "target": ["-1", "1"]}),
        (
            "abalone",
            b"M,7\nF,17\nI,8\n",
            {"columns": ["Sex", "rings"]},
            {"Sex": ["M", "F", "I"], "target": ["rings_7", "other", "other"]},
        ),
        (
            "connect4",
            gzip.compress(b"target\ta1\n2\t0\n0\t1\n"),
            {"categorical": ["a1"]},
            {"a1": ["0", "1"], "target": ["2", "0"]},
        ),
        (
            "taxi_tip",
            b"rownames,tip,dow\n1,yes,Thu\n2,no,Mon\n",
            {"categorical": ["dow"]},
            {"dow": ["Thu", "Mon"], "target": ["yes", "no"]},
        ),
        (
            "student_dropout",
            b"a;b\n171;Dropout\n33;Graduate\n",
            {"columns": ["Course", "Target"], "categorical": ["Course"]},
            {"Course": ["171", "33"], "target": ["Dropout", "Graduate"]},
        ),
        (
            "pc1",
            b"@relation 'PC1'\n@attribute n numeric\n@attribute Defective {Y,N}\n@data\n3,N\n5,Y\n",
            {},
            {"n": [3, 5], "target": ["N", "Y"]},
        ),
        (
            "cover",
            make_npz_bytes(X=np.array([[1, 2], [3, 4]]), y=np.array([0, 1])),
            {},
            {"x1": [1, 3], "x2": [2, 4], "target": ["0", "1"]},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_downloaded_file_is_assembled(http_server, name, content, overrides, expected):
    assert load_from_server(http_server, name, [content], **overrides).to_dict("list") == expected


def test_column_heuristics_do_not_apply(data_directory):
    row_indices = np.arange(200)
    expected = pd.DataFrame(
        {
            "id": row_indices,
            "patient_id": row_indices // 4,
            "created_at": 1_700_000_000 + 3600 * row_indices,
            "constant": 0,
            "recoded_target": row_indices % 2,
            "target": row_indices % 2,
        }
    )
    write_files(data_directory, {"tables/oil.parquet": expected.to_parquet()})
    dataset = make_source("tables/oil", size=None).load()
    np.testing.assert_array_equal(dataset.X, expected.iloc[:, :-1])
    assert dataset.groups is None


def test_size_check_rejects_a_truncated_download(http_server):
    http_server.files["oil-spill.csv"] = b"1,0.5,1\n2,1.5,0\n"
    with pytest.raises(InputError, match=r"rows is 2, expected 937.*downloads.tables.oil"):
        make_source("tables/oil", url=http_server.url).load()


def test_text_in_a_numeric_column_is_rejected(http_server):
    with pytest.raises(InputError, match=r"oil-spill\.csv cannot be read.*'x'"):
        load_from_server(http_server, "oil", [b"1,0.5,1\n2,x,0\n"])


def test_offline_error_names_every_file(data_directory):
    with pytest.raises(DatasetUnavailableError, match=r"-train\.csv.*-test\.csv.*'tables/adult'"):
        make_source("tables/adult").load()


@pytest.fixture
def load_subsample(data_directory):
    """Load a table with classes of 900, 80, 16 and 4 rows, whose feature is the row index."""
    frame = pd.DataFrame(
        {"x": np.arange(1000), "target": np.repeat([0, 1, 2, 3], [900, 80, 16, 4])}
    )
    write_files(data_directory, {"tables/oil.parquet": frame.to_parquet()})
    return lambda **overrides: make_source("tables/oil", size={"rows": 1000}, **overrides).load()


@pytest.mark.parametrize(
    ("max_rows", "class_sizes"),
    [(34, [10, 10, 10, 4]), (259, [225, 20, 10, 4]), (5000, [900, 80, 16, 4])],
)
def test_subsample_is_stratified_and_retains_rare_classes(load_subsample, max_rows, class_sizes):
    dataset = load_subsample(max_rows=max_rows)
    assert np.bincount(dataset.y).tolist() == class_sizes
    row_indices = dataset.X[:, 0].astype(int)
    assert (np.diff(row_indices) > 0).all()
    np.testing.assert_array_equal(dataset.y, load_subsample().y[row_indices])
    assert len(dataset.notes) == (max_rows < 1000)


def test_subsample_is_determined_by_its_seed(load_subsample):
    fingerprints = [load_subsample(max_rows=200, subsample_seed=s).fingerprint for s in (0, 0, 1)]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


@pytest.mark.parametrize(("max_rows", "minimum"), [(0, 1), (0.5, 1), (33, 34)])
def test_invalid_max_rows_is_rejected(load_subsample, max_rows, minimum):
    with pytest.raises(InputError, match=f"max_rows must be an integer >= {minimum},"):
        load_subsample(max_rows=max_rows)
