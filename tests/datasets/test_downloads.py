import hashlib
import socket
from dataclasses import replace
from types import SimpleNamespace

import pytest

from helpers.dataset_configs import make_source, write_files
from skewmetric.datasets import downloads, limits
from skewmetric.datasets.downloads import _RETRY_DELAYS_SECONDS
from skewmetric.errors import DatasetUnavailableError, InputError

TABLE = b"Channel,x\n1,0.5\n2,1.5\n2,2.5\n"
TRANSIENT_FAILURES = [
    ({"status": 503}, "HTTP 503"),
    ({"status": 429}, "HTTP 429"),
    ({"body": TABLE[:-6]}, "download failed"),
    ({"body": TABLE[:-6], "send_length": False}, "checksum"),
    ({"body": TABLE.replace(b"0.5", b"0.6")}, "checksum"),
]


@pytest.fixture
def source(http_server):
    http_server.files["t.csv"] = TABLE
    checksum = f"sha256:{hashlib.sha256(TABLE).hexdigest()}"
    url = f"{http_server.url}/t.csv"
    return make_source("wholesale", url=url, file="t.csv", checksum=checksum, size=None)


@pytest.fixture
def download_directory(data_directory):
    return data_directory.parent / "cache" / "downloads" / "wholesale"


def test_file_is_downloaded_once(source, http_server, data_directory, download_directory):
    assert not source.is_present()
    for _ in range(2):
        assert source.load().y.tolist() == [0, 1, 1]
    assert http_server.request_count == 1
    assert source.is_present()
    assert (download_directory / "t.csv").read_bytes() == TABLE
    assert not data_directory.exists()


def test_data_directory_takes_precedence_and_is_not_written(source, http_server, data_directory):
    write_files(data_directory, {"wholesale/t.csv": TABLE})
    assert source.load().classes == ("horeca", "retail")
    assert http_server.request_count == 0
    assert [path.name for path in data_directory.rglob("*")] == ["wholesale", "t.csv"]


def test_offline_error_names_the_url_file_and_directory(source, http_server, monkeypatch):
    monkeypatch.setenv("SKEWMETRIC_OFFLINE", "1")
    with pytest.raises(DatasetUnavailableError) as error:
        source.load()
    assert http_server.request_count == 0
    for expected in (source.url, "'t.csv'", "'wholesale'", "SKEWMETRIC_DATA"):
        assert expected in str(error.value)


@pytest.mark.parametrize("failure", [failure for failure, _ in TRANSIENT_FAILURES])
def test_transient_failure_is_retried(source, http_server, failure):
    http_server.failures = [failure] * 2
    assert source.load().X.ravel().tolist() == [0.5, 1.5, 2.5]
    assert http_server.request_count == 3


@pytest.mark.parametrize(("failure", "message"), TRANSIENT_FAILURES)
def test_persistent_failure_leaves_no_file(
    source, http_server, download_directory, failure, message
):
    http_server.failures = [failure] * 3
    with pytest.raises(DatasetUnavailableError, match=message):
        source.load()
    assert not list(download_directory.iterdir())


def test_retry_delay_increases(source, http_server, monkeypatch):
    delays = []
    monkeypatch.setattr(downloads, "_RETRY_DELAYS_SECONDS", _RETRY_DELAYS_SECONDS)
    monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=delays.append))
    http_server.failures = [{"status": 500}] * 2
    source.load()
    assert delays == [1, 4]


def test_client_error_is_not_retried(source, http_server):
    http_server.failures = [{"status": 404}]
    with pytest.raises(DatasetUnavailableError, match="HTTP 404"):
        source.load()
    assert http_server.request_count == 1


def test_stalled_server_times_out(source, http_server, monkeypatch):
    monkeypatch.setattr(downloads, "_TIMEOUT_SECONDS", (4, 0.02))
    http_server.failures = [{"stall": True}] * 3
    with pytest.raises(DatasetUnavailableError, match="ReadTimeout"):
        source.load()


def test_connection_error_makes_the_dataset_unavailable(source):
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        unreachable = replace(source, url=f"http://127.0.0.1:{bound_socket.getsockname()[1]}/")
        with pytest.raises(DatasetUnavailableError, match="ConnectionError"):
            unreachable.load()


def test_oversized_download_is_deleted(source, download_directory, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(10, "bytes", ""))
    with pytest.raises(InputError, match="the limit is 10"):
        source.load()
    assert not list(download_directory.iterdir())


def test_truncated_local_file_is_rejected(source, data_directory):
    write_files(data_directory, {"wholesale/t.csv": TABLE[:-6]})
    with pytest.raises(InputError, match=r"corrupt or incomplete.*t\.csv.*checksum"):
        source.load()
    with pytest.raises(InputError, match="rows is 2, expected 3"):
        replace(source, checksum="", size={"rows": 3}).load()


@pytest.mark.parametrize(("name", "example"), [("ar", "M-001-01.bmp"), ("corel10k", "10000.jpg")])
def test_manual_download_error_names_the_files(data_directory, name, example):
    with pytest.raises(DatasetUnavailableError, match=f"{example}.*subdirectory '{name}'"):
        make_source(name).load()
