"""Rank pipelines over one dataset or several."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewmetric.errors import InputError
from skewmetric.report.analysis.estimates import TIME_COLUMNS
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES, get_score_sign
from skewmetric.report.columns import BASELINE, DATASET_PROTOCOL_COLUMNS, PIPELINE_COLUMNS, Pipeline
from skewmetric.report.stats import compute_ranks, round_for_ties
from skewmetric.text import format_list


@dataclass(frozen=True, eq=False)
class Ranking:
    """Pipelines compared on the datasets where all of them have a score on every split.

    `frame` is indexed by pipeline, best first, with `rank`, `average_rank`, and each score's mean
    and `<score>_sd`: over folds on one dataset, and over source tables on several. A pipeline that
    is complete on no dataset comes last, with no rank. `scores` and `fit_times` have a row per
    source table and a column per ranked pipeline. `sign` is -1 if a lower score is better.
    """

    frame: pd.DataFrame
    scores: pd.DataFrame
    fit_times: pd.DataFrame
    included_datasets: list[str]
    excluded_datasets: list[str]
    sign: int = 1

    @property
    def pipelines(self) -> list[Pipeline]:
        """The ranked pipelines, best first."""
        return list(map(Pipeline._make, self.scores.columns))

    @property
    def baselines(self) -> list[Pipeline]:
        """The ranked pipelines without a learned metric, best first."""
        return [pipeline for pipeline in self.pipelines if pipeline.learner == BASELINE]

    @property
    def unranked_pipelines(self) -> list[Pipeline]:
        """The pipelines without a rank."""
        return list(map(Pipeline._make, self.frame.index[self.frame["rank"].isna()]))

    def describe_exclusions(self) -> list[str]:
        """Return sentences that name the excluded datasets and the unranked pipelines."""
        sentences = []
        if self.excluded_datasets:
            sentences.append(
                f"The ranking and its tests exclude {format_list(self.excluded_datasets, 20)}, "
                "where a pipeline has missing scores."
            )
        if pipelines := self.unranked_pipelines:
            sentences.append(f"Not ranked because of missing scores: {format_list(pipelines)}.")
        return sentences


def rank_pipelines(results: Results, summary: pd.DataFrame | None = None) -> Ranking:
    """Rank by mean `results.score`, over `results.summary` or over `summary`, a subset of it.

    Datasets with one source table are averaged first. Tied pipelines stay in plan order.
    """
    summary = results.summary if summary is None else summary
    score, dataset_labels = results.score, get_dataset_labels(summary)
    complete_rows = summary[summary["complete"] & summary[score].notna()]
    pipeline_count = len(complete_rows[PIPELINE_COLUMNS].drop_duplicates())
    group_sizes = complete_rows.groupby(DATASET_PROTOCOL_COLUMNS)[score].transform("size")
    rows = complete_rows[group_sizes == pipeline_count]
    rows = rows.assign(table=[results.datasets[name].source_table for name in rows["dataset"]])
    table_groups = rows.groupby([*PIPELINE_COLUMNS, "table"], sort=False)
    means = table_groups[[*SCORES, *TIME_COLUMNS]].mean()

    if len(dataset_labels) == 1:
        frame = summary.set_index(PIPELINE_COLUMNS).drop(columns=DATASET_PROTOCOL_COLUMNS)
    else:
        groups = means.groupby(level=PIPELINE_COLUMNS, sort=False)
        frame = groups.mean().join(groups.std().add_suffix("_sd"))
        frame = frame.reindex(pd.MultiIndex.from_frame(summary[PIPELINE_COLUMNS].drop_duplicates()))
    scores = means[score].unstack("table").T
    sign = get_score_sign(score)
    frame.insert(0, "rank", round_for_ties(-sign * scores.mean()).rank(method="min"))
    frame["average_rank"] = compute_ranks(sign * scores).mean()
    frame = frame.iloc[np.argsort(frame["rank"].to_numpy(dtype=float), kind="stable")]

    pipelines = frame.index[frame["rank"].notna()]
    included_keys = get_dataset_labels(rows).keys()
    return Ranking(
        frame,
        scores.reindex(columns=pipelines),
        means["fit_time"].unstack("table").T.reindex(columns=pipelines),
        [label for key, label in dataset_labels.items() if key in included_keys],
        [label for key, label in dataset_labels.items() if key not in included_keys],
        sign,
    )


def get_dataset_labels(summary: pd.DataFrame) -> dict[tuple[str, str], str]:
    """Label each (dataset, protocol), naming the protocol only if the dataset has several."""
    keys = summary[DATASET_PROTOCOL_COLUMNS].drop_duplicates()
    ambiguous_mask = keys["dataset"].duplicated(keep=False)
    return {
        (dataset, protocol): f"{dataset} ({protocol})" if is_ambiguous else dataset
        for (dataset, protocol), is_ambiguous in zip(keys.to_numpy(), ambiguous_mask, strict=True)
    }


def build_ranking_frame(results: Results) -> pd.DataFrame:
    """Return `Ranking.frame` for `results`, with the pipeline as columns."""
    return rank_pipelines(results).frame.reset_index().astype({"rank": "Int64"})


def select_best_pipeline(results: Results) -> Pipeline:
    """Return the highest-ranked pipeline of a run with one dataset and one protocol."""
    if len(labels := get_dataset_labels(results.summary)) > 1:
        raise InputError(
            "Selecting the best pipeline requires one dataset and one protocol, got "
            f"{format_list(labels.values())}. Run them separately."
        )
    if not (pipelines := rank_pipelines(results).pipelines):
        raise InputError(
            f"No pipeline has a {results.score} score on every fold, so none can be selected. "
            "Fix the failures and run again."
        )
    return pipelines[0]
