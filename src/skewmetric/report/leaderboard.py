"""Reporters that rank learners over a suite of datasets."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.report.analysis.ranking import Ranking, rank_pipelines
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.analysis.significance import describe_friedman_test
from skewmetric.report.columns import BASELINE, NO_SAMPLER, PIPELINE_COLUMNS, Pipeline
from skewmetric.report.competitors import format_difference
from skewmetric.report.formatting import MISSING, format_duration
from skewmetric.report.plots import plot_critical_difference, plot_score_against_time
from skewmetric.report.section import Section
from skewmetric.report.stats import compute_ranks, t_test
from skewmetric.report.tables import Table, find_row_maxima
from skewmetric.text import format_count, format_list

_EVALUATOR = "knn7"
_REFERENCE_EVALUATORS = ("logistic", "boosting")


def leaderboard(results: Results, output_directory: Path) -> Section:
    """Rank learners with knn7 and no sampler, then with every sampler and evaluator.

    Parameters
    ----------
    results : Results
    output_directory : Path
        Unused.

    Returns
    -------
    Section
    """
    ranking = _rank_learners(results)
    section = _build_section(results, ranking, [BASELINE])
    if not section.tables:
        return section
    scores, references = _select_learners(ranking.scores), _select_references(ranking.scores)
    text, tables = list(section.text), list(section.tables)
    if not references.empty:
        difference = t_test(scores.iloc[:, 0] - references.iloc[:, 0])
        text.append(f"{scores.columns[0]} differs from {references.columns[0]} by {difference}.")

    grid = rank_pipelines(results)
    if len(grid.pipelines) > len(ranking.pipelines):
        tables.insert(1, _build_grid_table(results, grid))
        text.append(
            f"The best of all {len(grid.pipelines)} pipelines is {grid.pipelines[0]}, "
            f"with {grid.frame[results.score].iloc[0]:.3f}."
        )
    means, reference_means = scores.mean(), references.mean().to_dict()
    if BASELINE in means:
        reference_means[BASELINE] = means.pop(BASELINE)
    fit_times = _select_learners(ranking.fit_times).mean()
    plot = plot_score_against_time(means, fit_times, reference_means, SCORES[results.score])
    return replace(section, text=text, tables=tables, figures=[*section.figures, plot])


def ablation(results: Results, output_directory: Path, full: str = "balanced_metric") -> Section:
    """Rank the variants of one learner, with each one's difference from the unmodified learner.

    Parameters
    ----------
    results : Results
    output_directory : Path
        Unused.
    full : str
        The name of the unmodified learner.

    Returns
    -------
    Section
    """
    return _build_section(results, _rank_learners(results), [BASELINE, full])


def _rank_learners(results: Results) -> Ranking:
    summary = results.summary[results.summary["sampler"] == NO_SAMPLER]
    evaluators = summary["evaluator"]
    is_reference = (summary["learner"] == BASELINE) & evaluators.isin(_REFERENCE_EVALUATORS)
    return rank_pipelines(results, summary[(evaluators == _EVALUATOR) | is_reference])


def _select_learners(frame: pd.DataFrame) -> pd.DataFrame:
    pipelines = [p for p in map(Pipeline._make, frame.columns) if p.evaluator == _EVALUATOR]
    return frame[pipelines].set_axis([p.learner for p in pipelines], axis=1)


def _select_references(frame: pd.DataFrame) -> pd.DataFrame:
    pipelines = [p for p in map(Pipeline._make, frame.columns) if p.evaluator != _EVALUATOR]
    return frame[pipelines].set_axis([f"{p.evaluator} (reference)" for p in pipelines], axis=1)


def _build_section(results: Results, ranking: Ranking, baselines: Sequence[str]) -> Section:
    scores = _select_learners(ranking.scores)
    if scores.empty:
        reason = f"no dataset has every fold of each learner with {_EVALUATOR} and no sampler"
        return Section(results.title, [f"Nothing is ranked: {reason}."])
    score_label, best_learner = SCORES[results.score], scores.columns[0]
    text = [
        f"Over {format_count(len(ranking.included_datasets), 'dataset')} from "
        f"{format_count(len(scores), 'source table')}, each table counted once, {best_learner} has "
        f"the best mean {score_label} with {_EVALUATOR}: {scores[best_learner].mean():.3f}."
    ]
    if BASELINE in scores and best_learner != BASELINE:
        gain = t_test(scores[best_learner] - scores[BASELINE])
        text[0] += f" Its gain over {BASELINE} is {gain}."
    figures = []
    if min(scores.shape) > 1:
        text.append(describe_friedman_test(scores))
        figures.append(plot_critical_difference(ranking.sign * scores))

    all_scores = pd.concat([scores, _select_references(ranking.scores)], axis=1)
    per_table = all_scores.sort_index().rename_axis("table").reset_index(allow_duplicates=True)
    tables = [
        _build_learner_table(results, ranking, all_scores, [b for b in baselines if b in scores]),
        Table(
            "per_table",
            f"{score_label} on each source table",
            per_table,
            "The mean over each table's datasets. Bold marks the best of each row.",
            bold_cells=find_row_maxima(ranking.sign * all_scores.sort_index()),
            in_terminal=False,
        ),
    ]
    return Section(results.title, text + ranking.describe_exclusions(), tables, figures)


def _build_learner_table(
    results: Results, ranking: Ranking, scores: pd.DataFrame, baselines: list[str]
) -> Table:
    data = scores.mean().rename_axis("learner").to_frame(results.score)
    display_frame = data.set_axis([SCORES[results.score]], axis=1).rename_axis("Learner")
    for baseline in baselines:
        gains = [t_test(scores[name] - scores[baseline]) for name in scores]
        for suffix, field in (("", "mean"), ("_low", "low"), ("_high", "high")):
            data[f"gain_over_{baseline}{suffix}"] = [getattr(gain, field) for gain in gains]
        display_frame[f"Gain over {baseline}"] = list(map(format_difference, gains))
        display_frame.loc[baseline, f"Gain over {baseline}"] = MISSING
    data["average_rank"] = compute_ranks(ranking.sign * _select_learners(ranking.scores)).mean()
    data["fit_time"] = _select_learners(ranking.fit_times).mean()
    display_frame["Average rank"] = data["average_rank"].map("{:.2f}".format, na_action="ignore")
    display_frame["Pipeline fit time"] = data["fit_time"].map(format_duration)
    note = (
        "Means over source tables, of each dataset's mean score and median fit time. Brackets "
        "contain 95% intervals of the paired differences."
    )
    if not _select_references(ranking.scores).empty:
        note += " References are class-weighted classifiers that use no metric."
    if results.unavailable_datasets:
        note += f" Not run: {format_list(results.unavailable_datasets, 20)}."
    title = f"Learners with {_EVALUATOR} and no sampler"
    return Table("leaderboard", title, data.reset_index(), note, display_frame.reset_index())


def _build_grid_table(results: Results, grid: Ranking) -> Table:
    data = grid.frame.reset_index()[[*PIPELINE_COLUMNS, *SCORES, "average_rank", "fit_time"]]
    scores = data.pivot(index="learner", columns=["sampler", "evaluator"], values=results.score)
    headings = {
        (sampler, evaluator): evaluator if sampler == NO_SAMPLER else f"{sampler} + {evaluator}"
        for sampler in results.summary["sampler"].unique()
        for evaluator in results.summary["evaluator"].unique()
        if (sampler, evaluator) in scores
    }
    scores = scores.reindex(index=data["learner"].unique(), columns=list(headings))
    scores.columns = list(headings.values())
    best_cells = {
        (int(np.nanargmax(grid.sign * s)), name) for name, s in scores.items() if s.notna().any()
    }
    table_count = format_count(len(grid.scores), "source table")
    notes = [f"Means over {table_count}. Bold marks the best of each column."]
    return Table(
        "grid",
        f"{SCORES[results.score]} with every sampler and evaluator",
        data,
        " ".join(notes + grid.describe_exclusions()),
        scores.rename_axis("Learner").reset_index(),
        best_cells,
        in_terminal=False,
    )
