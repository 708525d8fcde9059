"""The input of a reporter."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skewmetric.report.analysis.estimates import (
    add_threshold_free_scores,
    estimate_scores,
    summarize_estimates,
)
from skewmetric.report.analysis.selection import select_on_inner_folds
from skewmetric.report.analysis.threshold import DecisionTarget
from skewmetric.report.columns import Pipeline


@dataclass(frozen=True)
class DatasetSummary:
    """The metadata of a loaded dataset."""

    classes: tuple[str, ...]
    class_sizes: tuple[int, ...]
    feature_count: int
    source_table: str  # datasets that relabel one table count once in averages and tests
    notes: tuple[str, ...] = ()
    sample_images: dict[str, bytes] = field(default_factory=dict)  # by class, if licensed
    citation: str = ""
    is_substitute: bool = False  # the features are not the published ones


@dataclass(frozen=True)
class Projection2D:
    """A sample of one split's rows, before and after a learner's transform.

    The coordinates are on the two principal axes of the training rows. `feature_weights` are
    fractions of the learned squared distance, and are empty if the learner has none.
    """

    before: np.ndarray
    after: np.ndarray
    labels: np.ndarray
    test_mask: np.ndarray
    feature_weights: dict[str, float]


@dataclass(frozen=True)
class Failure:
    """An error, and the number of evaluations of one pipeline on one dataset that raised it."""

    dataset: str
    pipeline: Pipeline
    error: str
    evaluation_count: int


class FoldResult(NamedTuple):
    """One row of `Results.fold_results`: one search candidate of one pipeline on one split."""

    # Display names. Each includes its swept values, as in "dmbk lam=0.1", and so is unique.
    dataset: str
    protocol: str
    sampler: str
    learner: str
    evaluator: str
    base_key: tuple[str, ...]  # the five names without their swept values
    swept_values: dict[str, Any]  # such as {"learner.lam": 0.1}
    candidate: dict[str, Any]  # searched values, such as {"latent_dim": 5}; empty without a search
    repeat: int
    fold: int
    inner_fold: int  # OUTER_FOLD, or the index of a search's fold within the training rows
    y_true: np.ndarray  # class indices
    y_pred: np.ndarray
    class_scores: np.ndarray | None  # (test rows, classes); see `planner.should_store_scores`
    positive: tuple[int, ...]  # the positive classes of this split
    n_train: int  # before resampling
    fit_time: float  # seconds to fit the preprocessing, sampler, learner and classifier
    warnings: tuple[str, ...]
    projection: Projection2D | None  # only on the outer fold of repeat 0, fold 0
    learner_time: float = np.nan  # seconds in the learner's `fit`
    predict_time: float = np.nan  # seconds to preprocess, transform and predict the test rows
    has_probabilities: bool = False  # whether `class_scores` are probabilities, not margins
    # For each test row, an id that it shares with its group and keeps in every repeat.
    group_ids: np.ndarray | None = None


@dataclass(frozen=True)
class Results:
    """The predictions and metadata of a run: the first argument of a reporter.

    Attributes
    ----------
    summary : DataFrame
        One row per dataset, protocol, sampler, learner and evaluator, with the mean of each score
        and its standard deviation as `<score>_sd`.
    fold_results : DataFrame
        A `FoldResult` row for each successful evaluation, in plan order.
    datasets : dict of str to DatasetSummary
    score : str
        The score that ranks pipelines and selects search candidates.
    unavailable_datasets : dict of str to str
        The datasets that did not run, with instructions for obtaining each.
    failures : tuple of Failure
    """

    fold_results: pd.DataFrame
    datasets: dict[str, DatasetSummary]
    title: str = "skewmetric"
    score: str = "f1_macro"  # ranks pipelines and selects search candidates
    partition_protocols: frozenset[str] = frozenset()  # these test each row once per repeat
    unavailable_datasets: dict[str, str] = field(default_factory=dict)  # with instructions
    failures: tuple[Failure, ...] = ()
    command: str = ""
    config: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    selected_learners: tuple[str, ...] = ()  # named by `learner=`, without swept values
    decision_target: DecisionTarget | None = None
    ignores_groups: bool = False  # whether the splits separate the rows of an inferred group
    # These two describe the best pipeline of a run with one dataset and one protocol.
    time_ordered_results: dict[str, Results] = field(default_factory=dict)  # by date column
    feature_importances: dict[str, float] = field(default_factory=dict)

    @cached_property
    def selected_results(self) -> pd.DataFrame:
        """For each pipeline and split, the outer evaluation selected on the inner folds."""
        return select_on_inner_folds(self.fold_results, self.score)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """`selected_results` with scores; see `estimate_scores`."""
        estimates = estimate_scores(self.selected_results, self.partition_protocols)
        return add_threshold_free_scores(estimates)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The scores of each pipeline on each dataset; see `summarize_estimates`."""
        return summarize_estimates(self.estimates)
