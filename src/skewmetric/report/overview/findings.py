"""The paragraphs of the default report."""

from collections.abc import Sequence

from skewmetric.report.analysis.ranking import Ranking, get_dataset_labels
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.analysis.significance import (
    compare_on_dataset,
    compare_over_tables,
    describe_friedman_test,
    select_competitors,
)
from skewmetric.report.analysis.unbiased import Selection, TimeOrderCheck
from skewmetric.report.formatting import format_mean_std, format_p_value
from skewmetric.report.overview.decisions import describe_estimate, describe_time_order
from skewmetric.report.stats import ALPHA
from skewmetric.text import format_count, format_list


def describe_ranking(
    results: Results,
    ranking: Ranking,
    selection: Selection | None = None,
    time_checks: Sequence[TimeOrderCheck] = (),
    decision_paragraphs: Sequence[str] = (),
) -> list[str]:
    """Return paragraphs on which pipeline to use, what to expect, and whether a metric helped."""
    score, pipelines = results.score, ranking.pipelines
    if not pipelines:
        return [f"Nothing is ranked: no dataset has a {score} score for each pipeline and fold."]
    best_row, dataset_keys = ranking.frame.iloc[0], list(get_dataset_labels(results.summary))
    if len(dataset_keys) == 1:
        dataset, protocol = dataset_keys[0]
        scope = f"on {dataset} ({protocol}, {format_count(int(best_row['folds']), 'split')})"
    else:
        scope = f"over {format_list(ranking.included_datasets)}"
        if len(ranking.scores) < len(ranking.included_datasets):
            scope += f" ({format_count(len(ranking.scores), 'source table')}, each counted once)"
    best_score = f"{SCORES[score]} {format_mean_std(best_row[score], best_row[f'{score}_sd'])}"
    headline = f"Best of {len(pipelines):,} pipelines {scope}: {pipelines[0]}, with {best_score}."
    if len(pipelines) == 1:
        headline = f"{pipelines[0]} scores {best_score} {scope}."
    paragraphs = [headline, *_describe_metric_gain(results, ranking, len(dataset_keys) == 1)]
    if selection:
        time_paragraphs = [describe_time_order(check, selection, score) for check in time_checks]
        if time_checks and time_checks[0].is_worse:
            paragraphs.insert(0, time_paragraphs.pop(0))
        else:
            paragraphs[0] += f" {describe_estimate(selection, score)}"
        paragraphs += time_paragraphs
    tests = []
    if len(pipelines) > 1:
        is_single = len(dataset_keys) == 1
        tests = _describe_t_tests(results, ranking) if is_single else _describe_rank_tests(ranking)
    return [*paragraphs, *decision_paragraphs, *tests, *ranking.describe_exclusions()]


def _describe_metric_gain(results: Results, ranking: Ranking, has_one_dataset: bool) -> list[str]:
    """Say whether a learned metric helped, if the run has pipelines with and without one."""
    if not ranking.baselines or ranking.pipelines == ranking.baselines:
        return []
    baseline = ranking.baselines[0]
    if baseline == ranking.pipelines[0]:
        return ["No learned metric helped: the best pipeline uses none."]
    if has_one_dataset:
        p = compare_on_dataset(ranking, results.estimates, results.score)[baseline].p
    else:
        p = compare_over_tables(ranking)[baseline].p
    if p < ALPHA:
        return [
            "A learned metric helped: it significantly outperforms the best pipeline without one."
        ]
    return [f"A learned metric ranks first, but {baseline}, which has none, may be as good."]


def _describe_t_tests(results: Results, ranking: Ranking) -> list[str]:
    differences = compare_on_dataset(ranking, results.estimates, results.score)
    paragraphs = []
    for competitor, description in select_competitors(ranking).items():
        difference = differences[competitor]
        conclusion = "cannot be tested" if difference.n < 2 else _format_conclusion(difference.p)
        paragraphs.append(
            f"Its difference from {competitor}, {description}, {conclusion}: {difference}."
        )
    if len(ranking.pipelines) > 2:
        paragraphs.append(
            f"These intervals are corrected for selecting the best of {len(ranking.pipelines):,}."
        )
    return paragraphs


def _describe_rank_tests(ranking: Ranking) -> list[str]:
    table_count, pipeline_count = ranking.scores.shape
    if table_count < 2:
        return ["These results have one source table, so no test across datasets applies."]
    tests, paragraphs = compare_over_tables(ranking), []
    for competitor, description in select_competitors(ranking).items():
        mean, win_count, p = tests[competitor]
        paragraphs.append(
            f"Its difference from {competitor}, {description}, {_format_conclusion(p)}: "
            f"{mean:+.3f}, better on {win_count} of {table_count} tables "
            f"(Wilcoxon with Holm's correction, {format_p_value(p)})."
        )
    min_p = len(tests) * 2.0 ** (1 - table_count)
    if min_p >= ALPHA:
        paragraphs.append(
            f"With {table_count:,} tables and {pipeline_count:,} pipelines, this test cannot reach "
            "significance. Add datasets or compare fewer pipelines."
        )
    if pipeline_count > 2:
        paragraphs.append(describe_friedman_test(ranking.scores))
    return paragraphs


def _format_conclusion(p: float) -> str:
    return "is significant" if p < ALPHA else "is not significant"
