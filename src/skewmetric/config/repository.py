"""Locate and load the built-in config files and the user's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from skewmetric.errors import InputError, build_choice_error
from skewmetric.filesystem import get_resource_directory

GROUPS = ("dataset", "protocol", "sampler", "learner", "evaluator")


class ConfigRepository:
    """The configs that a run can name.

    Hydra takes tens of milliseconds to compose one config, and a sweep names hundreds, so only
    files with a defaults list are composed.

    Parameters
    ----------
    user_directories : sequence of Path
        Directories to search in addition to the built-in configs and `./conf`.
    """

    def __init__(self, user_directories: Sequence[Path] = ()) -> None:
        for directory in user_directories:
            if not directory.is_dir():
                raise InputError(f"The config directory {directory} does not exist.")
        self.user_directories = [path.resolve() for path in (*user_directories, Path("conf"))]
        self.list_files = cache(self._list_files)
        self.load_config = cache(self._load_config)

    def instantiate_config(self, group: str, name: str) -> Any:
        """Return the object that the config `name` of `group` describes, without overrides."""
        return instantiate(self.load_config(group, name), _convert_="all")

    def _list_files(self, group: str) -> dict[str, Path]:
        """Map each config name in `group` to its file."""
        files = _list_yaml_files(_get_builtin_directory(group))
        for directory in self.user_directories:
            for name, path in _list_yaml_files(directory / group).items():
                # A clone's conf/ holds identical copies of an installed wheel's files.
                if name in files and path.read_bytes() != files[name].read_bytes():
                    raise InputError(f"{path} has the same name as {files[name]}. Rename it.")
                files.setdefault(name, path)
        return files

    def _load_config(self, group: str, name: str) -> dict[str, Any]:
        """Return a config, with its interpolations. It is cached, so do not mutate it."""
        files = self.list_files(group)
        if name not in files:
            raise _build_name_error(group, name, list(files))
        path = files[name]
        try:
            config = OmegaConf.load(path)
            if "defaults" in config:
                search_path = quote_override_value(f"file://{_get_builtin_directory(group)}")
                with initialize_hydra(path.parent):
                    config = compose(path.stem, [f"hydra.searchpath=[{search_path}]"])
            if not isinstance(config, DictConfig):
                raise InputError(f"{path} must contain a mapping of keys to values.")
            return OmegaConf.to_container(config)  # type: ignore[return-value]
        except (yaml.YAMLError, UnicodeError, OmegaConfBaseException, HydraException) as error:
            raise InputError(f"{path} cannot be read: {' '.join(str(error).split())}") from error


@cache
def load_default_settings() -> dict[str, Any]:
    """Return the settings of config.yaml, with the default config name of each group."""
    settings = yaml.safe_load((get_resource_directory("conf") / "config.yaml").read_text("utf-8"))
    defaults = [default for default in settings.pop("defaults") if default != "_self_"]
    return {group: name for default in defaults for group, name in default.items()} | settings


@contextmanager
def initialize_hydra(directory: Path) -> Iterator[None]:
    """Initialize Hydra on `directory`, even inside a program that is itself a Hydra app."""
    previous, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
    try:
        with initialize_config_dir(str(directory), job_name="skewmetric", version_base="1.3"):
            yield
    finally:
        GlobalHydra.instance().hydra = previous


def quote_override_value(value: object) -> str:
    """Return `value` as a quoted string in Hydra's override grammar."""
    return "'" + str(value).replace("'", "\\'") + "'"


def _get_builtin_directory(group: str) -> Path:
    if group == "experiment":
        return get_resource_directory("experiments")
    return get_resource_directory("conf") / group


def _list_yaml_files(directory: Path) -> dict[str, Path]:
    paths = sorted(directory.rglob("*.yaml"))
    return {path.relative_to(directory).with_suffix("").as_posix(): path for path in paths}


def _build_name_error(group: str, name: str, names: list[str]) -> InputError:
    """List the valid names. A subdirectory is one entry, except for names that resemble `name`."""
    similar = [n for n in names if n.rpartition("/")[2] == name or n.startswith(name[:7])]
    top_level = [n if "/" not in n else f"{n.partition('/')[0]}/..." for n in names]
    return build_choice_error(group, name, (n for n in top_level + similar if n[0] != "_"))
