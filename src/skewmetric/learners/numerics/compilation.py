"""Compile kernels with Numba, with a disk cache that follows their dependencies."""

from collections.abc import Callable
from typing import Any

from numba import njit

from skewmetric.hashing import hash_source


def compile_kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator like ``numba.njit(cache=True, nogil=True, **options)``.

    Numba invalidates its cache only when the kernel's own file changes, so it would keep the old
    code of a callee or constant from another module. It names cache files after `__qualname__`,
    so appending the digest of the module's dependencies makes such an edit a cache miss.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{hash_source(function.__module__)[:12]}"
        return njit(cache=True, nogil=True, **options)(function)

    return decorate
