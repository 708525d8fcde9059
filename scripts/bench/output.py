"""Timing, and Markdown pages that record the hardware and library versions."""

import argparse
import os
import platform
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from joblib import cpu_count

from skewmetric.filesystem import write_atomically
from skewmetric.report.escape import escape_markdown
from skewmetric.report.markdown import format_markdown_table

RESULTS_DIRECTORY = Path(__file__).parents[2] / "results" / "bench"


def parse_arguments(description: str | None) -> argparse.Namespace:
    """Parse the options that the benchmarks have in common."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="little data, as a smoke test")
    parser.add_argument("--output", type=Path, default=RESULTS_DIRECTORY, help="output directory")
    return parser.parse_args()


def measure_time[Result](
    function: Callable[[], Result], max_runs: int = 7, max_seconds: float = 1.0
) -> tuple[float, Result]:
    """Call `function` up to `max_runs` or `max_seconds`; return the median time and a result."""
    seconds: list[float] = []
    while len(seconds) < max_runs and sum(seconds) < max_seconds:
        start = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def format_duration(seconds: float) -> str:
    """Format `seconds` with three significant digits."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Format `rows` as a Markdown table."""
    escaped_header, *escaped_rows = (list(map(escape_markdown, row)) for row in (header, *rows))
    return format_markdown_table(escaped_header, escaped_rows).rstrip()


def describe_environment(packages: Iterable[str] = ()) -> str:
    """Describe the machine, and the versions of the numerical libraries and of `packages`."""
    processor = platform.machine()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        names = (line for line in cpuinfo.read_text().splitlines() if line.startswith("model name"))
        processor = next(names, processor).split(": ")[-1]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    libraries = ("numpy", "scipy", "numba", "scikit-learn", *packages)
    return (
        f"{processor}, {cpu_count()} cores, {memory:.0f} GB, {platform.system()}. "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in libraries)
        + "."
    )


def write_page(
    name: str,
    title: str,
    generate_blocks: Iterable[str],
    packages: Iterable[str] = (),
    directory: Path = RESULTS_DIRECTORY,
) -> Path:
    """Print each Markdown block as it is generated, then write all to `directory`/`name`.md."""
    provenance = f"Written by `python -m scripts.bench.{name}` on {describe_environment(packages)}"
    page = [f"# {title}", provenance]
    print(*page, sep="\n\n", end="\n\n", flush=True)
    for block in generate_blocks:
        print(block, end="\n\n", flush=True)
        page.append(block)
    path = directory / f"{name}.md"
    with write_atomically(path) as temporary_path:
        temporary_path.write_text("\n\n".join(page) + "\n", encoding="utf-8")
    return path
