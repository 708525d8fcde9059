"""Read directories of images as feature matrices."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

import numpy as np

from skewmetric.datasets import limits
from skewmetric.datasets.dataset import Dataset
from skewmetric.datasets.images.extract import (
    ImageSettings,
    check_dependencies,
    extract_features,
    hash_images,
    load_features,
)
from skewmetric.datasets.readers.archives import is_hidden
from skewmetric.errors import InputError, format_parameter
from skewmetric.text import format_list

_EXTENSIONS = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".pgm", ".ppm", ".tif", ".tiff", ".webp")
_SPLIT_NAMES = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}


def is_image(path: PurePath) -> bool:
    """Return True if `path` has the file extension of a supported image format."""
    return path.suffix.lower() in _EXTENSIONS


def load_image_directory(path: str | Path, features: str = "pixels", **settings: Any) -> Dataset:
    """Load a directory that has one subdirectory of images for each class.

    Parameters
    ----------
    path : str or Path
        The directory.
    features, **settings
        The fields of `ImageSettings`.

    Returns
    -------
    Dataset
        One row for each image, in natural order of the paths.
    """
    directory = Path(path)
    extractor = ImageSettings(features=features, **settings).build_extractor()
    file_names = list_files(directory)
    image_names = [name for name in file_names if "/" in name and is_image(PurePath(name))]
    labels = [name.partition("/")[0] for name in image_names]
    if len(set(labels)) < 2:
        raise InputError(
            f"{directory} has images in {len(set(labels))} of its subdirectories. At least two "
            f"classes are required, each a subdirectory of {format_list(_EXTENSIONS)} files."
        )
    if {label.lower() for label in labels} <= _SPLIT_NAMES:
        raise InputError(
            f"The subdirectories of {directory} ({format_list(labels)}) are splits, not classes. "
            f"Set {format_parameter('path')} to one of them, such as {directory / labels[-1]}."
        )
    read_file = partial(read_image_file, directory)
    X = load_features(extractor, hash_images(image_names, read_file), read_file)
    dataset = build_image_dataset(X, labels, features)
    notes = [f"Read {len(X):,} images in {len(dataset.classes):,} classes as {features}."]
    if skipped_names := sorted(set(file_names) - set(image_names)):
        notes.append(
            f"Skipped {len(skipped_names):,} of {len(file_names):,} files, which are not images "
            f"in a class directory, such as {skipped_names[0]}."
        )
    return replace(dataset, notes=tuple(notes))


def extract_image_features(path: str | Path, **settings: Any) -> tuple[list[str], np.ndarray]:
    """Compute the features of unlabeled images, without caching.

    Parameters
    ----------
    path : str or Path
        One image, or a directory to search recursively.
    **settings
        The fields of `ImageSettings`.

    Returns
    -------
    names : list of str
        Relative paths of the images.
    X : ndarray of shape (n_images, n_features)
    """
    path = Path(path)
    directory, names = (path.parent, [path.name]) if path.is_file() else (path, list_files(path))
    names = [name for name in names if is_image(PurePath(name))]
    if not names:
        raise InputError(f"{path} has no images with an extension in {format_list(_EXTENSIONS)}.")
    extractor = ImageSettings(**settings).build_extractor()
    check_dependencies(extractor)
    return names, extract_features(extractor, names, partial(read_image_file, directory))


def list_files(directory: Path) -> list[str]:
    """Return the relative paths of the non-hidden files under `directory`, following symlinks."""

    def raise_listing_error(error: OSError) -> None:
        # By default os.walk skips an unreadable directory, which would silently drop a class.
        if not isinstance(error, FileNotFoundError):
            raise InputError(f"{error.filename} cannot be listed: {error.strerror}.") from error

    names, visited = [], {directory.resolve()}
    for parent, children, files in os.walk(
        directory, onerror=raise_listing_error, followlinks=True
    ):
        unvisited = []
        for child in sorted(children):
            target = Path(parent, child).resolve()
            if target not in visited and not is_hidden(PurePosixPath(child)):
                visited.add(target)
                unvisited.append(child)
        children[:] = unvisited
        prefix = Path(parent).relative_to(directory)
        names += [(prefix / file).as_posix() for file in files if not file.startswith(".")]
    return sorted(names, key=get_natural_sort_key)


def read_image_file(directory: Path, name: str) -> bytes:
    """Return the content of the file `name` in `directory`, subject to the file size limit."""
    path = directory / name
    if not path.is_file():
        raise InputError(f"{path} is a broken symlink or not a file. Replace or remove it.")
    limits.FILE_BYTES.check(path.stat().st_size, path)
    return path.read_bytes()


def build_image_dataset(X: np.ndarray, labels: Sequence[str], feature_prefix: str) -> Dataset:
    """Return the dataset of `X` and `labels`, with the classes in natural order."""
    classes = sorted(set(labels), key=get_natural_sort_key)
    class_indices = {name: index for index, name in enumerate(classes)}
    return Dataset(
        X=X,
        y=np.array([class_indices[label] for label in labels]),
        classes=tuple(classes),
        feature_names=tuple(f"{feature_prefix}_{n}" for n in range(1, X.shape[1] + 1)),
    )


def get_natural_sort_key(name: str) -> tuple[str, str]:
    """Return a key that sorts s2 before s10."""
    return re.sub(r"\d+", lambda match: match[0].zfill(20), name), name
