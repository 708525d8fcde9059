"""Combine the outputs of several experiments into an index, findings and one comparison."""

import json
from pathlib import Path

import pandas as pd

from skewmetric.report.analysis.results import Results
from skewmetric.report.escape import escape_markdown
from skewmetric.report.markdown import format_markdown_table
from skewmetric.report.render.diagnostics import describe_problems
from skewmetric.report.render.files import read_csv, write_csv, write_text
from skewmetric.report.render.findings import (
    describe_claim_counts,
    format_experiment_link,
    format_findings,
)
from skewmetric.report.section import Section
from skewmetric.text import format_count

CLAIMS_NAME = "claims.csv"
COMPARISON_NAME = "published_comparison.csv"
_ENTRY_NAME = "experiment.json"
_FINDINGS_NAME = "findings.md"


def write_index_entry(results: Results, section: Section, directory: Path) -> None:
    """Store what `write_index` lists about the experiment in `directory`."""
    entry = {
        "title": section.title,
        "description": next(iter(section.text), ""),
        "is_complete": not describe_problems(results),
    }
    write_text(json.dumps(entry, indent=2) + "\n", directory / _ENTRY_NAME)


def write_index(directory: Path, output_directory: Path) -> None:
    """Write README.md and, if they have content, findings.md and published_comparison.csv.

    Parameters
    ----------
    directory : Path
        Each subdirectory with a README.md is an experiment. One without experiment.json is
        listed by name only.
    output_directory : Path
        Receives the files.
    """
    experiments = sorted(path.parent for path in directory.glob("*/README.md"))
    blocks = [
        "# Results",
        "Every file here is generated, each directory by the command in its README.",
    ]
    claims = _concatenate_files(experiments, CLAIMS_NAME)
    comparison = _concatenate_files(experiments, COMPARISON_NAME)
    if len(claims):
        write_text(format_findings(claims, comparison), output_directory / _FINDINGS_NAME)
        blocks.append(f"[Findings]({_FINDINGS_NAME}) has {describe_claim_counts(claims)}.")
    if len(comparison):
        write_csv(comparison, output_directory / COMPARISON_NAME)
        counts = _count_verdicts(comparison, "published cell")
        blocks.append(f"[{COMPARISON_NAME}]({COMPARISON_NAME}) has {counts}.")
    header = ["Experiment", "Title", "Description"]
    blocks.append(format_markdown_table(header, map(_format_index_row, experiments)))
    write_text("\n\n".join(blocks), output_directory / "README.md")


def _concatenate_files(experiments: list[Path], name: str) -> pd.DataFrame:
    """Concatenate the CSV files `name`, indexed by experiment name."""
    frames = {path.name: read_csv(path / name) for path in experiments if (path / name).exists()}
    return pd.concat(frames).droplevel(1) if frames else pd.DataFrame()


def _count_verdicts(frame: pd.DataFrame, noun: str) -> str:
    counts = frame.groupby("verdict").size().sort_values(ascending=False, kind="stable")
    parts = ", ".join(f"{escape_markdown(verdict)}: {count}" for verdict, count in counts.items())
    return f"{format_count(len(frame), noun)} ({parts})"


def _format_index_row(experiment: Path) -> list[str]:
    path = experiment / _ENTRY_NAME
    entry = json.loads(path.read_bytes()) if path.exists() else {}
    title, description = (escape_markdown(entry.get(key, "")) for key in ("title", "description"))
    if not entry.get("is_complete", True):
        description += " **Part of it did not run.**"
    return [format_experiment_link(experiment.name), title, description]
