"""Process tiles on as many threads as threadpoolctl currently allows BLAS.

The tiles and the order of their results are independent of the thread count, and so is a fit.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, reduce
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

_MIN_PARALLEL_OPERATIONS = 200_000_000  # multiplications

# The BLAS thread count is process-wide, so nested and concurrent fits share one limit.
_lock = Lock()
_active_limit = ExitStack()
_reference_count = 0
_allowed_threads = 1


@cache
def _get_blas_controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy bundles a second BLAS, which must be loaded first.

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def limit_blas_threads() -> Iterator[int]:
    """Limit BLAS to one thread, and yield its previous thread count."""
    global _reference_count, _allowed_threads
    with _lock:
        if _reference_count == 0:
            _allowed_threads = min(
                (pool.num_threads for pool in _get_blas_controller().lib_controllers), default=1
            )
            _active_limit.enter_context(_get_blas_controller().limit(limits=1))
        _reference_count += 1
    try:
        yield _allowed_threads
    finally:
        with _lock:
            _reference_count -= 1
            if _reference_count == 0:
                _active_limit.close()


def split_rows(n_rows: int, size: int) -> list[slice]:
    """Split `range(n_rows)` into slices of at most `size` rows."""
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def map_tiles[Tile, Result](
    function: Callable[[Tile], Result], tiles: Sequence[Tile]
) -> Generator[Result]:
    """Lazily apply `function` to each tile in a thread pool, buffering few results.

    Parameters
    ----------
    function : callable
        Should spend its time in BLAS or in kernels that release the GIL.
    tiles : sequence
        A single tile is processed in the calling thread.

    Yields
    ------
    object
        ``function(tile)``, in the order of `tiles`.
    """
    with limit_blas_threads() as thread_count:
        if min(thread_count, len(tiles)) <= 1:
            yield from map(function, tiles)
            return
        with ThreadPoolExecutor(thread_count) as executor:
            yield from executor.map(function, tiles, buffersize=2 * thread_count)


def multiply_matrices(
    left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    """Return `left @ right`, on several threads if it is large."""
    if left.size * right.shape[1] < _MIN_PARALLEL_OPERATIONS:
        return np.matmul(left, right, out=out)
    if out is None:
        out = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    list(
        map_tiles(
            lambda rows: np.matmul(left[rows], right, out=out[rows]), _split_in_eight(len(left))
        )
    )
    return out


def compute_gram_matrix(X: np.ndarray) -> np.ndarray:
    """Return `X.T @ X`, on several threads if it is large."""
    # Each tile allocates a full-size result, which is only worthwhile if `X` is tall.
    if X.size * X.shape[1] < _MIN_PARALLEL_OPERATIONS or len(X) < 4 * X.shape[1]:
        return X.T @ X
    return reduce(np.add, map_tiles(lambda rows: X[rows].T @ X[rows], _split_in_eight(len(X))))


def _split_in_eight(n_rows: int) -> list[slice]:
    return split_rows(n_rows, max(64, -(-n_rows // 8)))
