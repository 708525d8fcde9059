"""Tables with one column per learner."""

import pandas as pd

from skewmetric.papers.feng.methods import LEGEND, get_display_name
from skewmetric.report.analysis.results import Results
from skewmetric.report.columns import DATASET_PROTOCOL_COLUMNS
from skewmetric.report.tables import Table, find_row_maxima
from skewmetric.text import format_count


def aggregate_repeats(results: Results, score_labels: dict[str, str]) -> pd.DataFrame:
    """Average the folds of each repeat, and return `mean`, `sd` and `maximum` over repeats."""
    keys = [*DATASET_PROTOCOL_COLUMNS, "learner"]
    scores = results.estimates.melt([*keys, "repeat"], list(score_labels), "score")
    scores["score"] = scores["score"].map(score_labels)
    repeat_means = scores.groupby([*keys, "score", "repeat"], sort=False)["value"].mean()
    data = repeat_means.groupby([*keys, "score"], sort=False).agg(
        mean="mean", sd="std", maximum="max", repeats="size"
    )
    return data.reset_index().astype(dict.fromkeys([*keys, "score"], str))


def pivot_learners(results: Results, rows: pd.DataFrame, label_columns: list[str]) -> pd.DataFrame:
    """Pivot `value` to one column per learner, in order, and list the unavailable datasets."""
    labels = rows[label_columns].drop_duplicates().astype(object)
    values = rows.pivot(index=label_columns, columns="learner", values="value")
    values = values[rows["learner"].unique()].rename(columns=get_display_name).reset_index()
    frame = labels.merge(values.astype(dict.fromkeys(label_columns, object)), on=label_columns)
    if names := [f"{name}: not run" for name in results.unavailable_datasets]:
        return pd.concat([frame, pd.DataFrame({label_columns[0]: names})], ignore_index=True)
    return frame


def build_score_table(
    results: Results, title: str, data: pd.DataFrame, rows: pd.DataFrame, label_columns: list[str]
) -> Table:
    """Return a table that stores `data`, from `aggregate_repeats`, and displays `rows`."""
    display_frame, note = pivot_learners(results, rows, label_columns), LEGEND
    if len(data):
        note = (
            f"Over {format_count(data['repeats'].max(), 'repeat')}; the CSV file has the standard "
            f"deviation. Bold marks the row maximum. {LEGEND}"
        )
    return Table("table", title, data, note, display_frame, find_row_maxima(display_frame.round(3)))
