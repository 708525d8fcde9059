"""Read and write the fields of a model as a skops archive. See docs/architecture.md."""

import json
from collections.abc import Collection
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

from skewmetric.datasets.readers.archives import open_zip
from skewmetric.errors import InputError
from skewmetric.evaluation.conversion import convert_estimator
from skewmetric.evaluation.model_migration import SCHEMA_NAME, migrate_format_1
from skewmetric.filesystem import write_atomically

FORMAT_VERSION = 2
_TRUSTED_PACKAGES = ("skewmetric.learners", "skewmetric.evaluation")


def write_model_fields(fields: dict[str, Any], path: Path) -> None:
    """Write a model in the current format, atomically.

    Parameters
    ----------
    fields : dict
        The fields of a `Model`. Other libraries' estimators are converted where possible.
    path : Path
    """
    import skops.io

    header = {"format": FORMAT_VERSION, "skewmetric": version("skewmetric")}
    predictors = {name: convert_estimator(fields[name]) for name in ("learner", "classifier")}
    with write_atomically(path) as temporary:
        skops.io.dump(header | fields | predictors, temporary, compression=ZIP_DEFLATED)
        # skops writes some objects, such as a lambda, that it cannot read.
        skops.io.load(temporary, trusted=skops.io.get_untrusted_types(file=temporary))


def read_model_fields(
    path: Path, trusted: Collection[str], required: Collection[str]
) -> dict[str, Any]:
    """Read a model in the current format or an earlier one.

    Parameters
    ----------
    path : Path
    trusted : collection of str
        Qualified names of types to accept besides skewmetric's and those that skops trusts.
    required : collection of str
        Names of the fields that the file must have.

    Returns
    -------
    dict
        The stored fields, without the header.

    Raises
    ------
    InputError
        If the file is damaged, has a later format, or needs an untrusted or missing type.
    """
    try:
        fields = _read_archive(path, trusted)
    except InputError, FileNotFoundError, PermissionError, MemoryError:
        raise
    except ImportError as error:
        raise InputError(f"{path} needs a module that cannot be imported: {error}") from error
    except Exception as error:  # zipfile, zlib, json, NumPy and skops share no exception type
        raise InputError(f"{path} is damaged, or is not a saved model: {error!r}") from error
    if missing := [name for name in required if name not in fields]:
        raise InputError(f"{path} is damaged: it lacks the fields {', '.join(missing)}.")
    return {name: value for name, value in fields.items() if name not in ("format", "skewmetric")}


def _read_archive(path: Path, trusted: Collection[str]) -> dict[str, Any]:
    import skops.io

    with open_zip(path) as archive:
        # A later format may hold unknown types, so its version is checked before they are.
        schema = json.loads(archive.read(SCHEMA_NAME))
        format_version = json.loads(schema["content"]["format"]["content"])
        if format_version not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"{path} has model format {format_version!r}, and this skewmetric reads formats 1 "
                f"to {FORMAT_VERSION}. Use the release that saved it, or a later one."
            )
        content, predictors = (
            migrate_format_1(archive) if format_version == 1 else (path.read_bytes(), {})
        )
    type_names = skops.io.get_untrusted_types(data=content)
    if untrusted := [n for n in type_names if n not in trusted and not _is_built_in_class(n)]:
        raise InputError(
            f"{path} needs code from outside skewmetric: {', '.join(untrusted)}. If you trust it, "
            f"pass --trust {' '.join(untrusted)} (in Python, trusted={untrusted})."
        )
    if any(name.startswith("metric_learn.") for name in type_names):
        import_module("skewmetric.metric_learn_adapter")
    return skops.io.loads(content, trusted=type_names) | predictors


def _is_built_in_class(qualified_name: str) -> bool:
    """Return True for a class defined, not imported, in a direct module of a trusted package."""
    module_name, _, class_name = qualified_name.rpartition(".")
    if module_name.rpartition(".")[0] not in _TRUSTED_PACKAGES or not find_spec(module_name):
        return False
    attribute = getattr(import_module(module_name), class_name, None)
    return isinstance(attribute, type) and attribute.__module__ == module_name
