"""Resolve one job's overrides into settings and grids of component configs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from skewmetric.config.deletion import delete_key
from skewmetric.config.interpolation import resolve_interpolations
from skewmetric.config.repository import GROUPS, ConfigRepository, load_default_settings
from skewmetric.errors import InputError
from skewmetric.validation import check_boolean, check_choice, check_integer

GRID_KEYS = (*(f"{group}s" for group in GROUPS), "suite")
SWEEPABLE_KEYS = (*GROUPS, "seed")
# These name the user's columns and classes, in which `${` is text.
COLUMN_KEYS = ("target", "group", "time", "positive", "drop", "keep", "categorical", "missing")
# What `~sampler` and `~learner` select.
IDENTITY_CONFIGS = {"sampler": "none", "learner": "euclidean"}


@dataclass(frozen=True)
class ComponentConfig:
    """One dataset, protocol, sampler, learner or evaluator of a job.

    `config` comes from files, and in a Python call may hold an `object` instead of a `_target_`.
    `overrides` come from the command line, and are never instantiated.
    """

    group: str
    name: str
    config: dict[str, Any]
    overrides: dict[str, Any] = field(default_factory=dict)
    swept_values: dict[str, Any] = field(default_factory=dict)
    always_search: bool = False

    @property
    def suffix(self) -> str:
        """The swept values, formatted to follow the name."""
        items = self.swept_values.items()
        return "".join(f" {key.split('.', 1)[-1]}={value}" for key, value in items)

    def get_value(self, key: str, default: Any = None) -> Any:
        """Return the value of `key` from the overrides, else from the config."""
        return self.overrides.get(key, self.config.get(key, default))


type Grid = dict[str, list[ComponentConfig]]


@dataclass(frozen=True)
class Job:
    """Settings, and grids in which every combination of components is evaluated."""

    settings: dict[str, Any]
    grids: list[Grid]
    selected_learner: str | None = None  # the name of the learner that `learner=` adds

    def list_components(self) -> list[ComponentConfig]:
        """Return the components of all grids."""
        return [c for grid in self.grids for components in grid.values() for c in components]


def resolve_job(
    overrides: dict[str, Any], swept_keys: Sequence[str], repository: ConfigRepository
) -> Job:
    """Merge config.yaml, the experiment and the overrides, in increasing precedence.

    Parameters
    ----------
    overrides : dict
        Values by dotted key. A key `~name` deletes `name`, and its value lists the value, if any,
        that `name` must have.
    swept_keys : sequence of str
        The keys whose values differ between the jobs of the sweep.
    repository : ConfigRepository
        Supplies the configs that are named.

    Returns
    -------
    Job
    """
    for key in swept_keys:
        if key.partition(".")[0] not in SWEEPABLE_KEYS:
            raise InputError(f"{key} cannot be swept. Sweep over: {', '.join(SWEEPABLE_KEYS)}.")
    deletions = {key[1:]: value for key, value in overrides.items() if key.startswith("~")}
    overrides = {key: value for key, value in overrides.items() if not key.startswith("~")}
    for group in deletions.keys() & IDENTITY_CONFIGS:
        overrides |= {f"{group}s": [IDENTITY_CONFIGS[group]]}
    setting_overrides = {k: v for k, v in overrides.items() if k.split(".")[0] not in GROUPS}
    decision_overrides = {
        key.removeprefix("decision."): setting_overrides.pop(key)
        for key in overrides
        if key.startswith("decision.")
    }
    name = overrides.get("experiment")
    experiment = {} if name is None else repository.load_config("experiment", str(name))
    for key in (*experiment, *setting_overrides):
        check_choice("key", key, load_default_settings())
    component_deletions = {k: v for k, v in deletions.items() if k.split(".")[0] in GROUPS}
    for key in deletions.keys() - component_deletions:
        [experiment] = delete_key([experiment], key, key, deletions[key])
    settings = load_default_settings() | experiment | setting_overrides
    settings["decision"] = _merge_decision(settings["decision"], decision_overrides)

    list_overrides = {key: overrides[key] for key in GRID_KEYS if key in overrides}
    if "datasets" in list_overrides:
        list_overrides.setdefault("suite", None)
    grids = []
    for grid_config in settings["grids"] or [{}]:
        for key in grid_config:
            check_choice("grid key", key, GRID_KEYS)
        lists = settings | grid_config | list_overrides
        # A list's entries are resolved later, where they can refer to the other components.
        references = {k: v for k, v in lists.items() if k in GRID_KEYS and isinstance(v, str)}
        lists |= resolve_interpolations(references, lists)
        grid = {
            group: [
                _apply_overrides(component, overrides, swept_keys)
                for entry in _list_entries(group, lists, overrides, repository)
                for component in _expand_sweep(group, entry, overrides, repository)
            ]
            for group in GROUPS
        }
        grids.append(grid)
    for key in component_deletions.keys() - IDENTITY_CONFIGS:
        group, _, path = key.partition(".")
        selected = [c for g in grids for c in g.get(group, ()) if _is_selected(c, overrides)]
        configs = delete_key([c.config for c in selected], key, path, deletions[key])
        for component, config in zip(selected, configs, strict=True):
            component.config.clear()
            component.config.update(config)
    selected_learner = grids[0]["learner"][-1].name if "learner" in overrides else None
    return _resolve_references(Job(settings, grids, selected_learner))


def _merge_decision(values: Any, overrides: dict[str, Any]) -> dict[str, Any] | None:
    """Return the `decision` keys that are set, or None if none is."""
    if not isinstance(values, dict | None):
        raise InputError(f"decision takes keys, as in decision.min_recall=0.8, got {values!r}.")
    values = (values or {}) | overrides
    for key in values:
        check_choice("decision key", key, load_default_settings()["decision"])
    return {key: value for key, value in values.items() if value is not None} or None


def _is_selected(component: ComponentConfig, overrides: dict[str, Any]) -> bool:
    """Return False for the competitors of a learner named by `learner=`."""
    return (
        component.group != "learner" or overrides.get("learner", component.name) == component.name
    )


def _resolve_references(job: Job) -> Job:
    """Resolve interpolations. `${learner.lam}` is defined if the grid has a single learner."""
    grids, contexts = [], []
    for grid in job.grids:
        context = {key: value for key, value in job.settings.items() if key not in GROUPS}
        for group, components in grid.items():
            if len(components) == 1:
                [component] = components
                context[group] = component.config | {"name": component.name} | component.overrides
        grids.append({g: [_resolve_component(c, context) for c in grid[g]] for g in grid})
        contexts.append(context)
    settings = resolve_interpolations(job.settings, contexts[0], (*GRID_KEYS, "grids"))
    _check_settings(settings)
    return replace(job, settings=settings, grids=grids)


def _resolve_component(component: ComponentConfig, context: dict[str, Any]) -> ComponentConfig:
    # A config file may also refer to its own keys without the group's prefix.
    context = context | component.config | component.overrides
    literal_keys = COLUMN_KEYS if component.group == "dataset" else ()
    return replace(
        component,
        config=resolve_interpolations(component.config, context),
        overrides=resolve_interpolations(component.overrides, context, literal_keys),
    )


def _check_settings(settings: dict[str, Any]) -> None:
    check_integer("seed", settings["seed"], 0, 2**32 - 1)
    check_integer("cluster_jobs", settings["cluster_jobs"], 1)
    if type(n_jobs := settings["n_jobs"]) is not int or n_jobs == 0:
        raise InputError(f"n_jobs must be a worker count, or -1 for all cores, got {n_jobs!r}.")
    for key in ("tune", "save_model", "timed"):
        check_boolean(key, settings[key])


def _list_entries(
    group: str, lists: dict[str, Any], overrides: dict[str, Any], repository: ConfigRepository
) -> list[Any]:
    entries = _convert_to_list(lists[f"{group}s"])
    if group == "dataset":
        for suite in _convert_to_list(lists["suite"]):
            entries += repository.load_config("suite", str(suite))["datasets"]
    if group in overrides:
        # `learner=` is appended to the list for comparison. Other groups replace their list.
        name = _get_entry_name(overrides[group])
        competitors = [e for e in entries if group == "learner" and _get_entry_name(e) != name]
        return [*competitors, overrides[group]]
    return [lists[group]] if not entries and lists[f"{group}s"] is None else entries


def _expand_sweep(
    group: str, entry: Any, overrides: dict[str, Any], repository: ConfigRepository
) -> list[ComponentConfig]:
    """Return one component per combination of the entry's `sweep`, except for overridden keys."""
    if not isinstance(entry, dict) or "sweep" not in entry:
        return [_resolve_entry(group, entry, repository)]
    sweep, fixed_values = entry["sweep"], {k: v for k, v in entry.items() if k != "sweep"}
    if not isinstance(sweep, dict) or not all(isinstance(v, list) and v for v in sweep.values()):
        raise InputError(f"sweep must map each parameter to a list of values, got {sweep!r}.")
    if _is_selected(_resolve_entry(group, fixed_values, repository), overrides):
        sweep = {key: values for key, values in sweep.items() if f"{group}.{key}" not in overrides}
    combinations = (dict(zip(sweep, values, strict=True)) for values in product(*sweep.values()))
    return [
        replace(
            _resolve_entry(group, fixed_values | values, repository),
            swept_values={f"{group}.{key}": value for key, value in values.items()},
        )
        for values in combinations
    ]


def _get_entry_name(entry: Any) -> str:
    return str(entry.get("name") or entry.get("use") if isinstance(entry, dict) else entry)


def _resolve_entry(group: str, entry: Any, repository: ConfigRepository) -> ComponentConfig:
    values = dict(entry) if isinstance(entry, dict) else {"use": str(entry)}
    base_name = values.pop("use", None)
    if base_name is None and not ("name" in values and values.keys() & {"_target_", "object"}):
        raise InputError(f"The {group} {entry} needs `use`, or both `name` and `_target_`.")
    config = ({} if base_name is None else repository.load_config(group, str(base_name))) | values
    name = str(config.get("name") or base_name)
    if group != "dataset":
        config.pop("name", None)
    if "search" not in values:
        config = _remove_from_search(config, values)
    return ComponentConfig(group, name, config, always_search="search" in values)


def _apply_overrides(
    component: ComponentConfig, overrides: dict[str, Any], swept_keys: Sequence[str]
) -> ComponentConfig:
    """Apply `group.key=value` to the learner named by `learner=`, else to the whole group."""
    prefix = f"{component.group}."
    keys = [k for k in overrides if k.startswith(prefix) and _is_selected(component, overrides)]
    values = {key.removeprefix(prefix): overrides[key] for key in keys}
    keys += ["seed"] if component.group == "protocol" else []
    return replace(
        component,
        config=_remove_from_search(component.config, values),
        overrides=values,
        swept_values=component.swept_values | {k: overrides[k] for k in keys if k in swept_keys},
    )


def _remove_from_search(config: dict[str, Any], fixed_values: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(search := config.get("search"), dict):
        return config
    return config | {"search": {key: search[key] for key in search if key not in fixed_values}}


def _convert_to_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
