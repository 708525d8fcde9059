"""Parse `key=value` arguments in Hydra's grammar, and expand a sweep into its jobs."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override, Transformer
from hydra.errors import HydraException

from skewmetric.config.repository import GROUPS, ConfigRepository
from skewmetric.errors import InputError

# File and column names are literal, even `007` or `a,b`.
LITERAL_KEYS = {"output", "scheduler", "title"} | {
    f"dataset.{key}" for key in ("path", "target", "group", "time", "name", "delimiter", "decimal")
}
MAX_JOBS = 100_000


def is_hydra_override(argument: str) -> bool:
    """Return True if `argument` configures Hydra itself, for example its launcher."""
    return argument.lstrip("+~").startswith(("hydra.", "hydra/"))


def expand_overrides(
    arguments: Sequence[str], multirun: bool, repository: ConfigRepository
) -> tuple[list[dict[str, Any]], list[str]]:
    """Expand command-line overrides into one mapping per job.

    Parameters
    ----------
    arguments : sequence of str
        Overrides of the form `key=value` or `~key`.
    multirun : bool
        Whether a value may be a sweep.
    repository : ConfigRepository
        Supplies the names that `glob()` selects from.

    Returns
    -------
    job_overrides : list of dict
        One mapping for each combination of swept values.
    swept_keys : list of str
        The keys whose values differ between jobs.
    """
    values: dict[str, list[Any]] = {}
    for argument in arguments:
        key, separator, text = argument.lstrip("+").partition("=")
        if key.startswith("~"):
            # As in Hydra, `~key=value` deletes the key only if it has that value.
            values[key] = [_parse_values(key[1:], text, False, repository) if separator else []]
            continue
        if not separator:
            raise InputError(f"Expected key=value, got {argument!r}. See skewmetric --help.")
        values[key] = _parse_values(key, text, multirun, repository)
        if not values[key]:
            raise InputError(f"{argument} selects nothing.")
    if prod(map(len, values.values())) > MAX_JOBS:
        raise InputError(f"The sweep has more than {MAX_JOBS:,} jobs. Split it into several.")
    job_overrides = [dict(zip(values, job, strict=True)) for job in product(*values.values())]
    return job_overrides, [key for key in values if len(values[key]) > 1]


def _parse_values(key: str, text: str, multirun: bool, repository: ConfigRepository) -> list[Any]:
    is_literal = key in LITERAL_KEYS and not text.startswith(("'", '"'))
    if is_literal and text == "null" and key not in ("dataset.path", "dataset.target"):
        return [None]  # unsets an optional key, as elsewhere in Hydra's grammar
    if is_literal and not (multirun and key.startswith("dataset.")):
        return [text]
    try:
        override = OverridesParser.create().parse_override(f"key={text}")
    except HydraException:
        return [_parse_unquoted_value(key, text)]
    if not override.is_sweep_override():
        return [text if is_literal else override.value()]
    if not multirun:
        raise InputError(
            f"{key}={text} has several values. Add -m to sweep them, or write [{text}] for a list."
        )
    return _expand_sweep(key, override, repository)


def _expand_sweep(key: str, override: Override, repository: ConfigRepository) -> list[Any]:
    if isinstance(glob := override.value(), Glob):
        if key not in GROUPS:
            raise InputError(f"glob() selects from a group: {', '.join(GROUPS)}.")
        return glob.filter(list(repository.list_files(key)))
    if not override.is_discrete_sweep():
        raise InputError(f"{key} needs a list of values, such as 1,2,3 or range(1,4).")
    parser = OverridesParser.create()
    texts = override.sweep_iterator(transformer=Transformer.str)
    return [parser.parse_override(f"key={text}").value() for text in texts]


def _parse_unquoted_value(key: str, text: str) -> Any:
    """Accept the accents and brackets of column names, for which Hydra requires quotes."""
    if not text.startswith("["):
        return text
    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{key}={text} is not a list. Write it as [a,b] or ['a','b'].") from error
