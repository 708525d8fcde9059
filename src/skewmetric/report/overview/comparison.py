"""The table of datasets by methods, in the layout of a paper."""

import pandas as pd

from skewmetric.report.analysis.ranking import Ranking, get_dataset_labels, rank_pipelines
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.columns import (
    BASELINE,
    PIPELINE_COLUMNS,
    RESULT_KEY_COLUMNS,
    Pipeline,
)
from skewmetric.report.formatting import MISSING, format_mean_std
from skewmetric.report.overview.selected_learner import list_selected_pipelines
from skewmetric.report.stats import compute_ranks, count_wins
from skewmetric.report.tables import Table
from skewmetric.text import format_count

_MAX_COLUMNS = 10


def build_comparison_table(results: Results, ranking: Ranking) -> Table:
    """Tabulate the score of each method on each dataset, with ranks, wins, ties and losses.

    The wins are those of the learner named by `learner=`, or else of the best pipeline. The CSV
    file has every pipeline; the other formats have as many as fit a page.
    """
    score, summary = results.score, results.summary
    all_pipelines = list(map(Pipeline._make, ranking.frame.index))
    selected_pipelines = list_selected_pipelines(results)
    reference = next((p for p in all_pipelines if p in selected_pipelines), all_pipelines[0])
    displayed = _select_columns(all_pipelines, reference)
    rows = summary[summary.set_index(PIPELINE_COLUMNS).index.isin(displayed)]
    pipelines = list(map(Pipeline._make, rows[PIPELINE_COLUMNS].drop_duplicates().to_numpy()))
    names, shared_steps = _build_column_names(pipelines)

    dataset_labels = get_dataset_labels(summary)
    complete_rows = rows[rows["complete"]].set_index(RESULT_KEY_COLUMNS)
    means, stds = (
        pd.DataFrame(
            [[values.get((*key, *p)) for p in pipelines] for key in dataset_labels], dtype=float
        )
        for values in (complete_rows[column].to_dict() for column in (score, f"{score}_sd"))
    )
    body = [
        [label, *map(format_mean_std, means.iloc[index], stds.iloc[index], strict=True)]
        for index, label in enumerate(dataset_labels.values())
    ]
    body += [[name, *["not run"] * len(pipelines)] for name in results.unavailable_datasets]
    bold_cells = {
        (index, names[column])
        for index, ranks in compute_ranks(ranking.sign * means).iterrows()
        for column in ranks.index[ranks == ranks.min()]
    }

    footer_ranking = rank_pipelines(results, rows)
    footer = _build_footer(footer_ranking, pipelines, reference)
    note = (
        f"{SCORES[score]}, mean ± standard deviation over folds{shared_steps}. Bold marks the best "
        f"of a row. Wins, ties and losses are those of {names[pipelines.index(reference)]}."
    )
    if (table_count := len(footer_ranking.scores)) != len(body):
        note += (
            f" The last three rows cover {format_count(table_count, 'source table')} with "
            "complete scores, each counted once."
        )
    if len(pipelines) < len(all_pipelines):
        note += f" These are {len(pipelines)} of {len(all_pipelines):,} pipelines."
    return Table(
        "comparison",
        "Datasets by methods",
        summary[[*RESULT_KEY_COLUMNS, score, f"{score}_sd", "complete"]],
        note,
        pd.DataFrame(body + footer, columns=["Dataset", *names]),
        bold_cells,
        in_terminal=False,
        footer_row_count=len(footer),
    )


def _select_columns(pipelines: list[Pipeline], reference: Pipeline) -> list[Pipeline]:
    """Limit `pipelines`, which are in rank order, to those most comparable with `reference`."""
    if len(pipelines) <= _MAX_COLUMNS:
        return pipelines
    comparable = [p for p in pipelines if p == reference._replace(learner=p.learner)]
    candidates = comparable if len(comparable) > 1 else pipelines
    required = (reference, reference._replace(learner=BASELINE))
    return sorted(candidates, key=lambda pipeline: pipeline not in required)[:_MAX_COLUMNS]


def _build_column_names(pipelines: list[Pipeline]) -> tuple[list[str], str]:
    """Return the column names, and a phrase for the steps that the names omit."""
    if len({(p.sampler, p.evaluator) for p in pipelines}) > 1:
        return list(map(str, pipelines)), ""
    sampler, _, evaluator = pipelines[0]
    return [p.learner for p in pipelines], f", with sampler {sampler} and evaluator {evaluator}"


def _build_footer(
    ranking: Ranking, pipelines: list[Pipeline], reference: Pipeline
) -> list[list[str]]:
    footer, scores = [["Mean"], ["Mean rank"], ["Wins/ties/losses"]], ranking.scores
    for pipeline in pipelines:
        cells = [MISSING] * len(footer)
        if pipeline in ranking.pipelines:
            cells[0] = f"{scores[pipeline].mean():z.3f}"
            cells[1] = f"{compute_ranks(ranking.sign * scores)[pipeline].mean():.2f}"
            if pipeline != reference and reference in ranking.pipelines:
                gains = ranking.sign * (scores[reference] - scores[pipeline])
                cells[2] = "/".join(map(str, count_wins(gains)))
        for row, cell in zip(footer, cells, strict=True):
            row.append(cell)
    return footer
