"""Join stored predictions with the plan's names, in the form that the report reads."""

from collections import Counter
from functools import cache
from importlib.metadata import version

import numpy as np
import pandas as pd

from skewmetric.config.export import export_config
from skewmetric.config.jobs import Job
from skewmetric.datasets.dataset import Dataset
from skewmetric.datasets.galleries import get_sample_images
from skewmetric.evaluation.protocols import Protocol, Split
from skewmetric.harness.planner import Plan
from skewmetric.report.analysis.results import (
    DatasetSummary,
    Failure,
    FoldResult,
    Projection2D,
    Results,
)
from skewmetric.report.columns import Pipeline
from skewmetric.runner.fitting import TaskResult
from skewmetric.store.keys import get_library_versions
from skewmetric.store.records import Record


def collect_results(
    jobs: list[Job], plan: Plan, task_results: dict[str, TaskResult], command_line: str
) -> Results:
    """Assemble everything that a report needs.

    Parameters
    ----------
    jobs : list of Job
        The jobs from which `plan` was built.
    plan : Plan
        Names the evaluations.
    task_results : dict
        Records and errors, by task key.
    command_line : str
        The command that repeats the run.

    Returns
    -------
    Results
    """
    settings = jobs[0].settings
    return Results(
        fold_results=collect_fold_results(plan, task_results),
        datasets={name: _summarize_dataset(plan, name) for name in plan.datasets},
        title=str(settings["title"] or settings["experiment"] or "skewmetric"),
        score=settings["score"],
        partition_protocols=frozenset(
            k.protocol for k, e in plan.entries.items() if e.protocol.partitions
        ),
        unavailable_datasets=plan.unavailable_datasets,
        failures=_collect_failures(plan, task_results),
        command=command_line,
        config=export_config(jobs),
        versions={"skewmetric": version("skewmetric")} | get_library_versions(),
        selected_learners=tuple(dict.fromkeys(filter(None, (j.selected_learner for j in jobs)))),
    )


def collect_fold_results(plan: Plan, task_results: dict[str, TaskResult]) -> pd.DataFrame:
    """Return `Results.fold_results`: one row for each successful evaluation of `plan`."""
    rows = []
    # Evaluations of one split share these arrays, which lets the report score them together.
    test_rows: dict[tuple[str, Protocol, Split], tuple[np.ndarray, np.ndarray]] = {}
    build_groups = cache(Protocol.build_groups)
    for key, entry in plan.entries.items():
        dataset = plan.datasets[key.dataset]
        for task in entry.tasks:
            split, records = task.split, task_results[task.key].records
            if (split_key := (key.dataset, entry.protocol, split)) not in test_rows:
                groups = build_groups(entry.protocol, dataset)
                test_rows[split_key] = dataset.y[split.test], groups[split.test]
            y_true, group_ids = test_rows[split_key]
            rows += [
                FoldResult(
                    *key,
                    base_key=entry.base_key,
                    swept_values=entry.swept_values,
                    candidate=parameters,
                    repeat=split.repeat,
                    fold=split.fold,
                    inner_fold=split.inner,
                    y_true=y_true,
                    y_pred=record.predicted,
                    class_scores=record.decision,
                    positive=split.positive,
                    n_train=len(split.train),
                    fit_time=record.fit_time,
                    warnings=tuple(record.notes),
                    projection=_build_projection(record, dataset),
                    learner_time=record.learner_time,
                    predict_time=record.predict_time,
                    has_probabilities=record.has_probabilities,
                    group_ids=group_ids,
                )
                for parameters, pipeline in entry.candidates
                if (record := records.get(pipeline.key))
            ]
    return pd.DataFrame(rows, columns=FoldResult._fields)


def _collect_failures(plan: Plan, task_results: dict[str, TaskResult]) -> tuple[Failure, ...]:
    counts = Counter(
        (key.dataset, Pipeline(key.sampler, key.learner, key.evaluator), error)
        for key, entry in plan.entries.items()
        for task in entry.tasks
        if (errors := task_results[task.key].errors)
        for _, pipeline in entry.candidates
        if (error := errors.get(pipeline.key))
    )
    return tuple(Failure(*failure, count) for failure, count in counts.items())


def _summarize_dataset(plan: Plan, name: str) -> DatasetSummary:
    dataset, source = plan.datasets[name], plan.sources[name]
    skip_notes = [f"Skipped: {reason}" for reason in plan.list_skip_reasons(name)]
    return DatasetSummary(
        classes=dataset.classes,
        class_sizes=tuple(np.bincount(dataset.y).tolist()),
        feature_count=dataset.X.shape[1],
        source_table=source.table or name,
        notes=(*plan.dataset_notes[name], *skip_notes),
        # Only an experiment without pipelines describes the datasets themselves.
        sample_images={} if plan.entries else get_sample_images(source),
        citation=f"{source.credit} ({source.terms})",
        is_substitute=dataset.is_substitute,
    )


def _build_projection(record: Record, dataset: Dataset) -> Projection2D | None:
    if (view := record.view) is None:
        return None
    weights = dict(zip(dataset.feature_names, view["weights"].tolist(), strict=False))
    return Projection2D(view["before"], view["after"], view["labels"], view["held_out"], weights)
