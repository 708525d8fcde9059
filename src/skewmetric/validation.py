"""Parameter checks. Each raises an `InputError` that names the parameter and its value."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from skewmetric.errors import InputError, build_choice_error


def check_integer(name: str, value: Any, minimum: int, maximum: float = math.inf) -> None:
    """Require an integer in [`minimum`, `maximum`]."""
    if not (_is_finite(value) and isinstance(value, Integral) and minimum <= int(value) <= maximum):
        raise _build_error(name, value, f"an integer >= {minimum}", maximum)


def check_number(
    name: str, value: Any, minimum: float, maximum: float = math.inf, *, exclusive: bool = False
) -> None:
    """Require a finite number in [`minimum`, `maximum`], and not `minimum` if `exclusive`."""
    if not (_is_finite(value) and minimum <= value <= maximum) or (exclusive and value == minimum):
        operator = ">" if exclusive else ">="
        raise _build_error(name, value, f"a number {operator} {minimum:g}", maximum)


def check_fraction(name: str, value: Any) -> None:
    """Require a number in the open interval (0, 1)."""
    if not (_is_finite(value) and 0 < value < 1):
        raise _build_error(name, value, "a number > 0 and < 1")


def check_boolean(name: str, value: Any) -> None:
    """Require True or False."""
    if not isinstance(value, bool | np.bool_):
        raise _build_error(name, value, "true or false")


def check_choice(name: str, value: Any, choices: Iterable[str]) -> None:
    """Require one of `choices`."""
    if value not in (names := list(choices)):
        raise build_choice_error(name, value, names)


def _is_finite(value: Any) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return is_number and -math.inf < value < math.inf


def _build_error(name: str, value: Any, expected: str, maximum: float = math.inf) -> InputError:
    upper_bound = f" and <= {maximum}" if maximum < math.inf else ""
    return InputError(f"{name} must be {expected}{upper_bound}, got {value!r}.")
