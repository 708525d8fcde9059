"""`skewmetric cache`: show the size of the cache, or clear it."""

from argparse import Namespace

from rich.filesize import decimal

from skewmetric.filesystem import get_cache_directory
from skewmetric.store.cleanup import SECTIONS, clear_section, get_section_sizes
from skewmetric.validation import check_choice


def run_command(options: Namespace) -> None:
    """Clear the requested sections, then print the size of each section."""
    for section in options.sections:
        check_choice("section", section, SECTIONS)
    if options.action == "clear":
        for section in options.sections or SECTIONS:
            clear_section(section)
    sizes = get_section_sizes()
    print(get_cache_directory())
    for section, size in (sizes | {"total": sum(sizes.values())}).items():
        print(f"  {section:<10} {decimal(size):>10}")
