"""In-place LAPACK and BLAS routines that release the GIL, unlike those of `scipy.linalg`."""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from numba.extending import get_cython_function_address


def invert_cholesky_factor(matrix: np.ndarray) -> np.ndarray:
    """Overwrite a positive definite matrix with the upper triangular V whose V V' is its inverse.

    Parameters
    ----------
    matrix : ndarray of shape (n, n)
        C-ordered, float32 or float64.

    Returns
    -------
    ndarray of shape (n, n)
        `matrix`, which now holds V.

    Raises
    ------
    numpy.linalg.LinAlgError
        If `matrix` is not positive definite.
    """
    size, status = len(matrix), np.zeros(1, np.int64)
    _call_routine("lapack", "potrf", matrix.dtype, b"L", size, matrix, size, status)
    if status[0]:
        raise np.linalg.LinAlgError(f"The leading minor of order {status[0]} is not positive.")
    _call_routine("lapack", "trtri", matrix.dtype, b"L", b"N", size, matrix, size, status)
    np.copyto(matrix, 0, where=np.tri(size, k=-1, dtype=bool))
    return matrix


def compute_inverse(factor: np.ndarray) -> np.ndarray:
    """Return V V' for the upper triangular `factor` V, which is overwritten."""
    size, status = len(factor), np.zeros(1, np.int64)
    _call_routine("lapack", "lauum", factor.dtype, b"L", size, factor, size, status)
    inverse = factor + factor.T
    np.fill_diagonal(inverse, factor.diagonal())
    return inverse


def multiply_triangular(rows: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """Overwrite `rows` with ``rows @ factor``, for an upper triangular `factor` of their dtype."""
    size, one = len(factor), np.ones(1, rows.dtype)
    options = b"L", b"L", b"N", b"N"
    _call_routine(
        "blas", "trmm", rows.dtype, *options, size, len(rows), one, factor, size, rows, size
    )
    return rows


def _call_routine(library: str, name: str, dtype: np.dtype, *arguments: Any) -> None:
    """Pass each argument by reference. Fortran reads a C-ordered matrix as its transpose."""
    arrays = [np.asarray(argument) for argument in arguments]
    if any(a.ndim == 2 and (a.dtype != dtype or not a.flags.c_contiguous) for a in arrays):
        raise ValueError(f"{name} needs C-ordered matrices of dtype {dtype}.")
    routine = _load_routine(library, {"f": "s", "d": "d"}[dtype.char] + name, len(arrays))
    routine(*(array.ctypes.data for array in arrays))


@cache
def _load_routine(library: str, name: str, argument_count: int) -> Any:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * argument_count)(address)
