"""Fit pipelines on one split, sharing their common steps."""

import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from sklearn.dummy import DummyClassifier

from skewmetric.datasets.dataset import Dataset
from skewmetric.evaluation.classifiers import predict_with_scores
from skewmetric.evaluation.projections import compute_projection
from skewmetric.evaluation.protocols import Split
from skewmetric.evaluation.sampling import resample
from skewmetric.evaluation.steps import PreprocessingConfig, apply_learner, preprocess_split
from skewmetric.runner.specs import EstimatorSpec, Pipeline, SplitTask
from skewmetric.store.records import Record

_WARM_UP_ROW_COUNT = 200
_LIBRARY_PACKAGES = {"skewmetric", *sys.stdlib_module_names}


@dataclass
class TaskResult:
    """Records and error messages, by pipeline key."""

    records: dict[str, Record] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    def update(self, other: TaskResult) -> None:
        """Add the records and errors of `other`."""
        self.records |= other.records
        self.errors |= other.errors


class _StepOutput(NamedTuple):
    """The test rows after some steps of a pipeline, with those steps' warnings and total times."""

    X_test: np.ndarray
    notes: list[str]
    fit_time: float
    predict_time: float


def group_by_shared_fit(pipelines: Iterable[Pipeline]) -> list[list[Pipeline]]:
    """Group the pipelines that can share a learner's intermediate results.

    Parameters
    ----------
    pipelines : iterable of Pipeline

    Returns
    -------
    list of list of Pipeline
        One list for each pair of a sampler and a learner class.
    """
    return list(_group_by(pipelines, lambda p: (p.sampler.key, p.learner.class_name)).values())


def fit_split_task(task: SplitTask, dataset: Dataset) -> Iterator[TaskResult]:
    """Evaluate the pipelines of a task. An error fails only the pipelines that share its step.

    Parameters
    ----------
    task : SplitTask
    dataset : Dataset

    Yields
    ------
    TaskResult
        The results of one fitted learner, or the errors of one failed step.
    """
    try:
        fitter, fit_time = _time_call(SplitFitter, dataset, task.split, task.preprocessing)
        transform = fitter.training.preprocessor.transform
        X_test, predict_time = _time_call(transform, dataset.X, task.split.test)
    except Exception as error:
        yield _build_failure(task.pipelines, error)
        return
    for sampler, pipelines in _group_by(task.pipelines, lambda p: p.sampler).items():
        try:
            with _capture_warnings() as notes:
                _, sampler_time = _time_call(fitter.resample, sampler)
        except Exception as error:
            yield _build_failure(pipelines, error)
            continue
        resampled = _StepOutput(X_test, notes, fit_time + sampler_time, predict_time)
        for group in group_by_shared_fit(pipelines):
            yield from _evaluate_group(fitter, task, group, resampled)


def describe_error(error: Exception) -> str:
    """Format an error for the user.

    Parameters
    ----------
    error : Exception

    Returns
    -------
    str
        Its type, its message, and the innermost traceback frame in the user's code, if any.
    """
    locations = [
        f" (in {module}.{frame.f_code.co_qualname}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (module := frame.f_globals.get("__name__", "")).split(".")[0] not in _LIBRARY_PACKAGES
        and "site-packages" not in frame.f_code.co_filename
    ]
    return f"{type(error).__name__}: {error}{locations[-1] if locations else ''}"


class SplitFitter:
    """The fit sequence of one split. `X` and `y` hold the most recently resampled training rows.

    Estimators receive copies of them, since an estimator may modify its input.
    """

    def __init__(self, dataset: Dataset, split: Split, preprocessing: PreprocessingConfig) -> None:
        self.dataset, self.split = dataset, split
        self.training = preprocess_split(dataset, split, preprocessing)
        self.has_one_class = len(self.training.classes) == 1

    def resample(self, spec: EstimatorSpec) -> None:
        if self.has_one_class:
            warnings.warn("The training rows held one class, which was predicted.", stacklevel=1)
        training = self.training
        self.X, self.y = resample(self._build_step(spec), training.X, training.y, training.positive)

    def fit_learners(self, specs: list[EstimatorSpec], timed: bool) -> Iterator[tuple[Any, float]]:
        """Yield each fitted learner and its fit time. The first time includes the shared work."""
        learners = [self._build_step(spec) for spec in specs]
        if len(learners) > 1 and hasattr(learners[0], "fit_path") and not timed:
            parameter_sets = [learner.get_params(deep=False) for learner in learners]
            fits = learners[0].fit_path(self.X.copy(), self.y.copy(), parameter_sets)
        else:
            fits = map(self._fit_learner, learners)
        for spec in specs:
            if timed:
                stride = 1 + len(self.y) // _WARM_UP_ROW_COUNT
                self._fit_learner(self._build_step(spec), stride)
            yield _time_call(next, fits)

    def fit_classifier(self, spec: EstimatorSpec, X_transformed: np.ndarray) -> Any:
        classifier = DummyClassifier() if self.has_one_class else self._build_step(spec)
        classifier.fit(X_transformed.copy(), self.y.copy())
        return classifier

    def _build_step(self, spec: EstimatorSpec) -> Any:
        return None if self.has_one_class else spec.build_estimator(self.split.seed)

    def _fit_learner(self, learner: Any, stride: int = 1) -> Any:
        if learner is not None:
            learner.fit(self.X[::stride].copy(), self.y[::stride].copy())
        return learner


def _evaluate_group(
    fitter: SplitFitter, task: SplitTask, group: list[Pipeline], resampled: _StepOutput
) -> Iterator[TaskResult]:
    """Yield one result for each learner of a group from `group_by_shared_fit`."""
    split = fitter.split
    pipelines_by_learner = _group_by(group, lambda p: p.learner)
    fits = None
    for index, pipelines in enumerate(pipelines_by_learner.values()):
        try:
            fits = fits or fitter.fit_learners(list(pipelines_by_learner)[index:], task.timed)
            with _capture_warnings() as learner_notes:
                learner, learner_time = next(fits)
                X_train, train_time = _time_call(apply_learner, learner, fitter.X)
                X_test, test_time = _time_call(apply_learner, learner, resampled.X_test)
                projection = None
                if split.repeat == split.fold == 0 and split.inner < 0:
                    projection = compute_projection(learner, fitter.dataset, split, fitter.training)
        except Exception as error:
            fits = None  # a generator that raised is exhausted
            yield _build_failure(pipelines, error)
            continue
        result = TaskResult()
        for pipeline in pipelines:
            try:
                with _capture_warnings() as classifier_notes:
                    classifier, fit_time = _time_call(
                        fitter.fit_classifier, pipeline.evaluator, X_train
                    )
                    (y_pred, scores), predict_time = _time_call(
                        _predict_test_rows, fitter, classifier, X_test
                    )
            except Exception as error:
                result.update(_build_failure([pipeline], error))
                continue
            result.records[pipeline.key] = Record(
                predicted=y_pred,
                decision=scores if task.stores_scores else None,
                fit_time=resampled.fit_time + learner_time + train_time + fit_time,
                notes=[*resampled.notes, *learner_notes, *classifier_notes],
                view=projection,
                learner_time=learner_time,
                predict_time=resampled.predict_time + test_time + predict_time,
                has_probabilities=hasattr(classifier, "predict_proba"),
            )
        yield result


def _predict_test_rows(
    fitter: SplitFitter, classifier: Any, X_test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the predictions and the class scores, both by the dataset's class indices."""
    y_pred, scores = predict_with_scores(classifier, X_test.copy())
    classes, class_count = fitter.training.classes, len(fitter.dataset.classes)
    all_scores = np.full((len(X_test), class_count), min(scores.min(), 0.0), np.float32)
    all_scores[:, classes[classifier.classes_]] = scores
    return classes[y_pred].astype(np.int32), all_scores


def _time_call[Value](function: Callable[..., Value], *arguments: Any) -> tuple[Value, float]:
    """Return the result of a call, and its duration in seconds."""
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


@contextmanager
def _capture_warnings() -> Iterator[list[str]]:
    """Collect distinct warning messages for the report, except those meant for developers."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        for category in (DeprecationWarning, FutureWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        yield messages
    messages += dict.fromkeys(" ".join(str(warning.message).split()) for warning in caught)


def _build_failure(pipelines: Iterable[Pipeline], error: Exception) -> TaskResult:
    return TaskResult(errors=dict.fromkeys((p.key for p in pipelines), describe_error(error)))


def _group_by[Key](
    pipelines: Iterable[Pipeline], get_key: Callable[[Pipeline], Key]
) -> dict[Key, list[Pipeline]]:
    groups: dict[Key, list[Pipeline]] = {}
    for pipeline in pipelines:
        groups.setdefault(get_key(pipeline), []).append(pipeline)
    return groups
