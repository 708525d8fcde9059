"""Normalize the orientation, bit depth and color mode of an image."""

import numpy as np
from PIL import Image, ImageOps


def normalize_image(image: Image.Image) -> Image.Image:
    """Return `image` in its EXIF orientation, as 8-bit L or RGB on a white background."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow's conversion would clip 16-bit values at 255.
        return Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        background = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(background, image.convert("RGBA"))
    return image if image.mode in ("L", "RGB") else image.convert("RGB")
