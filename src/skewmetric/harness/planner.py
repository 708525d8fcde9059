"""Expand jobs into split tasks, and record which result each evaluation belongs to."""

from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from skewmetric.config.instantiation import add_error_context, build_candidates, build_component
from skewmetric.config.jobs import ComponentConfig, Grid, Job
from skewmetric.config.repository import GROUPS
from skewmetric.datasets.dataset import Dataset, Source
from skewmetric.errors import DatasetUnavailableError, InputError
from skewmetric.evaluation.protocols import Protocol, Split
from skewmetric.evaluation.steps import NO_PREPROCESSING, PreprocessingConfig
from skewmetric.hashing import clear_source_cache
from skewmetric.report.analysis.scores import THRESHOLD_FREE_SCORES
from skewmetric.runner.specs import EstimatorSpec, Pipeline, SplitTask
from skewmetric.validation import check_boolean, check_integer

# With more classes, class scores would fill the store, so they are stored only if required.
MAX_CLASSES_WITH_SCORES = 20


class ResultKey(NamedTuple):
    """The display names that identify one row of the results."""

    dataset: str
    protocol: str
    sampler: str
    learner: str
    evaluator: str


@dataclass(frozen=True)
class PlanEntry:
    """Every search candidate of one pipeline, on every split of one dataset."""

    base_key: ResultKey  # the names without their swept values
    swept_values: dict[str, Any]
    protocol: Protocol
    seed: int
    preprocessing: PreprocessingConfig
    candidates: list[tuple[dict[str, Any], Pipeline]]
    tasks: list[SplitTask]


@dataclass
class Plan:
    """The entries of a run and their datasets, with the reasons for what cannot run."""

    entries: dict[ResultKey, PlanEntry] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    datasets: dict[str, Dataset] = field(default_factory=dict)
    dataset_notes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unavailable_datasets: dict[str, str] = field(default_factory=dict)
    skip_reasons: dict[ResultKey, str] = field(default_factory=dict)

    def list_skip_reasons(self, dataset_name: str | None = None) -> list[str]:
        """Return why pipelines were skipped on `dataset_name`, or on any dataset if it is None."""
        keys = [key for key in self.skip_reasons if key not in self.entries]
        reasons = (self.skip_reasons[key] for key in keys if dataset_name in (None, key.dataset))
        return list(dict.fromkeys(reasons))

    def merge_tasks(self) -> list[SplitTask]:
        """Return one task per key, so that an evaluation shared by entries is computed once."""
        tasks: dict[str, SplitTask] = {}
        pipelines: dict[str, dict[str, Pipeline]] = {}
        for entry in self.entries.values():
            entry_pipelines = {pipeline.key: pipeline for _, pipeline in entry.candidates}
            for task in entry.tasks:
                tasks.setdefault(task.key, task)
                pipelines.setdefault(task.key, {}).update(entry_pipelines)
        return [task.replace_pipelines(pipelines[key].values()) for key, task in tasks.items()]


def build_plan(jobs: list[Job]) -> Plan:
    """Validate every config, then load the datasets and plan the evaluations of `jobs`."""
    clear_source_cache()
    planner = _Planner()
    # Loading can take long, so configuration errors are raised first.
    for job in jobs:
        for component in job.list_components():
            planner.get_component(component)
    for job in jobs:
        for grid in job.grids:
            planner.load_datasets(grid)
            planner.add_grid(grid, job.settings)
    return planner.plan


def should_store_scores(dataset: Dataset, settings: dict[str, Any], is_inner: bool) -> bool:
    """Return True if the records of an outer or an inner split must have class scores."""
    is_used = settings["save_model"] or settings["decision"]
    is_small = len(dataset.classes) <= MAX_CLASSES_WITH_SCORES
    return settings["score"] in THRESHOLD_FREE_SCORES or (
        not is_inner and bool(is_used or is_small)
    )


class _Component:
    """An instantiated config. Equal configs share one, so it hashes by identity."""

    def __init__(self, config: ComponentConfig) -> None:
        self.config = config
        self.instance = build_component(config)

    def get_limit(self, key: str) -> int | None:
        value = self.config.get_value(key)
        if value is not None:
            check_integer(f"{self.config.group}.{key}", value, 0)
        return value


class _Planner:
    """Builds each component, spec, split and task once, however many jobs name it."""

    def __init__(self) -> None:
        self.plan = Plan()
        self._components: dict[str, _Component] = {}
        self._make_splits = cache(_make_splits)
        self._make_tasks = cache(_make_tasks)
        self._count_class_sizes = cache(_count_class_sizes)
        self._describe_duplicates = cache(Protocol.describe_duplicates)
        self._build_spec = cache(_build_spec)
        self._build_learner_specs = cache(_build_learner_specs)
        self._build_pipeline = cache(Pipeline)

    def get_component(self, config: ComponentConfig) -> _Component:
        values = config.config | {"object": id(config.config.get("object"))}
        key = repr((config.group, config.name, values, config.overrides, config.always_search))
        if key not in self._components:
            self._components[key] = _Component(config)
        return self._components[key]

    def add_grid(self, grid: Grid, settings: dict[str, Any]) -> None:
        # Each config is paired with its component, whose own config may lack the swept values.
        groups = [[(c, self.get_component(c)) for c in grid[group]] for group in GROUPS]
        for combination in product(*groups):
            configs, components = zip(*combination, strict=True)
            base_key = ResultKey(components[0].instance.name, *(c.name for c in configs[1:]))
            key = ResultKey(*(name + c.suffix for name, c in zip(base_key, configs, strict=True)))
            swept_values = {k: v for c in configs for k, v in c.swept_values.items()}
            if key.dataset in self.plan.datasets:
                self._add_entry(key, base_key, swept_values, components[1:], settings)

    def load_datasets(self, grid: Grid) -> None:
        for config in grid["dataset"]:
            source = self.get_component(config).instance
            name = source.name + config.suffix
            if name not in self.plan.sources:
                self.plan.sources[name] = source
                try:
                    self.plan.datasets[name] = source.load()
                    self.plan.dataset_notes[name] = self.plan.datasets[name].notes
                except DatasetUnavailableError as error:
                    self.plan.unavailable_datasets[name] = str(error)
            elif self.plan.sources[name] is not source:
                raise InputError(f"Two datasets are named {name!r}. Give one another `name`.")

    def _add_entry(
        self,
        key: ResultKey,
        base_key: ResultKey,
        swept_values: dict[str, Any],
        components: tuple[_Component, ...],
        settings: dict[str, Any],
    ) -> None:
        splitter, sampler, learner, evaluator = components
        dataset, protocol, seed = (
            self.plan.datasets[key.dataset],
            splitter.instance,
            settings["seed"],
        )
        standardize = learner.config.get_value("standardize", protocol.standardize)
        check_boolean("learner.standardize", standardize)
        preprocessing = PreprocessingConfig(standardize, protocol.one_hot, protocol.pca)
        learner_columns = evaluator_columns = None
        first_step = evaluator if learner.instance is None else learner
        if sampler.instance is None and protocol.pca is None and _accepts_raw_input(first_step):
            preprocessing, columns = NO_PREPROCESSING, tuple(sorted(dataset.categories))
            learner_columns, evaluator_columns = (
                (columns, None) if first_step is learner else (None, columns)
            )
        # Standardizing again inside the learner would inflate the indicators of rare categories.
        has_indicators = protocol.one_hot and bool(dataset.categories)
        learner_specs = self._build_learner_specs(
            learner,
            standardize and not has_indicators,
            settings["tune"],
            dataset.X.shape[1],
            learner_columns,
        )
        with add_error_context(splitter.config):
            splits = self._make_splits(protocol, dataset, seed, len(learner_specs) > 1)
        if note := self._describe_duplicates(protocol, dataset):
            self.plan.dataset_notes[key.dataset] = (*dataset.notes, note)
        class_sizes = self._count_class_sizes(dataset, splits)
        column_count = min(dataset.X.shape[1], protocol.pca or np.inf)
        if reason := _find_skip_reason(class_sizes, column_count, sampler, learner, evaluator):
            self.plan.skip_reasons[key] = reason
            return

        sampler_spec = self._build_spec(sampler)
        evaluator_spec = self._build_spec(
            evaluator, learner.config.get_value("distance"), evaluator_columns
        )
        candidates = [
            (parameters, self._build_pipeline(sampler_spec, learner_spec, evaluator_spec))
            for parameters, learner_spec in learner_specs
        ]
        stores_scores = (should_store_scores(dataset, settings, inner) for inner in (False, True))
        tasks = self._make_tasks(dataset, splits, preprocessing, settings["timed"], *stores_scores)
        entry = PlanEntry(base_key, swept_values, protocol, seed, preprocessing, candidates, tasks)
        if self.plan.entries.setdefault(key, entry) != entry:
            raise InputError(f"Different settings are all named {', '.join(key)}. Add a `name`.")


def _make_splits(protocol: Protocol, dataset: Dataset, seed: int, inner: bool) -> tuple[Split, ...]:
    splits = tuple(protocol.make_splits(dataset, seed, inner))
    if dataset.time_column is not None:
        _check_time_splits(dataset, [split for split in splits if split.inner < 0])
    return splits


def _check_time_splits(dataset: Dataset, splits: list[Split]) -> None:
    """Reject splits that can neither rank nor calibrate a classifier."""
    indices_by_role = {
        "training": np.concatenate([split.train for split in splits]),
        "test": np.concatenate([split.test for split in splits]),
    }
    for role, indices in indices_by_role.items():
        if len(labels := np.unique(dataset.y[indices])) == 1:
            raise InputError(
                f"In the order of {dataset.time_column!r}, every {role} row has the class "
                f"{dataset.classes[labels[0]]!r}, so no score would be valid. Remove the periods "
                "whose labels are unknown, or use protocol=holdout with another "
                "protocol.test_share."
            )


def _make_tasks(
    dataset: Dataset,
    splits: tuple[Split, ...],
    preprocessing: PreprocessingConfig,
    timed: bool,
    stores_outer_scores: bool,
    stores_inner_scores: bool,
) -> list[SplitTask]:
    make_task = partial(SplitTask.from_split, dataset, preprocessing=preprocessing, timed=timed)
    return [
        make_task(
            split, stores_scores=stores_outer_scores if split.inner < 0 else stores_inner_scores
        )
        for split in splits
    ]


def _count_class_sizes(dataset: Dataset, splits: tuple[Split, ...]) -> list[np.ndarray]:
    return [np.unique_counts(dataset.y[split.train]).counts for split in splits]


def _accepts_raw_input(component: _Component) -> bool:
    """Return True if the estimator takes missing values and leaves `categorical_features` unset."""
    is_unset = component.instance.get_params().get("categorical_features", ()) is None
    return is_unset and get_tags(component.instance).input_tags.allow_nan


def _set_categorical_features(estimator: Any, columns: tuple[int, ...] | None) -> Any:
    return clone(estimator).set_params(categorical_features=list(columns)) if columns else estimator


def _build_spec(
    component: _Component, distance: str | None = None, categorical: tuple[int, ...] | None = None
) -> EstimatorSpec:
    estimator = _set_categorical_features(component.instance, categorical)
    if distance:
        estimator = clone(estimator).set_params(metric=distance)
    return EstimatorSpec.from_estimator(estimator)


def _build_learner_specs(
    component: _Component,
    standardize: bool,
    tune: bool,
    feature_count: int,
    categorical: tuple[int, ...] | None,
) -> list[tuple[dict[str, Any], EstimatorSpec]]:
    learner = _set_categorical_features(component.instance, categorical)
    is_builtin = type(learner).__module__.startswith("skewmetric.")
    if is_builtin and "standardize" in learner.get_params():
        learner = clone(learner).set_params(standardize=standardize)
    candidates = build_candidates(component.config, learner, tune, feature_count)
    return [(parameters, EstimatorSpec.from_estimator(e)) for parameters, e in candidates]


def _find_skip_reason(
    class_sizes: list[np.ndarray],
    column_count: float,
    sampler: _Component,
    learner: _Component,
    evaluator: _Component,
) -> str | None:
    """Return why a pipeline cannot run on splits with these training `class_sizes`, or None."""
    distance, evaluator_name = learner.config.get_value("distance"), evaluator.config.name
    if distance and not hasattr(evaluator.instance, "metric"):
        return f"{evaluator_name} cannot use the {distance} distance. Use knn1, knn3 or knn7."
    min_class_size = learner.get_limit("min_class_size")
    if min_class_size and min(map(min, class_sizes)) < min_class_size:
        return f"{learner.config.name} needs {min_class_size} training rows in every class."
    for config, limit in ((c.config, c.get_limit("max_columns")) for c in (learner, evaluator)):
        if limit and column_count > limit:
            return (
                f"{config.name} would be slow on {column_count:,} columns; its limit is "
                f"{config.group}.max_columns={limit}. Raise it, or set protocol.pca."
            )
    sizes = max(class_sizes, key=np.sum)
    balanced_counts = {"largest": sizes.max() * len(sizes), "smallest": sizes.min() * len(sizes)}
    row_count = balanced_counts.get(sampler.config.get_value("balanced_class_size"), sizes.sum())
    max_rows = evaluator.get_limit("max_rows")
    if max_rows and row_count > max_rows:
        return (
            f"{evaluator_name} would train on {row_count:,} rows with sampler "
            f"{sampler.config.name}, and its time is quadratic in rows; its limit is "
            f"evaluator.max_rows={max_rows}. Use evaluator=weighted_knn, logistic or boosting, or "
            "sampler=random_under."
        )
    return None
