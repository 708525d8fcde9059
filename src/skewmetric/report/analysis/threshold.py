"""Select the probability above which a row is predicted positive."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import precision_recall_curve

from skewmetric.errors import InputError
from skewmetric.report.analysis.scores import divide
from skewmetric.validation import check_number

# A few correct alerts would satisfy any precision by chance.
_MIN_ALERT_COUNT = 10


@dataclass(frozen=True)
class DecisionTarget:
    """The `decision` settings, of which at least one is set. docs/reports.md describes them."""

    min_recall: float | None = None
    min_precision: float | None = None
    false_negative_cost: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                maximum = np.inf if name == "false_negative_cost" else 1
                check_number(f"decision.{name}", value, 0, maximum, exclusive=True)
        if self.false_negative_cost and (self.min_recall or self.min_precision):
            raise InputError(
                f"{self} contradict each other: the cost determines the threshold by itself. Set "
                "either the cost, or a recall and a precision in (0, 1]."
            )

    def __str__(self) -> str:
        return " and ".join(f"decision.{k}={v}" for k, v in vars(self).items() if v is not None)

    def find_threshold(
        self,
        probabilities: np.ndarray,
        is_positive: np.ndarray,
        repeat_count: int = 1,
        is_strict: bool = True,
    ) -> float:
        """Find the threshold that meets the target on out-of-fold predictions.

        Parameters
        ----------
        probabilities : ndarray of shape (n_predictions,)
            Calibrated probabilities of being positive.
        is_positive : ndarray of shape (n_predictions,)
        repeat_count : int
            The number of predictions for each row.
        is_strict : bool
            If False, an unreachable precision selects the highest reachable one.

        Returns
        -------
        float
            A row is predicted positive if its probability is at least this.

        Raises
        ------
        InputError
            If `is_strict` and no threshold meets the target.
        """
        if self.false_negative_cost:
            return 1 / (1 + self.false_negative_cost)
        if not is_positive.any():
            if is_strict:
                raise InputError(f"{self} is unreachable, because no test row is positive.")
            return np.inf
        precision, recall, thresholds = precision_recall_curve(is_positive, probabilities)
        precision, recall = precision[:-1], recall[:-1]
        is_eligible = np.full(len(thresholds), True)
        if self.min_precision:
            alert_counts = len(probabilities) - np.searchsorted(np.sort(probabilities), thresholds)
            is_eligible = alert_counts >= min(_MIN_ALERT_COUNT * repeat_count, is_positive.sum())
        has_recall = is_eligible & (recall >= (self.min_recall or 0))
        has_precision = is_eligible & (precision >= (self.min_precision or 0))
        if (is_feasible := has_recall & has_precision).any():
            objective = divide(precision * recall, precision + recall, 0)
            if not self.min_precision:
                objective = thresholds
            elif not self.min_recall:
                objective = recall
        elif is_strict:
            message = (
                f"No threshold meets {self} on the out-of-fold predictions. The reachable "
                f"precision{' at that recall' if self.min_recall else ''} is "
                f"{_round_down(is_positive.mean())} to {_round_down(precision[has_recall].max())}"
            )
            if has_precision.any():
                message += (
                    ", and the reachable recall at that precision is at most "
                    f"{_round_down(recall[has_precision].max())}"
                )
            raise InputError(f"{message}. Lower the target; the fits are stored.")
        else:
            is_feasible, objective = has_recall, precision
        index = np.flatnonzero(is_feasible & (objective == objective[is_feasible].max()))[-1]
        # The midpoint is robust to rounding, which matters for the few distinct scores of kNN.
        return float(thresholds[index - 1 : index + 1].mean()) if index else 0.0


def _round_down(value: float) -> str:
    """Format a bound such that it is itself a valid target."""
    return f"{np.floor(value * 1000) / 1000:.3f}"
