"""Import metric-learn 0.7.0 under current scikit-learn. Import this module before using it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils import check_array, check_X_y, extmath

# metric-learn imports this function, which scikit-learn 1.10 removed.
vars(extmath).setdefault("stable_cumsum", np.cumsum)

import metric_learn  # noqa: E402


def _translate_force_all_finite(check: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `check` to accept the former name of `ensure_all_finite`."""

    def check_input(*args: Any, force_all_finite: bool | str = True, **kwargs: Any) -> Any:
        return check(*args, ensure_all_finite=force_all_finite, **kwargs)

    return check_input


metric_learn.base_metric.stable_cumsum = np.cumsum  # Version 1.9's is deprecated.
metric_learn._util.check_array = _translate_force_all_finite(check_array)
metric_learn._util.check_X_y = _translate_force_all_finite(check_X_y)
