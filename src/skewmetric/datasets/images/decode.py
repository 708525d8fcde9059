"""Decode untrusted image files."""

import warnings
from io import BytesIO

from PIL import Image

from skewmetric.datasets import limits
from skewmetric.datasets.images.normalize import normalize_image
from skewmetric.errors import InputError

# Pillow runs external programs for some other formats, such as EPS.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP")


def decode_image(name: str, content: bytes) -> Image.Image:
    """Decode the bytes `content` of the file `name` into a normalized image."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(content), formats=_FORMATS)
        limits.IMAGE_PIXELS.check(image.width * image.height, name)
        if image.mode == "F":
            raise InputError(f"{name} has floating-point pixels. Save it with 8 or 16 bits.")
        return normalize_image(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        limit = limits.IMAGE_PIXELS
        raise InputError(f"{name} has more than {limit.maximum:,} pixels. {limit.remedy}") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{name} is corrupt or not an image. Replace or remove it.") from error
