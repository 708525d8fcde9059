"""Select a feature extractor, run it in batches, and cache its output."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Protocol

import numpy as np
from PIL import Image

from skewmetric.datasets import limits
from skewmetric.datasets.cache import cache_matrix, compute_cache_key
from skewmetric.datasets.images.cnn import CNN
from skewmetric.datasets.images.decode import decode_image
from skewmetric.datasets.images.llc import LLC, NEIGHBOR_COUNT
from skewmetric.datasets.images.normalize import normalize_image
from skewmetric.datasets.images.pixels import Pixels
from skewmetric.datasets.progress import show_progress
from skewmetric.errors import build_missing_extra_error, format_parameter
from skewmetric.validation import check_boolean, check_choice, check_integer

type FileReader = Callable[[str], bytes]

REQUIRED_EXTRAS = {"llc": "sift", "cnn": "cnn"}
_BATCH_SIZE = 32


class Extractor(Protocol):
    """A fixed function of one image, so that no image can influence another's features."""

    def get_versions(self) -> list[str]:
        """Identify the libraries and weights in use. A missing library raises `ImportError`."""

    def preprocess_image(self, image: Image.Image) -> Any:
        """Reduce a decoded image to the input of `compute_features`."""

    def compute_features(self, batch: Sequence[Any]) -> np.ndarray:
        """Return one row of features for each preprocessed image."""


@dataclass(kw_only=True)
class ImageSettings:
    """The conversion of an image into a feature vector.

    Parameters
    ----------
    features : {"pixels", "llc", "cnn"}
        The extractor.
    side : int
        For "pixels": the width and height after resizing, at most 256.
    colour : bool
        For "pixels": RGB if True, otherwise grayscale.
    words : int
        For "llc": the codebook size, from 5 to 8192.
    model : str
        For "cnn": a Hugging Face name or a directory, with safetensors weights.
    """

    features: str = "pixels"
    side: int = 32
    colour: bool = True
    words: int = 1024
    model: str = "microsoft/resnet-50"

    def build_extractor(self) -> Extractor:
        """Validate the parameters of the selected extractor, and return it."""
        check_choice("image features", self.features, ("pixels", "llc", "cnn"))
        if self.features == "pixels":
            check_integer(format_parameter("side"), self.side, 1, 256)
            check_boolean(format_parameter("colour"), self.colour)
            return Pixels(self.side, self.colour)
        if self.features == "llc":
            check_integer(format_parameter("words"), self.words, NEIGHBOR_COUNT, 8192)
            return LLC(self.words)
        return CNN(self.model)


def check_dependencies(extractor: Extractor) -> list[str]:
    """Return the versions that `extractor` uses, or raise an error that names the missing extra."""
    try:
        return extractor.get_versions()
    except ImportError as error:
        name = type(extractor).__name__
        extra = REQUIRED_EXTRAS[name.lower()]
        raise build_missing_extra_error(f"{name} feature extraction", extra) from error


def hash_images(names: Sequence[str], read_file: FileReader) -> dict[str, str]:
    """Map each of `names` to the SHA-256 digest of its content."""
    return {name: hashlib.sha256(read_file(name)).hexdigest() for name in names}


def load_features(
    extractor: Extractor, digests: Mapping[str, str], read_file: FileReader
) -> np.ndarray:
    """Return the cached result of `extract_features` for the images of `hash_images`."""
    key = compute_cache_key(
        extractor,
        check_dependencies(extractor),
        version("pillow"),
        _BATCH_SIZE,
        list(digests.values()),
        # These two modules hold all the code that computes a feature value.
        modules=[normalize_image.__module__, type(extractor).__module__],
    )
    return cache_matrix(key, lambda: extract_features(extractor, list(digests), read_file))


def extract_features(
    extractor: Extractor, names: Sequence[str], read_file: FileReader
) -> np.ndarray:
    """Return a float32 matrix with the features of each of the image files `names`."""
    X = np.empty((len(names), 0), np.float32)
    title = f"{type(extractor).__name__} features of {len(names):,} images"
    with show_progress(title, len(names)) as advance_progress:
        for start in range(0, len(names), _BATCH_SIZE):
            images = (decode_image(n, read_file(n)) for n in names[start : start + _BATCH_SIZE])
            X_batch = extractor.compute_features(list(map(extractor.preprocess_image, images)))
            if start == 0:
                limits.CELLS.check(len(names) * X_batch.shape[1], "The table of image features")
                X = np.empty((len(names), X_batch.shape[1]), np.float32)
            X[start : start + _BATCH_SIZE] = X_batch
            advance_progress(len(X_batch))
    return X
