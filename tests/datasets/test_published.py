import gzip
from collections import defaultdict

import numpy as np
import pytest

from helpers.dataset_configs import (
    DATASET_NAMES,
    make_npz_bytes,
    make_source,
    make_zip_bytes,
    require_data_file,
    write_files,
)
from skewmetric.datasets.listing import list_datasets, list_required_extras
from skewmetric.errors import InputError

KEEL_NAMES = [name for name in DATASET_NAMES if name.startswith("keel/")]
# From the donors' descriptions, in the order of the classes in the configs.
CLASS_SIZES = {
    "vehicle": [199, 217, 218, 212],
    "bupa": [145, 200],
    "glass": [70, 76, 17, 13, 9, 29],
    "ionosphere": [225, 126],
    "iris": [50, 50, 50],
    "new_thyroid": [150, 35, 30],
    "pima": [268, 500],
    "wdbc": [357, 212],
    "wine": [59, 71, 48],
    "monks": [62, 62],
    "wholesale": [298, 142],
    "kddcup99": [391_458, 97_278, 4_107, 1_126, 52],
    "isolet1": [60] * 26,
    "yale": [11] * 15,
    "orl": [10] * 40,
}


@pytest.mark.parametrize("name", CLASS_SIZES)
def test_class_sizes_and_order_match_the_publication(name):
    if not make_source(name).is_present():
        pytest.skip(f"{name} is not in SKEWMETRIC_DATA")
    dataset = make_source(name).load()
    assert np.bincount(dataset.y).tolist() == CLASS_SIZES[name]
    assert dataset.size == make_source(name).size
    assert np.isfinite(dataset.X).all()
    assert dataset.positive == {"wine": (0, 2), "glass": (2, 3, 4, 5)}.get(name, ())
    if name == "kddcup99":
        categorical_names = [dataset.feature_names[column] for column in dataset.categories]
        assert categorical_names == ["protocol_type", "service", "flag"]


def test_keel_datasets_have_their_declared_size():
    for name in KEEL_NAMES:
        if make_source(name).size["rows"] < 10_000:
            dataset = make_source(name).load()
            assert dataset.size == make_source(name).size, name
            texts = [*dataset.classes, *(v for vs in dataset.categories.values() for v in vs)]
            assert all(text == text.strip() for text in texts), name


def test_relabeled_datasets_share_a_table():
    names = defaultdict(set)
    for name in DATASET_NAMES:
        assert make_source(name).name == name
        names[make_source(name).table].add(name)
    assert names["new_thyroid"] == {
        *("new_thyroid", "keel/newthyroid", "keel/new_thyroid1", "keel/new_thyroid2")
    }
    assert names["iris"] == {"iris", "keel/iris0"}
    assert not names[None] & set(KEEL_NAMES)


def test_glass_excludes_the_id_column():
    glass = make_source("glass").load()
    assert glass.X[0].tolist() == [1.52101, 13.64, 4.49, 1.10, 71.78, 0.06, 8.75, 0, 0]
    assert "id column" in glass.notes[0]


def test_isolet_from_the_zip_equals_the_mat_file(request):
    compressed = require_data_file("isolet/isolet5.data.Z").read_bytes()
    expected = make_source("isolet5").load()
    write_files(
        request.getfixturevalue("data_directory"),
        {"isolet/isolet.zip": make_zip_bytes({"isolet5.data.Z": compressed})},
    )
    actual = make_source("isolet5", checksum="").load()
    assert (actual.fingerprint, actual.classes) == (expected.fingerprint, expected.classes)
    assert actual.feature_names == expected.feature_names


def test_parsed_table_is_cached_until_the_file_changes(data_directory, monkeypatch):
    content = b"Channel,x,color\n1,0.5,red\n2,1.5,blue\n"
    table = make_source("wholesale", file="t.csv.gz", checksum="", size=None)
    write_files(data_directory, {"wholesale/t.csv.gz": gzip.compress(content)})
    first = table.load()
    with monkeypatch.context() as patch:
        patch.delattr("pandas.read_csv")
        cached = table.load()
    assert isinstance(cached.X, np.memmap) and cached.X.dtype == np.float32
    assert (cached.fingerprint, cached.categories) == (first.fingerprint, {1: ("blue", "red")})
    write_files(
        data_directory, {"wholesale/t.csv.gz": gzip.compress(content.replace(b"0.5", b"7"))}
    )
    assert table.load().X[0, 0] == 7


@pytest.mark.parametrize("fraction", [0, 0.5, 0.99])
def test_truncated_cache_files_are_recomputed(data_directory, fraction):
    write_files(data_directory, {"wholesale/t.csv": b"Channel,x\n1,0.5\n2,1.5\n"})
    table = make_source("wholesale", file="t.csv", checksum="", size=None)
    expected = table.load().fingerprint
    files = list((data_directory.parent / "cache" / "features").iterdir())
    assert len(files) == 2
    for path in files:
        path.write_bytes(path.read_bytes()[: int(fraction * path.stat().st_size)])
    assert table.load().fingerprint == expected


def test_corel_flags_substitute_features_and_prefers_other_files(data_directory):
    ids = np.arange(10_000)
    content = make_npz_bytes(X=np.c_[ids % 7, ids % 5], y=ids // 100, image_id=ids + 1)
    write_files(data_directory, {"corel10k/corel10k_lbp59.npz": content})
    substitute = make_source("corel10k").load()
    assert substitute.is_substitute
    assert substitute.X.shape == (10_000, 2)
    assert list_required_extras([make_source("corel10k")]) == []
    write_files(data_directory, {"corel10k/resnet.npz": content})
    dataset = make_source("corel10k").load()
    assert not dataset.is_substitute
    assert "resnet.npz" in dataset.notes[0]


def test_feature_file_is_not_unpickled(data_directory):
    write_files(
        data_directory,
        {"corel10k/a.npz": make_npz_bytes(X=np.ones((2, 2), object), y=np.arange(2))},
    )
    with pytest.raises(InputError, match="pickled"):
        make_source("corel10k").load()


def test_listing_reads_no_dataset(data_directory):
    write_files(data_directory, {"caltech101/101_ObjectCategories.tar.gz": b"never opened"})
    listing = list_datasets(map(make_source, DATASET_NAMES)).set_index("name")
    assert listing.loc["glass", ["rows", "features", "classes", "imbalance"]].tolist() == [
        *(214, 9, 6, 8.4)
    ]
    assert listing.present[["glass", "caltech101", "yale", "ar"]].tolist() == [1, 1, 0, 0]
    assert (listing[["source", "credit", "terms"]] != "").all(axis=None)
    assert not (data_directory.parent / "cache").exists()


def test_extras_are_required_only_for_available_images(data_directory, monkeypatch):
    sources = [make_source(name) for name in ("wine", "orl", "caltech101", "corel10k")]
    assert list_required_extras(sources) == []
    monkeypatch.delenv("SKEWMETRIC_OFFLINE")
    assert list_required_extras(sources) == ["sift"]
    write_files(data_directory, {"corel10k/1.jpg": b""})
    assert list_required_extras(sources) == ["cnn", "sift"]
