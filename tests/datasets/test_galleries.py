import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from helpers.dataset_configs import (
    make_image_bytes,
    make_source,
    make_tar_bytes,
    make_zip_bytes,
    require_data_file,
    write_files,
)
from skewmetric.datasets import limits
from skewmetric.datasets.galleries import get_sample_images
from skewmetric.datasets.images.decode import decode_image
from skewmetric.datasets.readers.archives import read_archive
from skewmetric.errors import DatasetUnavailableError, InputError

ORL_FILES = {
    f"faces/s{person}/{image_number}.pgm": make_image_bytes(10 * person + image_number, "PPM")
    for person in (10, 2)
    for image_number in (1, 2)
}
LAYOUTS = {
    "zip": {"att_faces.zip": make_zip_bytes(ORL_FILES)},
    "tar": {"any.tar.gz": make_tar_bytes(ORL_FILES)},
    "nested": {
        "att_faces.zip": make_zip_bytes(
            {"a/b.tar.gz": make_tar_bytes(ORL_FILES), "__MACOSX/._b.tar.gz": "x"}
        )
    },
    "extracted": ORL_FILES,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_dataset(data_directory, layout):
    write_files(data_directory / "orl", LAYOUTS[layout])
    dataset = make_source("orl", size=None).load()
    assert (dataset.classes, dataset.y.tolist()) == (("s2", "s10"), [0, 0, 1, 1])
    expected = Image.open(BytesIO(ORL_FILES["faces/s10/1.pgm"])).resize((32, 32))
    assert dataset.X[2].tolist() == np.ravel(expected).tolist()
    assert get_sample_images(make_source("orl")) == {
        f"s{n}": ORL_FILES[f"faces/s{n}/1.pgm"] for n in (2, 10)
    }
    assert get_sample_images(make_source("orl", allow_sample_images=False)) == {}


def test_ar_class_is_sex_and_person(data_directory):
    names = [
        f"{sex}-00{person}-0{image_number}.bmp"
        for sex in "MW"
        for person in "12"
        for image_number in "12"
    ]
    write_files(
        data_directory / "ar",
        {name: make_image_bytes(seed, "BMP") for seed, name in enumerate(names)},
    )
    dataset = make_source("ar").load()
    assert dataset.classes == ("M-001", "M-002", "W-001", "W-002")
    assert dataset.X.shape == (8, 1024)


def test_caltech_skips_the_background(data_directory):
    directories = ("ant", "BACKGROUND_Google", "bee")
    write_files(
        data_directory / "caltech101",
        {f"x/{name}/image_0001.jpg": make_image_bytes(0, "JPEG") for name in directories},
    )
    assert make_source("caltech101", size=None, features="pixels").load().classes == ("ant", "bee")


def test_corel_class_has_100_consecutive_images(data_directory):
    write_files(
        data_directory / "corel10k",
        {f"{n}.jpg": make_image_bytes(n, "JPEG") for n in (1, 100, 101, 10_000)},
    )
    corel = make_source("corel10k", size=None, features="pixels").load()
    assert [corel.classes[label] for label in corel.y] == ["1", "1", "2", "100"]
    assert corel.notes == ()
    assert not corel.is_substitute


def test_size_is_checked_before_feature_extraction(data_directory):
    write_files(data_directory / "orl", dict.fromkeys(ORL_FILES, b"never decoded"))
    with pytest.raises(InputError, match="rows is 4, expected 400"):
        make_source("orl").load()


@pytest.mark.parametrize("layout", ["zip", "tar"])
@pytest.mark.parametrize("corruption", ["truncation", "bit_flip"])
def test_corrupt_archive_error_names_the_file(data_directory, layout, corruption):
    [(name, content)] = LAYOUTS[layout].items()
    tail = b"" if corruption == "truncation" else bytes([content[1000] ^ 1]) + content[1001:]
    write_files(data_directory / "orl", {name: content[:1000] + tail})
    with pytest.raises(InputError, match=f"corrupt or incomplete.*{name}"):
        make_source("orl", size=None).load()


@pytest.mark.parametrize("make_archive", [make_zip_bytes, make_tar_bytes])
def test_archive_is_not_extracted_and_symlinks_are_ignored(data_directory, tmp_path, make_archive):
    write_files(tmp_path, {"private.pgm": make_image_bytes(0, "PPM")})
    members = ORL_FILES | {"../../s7/1.pgm": b"x", str(tmp_path / "escaped.txt"): b"x"}
    if make_archive is make_tar_bytes:
        members["faces/s3/1.pgm"] = str(tmp_path / "private.pgm")
    write_files(
        data_directory / "orl",
        {"a.zip" if make_archive is make_zip_bytes else "a.tar.gz": make_archive(members)},
    )
    assert make_source("orl", size=None).load().classes == ("s2", "s10")
    assert {path.name for path in tmp_path.iterdir()} == {"private.pgm", "data", "cache"}
    assert len(list(data_directory.rglob("*"))) == 2


@pytest.mark.parametrize("layout", ["zip", "tar", "nested"])
def test_oversized_archive_is_rejected(data_directory, monkeypatch, layout):
    large_files = {"faces/s1/1.pgm": bytes(200_000)}
    content = {
        "zip": make_zip_bytes(large_files),
        "tar": make_tar_bytes(large_files),
        "nested": make_zip_bytes({"a.tar.gz": make_tar_bytes(large_files)}),
    }
    write_files(data_directory / "orl", dict.fromkeys(LAYOUTS[layout], content[layout]))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(100_000, "bytes", ""))
    with pytest.raises(InputError, match="the limit is 100,000"):
        make_source("orl").load()


def test_orl_archive_has_the_published_pixel_sum():
    files = read_archive(
        require_data_file("orl/orl_faces.tar.gz"), lambda name: name.suffix == ".pgm"
    )
    assert sum(np.sum(decode_image(*file), dtype=int) for file in files.items()) == 464_221_104


def test_missing_extra_makes_the_dataset_unavailable(data_directory, monkeypatch):
    write_files(data_directory, {"caltech101/caltech-101.zip": b"never opened"})
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(DatasetUnavailableError, match=r"\[sift\]"):
        make_source("caltech101").load()
