"""Export the resolved config, for `--cfg` and an output directory's config.yaml."""

import json
from typing import Any

import yaml

from skewmetric.config.jobs import GRID_KEYS, Job
from skewmetric.config.repository import GROUPS

# These affect where and how fast a run executes, but not its results.
EXECUTION_KEYS = ("output", "n_jobs", "scheduler", "cluster_jobs")


def export_config(jobs: list[Job]) -> dict[str, Any]:
    """Return the settings of `jobs`, and each component's values as the run uses them."""
    omitted_keys = (*GROUPS, *GRID_KEYS, "grids", *EXECUTION_KEYS)
    config = {k: v for k, v in jobs[0].settings.items() if k not in omitted_keys and v is not None}
    for component in (component for job in jobs for component in job.list_components()):
        values = component.config | component.overrides
        if "object" in values:
            values["object"] = repr(values["object"])
        if component.group == "dataset" and "path" not in component.overrides and "size" in values:
            values = component.overrides  # The other keys only describe a published dataset.
        config.setdefault(f"{component.group}s", {})[component.name + component.suffix] = values
    return config


def format_config(config: dict[str, Any]) -> str:
    """Return `config` as YAML, with other objects than plain values replaced by their repr."""
    plain_config = json.loads(json.dumps(config, default=repr))
    return yaml.safe_dump(
        plain_config, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
