"""A reporter that compares whole pipelines with one reference pipeline, over a suite."""

from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.report.analysis.ranking import Ranking, rank_pipelines
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.columns import BASELINE, PIPELINE_COLUMNS, Pipeline
from skewmetric.report.formatting import MISSING, format_duration
from skewmetric.report.plots import plot_critical_difference, plot_pipeline_summary
from skewmetric.report.section import Section
from skewmetric.report.stats import ALPHA, Difference, compute_ranks, t_test, wilcoxon_holm
from skewmetric.report.tables import Table, find_row_maxima
from skewmetric.text import format_count, format_list
from skewmetric.validation import check_choice

_SCORE_NAMES = ("f1_macro", "average_precision")


def compare_with_reference(results: Results, output_directory: Path, reference: str) -> Section:
    """Rank pipelines by macro-F1, average precision and time, relative to a reference.

    Parameters
    ----------
    results : Results
    output_directory : Path
        Unused.
    reference : str
        The name of a pipeline, which omits the sampler `none` and the learner `euclidean`.

    Returns
    -------
    Section
    """
    check_choice("score for this reporter", results.score, _SCORE_NAMES)
    ranking = rank_pipelines(results)
    if reference not in map(_format_name, ranking.pipelines):
        return Section(results.title, [f"Nothing is ranked: {reference} has missing scores."])
    values = _average_by_source_table(results, ranking)
    scores, best = values[results.score], _format_name(ranking.pipelines[0])
    text = [
        f"Over {format_count(len(ranking.included_datasets), 'dataset')} from "
        f"{format_count(len(scores), 'source table')}, {best} has the best mean "
        f"{SCORES[results.score]}: {scores[best].mean():.3f}."
    ]
    summary = pd.DataFrame({SCORES[name]: values[name].mean() for name in _SCORE_NAMES})
    is_baseline = np.array([pipeline.learner == BASELINE for pipeline in ranking.pipelines])
    figures = [plot_pipeline_summary(summary, np.exp(values["log_time"].mean()), is_baseline)]
    if min(scores.shape) > 1:
        text.append(_describe_best_rank(scores))
        figures.append(plot_critical_difference(scores))
    tables = [_build_summary_table(values, results.score, reference)]
    for name in _SCORE_NAMES:
        frame = values[name].reset_index(allow_duplicates=True)
        title, note = f"{SCORES[name]} on each source table", "Bold marks the row maximum."
        bold_cells = find_row_maxima(frame)
        tables.append(Table(name, title, frame, note, bold_cells=bold_cells, in_terminal=False))
    return Section(results.title, text + ranking.describe_exclusions(), tables, figures)


def format_difference(difference: Difference) -> str:
    """Return a mean difference, with its interval in brackets if it has one."""
    interval = (
        "" if np.isnan(difference.low) else f" [{difference.low:+.3f}, {difference.high:+.3f}]"
    )
    return f"{difference.mean:+.3f}{interval}"


def _format_name(pipeline: Pipeline) -> str:
    return str(pipeline).replace(f"{BASELINE} + ", "")


def _average_by_source_table(results: Results, ranking: Ranking) -> dict[str, pd.DataFrame]:
    """Return each score, and the log of the seconds, as source tables by ranked pipelines."""
    rows = results.estimates[results.estimates["dataset"].isin(ranking.included_datasets)]
    rows = rows.assign(log_time=np.log(rows["fit_time"] + rows["predict_time"]))
    groups = rows.groupby(["dataset", *PIPELINE_COLUMNS])
    # The median ignores the fit that loads compiled code.
    means = groups[list(_SCORE_NAMES)].mean().join(groups["log_time"].median()).reset_index()
    means["table"] = [results.datasets[name].source_table for name in means["dataset"]]
    names = list(map(_format_name, ranking.pipelines))
    return {
        column: means.pivot_table(column, "table", PIPELINE_COLUMNS, dropna=False)
        .reindex(columns=ranking.pipelines)
        .set_axis(names, axis=1)
        for column in (*_SCORE_NAMES, "log_time")
    }


def _describe_best_rank(scores: pd.DataFrame) -> str:
    ranks = compute_ranks(scores).mean()
    best = ranks.idxmin()
    p_values = wilcoxon_holm(scores)[best].drop(best)
    return (
        f"{best} has the best average rank, {ranks[best]:.2f}. By Wilcoxon's test with Holm's "
        "correction over all pairs, it differs significantly from "
        f"{format_list(p_values.index[p_values < ALPHA], len(scores.columns)) or 'no other'}."
    )


def _build_summary_table(values: dict[str, pd.DataFrame], score: str, reference: str) -> Table:
    data, display_frame = pd.DataFrame(), pd.DataFrame()
    for name in _SCORE_NAMES:
        frame = values[name]
        differences = [t_test(frame[pipeline] - frame[reference]) for pipeline in frame]
        data[name] = display_frame[SCORES[name]] = frame.mean()
        for field in ("mean", "low", "high"):
            data[f"{name}_difference_{field}"] = [getattr(d, field) for d in differences]
        heading = f"{SCORES[name]} minus {reference}'s"
        display_frame[heading] = list(map(format_difference, differences))
        display_frame.loc[reference, heading] = MISSING
    data["average_rank"] = compute_ranks(values[score]).mean()
    display_frame["Average rank"] = data["average_rank"].map("{:.2f}".format)

    log_times = values["log_time"]
    log_ratios = [t_test(log_times[reference] - log_times[pipeline]) for pipeline in log_times]
    data["time"] = np.exp(log_times.mean())
    for field in ("mean", "low", "high"):
        data[f"speedup_{field}"] = np.exp([getattr(ratio, field) for ratio in log_ratios])
    display_frame["Time"] = data["time"].map(format_duration)
    display_frame["Speedup"] = data["speedup_mean"].map("{:,.1f}x".format)
    note = (
        "Means over source tables. Brackets contain 95% intervals of the paired differences. Time "
        "is fit plus predict for one split, as a geometric mean, with equal thread counts."
    )
    data, display_frame = data.rename_axis("pipeline"), display_frame.rename_axis("Pipeline")
    return Table("pipelines", "Pipelines", data.reset_index(), note, display_frame.reset_index())
