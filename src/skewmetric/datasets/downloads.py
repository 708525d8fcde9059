"""Find a dataset's files in SKEWMETRIC_DATA or the cache, or download them."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pooch
import requests

from skewmetric.datasets import limits
from skewmetric.datasets.progress import show_progress
from skewmetric.datasets.published import PublishedSource
from skewmetric.environment import is_offline
from skewmetric.errors import DatasetUnavailableError, InputError
from skewmetric.filesystem import get_cache_directory
from skewmetric.hashing import hash_file

_TIMEOUT_SECONDS = (4.0, 30.0)  # to connect, and between bytes
_RETRY_DELAYS_SECONDS = (1.0, 4.0)


def list_data_directories() -> list[Path]:
    """Return SKEWMETRIC_DATA, if it is set, and then the cache's download directory."""
    variable = os.environ.get("SKEWMETRIC_DATA")
    user_directories = [Path(variable).expanduser()] if variable else []
    return [*user_directories, get_cache_directory() / "downloads"]


@dataclass(kw_only=True)
class RemoteSource(PublishedSource):
    """A dataset that is downloaded unless it is in SKEWMETRIC_DATA or the cache.

    Parameters
    ----------
    folder : str
        The dataset's subdirectory in SKEWMETRIC_DATA and in the cache.
    url : str
        The address of `file`, or of a web page if `file` is empty.
    file : str
        The local file name. Empty if the dataset cannot be downloaded automatically.
    checksum : str
        The digest of `file`, as "sha256:..." or "md5:...". It also applies to a local copy.
    instructions : str
        How to obtain the files manually.
    """

    folder: str
    url: str
    file: str = ""
    checksum: str = ""
    instructions: str = ""

    @property
    def origin(self) -> str:
        return self.url

    def is_present(self) -> bool:
        return bool(self._find_local_files())

    def _get_urls(self) -> dict[str, str]:
        """Map the name of each downloadable file to its address."""
        return {self.file: self.url} if self.file else {}

    def _find_alternative_files(self, directory: Path) -> Sequence[Path]:
        """Find the dataset in `directory` in another form than the download's."""
        return ()

    def _find_local_files(self) -> list[Path]:
        """Return the files that `load` would read, or an empty list if it has to download."""
        for root in list_data_directories():
            directory = root / self.folder
            paths = [directory / name for name in self._get_urls()]
            if alternative_paths := self._find_alternative_files(directory):
                return list(alternative_paths)
            if paths and all(path.is_file() for path in paths):
                return paths
        return []

    def _fetch_files(self) -> list[Path]:
        """Return the local files, after downloading them if necessary."""
        paths = self._find_local_files()
        if not paths:
            return self._download_files()
        if self.checksum and paths[0].name == self.file:
            algorithm, _, digest = self.checksum.partition(":")
            if hash_file(paths[0], algorithm) != digest:
                raise self._build_corruption_error(f"{paths[0]} does not match its checksum")
        limits.FILE_BYTES.check(paths[0].stat().st_size, paths[0])
        return paths

    def _download_files(self) -> list[Path]:
        urls = self._get_urls()
        if not urls:
            raise self._build_unavailable_error("it cannot be downloaded automatically")
        if is_offline():
            raise self._build_unavailable_error("SKEWMETRIC_OFFLINE forbids downloading it")
        directory = list_data_directories()[-1] / self.folder
        for name, url in urls.items():
            try:
                _download_file(url, directory / name, self.checksum)
            except (requests.RequestException, ValueError) as error:
                raise self._build_unavailable_error(_describe_failure(error)) from error
            try:
                limits.FILE_BYTES.check((directory / name).stat().st_size, url)
            except InputError:
                (directory / name).unlink()
                raise
        return [directory / name for name in urls]

    def _build_corruption_error(self, cause: str) -> InputError:
        error = super()._build_corruption_error(cause)
        paths = self._find_local_files()
        return InputError(f"{error} It is in {paths[0].parent}.") if paths else error

    def _build_unavailable_error(self, cause: str) -> DatasetUnavailableError:
        downloads = " and ".join(f"{url} as '{name}'" for name, url in self._get_urls().items())
        return DatasetUnavailableError(
            f"{self.name} is not on this machine, and {cause}. "
            f"{self.instructions or f'Save {downloads}'} in the subdirectory '{self.folder}' of a "
            "directory, and set SKEWMETRIC_DATA to that directory."
        )


def _download_file(url: str, path: Path, checksum: str) -> None:
    """Download `url` to `path` atomically, and retry transient failures with backoff."""
    downloader = pooch.HTTPDownloader(chunk_size=2**18, timeout=_TIMEOUT_SECONDS)
    logger = pooch.get_logger()
    # Pooch's messages address the programmer: they suggest adding a known_hash argument.
    was_disabled, logger.disabled = logger.disabled, True
    try:
        with show_progress(f"Downloading {path.name}"):
            for delay in (*_RETRY_DELAYS_SECONDS, None):
                try:
                    pooch.retrieve(
                        url, checksum or None, path.name, path.parent, downloader=downloader
                    )
                    return
                except (requests.RequestException, ValueError) as error:
                    if delay is None or not _is_transient(error):
                        raise
                    time.sleep(delay)
    finally:
        logger.disabled = was_disabled


def _is_transient(error: Exception) -> bool:
    """Return False for an HTTP client error, except a timeout (408) or a rate limit (429)."""
    response = getattr(error, "response", None)
    return response is None or response.status_code in (408, 429) or response.status_code >= 500


def _describe_failure(error: Exception) -> str:
    if not isinstance(error, requests.RequestException):
        return "its download does not match the checksum"
    cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
    return f"its download failed ({cause})"
