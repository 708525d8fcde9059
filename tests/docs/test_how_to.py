"""Follow the how-to pages as a reader would, block by block."""

import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from helpers.doc_blocks import run_blocks

ROOT = Path(__file__).parents[2]


def test_your_data(working_directory):
    output = " ".join(run_blocks("your-data.md").split())
    assert re.search(r"Excluded[^.]*patient_id", output)
    assert "ranked second, is not significant" in output
    predictions = pd.read_csv("predictions.csv")
    is_positive = predictions["diagnosis"] == "hypothyroid"
    assert 0.8 < (predictions["predicted"] == "hypothyroid")[is_positive].mean() < 0.99
    assert average_precision_score(is_positive, predictions["probability_hypothyroid"]) > 0.8


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
