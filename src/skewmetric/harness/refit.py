"""Fit the best pipeline again: on all rows, in time order, and to measure feature importances."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from rich.console import Console
from sklearn.inspection import permutation_importance

from skewmetric.datasets.dataset import Dataset, Source
from skewmetric.errors import InputError
from skewmetric.evaluation.model import Model, build_model
from skewmetric.evaluation.ordering import renumber_classes
from skewmetric.evaluation.protocols import Split, make_full_split
from skewmetric.evaluation.steps import PreprocessingConfig, apply_learner
from skewmetric.harness.execution import run_plan
from skewmetric.harness.planner import Plan
from skewmetric.harness.results import collect_fold_results
from skewmetric.report.analysis.decisions import Decisions, collect_decisions
from skewmetric.report.analysis.ranking import select_best_pipeline
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.selection import select_best_candidate
from skewmetric.runner.fitting import SplitFitter, describe_error
from skewmetric.runner.specs import Pipeline, SplitTask
from skewmetric.runner.tasks import Backend
from skewmetric.text import escape_control_characters

_MAX_DATE_COLUMNS = 3
# Permutation importance predicts about this many rows, and is omitted for wider tables.
_IMPORTANCE_PREDICTIONS, _MAX_IMPORTANCE_FEATURES, _MAX_PERMUTATIONS = 15_000, 250, 5


class BestPipeline:
    """The highest-ranked pipeline of a run with one dataset and one protocol.

    Parameters
    ----------
    plan : Plan
    results : Results
        The results of `plan`.
    backend : Backend
        Executes further evaluations.
    console : Console
        Shows their progress.
    """

    def __init__(self, plan: Plan, results: Results, backend: Backend, console: Console) -> None:
        self.plan, self.results, self.backend, self.console = plan, results, backend, console
        names = select_best_pipeline(results)
        self.key = next(k for k in plan.entries if (k.sampler, k.learner, k.evaluator) == names)
        self.entry, self.dataset = plan.entries[self.key], plan.datasets[self.key.dataset]
        self.decisions = collect_decisions(results, names)

    def fit_on_all_rows(self) -> Model:
        """Tune the pipeline on all rows as it was tuned on each split, fit it and calibrate it."""
        return self._fit(make_full_split(self.dataset, self.entry.seed))

    def evaluate_in_time_order(self) -> dict[str, Results]:
        """Repeat the pipeline's evaluation in the order of each of the first date columns."""
        dataset, entry, results = self.dataset, self.entry, {}
        # As with dataset.time, only a group that the user specified constrains the splits.
        is_inferred = getattr(self.plan.sources[self.key.dataset], "group", "") is None
        ignores_groups = is_inferred and dataset.groups is not None
        groups = None if ignores_groups else dataset.groups
        for column in [] if dataset.time_column else list(dataset.times)[:_MAX_DATE_COLUMNS]:
            ordered = replace(dataset, time_column=column, groups=groups)
            try:
                splits = entry.protocol.make_splits(ordered, entry.seed, len(entry.candidates) > 1)
            except InputError as error:
                self._print(f"The time order of {column!r} is not checked. {error}")
                continue
            self._print(f"Evaluating the best pipeline in the order of {column!r}.")
            results[column] = replace(
                self._evaluate(ordered, splits), ignores_groups=ignores_groups
            )
        return results

    def compute_feature_importances(self) -> dict[str, float]:
        """Return the increase in held-out log loss when each column is permuted, if possible."""
        try:
            return self._permute_columns()
        except Exception as error:  # a user's estimator may reject permuted rows in any way
            self._print(f"Feature importances are omitted. {describe_error(error)}")
            return {}

    def _permute_columns(self) -> dict[str, float]:
        feature_count = self.dataset.X.shape[1]
        if self.decisions is None or feature_count > _MAX_IMPORTANCE_FEATURES:
            return {}
        split = [task.split for task in self.entry.tasks if task.split.inner < 0][-1]
        model, max_predictions = self._fit(split), _IMPORTANCE_PREDICTIONS // feature_count
        classes = np.array([self.dataset.classes.index(name) for name in model.classes])
        indices = split.test[np.isin(self.dataset.y[split.test], classes)]
        indices = np.random.default_rng(split.seed).permutation(indices)[:max_predictions]
        if not len(indices):
            return {}
        importances = permutation_importance(
            model,
            self.dataset.X[indices],
            renumber_classes(self.dataset.y[indices], classes),
            scoring=_compute_log_likelihood,
            n_repeats=min(max_predictions // len(indices), _MAX_PERMUTATIONS),
            random_state=split.seed,
        )
        return dict(zip(model.feature_names, importances.importances_mean.tolist(), strict=True))

    @cached_property
    def _tuned_candidate(self) -> tuple[dict, Pipeline]:
        entry = self.entry
        is_tuned = len(entry.candidates) > 1
        folds = entry.protocol.make_final_folds(self.dataset, entry.seed) if is_tuned else []
        if not folds:
            return entry.candidates[0]
        fold_results = self._evaluate(self.dataset, folds).fold_results
        parameters = select_best_candidate(fold_results, self.results.score)
        return next(candidate for candidate in entry.candidates if candidate[0] == parameters)

    def _fit(self, split: Split) -> Model:
        key, (parameters, pipeline) = self.key, self._tuned_candidate
        learner = key.learner + "".join(f" {name}={value}" for name, value in parameters.items())
        description = f"sampler {key.sampler}, learner {learner}, evaluator {key.evaluator}"
        source, preprocessing = self.plan.sources[key.dataset], self.entry.preprocessing
        model = fit_model(self.dataset, preprocessing, pipeline, split, description, source)
        return _calibrate(model, self.dataset, self.decisions) if self.decisions else model

    def _evaluate(self, dataset: Dataset, splits: list[Split]) -> Results:
        """Evaluate every candidate on `splits`, storing what the run's own tasks store."""
        stores_scores = {task.split.inner < 0: task.stores_scores for task in self.entry.tasks}
        tasks = [
            SplitTask.from_split(
                dataset,
                split,
                self.entry.preprocessing,
                False,
                stores_scores.get(split.inner < 0, True),
            )
            for split in splits
        ]
        entries = {self.key: replace(self.entry, tasks=tasks)}
        plan = replace(self.plan, entries=entries, datasets={self.key.dataset: dataset})
        task_results = run_plan(plan, self.backend, self.console).task_results
        for error in dict.fromkeys(e for r in task_results.values() for e in r.errors.values()):
            self._print(f"An additional evaluation of the best pipeline failed. {error}")
        fold_results = collect_fold_results(plan, task_results)
        # The score of the remaining test periods would be optimistic.
        outer_rows = fold_results[fold_results["inner_fold"] < 0].drop_duplicates("fold")
        is_complete = len(outer_rows) == sum(split.inner < 0 for split in splits)
        return replace(self.results, fold_results=fold_results if is_complete else fold_results[:0])

    def _print(self, message: str) -> None:
        self.console.print(escape_control_characters(message))


def fit_model(
    dataset: Dataset,
    preprocessing: PreprocessingConfig,
    pipeline: Pipeline,
    split: Split,
    description: str,
    source: Source,
) -> Model:
    """Fit an uncalibrated model on the training rows of `split`, as an evaluation does."""
    fitter = SplitFitter(dataset, split, preprocessing)
    fitter.resample(pipeline.sampler)
    [(learner, _)] = fitter.fit_learners([pipeline.learner], timed=False)
    classifier = fitter.fit_classifier(pipeline.evaluator, apply_learner(learner, fitter.X))
    return build_model(dataset, source, description, fitter.training, learner, classifier)


def _calibrate(model: Model, dataset: Dataset, decisions: Decisions) -> Model:
    """Add the calibration and the threshold, converted to the model's class indices."""
    classes = [dataset.classes.index(name) for name in model.classes]
    calibrator = decisions.calibrator
    return replace(
        model,
        calibration=vars(replace(calibrator, intercepts=calibrator.intercepts[:, classes])),
        threshold=decisions.find_threshold(),
        positive=tuple(dataset.classes[index] for index in decisions.positive),
    )


def _compute_log_likelihood(model: Model, X: np.ndarray, y: np.ndarray) -> float:
    probabilities = model.compute_probabilities(X)[np.arange(len(y)), y]
    return float(np.log(probabilities.clip(np.finfo(float).eps)).mean())
