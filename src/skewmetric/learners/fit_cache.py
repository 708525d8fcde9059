"""Memoization of the intermediate results that several fits on the same data have in common."""

from collections.abc import Callable, Hashable
from typing import Any

from sklearn.utils import check_random_state

from skewmetric.learners.numerics.sampling import Seed


class FitCache:
    """Intermediate results that fits on the same data can reuse."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

    def get_or_compute[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Return `compute()`, which must depend only on this scope and `key`."""
        if key not in self._values:
            self._values[key] = compute()
        return self._values[key]

    def get_scope(self, *parameters: Hashable) -> FitCache:
        """Return the cache of the results that also depend on `parameters`."""
        return self.get_or_compute(("scope", *parameters), FitCache)

    def get_seed(self, random_state: Seed) -> int:
        """Convert `random_state` to an integer, which can be part of a key."""
        return self.get_or_compute(
            ("seed", random_state), lambda: int(check_random_state(random_state).randint(2**31 - 1))
        )
