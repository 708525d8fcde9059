"""Format numbers and pipelines for display."""

import math

import pandas as pd

from skewmetric.report.columns import PIPELINE_COLUMNS, Pipeline

MISSING = "–"  # noqa: RUF001


def format_p_value(p: float) -> str:
    """Return ``p = 0.031`` or ``p < 0.001``."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def format_mean_std(mean: float, std: float) -> str:
    """Return ``0.912 ± 0.034``, omitting a value that is NaN."""
    if math.isnan(mean):
        return MISSING
    return f"{mean:z.3f}" + ("" if math.isnan(std) else f" ± {std:.3f}")


def format_duration(seconds: float) -> str:
    """Return `seconds` with a unit and at least two significant digits."""
    if math.isnan(seconds):
        return MISSING
    value, unit = (seconds * 1000, "ms") if seconds < 1 else (seconds, "s")
    return f"{value:.{1 if value < 9.95 else 0}f} {unit}"


def format_pipeline_names(frame: pd.DataFrame) -> list[str]:
    """Return the pipeline name of each row of `frame`."""
    return [str(Pipeline(*names)) for names in frame[PIPELINE_COLUMNS].to_numpy()]
