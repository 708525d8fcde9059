"""SVG paths for the charts of report.html, with coordinates from 0 to 100."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewmetric.report.analysis.per_class import compute_precision_recall
from skewmetric.report.figures import COLORS

_MAX_CURVE_STEPS = 100
_MAX_POINTS = 800
# Circle, square, triangle and diamond, centered on the current point.
_MARKERS = (
    "m-1.1 0a1.1 1.1 0 1 0 2.2 0a1.1 1.1 0 1 0-2.2 0",
    "m-1-1h2v2h-2z",
    "m0-1.4 1.3 2.3h-2.6z",
    "m0-1.4 1.4 1.4-1.4 1.4-1.4-1.4z",
)


@dataclass(frozen=True)
class SvgSeries:
    """An SVG path and its legend entry."""

    name: str
    color: str
    path: str
    outline_path: str = ""  # drawn without fill
    marker: str = ""


def build_fold_curve(
    fold_results: pd.DataFrame, label: int, name: str, color: str
) -> SvgSeries | None:
    """Return the precision-recall curve of class `label`, or None without scores or support."""
    is_class = np.concatenate(fold_results["y_true"].tolist()) == label
    if not is_class.any() or any(scores is None for scores in fold_results["class_scores"]):
        return None
    class_scores = np.concatenate([scores[:, label] for scores in fold_results["class_scores"]])
    return build_curve(is_class, class_scores, name, color)


def build_curve(is_class: np.ndarray, class_scores: np.ndarray, name: str, color: str) -> SvgSeries:
    """Return the precision-recall curve of pooled predictions."""
    precision, recall, average_precision = compute_precision_recall(is_class, class_scores)
    indices = np.unique(np.searchsorted(recall, np.linspace(0, 1, _MAX_CURVE_STEPS + 1)[1:]))
    x, y = 100 * recall[indices], 100 * (1 - precision[indices])
    path = f"M0 {y[0]:.1f}" + "".join(map("V{:.1f}H{:.1f}".format, y, x, strict=True))
    return SvgSeries(f"{name} (pooled AP {average_precision:.2f})", color, path)


def build_scatter(
    points: np.ndarray, labels: np.ndarray, test_mask: np.ndarray, groups: dict[str, list[int]]
) -> list[SvgSeries]:
    """Return one series per named group of classes, with the same scale on both axes."""
    coordinates = np.zeros((len(points), 2))
    coordinates[:, : points.shape[1]] = points[:, :2]
    low, high = np.percentile(coordinates, [1, 99], axis=0)
    scale = np.array([84, -84]) / ((high - low).max() or 1)
    coordinates = (50 + (coordinates - (low + high) / 2) * scale).clip(2, 98)

    series = []
    for index, (name, classes) in enumerate(groups.items()):
        indices = np.flatnonzero(np.isin(labels, classes))
        # Subsampling per group retains every row of a rare class.
        indices = indices[:: 1 + len(indices) * len(groups) // _MAX_POINTS]
        marker = _MARKERS[index % len(_MARKERS)]
        train_path, test_path = (
            "".join(f"M{x:.1f} {y:.1f}{marker}" for x, y in coordinates[indices[mask[indices]]])
            for mask in (test_mask == 0, test_mask == 1)
        )
        series.append(SvgSeries(name, COLORS[index], train_path, test_path, marker))
    return series
