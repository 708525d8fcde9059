"""The index over the outputs of several experiments."""

import pandas as pd
import pytest

from helpers.results import make_fold_predictions, make_results
from skewmetric.report.claims import Claim
from skewmetric.report.render.index import write_index
from skewmetric.report.render.writer import write_report
from skewmetric.report.section import Section
from skewmetric.report.tables import Table


def report_example(results, directory):
    comparison = pd.DataFrame({"dataset": ["=x"], "published": [0.8235], "verdict": ["within"]})
    claims = [Claim("Feng", f"{directory.name} | claim.", "+0.1 (0.0 to 0.2)", "holds")]
    table = Table("table_2", "Accuracy", results.summary[["dataset", "accuracy"]])
    return Section("Table *2*", ["Description."], [table], [], claims, comparison)


def read_lines(path):
    return path.read_text(encoding="utf-8").splitlines()


@pytest.fixture
def directory(tmp_path):
    write_report(make_results(make_fold_predictions(0.5)), tmp_path / "first", report_example)
    incomplete_results = make_results([], unavailable_datasets={"ar": "Request it."})
    write_report(incomplete_results, tmp_path / "second", report_example)
    return tmp_path


def test_reporter_output(tmp_path):
    summary = write_report(make_results([]), tmp_path / "a", report_example)
    assert "[holds] Feng: a | claim." in summary
    assert {path.name for path in (tmp_path / "a").iterdir()} == {
        *("README.md", "claims.csv", "published_comparison.csv", "report.html", "scores.csv"),
        *("experiment.json", "table_2.csv", "table_2.md", "table_2.tex"),
    }


def test_index_combines_experiments(directory):
    (directory / "first" / "README.md").write_text("# Edited\n\n> The index ignores this text.")
    write_index(directory, directory)
    assert read_lines(directory / "README.md")[-2:] == [
        r"| [first](first/README.md) | Table \*2\* | Description. |",
        r"| [second](second/README.md) | Table \*2\* | Description. **Part of it did not run.** |",
    ]
    assert read_lines(directory / "findings.md")[-1] == (
        r"| [second \| claim](second/README.md) | +0.1 (0.0 to 0.2) | **reproduces** |"
    )
    expected = ["dataset,published,verdict", *["'=x,0.8235,within"] * 2]
    assert read_lines(directory / "published_comparison.csv") == expected


def test_experiment_without_an_index_entry_is_listed_by_name(directory):
    (directory / "second" / "experiment.json").unlink()
    write_index(directory, directory)
    assert read_lines(directory / "README.md")[-1] == "| [second](second/README.md) |  |  |"
    assert "2 claims (reproduces: 2," in (directory / "findings.md").read_text()


@pytest.mark.parametrize(
    ("verdict", "label"), [("holds", "reproduces"), ("cannot tell", "undecided")]
)
def test_findings_join_variants_and_follow_the_verdicts(tmp_path, verdict, label):
    claims = [
        Claim("Feng et al.", "A.", "", "does not hold", "Gain", "-0.2", "as published", "Why."),
        Claim("Feng et al.", "A.", "", verdict, "Gain", "+0.1", "b", "Why."),
        Claim("Feng et al.", "B.", "Not run.", "not run"),
        Claim("Feng et al.", "C.", "Wide.", "cannot tell"),
    ]
    cells = pd.DataFrame(
        {"verdict": ["within", "above", "below"], "cause": ["", "misprint: x", "unexplained"]}
    )
    section = Section("Title", claims=claims, comparison=cells)
    write_report(make_results([]), tmp_path / "e", lambda *_: section)
    write_index(tmp_path, tmp_path)
    lines = read_lines(tmp_path / "findings.md")
    assert (
        lines[2]
        == f"1. Feng: [A](e/README.md): **does not reproduce** as published; **{label}** b. Why."
    )
    assert lines[3].startswith("2. **1 of 3**")
    assert lines[3].endswith("misprint (1). Unexplained: 1.")
    assert "3 claims (reproduces: 0, does not reproduce: 1, undecided: 1, not run: 1)" in lines[4]
    assert f"| [A](e/README.md) | Gain | **does not reproduce** -0.2 | **{label}** +0.1 |" in lines
