"""Read archives into memory. No member is written to disk, which prevents path traversal."""

import gzip
import tarfile
import zipfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from skewmetric.datasets import limits

_BLOCK_SIZE = 2**24


def read_archive(path: Path, predicate: Callable[[PurePosixPath], bool]) -> dict[str, bytes]:
    """Read files from a .zip or .tar.gz, and from any .tar.gz directly inside a .zip.

    Parameters
    ----------
    path : Path
        The archive. Its size is checked before extraction. Links and devices are ignored.
    predicate : callable
        Returns True for the member names to read.

    Returns
    -------
    dict
        The content of each selected member, by name.
    """
    limits.FILE_BYTES.check(path.stat().st_size, path.name)
    if path.suffix != ".zip":
        with path.open("rb") as file:
            return _read_tar(file, path.name, predicate)
    with open_zip(path) as archive:
        files: dict[str, bytes] = {}
        for member in archive.infolist():
            name = PurePosixPath(member.filename)
            if member.is_dir() or is_hidden(name):
                continue
            if name.name.endswith(".tar.gz"):
                used_bytes = sum(map(len, files.values()))
                files |= _read_tar(
                    BytesIO(_read_member(archive, member)), path.name, predicate, used_bytes
                )
            elif predicate(name):
                files[member.filename] = _read_member(archive, member)
        return files


def open_zip(path: Path) -> zipfile.ZipFile:
    """Open a zip archive after checking its declared uncompressed size."""
    with zipfile.ZipFile(path) as archive:
        limits.UNPACKED_BYTES.check(sum(member.file_size for member in archive.infolist()), path)
    return zipfile.ZipFile(path)


def check_gzip(source: Path | BinaryIO, label: str, used_bytes: int = 0) -> None:
    """Decompress and discard a gzip stream, to verify its checksum and uncompressed size."""
    with gzip.open(source) as file:
        while file.read(_BLOCK_SIZE):
            limits.UNPACKED_BYTES.check(used_bytes + file.tell(), label)


def is_hidden(name: PurePosixPath) -> bool:
    """Return True for dotfiles and macOS metadata."""
    return any(part.startswith(".") or part == "__MACOSX" for part in name.parts)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size)  # an unbounded read would exceed the declared size


def _read_tar(
    file: BinaryIO, label: str, predicate: Callable[[PurePosixPath], bool], used_bytes: int = 0
) -> dict[str, bytes]:
    check_gzip(file, label, used_bytes)
    file.seek(0)
    with tarfile.open(fileobj=file, mode="r|gz") as archive:
        return {
            member.name: content.read()
            for member in archive
            if member.isfile()
            and not member.issparse()  # it would exceed the measured size
            and not is_hidden(name := PurePosixPath(member.name))
            and predicate(name)
            and (content := archive.extractfile(member))
        }
