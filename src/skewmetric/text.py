"""Format values for messages."""

import re
from collections.abc import Iterable

# C0 and C1 controls except newline, and the bidirectional overrides and isolates.
_CONTROL_CHARACTER = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def format_list(values: Iterable[object], max_items: int = 12) -> str:
    """Join the distinct `values` with commas, and replace those after `max_items` by a count."""
    names = list(dict.fromkeys(map(str, values)))
    suffix = f" and {len(names) - max_items:,} more" if len(names) > max_items else ""
    return ", ".join(names[:max_items]) + suffix


def format_count(count: int, noun: str) -> str:
    """Return `count` with `noun` in the singular or plural, as in ``2 folds``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def escape_control_characters(text: str) -> str:
    r"""Return `text` with each character that a terminal would interpret written as ``\x1b``."""
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)
