"""Cache keys, which change whenever a result could."""

import hashlib
import inspect
import platform
import sys
from functools import cache
from importlib.metadata import version
from types import CodeType
from typing import Any

import cloudpickle
import numpy as np

from skewmetric.hashing import hash_source, list_user_modules

NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn", "imbalanced-learn", "numba")


def compute_cache_key(*values: Any) -> str:
    """Hash settings, arrays, and estimators together with their source code."""
    return hashlib.sha256(repr(_describe_value(values)).encode()).hexdigest()[:32]


@cache
def get_library_versions() -> dict[str, str]:
    """Return the versions of Python and of the libraries that compute results."""
    return {"python": platform.python_version()} | {n: version(n) for n in NUMERICAL_LIBRARIES}


def _describe_value(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float | bytes | np.generic):
        return value
    if isinstance(value, list | tuple):
        return [_describe_value(item) for item in value]
    if isinstance(value, dict):
        return sorted((repr(name), _describe_value(item)) for name, item in value.items())
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
    if inspect.isclass(value) or inspect.isfunction(value):
        # Code defined in a script or notebook has no source module, so its bytecode is hashed.
        if value.__module__ == "__main__" or "<" in value.__qualname__:
            return _hash_pickle(value)
        # A notebook may still run a module as it was before the file was edited.
        loaded_code = [
            _describe_loaded_code(sys.modules[name], name)
            for name in list_user_modules(value.__module__)
        ]
        return value.__module__, value.__qualname__, hash_source(value.__module__), loaded_code
    if hasattr(value, "get_params"):
        # A frozen estimator keeps its fitted state when it is cloned.
        fitted_state = {name: item for name, item in vars(value).items() if name.endswith("_")}
        return _describe_value([type(value), value.get_params(deep=False), fitted_state])
    return _describe_value(type(value)), _hash_pickle(value)


def _describe_loaded_code(value: Any, module: str) -> Any:
    """Describe the bytecode and constants that `module` holds now, without docstrings."""
    if inspect.isfunction(value) and value.__module__ == module:
        code, names, constants = _describe_loaded_code(value.__code__, module)
        defaults = _describe_loaded_code([value.__defaults__, value.__kwdefaults__], module)
        return code, names, [c for c in constants if c != value.__doc__], defaults
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _describe_loaded_code(value.co_consts, module)
    if value is sys.modules[module] or (inspect.isclass(value) and value.__module__ == module):
        members = vars(value).items()
        return _describe_loaded_code(
            {n: m for n, m in members if callable(m) or n[:2] != "__"}, module
        )
    if isinstance(value, dict):
        return [(repr(name), _describe_loaded_code(item, module)) for name, item in value.items()]
    if isinstance(value, list | tuple):
        return [_describe_loaded_code(item, module) for item in value]
    return _describe_value(value) if isinstance(value, str | int | float | np.ndarray) else None


def _hash_pickle(value: Any) -> bytes:
    return hashlib.sha256(cloudpickle.dumps(value)).digest()
