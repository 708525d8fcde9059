"""The report of a run that configures no reporter."""

from skewmetric.report.analysis.decisions import collect_decisions
from skewmetric.report.analysis.ranking import Ranking, get_dataset_labels, rank_pipelines
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.unbiased import check_time_order, estimate_selections
from skewmetric.report.figures import FigureSpec
from skewmetric.report.overview.comparison import build_comparison_table
from skewmetric.report.overview.decisions import build_selection_table, summarize_decisions
from skewmetric.report.overview.findings import describe_ranking
from skewmetric.report.overview.selected_learner import (
    build_tuned_value_tables,
    summarize_competitor_tests,
)
from skewmetric.report.overview.sweep_effects import (
    find_ineffective_parameters,
    merge_identical_pipelines,
)
from skewmetric.report.overview.sweeps import summarize_sweep
from skewmetric.report.overview.tables import (
    build_class_tables,
    build_dataset_table,
    build_ranking_table,
    build_summary_table,
)
from skewmetric.report.plots import plot_critical_difference, plot_ranking
from skewmetric.report.section import Section
from skewmetric.text import format_list

_MAX_DIAGRAM_PIPELINES = 24


def report_overview(results: Results) -> Section:
    """Report the best pipeline, the ranking and its tests, per-class results and any sweep."""
    title = results.title
    if title == Results.title:
        title = format_list([*results.datasets, *results.unavailable_datasets], 4) or title
    if results.summary.empty:
        return Section(title, ["No evaluation completed."], [build_summary_table(results)])
    ranking = rank_pipelines(results)
    tables, figures = summarize_sweep(results)
    # Whatever names a best pipeline uses the merged results, so that it names no arbitrary value.
    ineffective_parameters = find_ineffective_parameters(results)
    merged = merge_identical_pipelines(results, ineffective_parameters)
    merged_ranking = ranking if merged is results else rank_pipelines(merged)
    test_tables, test_paragraphs = summarize_competitor_tests(merged, merged_ranking)
    text = [parameter.describe() for parameter in ineffective_parameters]
    selections = estimate_selections(merged)
    has_one_dataset = len(get_dataset_labels(results.summary)) == 1
    selection = selections[0] if selections and has_one_dataset else None
    time_checks = check_time_order(merged, selection) if selection else []
    decisions = collect_decisions(merged, selection.pipeline) if selection else None
    decision_tables, paragraphs = summarize_decisions(merged, decisions) if decisions else ([], [])
    text += describe_ranking(merged, merged_ranking, selection, time_checks, paragraphs)
    text += test_paragraphs
    if len(ranking.frame) > 1:
        tables.append(build_ranking_table(results, ranking, in_terminal=not tables))
    if len(get_dataset_labels(results.summary)) + len(results.unavailable_datasets) > 1:
        if len(merged_ranking.frame) > 1:
            tables.append(build_comparison_table(merged, merged_ranking))
        tables.append(build_dataset_table(merged))
    if selections:
        tables.append(build_selection_table(selections, time_checks, results.score))
    tables += decision_tables + test_tables + build_tuned_value_tables(merged)
    # The page starts with the first table, which is the summary if there is no ranking.
    tables.insert(len(tables) if tables and tables[0].in_page else 0, build_summary_table(results))
    if ranking.pipelines:
        tables += build_class_tables(results, ranking.pipelines[0])
    if min(merged_ranking.scores.shape) > 1:
        figures += _plot_average_ranks(merged_ranking)
    elif len(ranking.pipelines) > 1 and not figures:
        figures.append(plot_ranking(ranking, results.score))
    return Section(title, text, tables, figures)


def _plot_average_ranks(ranking: Ranking) -> list[FigureSpec]:
    """Plot all pipelines or, above the limit, those with the best one's sampler and evaluator."""
    pipelines = ranking.pipelines
    if len(pipelines) > _MAX_DIAGRAM_PIPELINES:
        pipelines = [p for p in pipelines if p == pipelines[0]._replace(learner=p.learner)]
    if not 1 < len(pipelines) <= _MAX_DIAGRAM_PIPELINES:
        return []
    scores = (ranking.sign * ranking.scores[pipelines]).set_axis(list(map(str, pipelines)), axis=1)
    return [plot_critical_difference(scores)]
