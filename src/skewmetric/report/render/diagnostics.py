"""Failures, missing results and warnings, which qualify the scores of a run."""

from collections import defaultdict

import pandas as pd

from skewmetric.report.analysis.results import Results
from skewmetric.report.formatting import format_pipeline_names
from skewmetric.report.tables import Table
from skewmetric.text import format_count, format_list


def describe_problems(results: Results) -> list[str]:
    """Return a paragraph for each unavailable dataset and error, and one for missing folds."""
    paragraphs = [f"Not run: {name}. {text}" for name, text in results.unavailable_datasets.items()]
    failures_by_error = defaultdict(list)
    for failure in results.failures:
        failures_by_error[failure.error].append(failure)
    for error, failures in failures_by_error.items():
        pipelines = format_list((failure.pipeline for failure in failures), len(failures))
        datasets = format_list((failure.dataset for failure in failures), len(failures))
        count = format_count(sum(failure.evaluation_count for failure in failures), "evaluation")
        paragraphs.append(f"Failed: {pipelines} on {datasets} ({count}). {error}")
    if len(rows := results.summary[~results.summary["complete"]]):
        names = map("{} on {}".format, format_pipeline_names(rows), rows["dataset"], strict=True)
        paragraphs.append(f"Some folds are missing for {format_list(names)}.")
    return paragraphs


def describe_pooling(results: Results) -> list[str]:
    """Return a paragraph that names the datasets scored on pooled predictions, if any."""
    datasets = results.summary.loc[results.summary["pooled"], "dataset"]
    if datasets.empty:
        return []
    return [
        f"On {format_list(datasets, 20)}, some test folds lack a class. Scores there come from "
        "predictions pooled over each repeat's folds, so they differ from the means of scores.csv."
    ]


def build_warning_table(results: Results) -> Table:
    """Count the evaluations, inner ones included, that recorded each fallback or warning."""
    name_columns = ["dataset", "sampler", "learner"]
    warnings = results.fold_results[["warnings", *name_columns]].explode("warnings")
    rows = [
        (message, len(group), *(format_list(group[name], 3) for name in name_columns))
        for message, group in warnings.groupby("warnings", sort=False)
    ]
    data = pd.DataFrame(rows, columns=["Note", "Evaluations", "Datasets", "Samplers", "Learners"])
    data = data.sort_values("Evaluations", ascending=False, kind="stable")
    return Table("fallbacks", "Fallbacks and warnings", data)
