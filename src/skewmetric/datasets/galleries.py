"""Published image collections, as an archive or as extracted files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path, PurePosixPath

from skewmetric.datasets.cache import cache_json, compute_cache_key
from skewmetric.datasets.dataset import Dataset, Source, summarize_class_sizes
from skewmetric.datasets.downloads import RemoteSource
from skewmetric.datasets.images.extract import (
    REQUIRED_EXTRAS,
    FileReader,
    ImageSettings,
    check_dependencies,
    hash_images,
    load_features,
)
from skewmetric.datasets.images.loader import (
    build_image_dataset,
    get_natural_sort_key,
    is_image,
    list_files,
    read_image_file,
)
from skewmetric.datasets.readers.archives import read_archive
from skewmetric.datasets.tables import ExternalMatrix
from skewmetric.environment import is_offline
from skewmetric.errors import DatasetUnavailableError, InputError
from skewmetric.hashing import hash_file

_ARCHIVE_EXTENSIONS = (".zip", ".tar.gz")
_MATRIX_EXTENSIONS = (".npz", ".mat")
_SAMPLE_IMAGE_COUNT = 6
_COREL_CLASS_SIZE = 100
_COREL_SUBSTITUTE_FILE = "corel10k_lbp59.npz"


@dataclass(kw_only=True)
class Gallery(RemoteSource, ImageSettings):
    """Images whose paths encode their classes.

    The other parameters are those of `RemoteSource` and `ImageSettings`.

    Parameters
    ----------
    pattern : str
        A regular expression for the end of an image's path, without the file extension. Its first
        group is the class.
    allow_sample_images : bool
        Whether the license permits sample images in a report.
    """

    pattern: str
    allow_sample_images: bool = False

    def get_required_extra(self) -> str | None:
        if paths := self._find_local_files():
            uses_images = is_image(paths[0]) or paths[0].name.endswith(_ARCHIVE_EXTENSIONS)
        else:
            uses_images = bool(self.file) and not is_offline()
        return REQUIRED_EXTRAS.get(self.features) if uses_images else None

    def read_sample_images(self) -> dict[str, bytes]:
        """Return the first image file of each of a few evenly spaced classes."""
        digests, read_file = self._index_images(self._fetch_files())
        first_names = {str(self._parse_label(name)): name for name in reversed(digests)}
        step = max(1, len(first_names) // _SAMPLE_IMAGE_COUNT)
        labels = sorted(first_names, key=get_natural_sort_key)[step // 2 :: step]
        names = {label: first_names[label] for label in labels[:_SAMPLE_IMAGE_COUNT]}
        # The cache avoids decompressing the whole archive for every report.
        key = compute_cache_key(names, [digests[n] for n in names.values()], modules=[__name__])
        contents = cache_json(key, lambda: {k: read_file(n).hex() for k, n in names.items()})
        return {label: bytes.fromhex(content) for label, content in contents.items()}

    def _parse_label(self, name: str) -> str | None:
        """Return the class of the file `name`, or None if it is not one of the images."""
        path = PurePosixPath(name)
        match = re.search(rf"(?:^|/){self.pattern}$", name.removesuffix(path.suffix))
        return match[1] if match and is_image(path) else None

    def _find_alternative_files(self, directory: Path) -> Sequence[Path]:
        names = list_files(directory)
        images = [name for name in names if self._parse_label(name)]
        archives = [name for name in names if name.endswith(_ARCHIVE_EXTENSIONS)]
        return [directory / name for name in images or ([] if self.file in names else archives[:1])]

    def _read_dataset(self) -> Dataset:
        extractor = self.build_extractor()
        if self.get_required_extra():
            try:
                check_dependencies(extractor)
            except InputError as error:  # The other datasets of a run do not need the extra.
                raise DatasetUnavailableError(str(error)) from error
        digests, read_file = self._index_images(self._fetch_files())
        labels = [str(self._parse_label(name)) for name in digests]
        class_sizes = list(Counter(labels).values())
        if len(class_sizes) < 2:
            raise self._build_corruption_error(f"it has images of {len(class_sizes)} classes")
        self._check_size(summarize_class_sizes(class_sizes))  # Extraction can take minutes.
        X = load_features(extractor, digests, read_file)
        return build_image_dataset(X, labels, self.features)

    def _index_images(self, paths: Sequence[Path]) -> tuple[dict[str, str], FileReader]:
        """Return the digest of each image by name, and a function that reads an image."""
        if is_image(paths[0]):
            read_file = partial(read_image_file, Path())
            return hash_images([path.as_posix() for path in paths], read_file), read_file

        @cache
        def read_members() -> dict[str, bytes]:
            with self._convert_parser_errors(paths[0]):
                return read_archive(paths[0], lambda name: bool(self._parse_label(str(name))))

        def read_member(name: str) -> bytes:
            return read_members()[name]

        def hash_members() -> dict[str, str]:
            return hash_images(sorted(read_members(), key=get_natural_sort_key), read_member)

        key = compute_cache_key(hash_file(paths[0]), self.pattern, modules=[__name__])
        return cache_json(key, hash_members), read_member


@dataclass(kw_only=True)
class Corel(Gallery):
    """Consecutively numbered images, 100 for each class, or a .npz or .mat file of features."""

    def _parse_label(self, name: str) -> str | None:
        number = super()._parse_label(name)
        return number and str((int(number) - 1) // _COREL_CLASS_SIZE + 1)

    def _find_alternative_files(self, directory: Path) -> Sequence[Path]:
        matrices = [p for ext in _MATRIX_EXTENSIONS for p in sorted(directory.glob(f"*{ext}"))]
        matrices.sort(key=lambda path: path.name == _COREL_SUBSTITUTE_FILE)
        return super()._find_alternative_files(directory) or matrices[:1]

    def _read_dataset(self) -> Dataset:
        path = self._fetch_files()[0]
        if path.suffix not in _MATRIX_EXTENSIONS:
            return super()._read_dataset()
        is_substitute = path.name == _COREL_SUBSTITUTE_FILE
        note = (
            "Substitute features: 59 texture (LBP) counts replace the CNN features. The scores "
            "exercise the protocol and are not comparable with the published ones."
            if is_substitute
            else f"The features are read from {path.name}, not computed from the images."
        )
        matrix = ExternalMatrix(name=self.name, folder=self.folder, url=self.url)
        return replace(matrix.read_files([path]), notes=(note,), is_substitute=is_substitute)


def get_sample_images(source: Source) -> dict[str, bytes]:
    """Return the sample images for a report.

    Parameters
    ----------
    source : Source

    Returns
    -------
    dict of str to bytes
        Image files by class. Empty unless `source` is a `Gallery` with `allow_sample_images`.
    """
    if isinstance(source, Gallery) and source.allow_sample_images:
        return source.read_sample_images()
    return {}
