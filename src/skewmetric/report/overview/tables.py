"""The tables of the default report."""

from functools import partial

import pandas as pd

from skewmetric.report.analysis.per_class import compute_class_recalls, list_confusion_counts
from skewmetric.report.analysis.ranking import Ranking, get_dataset_labels
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES, get_score_sign
from skewmetric.report.columns import (
    BASELINE,
    DATASET_PROTOCOL_COLUMNS,
    PIPELINE_COLUMNS,
    RESULT_KEY_COLUMNS,
    Pipeline,
)
from skewmetric.report.formatting import format_duration, format_mean_std, format_pipeline_names
from skewmetric.report.stats import round_for_ties
from skewmetric.report.tables import Table
from skewmetric.text import format_list

FOLD_STATISTICS_NOTE = (
    "Mean ± standard deviation over folds. Fit time is the median, for all steps."
)
_MAX_MATRIX_CLASSES = 12


def format_score_columns(frame: pd.DataFrame, scores: list[str]) -> dict[str, list[str]]:
    """Return the formatted mean and standard deviation of each of `scores`, by display label."""
    return {
        SCORES[score]: list(map(format_mean_std, frame[score], frame[f"{score}_sd"], strict=True))
        for score in scores
    }


def build_ranking_table(results: Results, ranking: Ranking, in_terminal: bool) -> Table:
    """List the pipelines, best first."""
    data = ranking.frame.reset_index().astype({"rank": "Int64"})
    display_frame = pd.DataFrame({"Rank": data["rank"], "Pipeline": format_pipeline_names(data)})
    display_frame = display_frame.assign(**format_score_columns(data, [results.score]))
    for score in ("precision", "recall", "average_precision"):
        if score != results.score and data[score].notna().any():
            display_frame[SCORES[score]] = data[score]
    note, has_one_dataset = FOLD_STATISTICS_NOTE, len(get_dataset_labels(results.summary)) == 1
    if not has_one_dataset:
        note = "Mean ± standard deviation over source tables."
        display_frame["Average rank"] = data["average_rank"].map("{:.2f}".format, "ignore")
    display_frame["Fit time"] = data["fit_time"].map(format_duration)
    if has_one_dataset and any(results.selected_results["candidate_name"]):
        candidates = results.selected_results.groupby(PIPELINE_COLUMNS)["candidate_name"]
        modes = candidates.agg(lambda names: names.mode().iloc[0])[ranking.frame.index]
        display_frame["Selected most often"] = data["chosen"] = modes.to_numpy()
    note += f" Precision and recall refer to {_describe_positive_classes(results)}."
    return Table("ranking", "Ranking", data, note, display_frame, in_terminal=in_terminal)


def build_dataset_table(results: Results) -> Table:
    """List each dataset's best pipeline, and its best score without a learned metric."""
    score, summary = results.score, results.summary
    rows = summary[summary["complete"] & summary[score].notna()]
    rows = rows.iloc[round_for_ties(-get_score_sign(score) * rows[score]).argsort(kind="stable")]
    baseline_groups = rows[rows["learner"] == BASELINE].groupby(DATASET_PROTOCOL_COLUMNS)
    baseline_scores = baseline_groups[score].first().rename(BASELINE)
    best_rows = rows.drop_duplicates(DATASET_PROTOCOL_COLUMNS)
    data = (
        summary[DATASET_PROTOCOL_COLUMNS]
        .drop_duplicates()
        .merge(best_rows[[*RESULT_KEY_COLUMNS, score, f"{score}_sd"]], how="left")
        .join(baseline_scores, on=DATASET_PROTOCOL_COLUMNS)
    )
    names = pd.Series(format_pipeline_names(data)).where(data["learner"].notna(), "failed")
    display_frame = pd.DataFrame(
        {"Dataset": list(get_dataset_labels(summary).values()), "Best pipeline": names}
    ).assign(**format_score_columns(data, [score]))
    if 0 < len(baseline_scores) < len(rows):
        display_frame[f"Best with {BASELINE}"] = data[BASELINE]
    display_frame = _append_unavailable(results, display_frame, "Dataset", "Best pipeline")
    note = "Mean ± standard deviation over folds."
    return Table("per_dataset", "Each dataset", data, note, display_frame)


def build_summary_table(results: Results) -> Table:
    """List every score of every pipeline on every dataset, and the unavailable datasets."""
    summary = results.summary
    columns = format_score_columns(summary, [results.score, *SCORES])
    columns["Fit time"] = list(map(format_duration, summary["fit_time"]))
    note = (
        f"{FOLD_STATISTICS_NOTE} Precision, recall, F-measure, sensitivity and specificity refer "
        f"to {_describe_positive_classes(results)}."
    )
    if len(summary) == 1 and not results.unavailable_datasets:
        scores = pd.DataFrame({"Score": list(columns), "Mean": [v[0] for v in columns.values()]})
        return Table("summary", "Scores", summary, note, scores)

    status = summary["complete"].map({True: "complete", False: "folds missing"})
    data = summary.drop(columns="complete").assign(status=status).astype({"folds": "Int64"})
    display_frame = summary[RESULT_KEY_COLUMNS].rename(columns=str.capitalize).assign(**columns)
    if not summary["complete"].all():
        display_frame["Folds"] = summary["folds"].astype(str)
    data = _append_unavailable(results, data, "dataset", "status")
    display_frame = _append_unavailable(results, display_frame, "Dataset", SCORES[results.score])
    return Table("summary", "All scores", data, note, display_frame, in_terminal=False)


def build_class_tables(results: Results, pipeline: Pipeline) -> list[Table]:
    """Display the recalls and confusion counts of `pipeline`. The CSV files have all pipelines."""
    all_recalls, all_counts = compute_class_recalls(results), list_confusion_counts(results)
    recalls, counts = (
        frame.groupby(PIPELINE_COLUMNS).get_group(pipeline) for frame in (all_recalls, all_counts)
    )
    has_one_dataset = len(get_dataset_labels(recalls)) == 1
    key_columns = [] if has_one_dataset else DATASET_PROTOCOL_COLUMNS
    recall_frame = recalls[[*key_columns, "class", "rows"]].rename(columns=str.capitalize)
    recall_frame = recall_frame.assign(**format_score_columns(recalls, ["recall"]))

    classes = list(results.datasets[recalls["dataset"].iloc[0]].classes)
    is_small = has_one_dataset and len(classes) <= _MAX_MATRIX_CLASSES
    if is_small:
        matrix = counts.pivot(index="true", columns="predicted", values="count")
        matrix = matrix.reindex(index=classes, columns=classes).fillna(0).astype(int)
        count_frame = matrix.rename_axis("True \\ predicted").reset_index(allow_duplicates=True)
        title = f"Confusion matrix of {pipeline}"
    else:
        errors = counts[counts["true"] != counts["predicted"]]
        errors = errors.sort_values("count", ascending=False, kind="stable")
        errors = errors.groupby(DATASET_PROTOCOL_COLUMNS).head(10)
        count_frame = errors[[*key_columns, "true", "predicted", "count"]]
        count_frame = count_frame.rename(columns=str.capitalize)
        title = f"Most frequent misclassifications of {pipeline}"
    # The HTML page has its own per-class charts, which cover several pipelines.
    build_table = partial(
        Table, in_terminal=is_small and not results.decision_target, in_page=False
    )
    recall_title, note = f"Recall per class of {pipeline}", "The test rows of the first repeat."
    return [
        build_table("recall_per_class", recall_title, all_recalls, display_frame=recall_frame),
        build_table("confusion", title, all_counts, note, count_frame),
    ]


def _append_unavailable(
    results: Results, frame: pd.DataFrame, name_column: str, status_column: str
) -> pd.DataFrame:
    names = list(results.unavailable_datasets)
    rows = pd.DataFrame({name_column: names, status_column: "not run"}, dtype=object)
    return pd.concat([frame, rows], ignore_index=True) if names else frame


def _describe_positive_classes(results: Results) -> str:
    positive_sets = results.selected_results[["dataset", "positive"]].drop_duplicates()
    text = "the positive classes"
    if len(positive_sets) != 1:
        return text
    dataset, positive = positive_sets.iloc[0]
    return f"{text}: {format_list(results.datasets[dataset].classes[i] for i in positive)}"
