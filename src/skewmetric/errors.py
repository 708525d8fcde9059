"""Errors that the user can fix. The command prints them without a traceback."""

from collections.abc import Iterable
from contextvars import ContextVar
from difflib import get_close_matches

from skewmetric.text import format_list

# How the calling interface spells a dataset parameter: `predict` sets "--" and `compare` "".
# An error or a note can name several parameters, so each is formatted where it is written.
PARAMETER_PREFIX = ContextVar("PARAMETER_PREFIX", default="dataset.")


class InputError(ValueError):
    """A parameter or a file is invalid. The message names the cause and the fix."""


class DatasetUnavailableError(InputError):
    """A dataset is not on this machine. The message says how to get it."""


class RunError(RuntimeError):
    """A run stopped early, or some evaluations failed. Finished evaluations are in the store."""


def format_parameter(name: str) -> str:
    """Return the dataset parameter `name` as the calling interface spells it."""
    return PARAMETER_PREFIX.get() + name


def build_choice_error(kind: str, value: object, choices: Iterable[str]) -> InputError:
    """Return the error for a `value` that is not among the `choices` of a `kind` of thing."""
    names = list(choices)
    matches = get_close_matches(str(value), names, n=1)
    hint = f" Did you mean {matches[0]!r}?" if matches else ""
    return InputError(f"Unknown {kind} {value!r}.{hint} Choose from: {format_list(names, 200)}.")


def build_missing_extra_error(feature: str, extra: str) -> InputError:
    """Return the error for a `feature` whose optional dependencies, `extra`, are not installed."""
    return InputError(
        f'{feature} needs the {extra} extra. In the cloned directory, run: pip install ".[{extra}]"'
    )
