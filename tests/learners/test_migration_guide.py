"""The examples of docs/metric-learn.md, which contain their own assertions."""

import re
from pathlib import Path

import pytest


@pytest.mark.filterwarnings("error")
def test_examples_run():
    page = (Path(__file__).parents[2] / "docs" / "metric-learn.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    assert len(examples) == 3
    exec("\n".join(examples), {})
