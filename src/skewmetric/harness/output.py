"""Lock an output directory and replace its files, without touching the user's."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from skewmetric.errors import InputError
from skewmetric.filesystem import TEMPORARY_PREFIX, check_writable, remove_path, write_atomically
from skewmetric.hashing import hash_file
from skewmetric.text import format_list

MANIFEST_NAME = ".skewmetric.json"
LOCK_NAME = ".skewmetric.lock"
MODEL_NAME = "model.skops"


@dataclass
class Manifest:
    """The SHA-256 digests of the files that runs wrote, by name.

    `pending` has those of a publication in progress, so that an interrupted one is recognized.
    """

    files: dict[str, str] = field(default_factory=dict)
    pending: dict[str, str] = field(default_factory=dict)


@contextmanager
def lock_output_directory(directory: Path) -> Iterator[None]:
    """Create `directory` and hold its lock, or raise `InputError` if another run holds it."""
    if directory.is_file():
        raise InputError(f"output must be a directory, and {directory} is a file.")
    check_writable(directory)
    try:
        lock = FileLock(directory / LOCK_NAME).acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"Another run is writing to {directory}. Wait for it, or set another output."
        ) from error
    with lock:
        yield


@contextmanager
def create_staging_directory(directory: Path) -> Iterator[Path]:
    """Yield an empty temporary directory in the locked `directory`, for `publish_files`."""
    for stale_path in directory.glob(f"{TEMPORARY_PREFIX}*"):
        remove_path(stale_path)
    with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=directory) as staging_directory:
        yield Path(staging_directory)


def publish_files(
    staging_directory: Path, directory: Path, is_generated: bool = False
) -> list[str]:
    """Move the staged files into `directory`, and delete an earlier run's other files.

    A file belongs to the user unless its digest is in the manifest. Such a file is never replaced
    or deleted. If one conflicts with a staged file, nothing is moved.

    Parameters
    ----------
    staging_directory : Path
        The complete output of this run.
    directory : Path
        The locked output directory.
    is_generated : bool
        Whether files may be replaced if the manifest does not list them, as in a new clone.

    Returns
    -------
    list of str
        A note for each file that was left in `directory` although this run did not write it.
    """
    manifest = read_manifest(directory)
    recorded = manifest.pending | manifest.files
    staged = {path.name: hash_file(path) for path in sorted(staging_directory.iterdir())}
    existing = {
        name: hash_file(directory / name) if (directory / name).is_file() else ""
        for name in recorded | staged
        if (directory / name).exists()
    }
    replaceable = {
        name: digest
        for name, digest in existing.items()
        if digest in (manifest.files.get(name), manifest.pending.get(name), staged.get(name))
        or (is_generated and name not in recorded)
    }
    user_files = [name for name in staged if name in existing and name not in replaceable]
    # An edited file is still current if this run produced the same content as the last.
    if conflicts := [name for name in user_files if recorded.get(name) != staged[name]]:
        raise InputError(
            f"This run would replace {format_list(conflicts)} in {directory}, which you edited or "
            f"which {MANIFEST_NAME} does not list. Move or delete each, or set another output. "
            "Finished fits are stored."
        )

    _write_manifest(directory, Manifest(recorded | replaceable, staged))
    for name in staged.keys() - user_files:
        (staging_directory / name).replace(directory / name)
    for name in replaceable.keys() - staged.keys() - {MODEL_NAME}:
        (directory / name).unlink()
    notes = [f"{name} was edited, so it was left unchanged." for name in user_files]
    obsolete_files = sorted(existing.keys() - staged.keys() - (replaceable.keys() - {MODEL_NAME}))
    notes += [f"{name} is from an earlier run, and was left unchanged." for name in obsolete_files]
    retained = {name: replaceable.get(name, recorded[name]) for name in obsolete_files}
    _write_manifest(directory, Manifest(staged | retained))
    return notes


def read_manifest(directory: Path) -> Manifest:
    """Return the manifest of `directory`. A missing or damaged manifest lists no file."""
    try:
        content = json.loads((directory / MANIFEST_NAME).read_bytes())
        mappings = content["files"].items(), content.get("pending", {}).items()
    except FileNotFoundError, ValueError, LookupError, TypeError, AttributeError:
        return Manifest()
    # A name with a directory part would let a manifest delete files elsewhere.
    return Manifest(*({n: d for n, d in items if n == Path(n).name} for items in mappings))


def _write_manifest(directory: Path, manifest: Manifest) -> None:
    with write_atomically(directory / MANIFEST_NAME) as temporary_path:
        temporary_path.write_text(json.dumps(vars(manifest)))
