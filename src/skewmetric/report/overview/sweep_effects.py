"""Detect swept parameters that change no prediction."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import THRESHOLD_FREE_SCORES
from skewmetric.report.columns import PIPELINE_COLUMNS, RESULT_KEY_COLUMNS, SPLIT_COLUMNS
from skewmetric.text import format_list


class IneffectiveParameter(NamedTuple):
    """A swept key of one component, and the datasets on which all its values predict equally."""

    key: str
    component: str
    datasets: list[str]
    is_on_all_datasets: bool

    def describe(self) -> str:
        """Return a sentence for the report."""
        return (
            f"{self.key} had no effect on {self.component}: all its values gave identical "
            f"predictions on {format_list(self.datasets)}, so no value is best"
            f"{'' if self.is_on_all_datasets else ' there'}."
        )


def find_ineffective_parameters(results: Results) -> list[IneffectiveParameter]:
    """Compare the predictions of jobs that differ in one swept value alone."""
    # By (key, component), dataset, and the job's other settings.
    predictions: dict = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    rows = results.selected_results
    swept_rows = rows[rows["swept_values"].map(bool).astype(bool)].sort_values(SPLIT_COLUMNS)
    for _, folds in swept_rows.groupby(RESULT_KEY_COLUMNS, sort=False):
        base_key, swept_values = folds.iloc[0][["base_key", "swept_values"]]
        labels = np.concatenate([*folds["y_true"], *folds["y_pred"]]).astype(np.int32).tobytes()
        if results.score in THRESHOLD_FREE_SCORES:
            labels += b"".join(np.asarray(s, float).tobytes() for s in folds["class_scores"])
        for key in swept_values:
            other_values = repr([item for item in swept_values.items() if item[0] != key])
            by_dataset = predictions[key, base_key[_get_column_index(key)]]
            by_dataset[base_key[0]][base_key, other_values].append(labels)
    parameters = []
    for (key, component), by_dataset in predictions.items():
        datasets = [
            name
            for name, groups in by_dataset.items()
            if all(len(jobs) > 1 and len(set(jobs)) == 1 for jobs in groups.values())
        ]
        if datasets:
            is_on_all = len(datasets) == len(by_dataset)
            parameters.append(IneffectiveParameter(key, component, datasets, is_on_all))
    return parameters


def merge_identical_pipelines(results: Results, parameters: list[IneffectiveParameter]) -> Results:
    """Keep one pipeline for all values of each of `parameters`, and omit the key from its name."""
    merged_keys = {(p.key, p.component) for p in parameters if p.is_on_all_datasets}
    if not merged_keys:
        return results
    rows = results.selected_results.drop(columns="candidate_name")
    for column in PIPELINE_COLUMNS:
        index = RESULT_KEY_COLUMNS.index(column)
        rows[column] = [
            base_key[index]
            + "".join(
                f" {key.partition('.')[2]}={value}"
                for key, value in swept_values.items()
                if _get_column_index(key) == index and (key, base_key[index]) not in merged_keys
            )
            for base_key, swept_values in zip(rows["base_key"], rows["swept_values"], strict=True)
        ]
    return replace(results, fold_results=rows.drop_duplicates(RESULT_KEY_COLUMNS + SPLIT_COLUMNS))


def _get_column_index(key: str) -> int:
    """Return the index in `base_key` of the component that the swept `key` configures."""
    return RESULT_KEY_COLUMNS.index("protocol" if key == "seed" else key.partition(".")[0])
