"""Discover the linear metric learners that skewmetric exports."""

import skewmetric
from skewmetric.learners.base import LinearMetric

_EXPORTS = [getattr(skewmetric, name) for name in skewmetric.__all__ if name[0].isupper()]
CLASSES = [export for export in _EXPORTS if issubclass(export, LinearMetric)]
LEARNERS = [*(learner() for learner in CLASSES), skewmetric.DMBK(solver="paper")]
