"""Fit one learner with several parameter sets, caching their common intermediate results."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone

from skewmetric.learners.base import LinearMetric
from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.training_set import TrainingSet


class PathMixin(BaseEstimator, ABC):
    """Adds `fit_path` to an estimator that implements `_fit`."""

    standardize: bool

    @abstractmethod
    def _fit(self, X: ArrayLike, y: Any, cache: FitCache) -> Self:
        """Fit, and store in `cache` the results that other parameter sets can reuse."""

    def fit_path(self, X: ArrayLike, y: Any, settings: Sequence[dict[str, Any]]) -> Iterator[Self]:
        """Fit one clone per parameter set, reusing eigendecompositions and neighbor searches.

        Parameters
        ----------
        X, y : array-like
            As in `fit`.
        settings : sequence of dict
            The parameters to override in each clone.

        Yields
        ------
        estimator
            Equal to ``clone(self).set_params(**parameters).fit(X, y)``.
        """
        cache = FitCache()
        for parameters in settings:
            yield clone(self).set_params(**parameters)._fit(X, y, cache)


class PathMetric(LinearMetric, PathMixin):
    """A linear metric whose `_learn` accepts the cache of `fit_path`."""

    @abstractmethod
    def _learn(
        self, X: np.ndarray, labels: np.ndarray, cache: FitCache | None = None
    ) -> np.ndarray:
        """Return the map, as `LinearMetric._learn` does."""

    def _call_learn(self, training: TrainingSet, cache: FitCache) -> np.ndarray:
        return self._learn(training.X, training.labels, cache)
