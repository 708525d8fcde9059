"""Hashes of files and of the source code that a module depends on."""

import ast
import hashlib
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

# Cache keys include the versions of these packages, so their source is not read.
_VERSIONED_PACKAGES = {"numpy", "scipy", "sklearn", "imblearn", "numba", *sys.stdlib_module_names}
_NODES_WITH_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef)


class _Dependencies(NamedTuple):
    digest: str
    user_modules: list[str]


def hash_file(path: Path, algorithm: str = "sha256") -> str:
    """Return the hexadecimal digest of the file at `path`."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def hash_source(module: str) -> str:
    """Hash the source of a module and of its transitive imports.

    The module's package and everything outside site-packages are hashed by syntax tree, without
    comments and docstrings. Other installed packages are hashed by version.

    Parameters
    ----------
    module : str
        Absolute module name.

    Returns
    -------
    str
        Hexadecimal SHA-256 digest.

    Raises
    ------
    ModuleNotFoundError
        If `module` does not exist. A constant digest would keep stale results valid.
    """
    if module not in sys.modules and _find_module(module) is None:
        raise ModuleNotFoundError(f"Cannot hash {module!r}: no such module.", name=module)
    return _scan_dependencies(module).digest


def list_user_modules(module: str) -> list[str]:
    """Return the loaded modules outside site-packages that `module` imports, itself included."""
    return [name for name in _scan_dependencies(module).user_modules if name in sys.modules]


def clear_source_cache() -> None:
    """Make the next hash read the files again, because a notebook outlives edits to them."""
    _scan_dependencies.cache_clear()


@cache
def _scan_dependencies(module: str) -> _Dependencies:
    source_packages = {module.partition(".")[0], "skewmetric"}
    digests: dict[str, str] = {}
    user_modules = []
    pending, visited = [module], set()
    while pending:
        name = pending.pop()
        package = name.partition(".")[0]
        if name in visited or package in _VERSIONED_PACKAGES:
            continue
        visited.add(name)
        spec = _find_module(name)
        if not spec or not spec.origin or not spec.has_location:
            continue
        path = Path(spec.origin)
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
        if is_installed and package not in source_packages:
            digests[package] = _get_package_version(package)
            continue
        digests[name], imports = _parse_module(path.read_bytes(), path.suffix, spec.parent or "")
        pending += imports
        # A package that uses lazy_loader declares its imports in a stub.
        if (stub := path.with_suffix(".pyi")).is_file():
            pending += _parse_module(stub.read_bytes(), ".py", spec.parent or "")[1]
        if not is_installed and package != "skewmetric":
            user_modules.append(name)
    digest = hashlib.sha256(repr(sorted(digests.items())).encode()).hexdigest()
    return _Dependencies(digest, user_modules)


def _find_module(name: str) -> ModuleSpec | None:
    """Find a module without importing it or its parents."""
    parent, _, child = name.rpartition(".")
    if not parent:
        with suppress(ValueError):
            return find_spec(name)
        return None
    package = _find_module(parent)
    if not package or not package.submodule_search_locations:
        return None
    spec = PathFinder.find_spec(child, list(package.submodule_search_locations))
    if spec:
        spec.name = name
    return spec


@cache
def _get_package_version(package: str) -> str:
    with suppress(PackageNotFoundError):
        return version(package)
    return ""


@cache
def _parse_module(content: bytes, suffix: str, package: str) -> tuple[str, list[str]]:
    """Return a file's digest and every imported name that may be a module."""
    if suffix != ".py":
        return hashlib.sha256(content).hexdigest(), []
    tree = ast.parse(content)
    imports = []
    statements: list[ast.AST] = [tree]
    for node in statements:
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = resolve_name("." * node.level + (node.module or ""), package)
            imports += [base, *(f"{base}.{alias.name}" for alias in node.names)]
        elif isinstance(node, _NODES_WITH_DOCSTRINGS) and ast.get_docstring(node, False):
            del node.body[0]
        statements += [c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports
