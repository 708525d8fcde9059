"""Apply Hydra's `~key` override."""

from typing import Any

from skewmetric.errors import InputError


def delete_key(
    configs: list[dict[str, Any]], key: str, path: str, expected: list[Any]
) -> list[dict[str, Any]]:
    """Return copies of `configs` without the dotted `path`, which at least one must have.

    `key` is the override's full name, for the error. `expected` is empty, or holds the value that
    the key must have to be deleted.
    """

    def delete_path(config: Any, name: str, *names: str) -> Any:
        if not isinstance(config, dict) or name not in config:
            return config
        if names:
            return config | {name: delete_path(config[name], *names)}
        is_match = not expected or [config[name]] == expected
        return {k: v for k, v in config.items() if k != name or not is_match}

    results = [dict(delete_path(config, *path.split("."))) for config in configs]
    if results == configs:
        value = f" to {expected[0]!r}" if expected else ""
        raise InputError(f"~{key} deletes nothing: no config file of this run sets {key}{value}.")
    return results
