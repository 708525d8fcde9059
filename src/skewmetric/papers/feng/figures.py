"""Panels of scores, with one row per learner."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skewmetric.papers.feng.methods import COMPETITORS, LEGEND, get_display_name
from skewmetric.report.escape import escape_plot_label
from skewmetric.report.figures import COLORS, FigureSpec

_LEARNER_COLORS = dict.fromkeys(COMPETITORS, COLORS[-1]) | dict.fromkeys(
    ["dmbk_paper", "dmbk_start", "dmbk"], COLORS[0]
)


def plot_score_panels(
    data: pd.DataFrame, row_key: str | None, column_key: str, subject: str, has_maxima: bool = False
) -> list[FigureSpec]:
    """Plot the output of `aggregate_repeats`, with a panel per `row_key` and `column_key` value."""
    if data.empty:
        return []
    learners, titles = list(data["learner"].unique()), list(data[column_key].unique())
    groups = list(data.groupby(row_key, sort=False)) if row_key else [("", data)]

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(groups), len(titles), sharex=True, sharey=True, squeeze=False)
        for axes_row, (label, group) in zip(grid, groups, strict=True):
            for axes, title in zip(axes_row, titles, strict=True):
                rows = group[group[column_key] == title].set_index("learner").reindex(learners)
                _draw_panel(axes, rows, has_maxima)
                axes.set_title(escape_plot_label(f"{label}, {title}" if label else title))
        labels = [escape_plot_label(get_display_name(learner)) for learner in learners]
        grid[0, 0].set_yticks(range(len(learners)), labels)
        grid[0, 0].set_ylim(len(learners) - 0.4, -0.6)

    note = "Dots are means over repeats, and lines are ± one standard deviation."
    note += " Triangles are the maximum over repeats." * has_maxima
    size = (1.3 + 1.75 * len(titles), len(groups) * (0.7 + 0.2 * len(learners)))
    return [FigureSpec("figure", f"The metrics on {subject}", draw, size, f"{note} {LEGEND}")]


def _draw_panel(axes: Axes, rows: pd.DataFrame, has_maxima: bool) -> None:
    y = range(len(rows))
    colors = [_LEARNER_COLORS.get(learner, COLORS[1]) for learner in rows.index]
    mean, std = rows["mean"], rows["sd"].fillna(0)
    axes.hlines(y, mean - std, mean + std, colors, alpha=0.5)
    axes.scatter(mean, y, 22, colors, zorder=3)
    if has_maxima:
        axes.scatter(rows["maximum"], y, 20, "none", marker=">", edgecolors=colors, zorder=3)
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    axes.grid()
