"""One table, and plots, for all jobs of a sweep."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES, get_score_range
from skewmetric.report.columns import PIPELINE_COLUMNS, RESULT_KEY_COLUMNS
from skewmetric.report.escape import escape_plot_label
from skewmetric.report.figures import FigureSpec, get_series_style
from skewmetric.report.formatting import format_duration
from skewmetric.report.overview.tables import FOLD_STATISTICS_NOTE, format_score_columns
from skewmetric.report.stats import t_test
from skewmetric.report.tables import Table

_MAX_PANELS, _MAX_SERIES, _MAX_TICKS = 9, 16, 10


def summarize_sweep(results: Results) -> tuple[list[Table], list[FigureSpec]]:
    """Return the table and the plots, or empty lists if no value was swept."""
    entries = results.selected_results.drop_duplicates(RESULT_KEY_COLUMNS)
    frame = results.summary.merge(entries[[*RESULT_KEY_COLUMNS, "base_key", "swept_values"]])
    swept_values = frame.pop("swept_values")
    keys = list(dict.fromkeys(key for values in swept_values for key in values))
    if not keys:
        return [], []
    frame = frame.merge(compute_intervals(results))
    frame[RESULT_KEY_COLUMNS] = frame.pop("base_key").tolist()
    for position, key in enumerate(keys, start=len(RESULT_KEY_COLUMNS)):
        column = [_normalize_value(v[key]) if key in v else None for v in swept_values]
        frame.insert(position, key, pd.Series(column, dtype=object))
    figures = [plot_curves(frame, keys, results.score)]
    if len(keys) == 2 and frame[keys].notna().all(axis=1).any():
        figures.append(_plot_heat_map(frame, keys, results.score))
    return [_build_table(frame, keys, results.score)], figures


def compute_intervals(results: Results) -> pd.DataFrame:
    """Return `low` and `high`: each mean score's 95% interval, corrected for overlapping splits."""
    rows = []
    for key, folds in results.estimates.groupby(RESULT_KEY_COLUMNS, sort=False):
        interval = t_test(folds[results.score], folds["n_test"].sum() / folds["n_train"].sum())
        maximum = get_score_range(results.score)[1]
        high = (
            min(interval.high, maximum) if folds[results.score].max() <= maximum else interval.high
        )
        rows.append((*key, interval.low, high))
    return pd.DataFrame(rows, columns=[*RESULT_KEY_COLUMNS, "low", "high"])


def _normalize_value(value: Any) -> Any:
    return value if isinstance(value, Real) and not isinstance(value, bool) else str(value)


def _list_varying_columns(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    return [column for column in columns if frame[column].nunique() > 1]


def _build_table(frame: pd.DataFrame, keys: list[str], score: str) -> Table:
    names = frame[_list_varying_columns(frame, RESULT_KEY_COLUMNS)].rename(columns=str.capitalize)
    names[keys] = frame[keys].map(lambda value: "" if value is None else str(value))
    scores = format_score_columns(frame, [score, "balanced_accuracy", "accuracy"])
    display_frame = names.assign(**scores)
    display_frame["Fit time"] = frame["fit_time"].map(format_duration)
    if not frame["complete"].all():
        display_frame["All folds"] = frame["complete"]
    return Table("sweep", "Sweep", frame, FOLD_STATISTICS_NOTE, display_frame)


def plot_curves(frame: pd.DataFrame, keys: list[str], score: str) -> FigureSpec:
    """Plot `score` against the key with the most values, with one panel per dataset.

    `frame` has the columns of `Results.summary` and `compute_intervals`, and one for each of
    `keys`, which is None where the key does not apply.
    """
    x_key = max(keys, key=lambda key: frame[key].nunique())
    series_keys = [key for key in keys if key != x_key]
    steps = _list_varying_columns(frame, PIPELINE_COLUMNS)

    def format_series_name(row: dict[str, Any]) -> str:
        values = [f"{k.split('.')[-1]}={row[k]}" for k in series_keys if row[k] is not None]
        return ", ".join([*(row[step] for step in steps), *values]) or row["learner"]

    frame = frame.assign(
        series=[format_series_name(row) for row in frame.to_dict("records")],
        panel=frame[["dataset", *_list_varying_columns(frame, ["protocol"])]].agg(
            ", ".join, axis=1
        ),
    )
    frame.loc[~frame["complete"], score] = np.nan
    panels, series_names = list(frame["panel"].unique()), list(frame["series"].unique())
    note = "Mean over folds, with its 95% interval (corrected resampled t)."
    if len(panels) > _MAX_PANELS or len(series_names) > _MAX_SERIES:
        note += " Only the first settings are plotted; the table has all."
    panels, series_names = panels[:_MAX_PANELS], series_names[:_MAX_SERIES]
    row_count, column_count = _get_grid_shape(len(panels))

    def draw(figure: Figure) -> None:
        handles = {}
        for i, panel in enumerate(panels):
            axes = figure.add_subplot(row_count, column_count, i + 1)
            positions = _configure_x_axis(axes, x_key, list(frame[x_key].dropna().unique()))
            for j, name in enumerate(series_names):
                rows = frame[(frame["panel"] == panel) & (frame["series"] == name)]
                if len(rows):
                    rows = rows.assign(x=rows[x_key].map(positions.get)).sort_values("x")
                    handles[name] = _draw_series(axes, rows, score, j)
            y_label = "" if i % column_count else SCORES[score]
            axes.set(title=escape_plot_label(panel), ylabel=y_label)
            axes.grid(axis="y")
        figure.legend(handles.values(), map(escape_plot_label, handles), loc="outside right upper")

    size = (3.6 + 2.9 * column_count, max(0.9 + 2.4 * row_count, 0.22 * len(series_names)))
    return FigureSpec("sweep", f"{SCORES[score]} against {x_key}", draw, size, note)


def _plot_heat_map(frame: pd.DataFrame, keys: list[str], score: str) -> FigureSpec:
    """Plot `score` against both `keys`, with one panel per dataset and pipeline."""
    frame = frame.dropna(subset=keys).assign(**{score: frame[score].where(frame["complete"])})
    y_key, x_key = sorted(keys, key=lambda key: frame[key].nunique())
    x_values, y_values = (_sort_values(list(frame[key].unique())) for key in (x_key, y_key))
    title_columns = _list_varying_columns(frame, RESULT_KEY_COLUMNS) or ["dataset"]
    panels = list(frame.groupby(title_columns, sort=False))
    note = "Mean over folds. Each panel has its own color scale."
    if len(panels) > _MAX_PANELS:
        note += " Only the first settings are plotted; the table has all."
    panels = panels[:_MAX_PANELS]
    row_count, column_count = _get_grid_shape(len(panels))

    def draw(figure: Figure) -> None:
        for index, (names, rows) in enumerate(panels):
            axes = figure.add_subplot(row_count, column_count, index + 1)
            scores = dict(
                zip(map(tuple, rows[[x_key, y_key]].to_numpy()), rows[score], strict=True)
            )
            grid = np.array([[scores.get((x, y), np.nan) for x in x_values] for y in y_values])
            mesh = axes.pcolormesh(grid)
            if max(grid.shape) > _MAX_TICKS:
                figure.colorbar(mesh, ax=axes)
            else:
                for y, x in np.argwhere(np.isfinite(grid)):
                    color = "white" if np.asarray(mesh.norm(grid[y, x])) > 0.6 else "black"
                    label = f"{grid[y, x]:.3f}"
                    axes.text(x + 0.5, y + 0.5, label, c=color, ha="center", va="center", size=8)
            for axis, key, values in ((axes.xaxis, x_key, x_values), (axes.yaxis, y_key, y_values)):
                ticks = np.arange(0, len(values), math.ceil(len(values) / _MAX_TICKS))
                axis.set_ticks(ticks + 0.5, [escape_plot_label(values[i]) for i in ticks])
                axis.set_label_text(escape_plot_label(key))
            axes.set_title(escape_plot_label(", ".join(names)))

    width = max(3.0, 1.0 + 0.5 * min(len(x_values), _MAX_TICKS))
    size = (width * column_count, (1.2 + 0.3 * min(len(y_values), _MAX_TICKS)) * row_count)
    title = f"{SCORES[score]} against {x_key} and {y_key}"
    return FigureSpec("sweep_heat_map", title, draw, size, note)


def _sort_values(values: list[Any]) -> list[Any]:
    return sorted(values) if all(isinstance(value, Real) for value in values) else values


def _get_grid_shape(panel_count: int) -> tuple[int, int]:
    column_count = 2 if panel_count == 4 else min(panel_count, 3)
    return math.ceil(panel_count / column_count), column_count


def _configure_x_axis(axes: Axes, key: str, values: list[Any]) -> dict[Any, float]:
    """Set the scale, ticks and label, and return the coordinate of each value."""
    positions = {value: float(index) for index, value in enumerate(values)}
    is_numeric = all(isinstance(value, Real) for value in values)
    if is_numeric:
        values = sorted(values)
        positions = {value: value for value in values}
        min_positive = min((value for value in values if value > 0), default=np.inf)
        if min_positive <= values[-1] and (key.endswith("lam") or values[-1] >= 100 * min_positive):
            if values[0] > 0:
                axes.set_xscale("log")
            else:
                axes.set_xscale("symlog", linthresh=min_positive)
    axes.minorticks_off()
    if len(values) <= _MAX_TICKS or not is_numeric:
        axes.set_xticks([positions[value] for value in values], map(escape_plot_label, values))
    axes.set_xlabel(escape_plot_label(key))
    return positions


def _draw_series(axes: Axes, rows: pd.DataFrame, score: str, index: int) -> Artist:
    style = get_series_style(index)
    if rows["x"].isna().all():  # the swept key does not apply to this pipeline
        return axes.axhline(rows[score].iloc[0], color=style["color"], linestyle="--")
    low, high = (rows[bound].where(rows[score].notna()) for bound in ("low", "high"))
    axes.fill_between(rows["x"], low, high, color=style["color"], alpha=0.1, lw=0)
    axes.vlines(rows["x"], low, high, style["color"], alpha=0.4, lw=0.8)
    return axes.plot(rows["x"], rows[score], **style)[0]
