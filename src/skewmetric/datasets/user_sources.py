"""The sources for `dataset=file` and `dataset=openml`."""

import socket
from dataclasses import dataclass, fields, replace
from http.client import HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skewmetric.datasets import limits
from skewmetric.datasets.dataset import Dataset, Source
from skewmetric.datasets.images.extract import ImageSettings
from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.environment import is_offline
from skewmetric.errors import DatasetUnavailableError, InputError
from skewmetric.filesystem import get_cache_directory, write_atomically
from skewmetric.validation import check_integer

if TYPE_CHECKING:
    import pandas as pd

    from skewmetric.datasets.inference.table import ParsedTable

OPENML_TIMEOUT_SECONDS = 60
OPENML_ATTEMPT_COUNT = 3


@dataclass(kw_only=True)
class _TableSource(Source):
    """The column roles, which `build_dataset` documents."""

    target: object = None
    positive: object = ()
    drop: object = ()
    group: object = None
    time: object = None
    keep: object = ()
    categorical: object = ()
    missing: object = None

    def _build_dataset(self, table: ParsedTable, decimal: str | None = None) -> Dataset:
        from skewmetric.datasets.inference.builder import build_dataset

        return build_dataset(
            table,
            self.target,
            self.positive,
            self.drop,
            self.group,
            time=self.time,
            keep=self.keep,
            categorical=self.categorical,
            decimal=decimal,
            missing=self.missing,
        )


@dataclass(kw_only=True)
class File(_TableSource, ReaderOptions, ImageSettings):
    """A table in a file, or a directory of images with one subdirectory for each class."""

    path: Path

    def __post_init__(self) -> None:
        if self.path is None:
            raise InputError("dataset.path is required, as in dataset.path=loans.csv.")
        # Hydra parses a name such as 2024 as a number.
        self.path = Path(str(self.path)).expanduser().absolute()
        default_name = self.path.name if self.path.is_dir() else self.path.stem
        self.name = default_name if self.name is None else str(self.name)

    @property
    def image_settings(self) -> dict[str, Any]:
        """The parameters of image feature extraction. Empty for a table."""
        names = [field.name for field in fields(ImageSettings)] if self.path.is_dir() else []
        return {name: getattr(self, name) for name in names}

    def is_present(self) -> bool:
        return self.path.exists()

    def load(self) -> Dataset:
        from skewmetric.datasets.readers.dispatch import read_table

        if self.path.is_dir():
            return self._load_images()
        return self._build_dataset(read_table(self.path, self), self.decimal)

    def _load_images(self) -> Dataset:
        from skewmetric.datasets.images.loader import load_image_directory
        from skewmetric.datasets.inference.builder import find_positive_indices

        if self.drop or self.time or str(self.group).lower() not in ("none", "false"):
            raise InputError(
                f"{self.path} is a directory of images, which has no columns to drop, group or "
                "order by."
            )
        dataset = load_image_directory(self.path, **self.image_settings)
        return replace(dataset, positive=find_positive_indices(self.positive, dataset.classes))


@dataclass(kw_only=True)
class OpenML(_TableSource):
    """A dataset from openml.org, downloaded once and cached as Parquet."""

    id: int

    def __post_init__(self) -> None:
        check_integer("dataset.id", self.id, 1)
        self.name = f"openml_{self.id}" if self.name is None else str(self.name)

    @property
    def _cache_path(self) -> Path:
        return get_cache_directory() / "downloads" / "openml" / f"{self.id}.parquet"

    def is_present(self) -> bool:
        return self._cache_path.exists()

    def load(self) -> Dataset:
        import pandas as pd

        from skewmetric.datasets.inference.table import ParsedTable

        if not self.is_present():
            frame = self._download_frame()
            with write_atomically(self._cache_path) as temporary_path:
                frame.to_parquet(temporary_path)
        try:
            frame = pd.read_parquet(self._cache_path)
        except (OSError, ValueError) as error:
            raise InputError(f"{self._cache_path} is corrupt. Delete it and run again.") from error
        metadata, frame.attrs = frame.attrs, {}
        notes = list(metadata.get("notes", ()))
        return self._build_dataset(ParsedTable(frame, metadata.get("target"), notes=notes))

    def _download_frame(self) -> pd.DataFrame:
        """Return the table. pandas writes its `attrs` into the Parquet metadata."""
        import pandas as pd

        bunch = self._fetch_bunch()
        frame = bunch.frame
        if frame is None:  # sparse data, in which a nominal value is an index
            limits.CELLS.check(bunch.data.shape[0] * bunch.data.shape[1], self.name)
            frame = pd.DataFrame(bunch.data.toarray(), columns=bunch.feature_names)
            for name in frame.columns.intersection(list(bunch.categories)):
                codes = frame[name].fillna(-1).astype(int)
                frame[name] = pd.Categorical.from_codes(codes, bunch.categories[name])
            if bunch.target_names:
                frame[bunch.target_names] = bunch.target.reshape(len(frame), -1)
        frame.attrs["notes"] = [f"This is {bunch.details['name']}, {bunch.url}."]
        if len(bunch.target_names) == 1:
            frame.attrs["target"] = bunch.target_names[0]
        return frame

    def _fetch_bunch(self, attempt: int = 1) -> Any:
        from sklearn.datasets import fetch_openml

        if is_offline():
            raise DatasetUnavailableError(
                f"OpenML dataset {self.id} is not in the cache, and SKEWMETRIC_OFFLINE forbids "
                "downloads. Run once without it."
            )
        previous_timeout = socket.getdefaulttimeout()
        socket.setdefaulttimeout(OPENML_TIMEOUT_SECONDS)  # fetch_openml has no timeout parameter
        try:
            # The default parser fails under pandas 3.1 on nominal values that are numbers.
            return fetch_openml(data_id=self.id, cache=False, parser="liac-arff")
        except Exception as error:  # the ARFF parser's exceptions have no public base class
            # scikit-learn retries a failed connection, but not an interrupted transfer.
            is_transient = isinstance(error, HTTPException | ConnectionError | TimeoutError)
            if is_transient and attempt < OPENML_ATTEMPT_COUNT:
                return self._fetch_bunch(attempt + 1)
            raise DatasetUnavailableError(
                f"OpenML dataset {self.id} could not be fetched ({type(error).__name__}: {error}). "
                "Check dataset.id and the connection."
            ) from error
        finally:
            socket.setdefaulttimeout(previous_timeout)
