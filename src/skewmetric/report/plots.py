"""Figures that compare methods."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from skewmetric.report.analysis.ranking import Ranking
from skewmetric.report.analysis.scores import SCORES, get_score_range
from skewmetric.report.escape import escape_plot_label
from skewmetric.report.figures import COLORS, FigureSpec, get_series_style
from skewmetric.report.stats import ALPHA, compute_ranks, wilcoxon_holm
from skewmetric.text import format_count

_MAX_PIPELINES = 15


def plot_ranking(ranking: Ranking, score: str) -> FigureSpec:
    """Plot the mean and standard deviation of the top pipelines and of the best baseline."""
    baselines = ranking.baselines
    pipelines = list(dict.fromkeys(ranking.pipelines[:_MAX_PIPELINES] + baselines[:1]))
    rows = ranking.frame.loc[pipelines]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        y = np.arange(len(pipelines))
        colors = [COLORS[1 if pipeline in baselines else 0] for pipeline in pipelines]
        mean, std = rows[score], rows[f"{score}_sd"].fillna(0)
        low, high = np.clip([mean - std, mean + std], *get_score_range(score))
        axes.hlines(y, low, high, colors, alpha=0.45)
        axes.scatter(mean, y, 26, colors, zorder=3)
        axes.set_yticks(y, map(escape_plot_label, pipelines))
        axes.set(xlabel=SCORES[score], ylim=(len(pipelines) - 0.4, -0.6))
        axes.tick_params(left=False)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")

    note = "Mean and one standard deviation." + " Orange: no learned metric." * bool(baselines)
    size = (6.5, 0.7 + 0.23 * len(pipelines))
    return FigureSpec("ranking", "Highest-ranked pipelines", draw, size, note)


def find_cliques(p_values: np.ndarray) -> list[tuple[int, int]]:
    """Return the maximal inclusive index ranges in which no pair differs significantly."""
    cliques: list[tuple[int, int]] = []
    last = 0
    for first in range(len(p_values)):
        last = max(last, first)
        while last + 1 < len(p_values) and (p_values[last + 1, first : last + 1] >= ALPHA).all():
            last += 1
        if last > first and (not cliques or last > cliques[-1][1]):
            cliques.append((first, last))
    return cliques


def plot_critical_difference(scores: pd.DataFrame) -> FigureSpec:
    """Plot the average ranks of methods (columns) over datasets (rows), with their cliques."""
    average_ranks = compute_ranks(scores).mean().sort_values(kind="stable")
    cliques = find_cliques(wilcoxon_holm(scores[average_ranks.index]).to_numpy())
    method_count = len(average_ranks)
    left_count = (method_count + 1) // 2
    label_offset = 0.5 + 0.4 * len(cliques)  # the bars lie between the axis and the labels

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for index, (method, rank) in enumerate(average_ranks.items()):
            is_left = index < left_count
            x = 1 if is_left else method_count
            y = label_offset + (index if is_left else method_count - 1 - index)
            axes.plot([rank, rank, x], [0, y, y], color=COLORS[-1], linewidth=0.8)
            axes.annotate(
                f"{escape_plot_label(method)} ({rank:.2f})",
                (x, y),
                xytext=(-4 if is_left else 4, 0),
                textcoords="offset points",
                ha="right" if is_left else "left",
                va="center",
            )
        for index, bounds in enumerate(cliques):
            axes.plot(average_ranks.iloc[list(bounds)], [0.35 + 0.4 * index] * 2, COLORS[0], lw=3)
        ylim = (label_offset + left_count - 0.5, 0)
        axes.set(xlim=(0.97, method_count + 0.03), ylim=ylim, yticks=[])
        axes.set_xticks(range(1, method_count + 1, 1 + method_count // 16))
        axes.set_xlabel("Average rank (1 is best)")
        axes.xaxis.set(ticks_position="top", label_position="top")
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set_visible(True)

    note = (
        f"Average ranks over {format_count(len(scores), 'source table')}. A bar joins methods that "
        "do not differ significantly (Wilcoxon's test at 5%, Holm's correction over all pairs)."
    )
    size = (7.5, 0.7 + 0.24 * (label_offset + left_count))
    return FigureSpec("critical_difference", "Critical-difference diagram", draw, size, note)


def plot_score_against_time(
    scores: pd.Series, fit_times: pd.Series, reference_scores: dict[str, float], score_label: str
) -> FigureSpec:
    """Plot each learner's score against its fit time, with `reference_scores` as lines."""
    all_scores = pd.concat([scores, pd.Series(reference_scores, dtype=float)])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xscale="log", xlabel="Fit time (seconds)", ylabel=score_label)
        styles = {name: get_series_style(index) for index, name in enumerate(scores.index)}
        for name, style in styles.items():
            axes.plot(fit_times[name], scores[name], zorder=3, **style)
        for score in reference_scores.values():
            axes.axhline(score, color="black", linestyle="--", linewidth=0.9)
        exponents = np.log10(axes.get_xlim())
        _, x_max = axes.set_xlim(10 ** np.floor(exponents[0]), 10 ** np.ceil(exponents[1]))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelbottom=False)
        # Labels are evenly spaced outside the axes, so they cannot overlap.
        for index, (name, score) in enumerate(all_scores.sort_values(kind="stable").items()):
            y = (index + 0.5) / len(all_scores)
            if name not in reference_scores:
                axes.plot(1.08, y, transform=axes.transAxes, clip_on=False, **styles[name])
                axes.plot([fit_times[name], x_max], [score] * 2, "#CCCCCC", lw=0.6, scalex=False)
            axes.text(1.105, y, escape_plot_label(name), transform=axes.transAxes, va="center")
            axes.annotate(
                "",
                (x_max, score),
                xytext=(1.08, y),
                textcoords="axes fraction",
                annotation_clip=False,
                zorder=1,
                arrowprops={"arrowstyle": "-", "color": "#CCCCCC", "lw": 0.6, "shrinkB": 0},
            )

    note = "The upper left is best. Dashed lines: no learned metric."
    size = (7.0, max(3.4, 0.8 + 0.2 * len(all_scores)))
    return FigureSpec("quality_against_time", "Score against fit time", draw, size, note)


def plot_pipeline_summary(
    scores: pd.DataFrame, times: pd.Series, is_baseline: np.ndarray
) -> FigureSpec:
    """Plot one panel per column of `scores`, and one for `times`, with a row per pipeline."""

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, scores.shape[1] + 1, sharey=True)
        y = np.arange(len(scores))
        colors = [COLORS[int(value)] for value in is_baseline]
        columns = [*scores.items(), ("Fit and predict (seconds)", times)]
        for axes, (label, values) in zip(panels, columns, strict=True):
            axes.scatter(values, y, 26, colors, zorder=3)
            axes.set_xlabel(label)
            axes.tick_params(left=False)
            axes.spines["left"].set_visible(False)
            axes.grid()
        panels[0].set_yticks(y, map(escape_plot_label, scores.index))
        panels[0].set_ylim(len(scores) - 0.4, -0.6)
        panels[-1].set_xscale("log")
        panels[-1].xaxis.set_major_formatter("{x:g}")
        panels[-1].tick_params(which="minor", labelbottom=False)

    size = (8.5, 0.7 + 0.25 * len(scores))
    return FigureSpec("pipelines", "Scores and times", draw, size, "Orange: no learned metric.")
