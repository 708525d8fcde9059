"""`dataset=file` and `dataset=openml`, instantiated by Hydra."""

import socket
from http.client import IncompleteRead
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pytest
from hydra import compose, initialize_config_dir
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from PIL import Image
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.externals._arff import BadNominalValue
from sklearn.utils import Bunch

from helpers.user_tables import assert_is_heart, load_heart_frame
from skewmetric.errors import DatasetUnavailableError, InputError

CONFIG_DIRECTORY = Path(__file__).parents[3] / "conf" / "dataset"


def build_source(config, *overrides):
    with initialize_config_dir(str(CONFIG_DIRECTORY), version_base=None):
        return instantiate(compose(config, list(overrides)))


@pytest.mark.parametrize(
    ("labels", "setting"),
    [((0, 1), "1"), ((0, 1), "[1.0]"), (("no", "yes"), "yes"), ((False, True), "true")],
)
def test_settings_of_any_type(working_directory, labels, setting):
    frame = load_heart_frame().rename(columns={"Sbp": 1999})
    frame[2020] = np.array(labels)[(frame.pop("Chd") != "gesund").to_numpy(int)]
    frame.to_csv("2024")
    file = build_source(
        "file", "path=2024", "target=2020", f"positive={setting}", "drop=[1999,Age]"
    )
    dataset = file.load()
    assert (file.name, dataset.positive, dataset.X.shape) == ("2024", (1,), (120, 7))


def test_name_is_the_stem_and_building_reads_nothing(working_directory):
    file = build_source("file", "path=loans.csv")
    assert (file.name, file.is_present()) == ("loans", False)
    with pytest.raises(InputError, match=r"There is no file .*loans\.csv"):
        file.load()


@pytest.mark.parametrize(("config", "key"), [("file", "dataset.path"), ("openml", "dataset.id")])
def test_error_names_required_parameter(config, key):
    with pytest.raises(InstantiationException, match=key):
        build_source(config)


def test_image_directory(working_directory):
    digits = load_digits(n_class=3)
    for number, (image, digit) in enumerate(zip(digits.images[:30], digits.target, strict=False)):
        Path("digits.v1", str(digit)).mkdir(parents=True, exist_ok=True)
        Image.fromarray((image * 15).astype(np.uint8)).save(f"digits.v1/{digit}/{number}.png")
    source = build_source("file", "path=digits.v1", "positive=2", "side=8", "colour=false")
    dataset = source.load()
    assert (source.name, dataset.classes, dataset.positive) == ("digits.v1", ("0", "1", "2"), (2,))
    assert dataset.X.shape == (30, 64)
    assert np.corrcoef(dataset.X[0], digits.data[0])[0, 1] == pytest.approx(1)


@pytest.fixture
def openml(working_directory, monkeypatch):
    """Mock `fetch_openml`. Each call pops one response from the returned list."""
    responses = []

    def fetch(data_id, cache, parser):
        assert socket.getdefaulttimeout() == 60
        response = responses.pop()
        if isinstance(response, Exception):
            raise response
        return Bunch(details={"name": "heart"}, url=f"openml/d/{data_id}", **response)

    monkeypatch.setattr("sklearn.datasets.fetch_openml", fetch)
    monkeypatch.delenv("SKEWMETRIC_OFFLINE")
    return responses


def test_openml_downloads_once_and_never_offline(openml, monkeypatch):
    openml.append(
        {"frame": load_heart_frame().astype({"Chd": "category"}), "target_names": ["Chd"]}
    )
    remote = build_source("openml", "id=1498")
    monkeypatch.setenv("SKEWMETRIC_OFFLINE", "1")
    with pytest.raises(DatasetUnavailableError, match="SKEWMETRIC_OFFLINE"):
        remote.load()
    assert openml and not remote.is_present()
    monkeypatch.delenv("SKEWMETRIC_OFFLINE")
    first = remote.load()
    monkeypatch.setenv("SKEWMETRIC_OFFLINE", "1")
    assert_is_heart(first)
    assert_is_heart(remote.load())
    assert remote.load().notes == first.notes


def test_sparse_openml_data(openml):
    digits = load_digits(n_class=2)
    openml.append(
        {
            "frame": None,
            "data": sparse.csr_matrix(digits.data),
            "feature_names": digits.feature_names,
            "target": digits.target.astype(str).astype(object),
            "target_names": ["digit"],
            "categories": {"pixel_0_2": [f"level {index:02}" for index in range(17)]},
        }
    )
    dataset = build_source("openml", "id=28").load()
    np.testing.assert_array_equal(np.delete(dataset.X, 2, 1), np.delete(digits.data, 2, 1))
    levels = [dataset.categories[2][int(code)] for code in dataset.X[:, 2]]
    assert levels == [f"level {value:02.0f}" for value in digits.data[:, 2]]
    np.testing.assert_array_equal(dataset.y, digits.target)


@pytest.mark.parametrize(
    "errors",
    [
        [URLError("no route")],
        [BadNominalValue("x")],
        [IncompleteRead(b"")] * 3,
        [TimeoutError()] * 3,
    ],
)
def test_failed_download_is_reported_and_not_cached(openml, errors):
    openml += errors
    remote = build_source("openml", "id=1498")
    with pytest.raises(
        DatasetUnavailableError, match=f"1498 could not .*{type(errors[0]).__name__}"
    ):
        remote.load()
    assert (openml, remote.is_present(), socket.getdefaulttimeout()) == ([], False, None)


def test_interrupted_download_is_retried(openml):
    openml += [{"frame": load_heart_frame(), "target_names": ["Chd"]}, IncompleteRead(b"")]
    assert_is_heart(build_source("openml", "id=1498").load())
