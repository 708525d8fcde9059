"""docs/api.md names every export, and links each name to the file that defines it."""

import inspect
import re
from pathlib import Path

import pytest

import skewmetric

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
PAGE = (DOCS_DIRECTORY / "api.md").read_text(encoding="utf-8")
SOURCE_LINKS = dict(re.findall(r"\[`(\w+)`\]\((\S+\.py)\)", PAGE))


@pytest.mark.parametrize("name", skewmetric.__all__)
def test_export_links_to_its_module(name):
    export = getattr(skewmetric, name)
    assert SOURCE_LINKS[name] == f"../src/{export.__module__.replace('.', '/')}.py"


@pytest.mark.parametrize("name", [name for name in skewmetric.__all__ if name[0].isupper()])
def test_estimator_docstring_describes_every_parameter(name):
    estimator = getattr(skewmetric, name)
    documented_names = set(re.findall(r"\w+", estimator.__doc__))
    assert inspect.signature(estimator).parameters.keys() <= documented_names


def test_link_targets_exist():
    targets = re.findall(r"\]\(([^)#]+)", PAGE)
    assert targets
    assert [target for target in targets if not (DOCS_DIRECTORY / target).exists()] == []
