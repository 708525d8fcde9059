"""Resolve OmegaConf's `${...}` interpolations against a job."""

from collections.abc import Iterable
from typing import Any

from hydra.core.utils import setup_globals
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from skewmetric.errors import InputError


def resolve_interpolations(
    values: dict[str, Any], context: dict[str, Any], literal_keys: Iterable[str] = ()
) -> dict[str, Any]:
    """Replace the interpolations in `values`.

    Parameters
    ----------
    values : dict
        The config to resolve.
    context : dict
        The values that interpolations can refer to.
    literal_keys : iterable of str
        Keys of `values` to leave unchanged.

    Returns
    -------
    dict
        A copy of `values`.
    """
    keys = [k for k in values if k not in (*literal_keys, "object") and "${" in repr(values[k])]
    if not keys:
        return dict(values)
    setup_globals()  # Registers Hydra's ${now:...}.
    resolved = {}
    for key in keys:
        try:
            root = OmegaConf.create(
                context | {"_value_": values[key]}, flags={"allow_objects": True}
            )
            value = root["_value_"]
            is_container = OmegaConf.is_config(value)
            resolved[key] = OmegaConf.to_container(value, resolve=True) if is_container else value
        except OmegaConfBaseException as error:
            cause = str(error).splitlines()[0]
            raise InputError(
                f"{key}={values[key]} cannot be resolved: {cause}. Write \\${{ for a literal ${{."
            ) from error
    return values | resolved
