"""Instantiate component configs, and reject invalid keys and values before any fit."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from hydra.utils import instantiate
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from skewmetric.config.jobs import ComponentConfig
from skewmetric.environment import disable_bytecode_writing
from skewmetric.errors import InputError
from skewmetric.validation import check_choice

# Keys that the harness reads and does not pass to the constructor.
HARNESS_KEYS = {
    "dataset": (),
    "protocol": (),
    "sampler": ("balanced_class_size",),
    "learner": ("search", "distance", "min_class_size", "max_columns"),
    "evaluator": ("max_rows", "max_columns"),
}
REQUIRED_METHODS = {
    "dataset": ("load",),
    "protocol": ("make_splits",),
    "sampler": ("fit_resample", "get_params"),
    "learner": ("fit", "transform", "get_params"),
    "evaluator": ("fit", "predict", "get_params"),
}
PER_CLASS_PARAMETERS = ("class_weight", "sampling_strategy", "priors", "class_prior")


def build_component(component: ComponentConfig) -> Any:
    """Return the validated object for `component`, or None for an identity sampler or learner."""
    with add_error_context(component):
        instance = _construct_instance(component)
        if instance is None and component.group in ("sampler", "learner"):
            return None
        for method in REQUIRED_METHODS[component.group]:
            if not hasattr(instance, method):
                raise InputError(f"{type(instance).__name__} has no {method} method.")
        return _clone_and_validate(instance) if hasattr(instance, "get_params") else instance


def build_candidates(
    component: ComponentConfig, learner: Any, tune: bool, feature_count: int
) -> list[tuple[dict[str, Any], Any]]:
    """Expand a learner's `search` grid.

    Parameters
    ----------
    component : ComponentConfig
        The learner's config.
    learner : estimator or None
        The learner built from `component`.
    tune : bool
        Whether to search a grid that the user did not give explicitly.
    feature_count : int
        Determines `razavi_latent_dim_grid`.

    Returns
    -------
    list of (dict, estimator)
        Each grid point and its estimator. Without a search, ``[({}, learner)]``.
    """
    search = component.get_value("search")
    if not search or not (tune or component.always_search or "search" in component.overrides):
        return [({}, learner)]
    with add_error_context(component):
        if not isinstance(search, dict) or learner is None:
            raise InputError("search must map the learner's parameters to lists of values.")
        grid = {key.replace(".", "__"): values for key, values in search.items()}
        for key, values in grid.items():
            if isinstance(values, np.ndarray):
                grid[key] = values.tolist()
            elif values == "razavi_latent_dim_grid":
                # The authors' program tries about five evenly spaced dimensions.
                grid[key] = list(range(1, feature_count + 1, feature_count // 5 + 1))
        _check_keys(grid, list(learner.get_params()))
        return [
            (parameters, _clone_and_validate(clone(learner).set_params(**parameters)))
            for parameters in ParameterGrid(grid)
        ]


def import_target(target: str) -> Any:
    """Return the class or function that the dotted name `target` refers to."""
    module, *attributes = target.split(".")
    if not module.isidentifier() or find_spec(module) is None:
        raise InputError(f"No module {module!r} is installed or in {Path.cwd()}.")
    if module == "metric_learn":
        import_module("skewmetric.metric_learn_adapter")
    try:
        with disable_bytecode_writing():
            # resolve_name would report a submodule's ImportError as a missing attribute.
            for name in attributes:
                is_package = hasattr(import_module(module), "__path__")
                if not is_package or not find_spec(module := f"{module}.{name}"):
                    break
            return resolve_name(target)
    except Exception as error:
        raise InputError(f"Cannot import {target}: {type(error).__name__}: {error}") from error


@contextmanager
def add_error_context(component: ComponentConfig) -> Iterator[None]:
    """Convert any exception into an `InputError` that names the group and name of `component`."""
    try:
        yield
    except Exception as error:  # A user's constructor may raise anything.
        cause = error if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{component.group} {component.name}: {cause}") from error


def _construct_instance(component: ComponentConfig) -> Any:
    reserved_keys = ("_target_", "object", *HARNESS_KEYS[component.group])
    config = {k: v for k, v in component.config.items() if k not in reserved_keys}
    overrides = {k: v for k, v in component.overrides.items() if k not in reserved_keys}
    instance, target = component.config.get("object"), component.get_value("_target_")
    if instance is None and "_target_" not in component.config:
        raise InputError("its config needs a _target_, such as my_module.MyLearner.")
    factory = type(instance) if instance is not None else target and import_target(str(target))
    parameters = inspect.signature(factory).parameters if factory else {}
    valid_keys = [*parameters, *HARNESS_KEYS[component.group]]
    if component.group == "learner" and "standardize" not in parameters:
        # The harness standardizes the input of every learner, so every learner can opt out.
        valid_keys.append("standardize")
        config.pop("standardize", None)
        overrides.pop("standardize", None)
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        _check_keys((key.partition(".")[0] for key in config | overrides), valid_keys)
    if not factory:
        return None

    nested = {key.replace(".", "__"): overrides.pop(key) for key in list(overrides) if "." in key}
    if instance is None:
        instance = factory(**{k: _instantiate_nested(v) for k, v in config.items()} | overrides)
    elif overrides or nested:
        instance = clone(instance).set_params(**overrides)
    if nested:
        _check_keys(
            nested, instance.get_params() if hasattr(instance, "get_params") else valid_keys
        )
        instance.set_params(**nested)
    return instance


def _instantiate_nested(value: Any) -> Any:
    """Instantiate the estimators that are nested in a parameter's value."""
    if "_target_" not in repr(value):
        return value
    with disable_bytecode_writing():
        return instantiate({"value": value}, _convert_="all")["value"]


def _check_keys(keys: Iterable[str], valid_keys: Iterable[str]) -> None:
    for key in keys:
        check_choice("key", key, valid_keys)


def _clone_and_validate(estimator: Any) -> Any:
    """Return an unfitted copy, because fitted state could leak information from test rows."""
    estimator = clone(estimator)
    for name, value in estimator.get_params().items():
        key = name.rpartition("__")[2]
        is_per_class = key in PER_CLASS_PARAMETERS and isinstance(value, dict | list | tuple)
        if is_per_class or (key == "pos_label" and value is not None):
            raise InputError(
                f"{name} names classes, but classes are renumbered in each fold. Use a rule "
                "based on class sizes, such as class_weight='balanced'."
            )
    if hasattr(estimator, "check_parameters"):
        estimator.check_parameters()
    elif hasattr(estimator, "_parameter_constraints"):
        # scikit-learn has no public way to validate parameters without fitting.
        estimator._validate_params()
    return estimator
