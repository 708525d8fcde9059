"""Measure and clear the cache, and remove stale temporary files."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from skewmetric.filesystem import TEMPORARY_PREFIX, get_cache_directory, remove_path

# Nothing else is deleted, because SKEWMETRIC_CACHE may name a directory with other content.
SECTIONS = ("fits", "features", "downloads", "compiled", "scratch")
STALE_AGE_SECONDS = 24 * 3600


def get_section_sizes() -> dict[str, int]:
    """Return the size in bytes of each cache section."""
    paths = {section: (get_cache_directory() / section).rglob("*") for section in SECTIONS}
    return {name: sum(p.stat().st_size for p in paths[name] if p.is_file()) for name in SECTIONS}


def clear_section(section: str) -> None:
    """Delete one of `SECTIONS`."""
    with suppress(FileNotFoundError):
        shutil.rmtree(get_cache_directory() / section)


def remove_stale_files() -> None:
    """Delete the temporary files of killed runs. The scan is slow, so it runs once a day."""
    timestamp_file = get_cache_directory() / "fits" / "last-cleanup"
    if timestamp_file.exists() and not _is_stale(timestamp_file):
        return
    with suppress(OSError):
        timestamp_file.parent.mkdir(parents=True, exist_ok=True)
        timestamp_file.touch()
        for section in SECTIONS:
            for path in list((get_cache_directory() / section).rglob(f"{TEMPORARY_PREFIX}*")):
                if path.exists() and _is_stale(path):
                    remove_path(path)


def _is_stale(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > STALE_AGE_SECONDS
