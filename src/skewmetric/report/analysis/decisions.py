"""The calibration and the operating point of one pipeline, from its out-of-fold predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from skewmetric.calibration import Calibrator, fit_calibrator
from skewmetric.report.analysis.predictions import PredictionBatch, batch_predictions
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.threshold import DecisionTarget
from skewmetric.report.columns import PIPELINE_COLUMNS, Pipeline
from skewmetric.report.stats import ALPHA

_BIN_COUNT = 10


class Proportion(NamedTuple):
    """A fraction of rows, and its 95% interval."""

    value: float
    low: float
    high: float


class OperatingPoint(NamedTuple):
    """The outcome of a decision rule. An alert is a row that is predicted positive."""

    precision: Proportion
    recall: Proportion
    alert_rate: Proportion


@dataclass(frozen=True, eq=False)
class Decisions:
    """The predictions of one pipeline, with one batch for each repeat.

    `calibrator` and `threshold` use all predictions, and belong in a saved model. Everything that
    evaluates them is cross-fitted.
    """

    batches: list[PredictionBatch]
    target: DecisionTarget | None

    @property
    def positive(self) -> list[int]:
        """The indices of the positive classes."""
        return list(self.batches[0].positive)

    @cached_property
    def is_positive(self) -> np.ndarray:
        """Whether the true class of each prediction is positive."""
        return np.concatenate([np.isin(batch.y_true, self.positive) for batch in self.batches])

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Each prediction's cross-fitted probability of being positive."""
        return np.concatenate([self._sum_positive(batch.probabilities) for batch in self.batches])

    @cached_property
    def calibrator(self) -> Calibrator:
        """The calibrator of all predictions."""
        y = np.concatenate([batch.y_true for batch in self.batches])
        has_probabilities = np.all([batch.has_probabilities for batch in self.batches], axis=0)
        return fit_calibrator(self._class_scores, y, has_probabilities)

    def find_threshold(self) -> float | None:
        """Return the threshold for `target`, or None without one. Raise if it is unreachable."""
        if self.target is None:
            return None
        probabilities = self._sum_positive(
            self.calibrator.compute_probabilities(self._class_scores)
        )
        return self.target.find_threshold(probabilities, self.is_positive, len(self.batches))

    def estimate_operating_point(self) -> OperatingPoint:
        """Evaluate the threshold for `target`, or else the pipeline's own predictions."""
        alerts = np.concatenate(list(map(self._predict_alerts, self.batches)))
        return OperatingPoint(
            precision=self._estimate_proportion(self.is_positive, alerts),
            recall=self._estimate_proportion(alerts, self.is_positive),
            alert_rate=self._estimate_proportion(alerts, np.full(len(alerts), True)),
        )

    def compute_reliability(self) -> pd.DataFrame:
        """Compare `probabilities` with the observed rate, in ten bins of equal width."""
        bin_ids = np.searchsorted(np.arange(1, _BIN_COUNT) / _BIN_COUNT, self.probabilities)
        rows = [
            (
                mask.sum() / len(self.batches),
                self.probabilities[mask].mean(),
                *self._estimate_proportion(self.is_positive, mask),
            )
            for mask in (bin_ids == index for index in np.unique(bin_ids))
        ]
        return pd.DataFrame(rows, columns=["rows", "predicted", "observed", "low", "high"])

    @property
    def _class_scores(self) -> np.ndarray:
        return np.hstack([b.class_scores for b in self.batches if b.class_scores is not None])

    def _sum_positive(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities[0][:, self.positive].sum(axis=1)

    def _predict_alerts(self, batch: PredictionBatch) -> np.ndarray:
        alerts = np.isin(batch.y_pred[0], self.positive)
        if self.target and batch.class_scores is not None:
            is_positive = np.isin(batch.y_true, self.positive)
            for mask, calibrator in batch.cross_fitted_calibrators:
                values = self._sum_positive(calibrator.compute_probabilities(batch.class_scores))
                alerts[mask] = values[mask] >= self.target.find_threshold(
                    values[~mask], is_positive[~mask], is_strict=False
                )
        return alerts

    def _estimate_proportion(self, successes: np.ndarray, mask: np.ndarray) -> Proportion:
        """Return Wilson's interval, in which a group and the repeats of a row count once."""
        if not mask.any():
            return Proportion(np.nan, np.nan, np.nan)
        group_ids = np.concatenate([batch.group_ids for batch in self.batches])
        sizes = np.unique_counts(group_ids[mask]).counts.astype(float)
        ratio = ndtri(1 - ALPHA / 2) ** 2 * (sizes @ sizes) / sizes.sum() ** 2
        value = float(successes[mask].mean())
        half_width = np.sqrt(ratio * value * (1 - value) + ratio**2 / 4)
        bounds = (value + ratio / 2 + np.array([-half_width, half_width])) / (1 + ratio)
        return Proportion(value, *bounds.clip([0, value], [value, 1]).tolist())


def collect_decisions(
    results: Results, pipeline: Pipeline, fold_results: pd.DataFrame | None = None
) -> Decisions | None:
    """Collect the predictions of `pipeline` on one dataset and protocol.

    Parameters
    ----------
    results : Results
    pipeline : Pipeline
    fold_results : DataFrame, optional
        The dataset's rows of `results.selected_results`. The default is all rows.

    Returns
    -------
    Decisions or None
        None if no class scores were stored, or there is only one test row.
    """
    rows = results.selected_results if fold_results is None else fold_results
    rows = rows.groupby(PIPELINE_COLUMNS).get_group(pipeline)
    batches = list(batch_predictions(rows, rows["repeat"].to_numpy()))
    if any(batch.class_scores is None or len(batch.y_true) < 2 for batch in batches):
        return None
    return Decisions(batches, results.decision_target)


def compute_calibration_error(reliability: pd.DataFrame) -> float:
    """Return the expected calibration error of the result of `Decisions.compute_reliability`."""
    errors = (reliability["predicted"] - reliability["observed"]).abs()
    return float(np.average(errors, weights=reliability["rows"]))
