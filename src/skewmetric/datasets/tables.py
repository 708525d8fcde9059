"""Downloadable tables that are parsed once and cached as float32."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import pandas as pd
from unlzw3 import unlzw

from skewmetric.datasets.cache import cache_dataset, compute_cache_key
from skewmetric.datasets.dataset import Dataset
from skewmetric.datasets.delimited import DelimitedSource
from skewmetric.datasets.downloads import RemoteSource
from skewmetric.datasets.published import build_published_dataset
from skewmetric.datasets.readers.archives import read_archive
from skewmetric.datasets.readers.dispatch import read_table
from skewmetric.hashing import hash_file
from skewmetric.validation import check_integer

# The member of UCI's archive that contains each ISOLET subset, and the subset's rows in it.
_ISOLET_SUBSETS = {
    1: ("isolet1+2+3+4.data.Z", slice(0, 1560)),
    2: ("isolet1+2+3+4.data.Z", slice(1560, 3120)),
    3: ("isolet1+2+3+4.data.Z", slice(3120, 4680)),
    4: ("isolet1+2+3+4.data.Z", slice(4680, None)),
    5: ("isolet5.data.Z", slice(None)),
}


@dataclass(kw_only=True)
class _CachedTable(RemoteSource):
    @abstractmethod
    def _parse_files(self, paths: Sequence[Path]) -> Dataset:
        """Parse files whose checksum, if any, has been verified."""

    def _read_dataset(self) -> Dataset:
        return self.read_files(self._fetch_files())

    def read_files(self, paths: Sequence[Path]) -> Dataset:
        """Return the dataset in `paths`, with the labels of the files, from the cache if valid."""
        digests = [hash_file(path) for path in paths]
        key = compute_cache_key(self, digests, version("pandas"), modules=[type(self).__module__])
        return cache_dataset(key, lambda: self._parse_files(paths))


@dataclass(kw_only=True)
class ExternalText(_CachedTable, DelimitedSource):
    """A delimited text file, with the parameters of `RemoteSource` and `DelimitedSource`."""

    def _parse_files(self, paths: Sequence[Path]) -> Dataset:
        frame = pd.concat(map(self._read_text, paths))
        return build_published_dataset(frame, self.target, self.drop)


@dataclass(kw_only=True)
class ExternalMatrix(_CachedTable):
    """A .mat or .npz file of features and labels, with the parameters of `RemoteSource`."""

    def _parse_files(self, paths: Sequence[Path]) -> Dataset:
        tables = [read_table(path) for path in paths]
        target = tables[0].target
        if target is None:
            raise self._build_corruption_error(f"{paths[0]} has no label array named y")
        extra_columns = [name for name in tables[0].excluded_columns if name != target]
        return build_published_dataset(pd.concat(t.frame for t in tables), target, extra_columns)


@dataclass(kw_only=True)
class Isolet(ExternalMatrix):
    """ISOLET, from UCI's archive or from `Isolet<n>.mat` files.

    Parameters
    ----------
    subsets : list of int
        The speaker groups to concatenate, from 1 to 5.
    """

    subsets: Sequence[int]
    credit: str = "Cole and Fanty 1991"
    terms: str = "CC BY 4.0"
    folder: str = "isolet"
    url: str = "https://archive.ics.uci.edu/static/public/54/isolet.zip"
    file: str = "isolet.zip"
    checksum: str = "sha256:fe2e0d45f1057d112e051d309070992fc178e7f6922cc7b4e8b2bd310303a053"

    def __post_init__(self) -> None:
        self.classes = self.classes or dict(enumerate(ascii_uppercase, 1))
        for subset in self.subsets:
            check_integer("Each of subsets", subset, 1, len(_ISOLET_SUBSETS))

    def _find_alternative_files(self, directory: Path) -> Sequence[Path]:
        paths = [directory / f"Isolet{subset}.mat" for subset in self.subsets]
        return paths if all(path.is_file() for path in paths) else ()

    def _parse_files(self, paths: Sequence[Path]) -> Dataset:
        if paths[0].suffix == ".mat":
            return super()._parse_files(paths)
        slices = [_ISOLET_SUBSETS[subset] for subset in self.subsets]
        with self._convert_parser_errors(paths[0]):
            members = read_archive(paths[0], lambda member: member.name in dict(slices))
            matrices = {
                Path(name).name: np.loadtxt(BytesIO(unlzw(content)), delimiter=",")
                for name, content in members.items()
            }
            frame = pd.DataFrame(np.concatenate([matrices[name][rows] for name, rows in slices]))
        frame.columns = pd.Index([*(f"fea_{n}" for n in range(1, frame.shape[1])), "gnd"])
        return build_published_dataset(frame, "gnd")
