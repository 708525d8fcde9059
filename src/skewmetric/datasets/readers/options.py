"""The parameters of the file readers."""

from dataclasses import dataclass


@dataclass(kw_only=True)
class ReaderOptions:
    """How to read a file. None infers the value. docs/files.md describes each option."""

    sheet: object = None
    array: object = None
    header: int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
