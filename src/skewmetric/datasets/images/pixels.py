"""Raw pixel features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image


@dataclass(frozen=True)
class Pixels:
    """Intensities from 0 to 255 in row-major order, after resizing to a square of `image_size`."""

    image_size: int
    use_color: bool

    def get_versions(self) -> list[str]:
        return []

    def preprocess_image(self, image: Image.Image) -> np.ndarray:
        image = image.convert("RGB" if self.use_color else "L")
        return np.asarray(image.resize((self.image_size, self.image_size))).ravel()

    def compute_features(self, batch: Sequence[np.ndarray]) -> np.ndarray:
        return np.stack(batch)
