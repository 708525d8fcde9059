"""The tables and paragraphs on the selected pipeline: its estimate, threshold and calibration."""

import numpy as np
import pandas as pd

from skewmetric.errors import format_parameter
from skewmetric.report.analysis.decisions import (
    Decisions,
    Proportion,
    compute_calibration_error,
)
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.analysis.unbiased import Selection, TimeOrderCheck
from skewmetric.report.formatting import MISSING
from skewmetric.report.tables import Table
from skewmetric.text import format_list

_ESTIMATE_COLUMNS = ["cv_score", "unbiased_score", "low", "high"]


def describe_estimate(selection: Selection, score: str) -> str:
    """Return the sentence on the score to expect on new rows."""
    if np.isnan(selection.unbiased_score):
        return "There are too few test rows to estimate its score on new rows."
    return f"On new rows, expect {SCORES[score]} {_format_estimate(selection)}."


def describe_time_order(check: TimeOrderCheck, selection: Selection, score: str) -> str:
    """Return the sentences on the score in time order."""
    if check.selection is None or np.isnan(check.selection.unbiased_score):
        return f"{selection.pipeline} could not be scored in the order of {check.column!r}."
    estimate = f"{SCORES[score]} {_format_estimate(check.selection)}"
    if check.ignores_groups:
        estimate += " for groups that may have earlier training rows"
    if check.is_worse:
        return (
            f"On later rows, expect {estimate}: that is the score of {selection.pipeline} in the "
            f"order of {check.column!r}. It is significantly worse than on random splits, which "
            "the rest of this report uses. To select and calibrate in time order, set "
            f"{format_parameter('time')} to {check.column!r}."
        )
    return (
        f"In the order of {check.column!r}, {selection.pipeline} scores {estimate}, which is not "
        "significantly worse."
    )


def list_selection_rows(
    selections: list[Selection], checks: list[TimeOrderCheck], score: str
) -> list[dict]:
    """Return the rows of selection.csv. `checks` are those of a single selection, worst first."""
    rows = [
        {"dataset": s.dataset, "protocol": s.protocol, **s.pipeline._asdict(), "score": score}
        | {name: getattr(s, name) for name in _ESTIMATE_COLUMNS}
        for s in selections
    ]
    if checks and (ordered := checks[0].selection):
        rows[0] |= {
            "time_column": checks[0].column,
            "time_score": ordered.unbiased_score,
            "time_low": ordered.low,
            "time_high": ordered.high,
        }
    return rows


def build_selection_table(
    selections: list[Selection], checks: list[TimeOrderCheck], score: str
) -> Table:
    """List each dataset's best pipeline, with its score before and after the bias correction."""
    display_frame = pd.DataFrame(
        [
            (s.dataset, str(s.pipeline), s.cv_score, s.unbiased_score, _format_range(s.low, s.high))
            for s in selections
        ],
        columns=["Dataset", "Pipeline", "Cross-validated", "Unbiased", "95% interval"],
    )
    data = pd.DataFrame(list_selection_rows(selections, checks, score))
    note = f"{SCORES[score]}, corrected by the bootstrap for selecting the best pipeline."
    title, in_page = "Expected score on new rows", len(selections) > 1
    return Table("selection", title, data, note, display_frame, in_terminal=False, in_page=in_page)


def summarize_decisions(results: Results, decisions: Decisions) -> tuple[list[Table], list[str]]:
    """Return the tables of the calibration and of any operating point, and their paragraphs."""
    classes = results.datasets[results.summary["dataset"].iloc[0]].classes
    positive = format_list(classes[index] for index in decisions.positive)
    reliability = decisions.compute_reliability()
    error = compute_calibration_error(reliability)
    note = (
        f"The cross-fitted probability of {positive} against its observed rate, with 95% "
        f"intervals. The expected calibration error is {error:.3f}."
    )
    table = Table("reliability", "Reliability", reliability, note, in_terminal=False, in_page=False)
    if decisions.target is None:
        return [table], []

    threshold, point = decisions.find_threshold(), decisions.estimate_operating_point()
    alerts = Proportion(*(1000 * value for value in point.alert_rate))
    measures = {
        "precision": ("Precision", point.precision, 3),
        "recall": ("Recall", point.recall, 3),
        "alerts_per_1000": ("Alerts per 1,000 rows", alerts, 1),
    }
    data = pd.DataFrame(
        [(name, *values, threshold) for name, (_, values, _) in measures.items()],
        columns=["measure", *Proportion._fields, "threshold"],
    )
    display_frame = pd.DataFrame(
        [
            (label, _format_value(value, digits), _format_range(low, high, digits))
            for label, (value, low, high), digits in measures.values()
        ],
        columns=["Measure", "Estimate", "95% interval"],
    )
    precision, recall, alert_count = display_frame["Estimate"]
    paragraph = (
        f"For {decisions.target}, predict {positive} at a probability of {threshold:.3g} or more. "
        f"That gives recall {recall}, precision {precision} and {alert_count} alerts per "
        "1,000 rows."
    )
    note = (
        "Each fold is scored with the calibration and the threshold of the other folds. The "
        "ranking and the confusion matrices use each pipeline's own predictions."
    )
    title = f"Operating point for {positive}"
    return [Table("operating_point", title, data, note, display_frame, in_page=False), table], [
        paragraph
    ]


def _format_estimate(selection: Selection) -> str:
    interval = _format_range(selection.low, selection.high)
    return f"{selection.unbiased_score:z.3f} (95% interval {interval})"


def _format_value(value: float, digits: int) -> str:
    return MISSING if np.isnan(value) else f"{value:z.{digits}f}"


def _format_range(low: float, high: float, digits: int = 3) -> str:
    return MISSING if np.isnan(low) else f"{low:z.{digits}f} to {high:z.{digits}f}"
