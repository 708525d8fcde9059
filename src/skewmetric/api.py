"""The Python interface to `experiment=compare`."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from rich.console import Console

from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import ConfigRepository
from skewmetric.datasets.dataset import Dataset, Source
from skewmetric.datasets.inference.builder import build_dataset
from skewmetric.datasets.inference.names import convert_to_list
from skewmetric.errors import PARAMETER_PREFIX, InputError, RunError
from skewmetric.evaluation.model import Model
from skewmetric.harness.run import run_jobs
from skewmetric.learners.base import LinearMetric
from skewmetric.learners.paths import PathMixin
from skewmetric.report.analysis.ranking import build_ranking_frame
from skewmetric.report.analysis.unbiased import check_time_order, estimate_selections
from skewmetric.report.overview.decisions import describe_time_order, list_selection_rows
from skewmetric.text import format_list

type Components = Sequence[Any] | Mapping[str, Any] | None
_LABEL_COLUMN = "(label)"


def compare(
    data: Any,
    target: Any = None,
    *,
    learners: Components = None,
    samplers: Components = None,
    evaluators: Components = None,
    positive: Any = (),
    drop: Any = (),
    group: Any = None,
    time: Any = None,
    keep: Any = (),
    categorical: Any = (),
    missing: Any = None,
    decimal: str | None = None,
    output: str | PathLike[str] | None = None,
    return_model: bool = False,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame | tuple[pd.DataFrame, Model]:
    """Run `experiment=compare`, and return its pipelines ranked from best to worst.

    Parameters
    ----------
    data : DataFrame, array-like, str or list of str
        A table, or the names of built-in datasets.
    target : column name, or array-like of shape (n_samples,) or (n_samples, 1)
        The labels of a table.
    learners, samplers, evaluators : list, or dict from name to component
        A component is a config name, an estimator, or for learners a tuple of either and a
        parameter grid. The defaults are those of `experiment=compare`.
    positive, drop, group, time, keep, categorical, missing, decimal
        As for `dataset=file`. See `skewmetric.datasets.inference.builder.build_dataset`.
    output : str or path-like, optional
        The directory for the report and the best model. By default no file is written.
    return_model : bool
        Whether to also return the best pipeline, fitted on all rows and calibrated.
    progress : bool
        Whether to print the dataset summary and a progress bar.
    **settings
        Any other config key, with `__` for a dot: ``decision__min_recall=0.8``.

    Returns
    -------
    ranking : DataFrame
        One row for each pipeline, with its mean scores. ``ranking.attrs["selection"]`` has the
        rows of selection.csv, as dicts: the unbiased estimate of each dataset's best pipeline.
    model : Model
        Only if `return_model` is True.

    Raises
    ------
    InputError
        If the data or a parameter is invalid, or the `decision` target is unreachable.
    RunError
        If a fit fails. The other results are stored for the next call.

    Examples
    --------
    >>> from skewmetric import LMNN, compare
    >>> ranking = compare("wine", learners=["euclidean", LMNN()], samplers=["none"], progress=False)
    >>> sorted(set(ranking["learner"]))
    ['LMNN', 'euclidean']
    """
    overrides = {"experiment": "compare"} | {k.replace("__", "."): v for k, v in settings.items()}
    components = {"learners": learners, "samplers": samplers, "evaluators": evaluators}
    overrides |= {k: _build_entries(value) for k, value in components.items() if value is not None}
    table_parameters = {
        "positive": positive,
        "drop": drop,
        "group": group,
        "time": time,
        "keep": keep,
        "categorical": categorical,
        "missing": missing,
        "decimal": decimal,
    }
    overrides |= {
        "datasets": _build_dataset_entries(data, target, table_parameters),
        "output": output,
    }
    if output is None or return_model:
        overrides["save_model"] = return_model

    console = Console(quiet=not progress, markup=False, highlight=False, emoji=False)
    job = resolve_job(overrides, (), ConfigRepository())
    run = run_jobs(
        [job],
        "skewmetric.compare(...)",
        console,
        write_files=output is not None,
        requires_model=return_model,
    )
    results = run.results
    if results.failures:
        lines = [f"{f.dataset}, {f.pipeline}: {f.error}" for f in results.failures]
        raise RunError("\n".join(["These pipelines failed; the other results are stored.", *lines]))
    if return_model and run.model is None:
        raise RunError(run.model_error)
    if run.model_error:
        warnings.warn(run.model_error, stacklevel=2)
    ranking, selections = build_ranking_frame(results), estimate_selections(results)
    checks = check_time_order(results, selections[0]) if selections else []
    if checks and checks[0].is_worse:
        with PARAMETER_PREFIX.set(""):
            message = describe_time_order(checks[0], selections[0], results.score)
        warnings.warn(message, stacklevel=2)
    ranking.attrs["selection"] = list_selection_rows(selections, checks, results.score)
    return (ranking, run.model) if return_model and run.model else ranking


@dataclass(kw_only=True, repr=False)
class _InMemorySource(Source):
    dataset: Dataset
    group: Any  # as for `dataset=file`: None if any groups of `dataset` are inferred

    def is_present(self) -> bool:
        return True

    def load(self) -> Dataset:
        return self.dataset

    def __repr__(self) -> str:
        return f"<{len(self.dataset.y)} rows in memory>"


def _build_dataset_entries(data: Any, target: Any, parameters: dict[str, Any]) -> list[Any]:
    names = [data] if isinstance(data, str) else data
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        values = parameters | {"target": target}
        if unused := [key for key, value in values.items() if convert_to_list(value)]:
            raise InputError(f"Built-in datasets do not accept: {format_list(unused)}.")
        return names
    if not isinstance(data, pd.DataFrame | np.ndarray | list):
        raise InputError(
            f"data must be a pandas data frame or a dense array, got {type(data).__name__}."
        )
    frame = pd.DataFrame(data)
    if np.ndim(target):
        labels = _convert_labels(target, data)
        frame, target = frame.assign(**{_LABEL_COLUMN: labels}), _LABEL_COLUMN
    # Built-in datasets take their parameters from configs, so only this call changes the prefix.
    with PARAMETER_PREFIX.set(""):
        dataset = build_dataset(frame, target, **parameters)
    source = _InMemorySource(name="data", dataset=dataset, group=parameters["group"])
    return [{"name": source.name, "object": source}]


def _convert_labels(target: Any, data: Any) -> np.ndarray:
    if np.ndim(target) > 1:
        if np.shape(target)[1:] != (1,):
            raise InputError(f"target must have one column, got the shape {np.shape(target)}.")
        target = target.iloc[:, 0] if isinstance(target, pd.DataFrame) else np.ravel(target)
    if len(target) != len(data):
        raise InputError(f"There are {len(data)} rows and {len(target)} labels.")
    if isinstance(target, pd.Series) and isinstance(data, pd.DataFrame):
        if not target.index.equals(data.index):
            raise InputError(
                "The labels' index differs from the rows'. Align them with "
                "target.loc[data.index], or pass target.to_numpy() to match by position."
            )
        if target.name in data and target.equals(data[target.name]):
            raise InputError(
                f"The labels are also the column {target.name!r}. Pass target={target.name!r}."
            )
    return np.asarray(target)


def _build_entries(components: Any) -> list[Any]:
    if isinstance(components, Mapping):
        return [_build_entry(name, component) for name, component in components.items()]
    components = components if isinstance(components, list | tuple) else [components]
    return [_build_entry(None, component) for component in components]


def _build_entry(name: str | None, component: Any) -> Any:
    estimator, grid = component if isinstance(component, tuple) else (component, None)
    search = {"search": grid} if grid else {}
    if isinstance(estimator, str):
        return {"use": estimator, "name": name or estimator} | search
    if isinstance(estimator, type):
        raise InputError(f"Pass an instance, {estimator.__name__}(), not the class.")
    entry = {"name": name or type(estimator).__name__, "object": estimator}
    if isinstance(estimator, PathMixin | LinearMetric) and not estimator.standardize:
        entry["standardize"] = False
    return entry | search
