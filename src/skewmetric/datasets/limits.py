"""Input size limits. Check a size before allocating memory for it."""

from dataclasses import dataclass

from skewmetric.errors import InputError


@dataclass(frozen=True)
class Limit:
    """A maximum size, and the advice for input that exceeds it."""

    maximum: int
    unit: str
    remedy: str

    def check(self, amount: int, subject: object) -> None:
        """Raise an `InputError` that names `subject` if `amount` exceeds the maximum."""
        if amount > self.maximum:
            raise InputError(
                f"{subject} has {amount:,} {self.unit}; the limit is {self.maximum:,}. "
                + self.remedy
            )


_REDUCE_DATA = "Keep fewer rows or columns."

FILE_BYTES = Limit(2 * 10**9, "bytes", _REDUCE_DATA)
UNPACKED_BYTES = Limit(4 * 10**9, "bytes when unpacked", _REDUCE_DATA)
CELLS = Limit(500_000_000, "cells", _REDUCE_DATA)
# A cell of a workbook takes many times the memory of a number.
SHEET_CELLS = Limit(30_000_000, "cells", "Delete unused cells, or save it as CSV or Parquet.")
IMAGE_PIXELS = Limit(80_000_000, "pixels", "Downscale the image.")
FEATURES = Limit(200_000, "features", "Keep fewer columns.")
CATEGORIES = Limit(1_000, "categories", "Merge the rare categories, or drop the column.")
