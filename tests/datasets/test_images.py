import os
import sys
from importlib.metadata import PackageNotFoundError

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.datasets import load_sample_images

from helpers.dataset_configs import encode_image, make_image_bytes, require_data_file, write_files
from skewmetric.datasets import limits
from skewmetric.datasets.images import llc
from skewmetric.datasets.images.decode import decode_image
from skewmetric.datasets.images.loader import extract_image_features, load_image_directory
from skewmetric.datasets.readers.archives import read_archive
from skewmetric.errors import DatasetUnavailableError, InputError

FILES = {
    "cat/1.png": make_image_bytes(1),
    "cat/old/2.JPG": make_image_bytes(2, "JPEG"),
    "dog/1.png": make_image_bytes(3),
}


def write_sample_crops(directory):
    """Write four overlapping crops of each of scikit-learn's two sample images."""
    files = {
        f"{label}/{shift}.png": encode_image(
            Image.fromarray(pixels[100 + shift :, 200:][:150, :150])
        )
        for label, pixels in enumerate(load_sample_images().images)
        for shift in range(0, 12, 3)
    }
    return write_files(directory, files)


def compute_nearest_neighbor_accuracy(dataset):
    distances = cdist(dataset.X, dataset.X) + np.diag(np.full(len(dataset.y), np.inf))
    return np.mean(dataset.y[distances.argmin(axis=1)] == dataset.y)


def test_subdirectories_are_classes_and_other_files_are_skipped(data_directory):
    other_files = {"cat/._1.png": b"x", ".ipynb_checkpoints/1.png": b"x", "dog/notes.txt": b"x"}
    write_files(data_directory, FILES | other_files | {"cover.png": make_image_bytes(4)})
    (data_directory / "dog" / "loop").symlink_to(data_directory)
    dataset = load_image_directory(data_directory, side=4)
    assert (dataset.classes, dataset.y.tolist(), dataset.X.shape) == (
        ("cat", "dog"),
        [0, 0, 1],
        (3, 48),
    )
    assert "Skipped 2 of 5 files" in dataset.notes[1]


def test_new_images_get_the_features_of_training_images(data_directory):
    dataset = load_image_directory(write_files(data_directory, FILES))
    names, X = extract_image_features(data_directory / "cat")
    assert names == ["1.png", "old/2.JPG"]
    np.testing.assert_array_equal(X, dataset.X[:2])
    np.testing.assert_array_equal(
        extract_image_features(data_directory / "dog" / "1.png")[1], dataset.X[2:]
    )


def test_features_are_cached_until_an_image_or_a_setting_changes(data_directory, monkeypatch):
    first = load_image_directory(write_files(data_directory, FILES))
    with monkeypatch.context() as patch:
        patch.delattr(Image, "open")
        assert load_image_directory(data_directory).fingerprint == first.fingerprint
    assert load_image_directory(data_directory, colour=False).X.shape == (3, 1024)
    changed = load_image_directory(write_files(data_directory, {"dog/1.png": make_image_bytes(9)}))
    assert (changed.X != first.X).any(axis=1).tolist() == [False, False, True]


def test_pixel_features_separate_the_yale_subjects(request):
    files = read_archive(
        require_data_file("yale/yalefaces.tar.gz"), lambda name: name.suffix == ".gif"
    )
    by_person = {name.split("/")[-1].replace(".", "/", 1): gif for name, gif in files.items()}
    by_person = {name: gif for name, gif in by_person.items() if name.endswith(".gif")}
    dataset = load_image_directory(
        write_files(request.getfixturevalue("data_directory"), by_person)
    )
    assert len(dataset.classes) == 15
    assert compute_nearest_neighbor_accuracy(dataset) > 0.7


def test_orientation_bit_depth_and_transparency_are_normalized():
    gray = np.arange(6, dtype=np.uint8).reshape(2, 3) * 40
    exif = Image.Exif()
    exif[0x0112] = 6
    rotated = encode_image(Image.fromarray(np.rot90(gray)), exif=exif)
    sixteen_bit = encode_image(Image.fromarray(gray.astype(np.uint16) * 257))
    for content in (rotated, sixteen_bit):
        np.testing.assert_array_equal(decode_image("a", content), gray)
    assert np.min(decode_image("a", encode_image(Image.new("RGBA", (2, 2))))) == 255


@pytest.mark.parametrize(
    "content", [b"", b"text", make_image_bytes(0)[:500], make_image_bytes(0, "JPEG")[:900]]
)
def test_corrupt_image_error_names_the_file(data_directory, content):
    with pytest.raises(InputError, match=r"dog/2\.png is corrupt"):
        load_image_directory(write_files(data_directory, FILES | {"dog/2.png": content}))


@pytest.mark.parametrize("side", [9_000, 10_000, 60_000])
def test_oversized_image_is_rejected_from_its_header(side):
    with pytest.raises(InputError, match="80,000,000"):
        decode_image("huge.pgm", f"P5 {side} {side} 255 ".encode())


def test_oversized_feature_matrix_is_rejected(data_directory, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", limits.Limit(1000, "cells", ""))
    with pytest.raises(InputError, match="9,216 cells"):
        load_image_directory(write_files(data_directory, FILES))


@pytest.mark.parametrize(
    ("subdirectory", "settings", "message"),
    [
        ("cat", {}, "At least two classes"),
        ("", {"features": "sift"}, "pixels, llc, cnn"),
        ("", {"side": 0}, "side must be an integer >= 1"),
        ("", {"features": "llc", "words": 2}, "words must be an integer >= 5"),
    ],
)
def test_invalid_parameters_are_rejected(data_directory, subdirectory, settings, message):
    with pytest.raises(InputError, match=message):
        load_image_directory(write_files(data_directory, FILES) / subdirectory, **settings)


@pytest.mark.parametrize(("features", "extra"), [("llc", "sift"), ("cnn", "cnn")])
def test_missing_extra_error_has_the_install_command(data_directory, monkeypatch, features, extra):
    def raise_not_found(name):
        raise PackageNotFoundError(name)

    monkeypatch.setitem(sys.modules, "cv2", None)
    monkeypatch.setattr("skewmetric.datasets.images.cnn.version", raise_not_found)
    with pytest.raises(InputError, match=rf"pip install .*\[{extra}\]"):
        load_image_directory(write_files(data_directory, FILES), features)


def test_llc_weights_solve_the_constrained_least_squares(monkeypatch):
    monkeypatch.setattr(llc, "_RIDGE", 0)
    rng = np.random.default_rng(0)
    descriptors, codebook = rng.random((20, 16)), rng.random((30, 16))
    codeword_indices, weights = llc.encode_descriptors(descriptors, codebook)
    np.testing.assert_array_equal(codeword_indices, cdist(descriptors, codebook).argsort()[:, :5])
    for descriptor, codewords, actual in zip(
        descriptors, codebook[codeword_indices], weights, strict=True
    ):
        coefficients = np.linalg.lstsq(
            (codewords[:-1] - codewords[-1]).T, descriptor - codewords[-1]
        )[0]
        np.testing.assert_allclose(actual, [*coefficients, 1 - coefficients.sum()], atol=1e-9)


def test_llc_max_pools_each_pyramid_bin():
    rng = np.random.default_rng(0)
    codeword_indices, weights = llc.encode_descriptors(rng.random((200, 8)), rng.random((12, 8)))
    coordinates = rng.random((200, 2))
    codes = np.zeros((200, 12))
    np.put_along_axis(codes, codeword_indices, weights, axis=1)
    expected = np.concatenate(
        [
            codes[(coordinates // (1 / side) == (column, row)).all(axis=1)].max(axis=0, initial=0)
            for side in (1, 2, 4)
            for row, column in np.ndindex(side, side)
        ]
    )
    actual = llc.pool_codes(codeword_indices, weights, coordinates, 12)
    np.testing.assert_allclose(actual, expected / np.linalg.norm(expected), rtol=1e-6)


def test_llc_separates_classes_and_encodes_images_independently(data_directory):
    pytest.importorskip("cv2")
    dataset = load_image_directory(write_sample_crops(data_directory / "train"), "llc", words=64)
    assert dataset.X.shape == (8, 21 * 64)
    assert compute_nearest_neighbor_accuracy(dataset) == 1
    new_files = {
        "a.png": (data_directory / "train/1/9.png").read_bytes(),
        "b.png": encode_image(Image.new("L", (1, 3))),
    }
    _, X = extract_image_features(
        write_files(data_directory / "new", new_files), features="llc", words=64
    )
    np.testing.assert_allclose(X[0], dataset.X[-1], atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(X, axis=1), 1, rtol=1e-5)


def test_cnn_features_are_the_penultimate_layer(data_directory, monkeypatch):
    pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    write_sample_crops(data_directory)
    with pytest.raises(DatasetUnavailableError, match="SKEWMETRIC_OFFLINE"):
        load_image_directory(data_directory, "cnn", model="absent/model")
    model = "microsoft/resnet-18"
    monkeypatch.delenv("SKEWMETRIC_OFFLINE")
    try:
        dataset = load_image_directory(data_directory, "cnn", model=model)
    except DatasetUnavailableError:
        pytest.skip(f"{model} cannot be downloaded")
    assert compute_nearest_neighbor_accuracy(dataset) == 1
    processor = transformers.AutoImageProcessor.from_pretrained(model)
    backbone = transformers.ResNetModel.from_pretrained(model)
    expected = backbone(**processor(Image.open(data_directory / "0/0.png"), return_tensors="pt"))
    np.testing.assert_allclose(dataset.X[0], expected.pooler_output.detach().ravel(), atol=1e-4)


def test_split_directories_are_rejected_as_classes(data_directory):
    for split in ("Train", "test"):
        write_files(data_directory / split, FILES)
    with pytest.raises(InputError, match="splits, not classes"):
        load_image_directory(data_directory)


def test_unreadable_class_directory_is_an_error(data_directory, monkeypatch):
    def scandir(path, original=os.scandir):
        if str(path).endswith("emu"):
            raise PermissionError(13, "Permission denied", path)
        return original(path)

    write_files(data_directory, FILES | {"emu/1.png": make_image_bytes(5)})
    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(InputError, match="emu cannot be listed"):
        load_image_directory(data_directory)
