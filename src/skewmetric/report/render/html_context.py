"""The data of the per-dataset sections of report.html."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewmetric.report.analysis.decisions import (
    Decisions,
    OperatingPoint,
    collect_decisions,
    compute_calibration_error,
)
from skewmetric.report.analysis.per_class import sum_confusions
from skewmetric.report.analysis.ranking import Ranking, get_dataset_labels, rank_pipelines
from skewmetric.report.analysis.results import DatasetSummary, Projection2D, Results
from skewmetric.report.analysis.scores import compute_confusion_matrices, divide
from skewmetric.report.analysis.significance import select_competitors
from skewmetric.report.columns import BASELINE, DATASET_PROTOCOL_COLUMNS, PIPELINE_COLUMNS
from skewmetric.report.figures import COLORS
from skewmetric.report.render.svg import SvgSeries, build_curve, build_fold_curve, build_scatter
from skewmetric.text import format_list

_MAX_DATASETS, _MAX_PIPELINES, _MAX_CLASSES, _MAX_CURVES, _MAX_FEATURES = 8, 3, 12, 3, 12


@dataclass(frozen=True)
class MetricDetails:
    """Scatter plots before and after a learner's transform."""

    learner: str
    before: list[SvgSeries]
    after: list[SvgSeries]


@dataclass(frozen=True)
class DecisionDetails:
    """The precision-recall curves, operating point and calibration of the positive classes."""

    positive: str
    curves: list[SvgSeries]
    point: OperatingPoint
    rule: str
    reliability: pd.DataFrame
    calibration_error: float


@dataclass(frozen=True)
class DatasetDetails:
    """Per-class results of the best pipeline and its competitors, for the smallest classes.

    A confusion matrix has a row and a column for each of `classes`, and a last column for any
    other classes. The best pipeline has `importances`, or else the `weights` of its metric.
    """

    name: str
    classes: list[tuple[str, int]]
    class_count: int
    best_pipeline: str
    recalls: dict[str, np.ndarray]
    confusion_matrices: dict[str, np.ndarray]
    curves: dict[str, list[SvgSeries]]
    decision: DecisionDetails | None
    metric: MetricDetails | None
    importances: list[tuple[str, float]]
    weights: list[tuple[str, float]]


def collect_dataset_details(results: Results) -> list[DatasetDetails]:
    """Return the details of the first datasets that have a ranked pipeline."""
    summaries = results.summary.groupby(DATASET_PROTOCOL_COLUMNS, sort=False)
    fold_results = results.selected_results.groupby(DATASET_PROTOCOL_COLUMNS, sort=False)
    details = []
    for (name, protocol), label in list(get_dataset_labels(results.summary).items())[
        :_MAX_DATASETS
    ]:
        ranking = rank_pipelines(results, summaries.get_group((name, protocol)))
        if ranking.pipelines:
            rows = fold_results.get_group((name, protocol))
            details.append(_build_details(label, results, rows, ranking))
    return details


def _build_details(
    name: str, results: Results, fold_results: pd.DataFrame, ranking: Ranking
) -> DatasetDetails:
    dataset = results.datasets[fold_results["dataset"].iloc[0]]
    groups = fold_results.groupby(PIPELINE_COLUMNS, sort=False)
    pipelines = [ranking.pipelines[0], *select_competitors(ranking)][:_MAX_PIPELINES]
    folds = {str(pipeline): groups.get_group(pipeline) for pipeline in pipelines}
    class_count = len(dataset.classes)
    labels_by_size = np.argsort(dataset.class_sizes, kind="stable").tolist()
    labels = sorted(labels_by_size[:_MAX_CLASSES])

    matrices, recalls = {}, {}
    for pipeline_name, rows in folds.items():
        total = compute_confusion_matrices(rows, class_count).sum(0)
        recalls[pipeline_name] = divide(total.diagonal(), total.sum(1))[labels]
        matrix = sum_confusions(rows, class_count)[labels]
        other_counts = np.delete(matrix, labels, axis=1).sum(1)
        matrices[pipeline_name] = np.c_[matrix[:, labels], other_counts][:, :class_count]

    curves = {}
    positive = fold_results["positive"].iloc[0] or labels_by_size
    for label in [label for label in labels_by_size if label in positive][:_MAX_CURVES]:
        series = [build_fold_curve(folds[n], label, n, COLORS[i]) for i, n in enumerate(folds)]
        if any(series):
            curves[dataset.classes[label]] = list(filter(None, series))

    decision = None
    decisions = collect_decisions(results, pipelines[0], fold_results)
    if decisions and decisions.is_positive.any() and fold_results["positive"].nunique() == 1:
        decision = _build_decision_details(decisions, str(pipelines[0]), dataset, curves)

    projections = groups["projection"].first().dropna()
    learned = [p for p in ranking.pipelines if p in projections and p.learner != BASELINE]
    metric = None
    if learned:
        metric = _build_metric_details(learned[0].learner, projections[learned[0]], dataset)
    classes = [(dataset.classes[label], dataset.class_sizes[label]) for label in labels]
    weights = projections[pipelines[0]].feature_weights if pipelines[0] in learned else {}
    return DatasetDetails(
        name=name,
        classes=classes,
        class_count=class_count,
        best_pipeline=str(pipelines[0]),
        recalls=recalls,
        confusion_matrices=matrices,
        curves={} if decision and len(positive) == 1 else curves,
        decision=decision,
        metric=metric,
        importances=_select_largest(results.feature_importances),
        weights=_select_largest(weights),
    )


def _build_decision_details(
    decisions: Decisions,
    pipeline_name: str,
    dataset: DatasetSummary,
    class_curves: dict[str, list[SvgSeries]],
) -> DecisionDetails:
    names = [dataset.classes[label] for label in decisions.positive]
    if len(names) == 1:
        curves = class_curves[names[0]]
    else:
        curves = [
            build_curve(decisions.is_positive, decisions.probabilities, pipeline_name, COLORS[0])
        ]
    reliability = decisions.compute_reliability()
    return DecisionDetails(
        positive=format_list(names),
        curves=curves,
        point=decisions.estimate_operating_point(),
        rule=str(decisions.target or "its own decision rule"),
        reliability=reliability,
        calibration_error=compute_calibration_error(reliability),
    )


def _select_largest(values: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(values.items(), key=lambda item: -item[1])[:_MAX_FEATURES]


def _build_metric_details(
    learner: str, projection: Projection2D, dataset: DatasetSummary
) -> MetricDetails:
    # Large classes are drawn first, so that they do not occlude the rare ones.
    labels = np.argsort(np.negative(dataset.class_sizes), kind="stable").tolist()
    merged_count = len(labels) - len(COLORS) + 1 if len(labels) > len(COLORS) else 0
    groups = {dataset.classes[label]: [label] for label in labels[merged_count:]}
    if merged_count:
        groups[f"{merged_count} larger classes"] = labels[:merged_count]
    before, after = (
        build_scatter(points, projection.labels, projection.test_mask, groups)
        for points in (projection.before, projection.after)
    )
    return MetricDetails(learner, before, after)
