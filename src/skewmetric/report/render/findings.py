"""Format findings.md from the claims and published cells of all experiments."""

from collections import Counter
from dataclasses import fields
from urllib.parse import quote

import pandas as pd

from skewmetric.report.claims import Claim
from skewmetric.report.escape import escape_markdown
from skewmetric.report.markdown import format_markdown_table
from skewmetric.text import format_count

_VERDICT_LABELS = {
    "holds": "reproduces",
    "does not hold": "does not reproduce",
    "cannot tell": "undecided",
    "not run": "not run",
}
_LEGEND = (
    'Claims are paraphrased, and intervals are at 95%. "Undecided" means that the interval allows '
    'both answers, and "not run" that the data or an evaluation is missing. Each link leads to the '
    "full measurement."
)
_MAX_CAUSES = 3


def format_experiment_link(experiment_name: str, text: str = "") -> str:
    """Return a Markdown link to an experiment's README. `text` defaults to its name."""
    return f"[{escape_markdown(text or experiment_name)}]({quote(experiment_name)}/README.md)"


def describe_claim_counts(claims: pd.DataFrame) -> str:
    """Count each claim once, with the verdict of its first variant."""
    counts = Counter(claims.drop_duplicates(["paper", "claim"])["verdict"])
    parts = ", ".join(f"{label}: {counts[verdict]}" for verdict, label in _VERDICT_LABELS.items())
    return f"{format_count(counts.total(), 'claim')} ({parts})"


def format_findings(claims: pd.DataFrame, cells: pd.DataFrame) -> str:
    """Return a summary, and then each paper's claims with their variants side by side.

    Parameters
    ----------
    claims, cells : DataFrame
        The concatenated claims.csv and published_comparison.csv files, indexed by experiment name.

    Returns
    -------
    str
    """
    claims = claims.reindex(columns=[field.name for field in fields(Claim)]).fillna("")
    # Claims that pool several experiments precede the others.
    claims = claims.sort_index(key=lambda names: ~names.str.contains("summary"), kind="stable")
    claims = claims.sort_values("paper", kind="stable")
    groups = claims.groupby(["paper", "claim"], sort=False)
    lines = [_summarize_claim(rows) for _, rows in groups if any(rows["reason"])]
    lines += [*_summarize_cells(cells), _summarize_counts(claims)]
    summary = "".join(f"{number}. {line}\n" for number, line in enumerate(lines, start=1))
    blocks = ["# Findings\n", summary, f"{_LEGEND}\n"]
    for paper, paper_claims in claims.groupby("paper"):
        blocks.append(f"## {escape_markdown(paper)}\n")
        has_variant = paper_claims["variant"] != ""
        subsets = paper_claims[has_variant], paper_claims[~has_variant]
        blocks += [_format_claim_table(rows) for rows in subsets if len(rows)]
    return "\n".join(blocks)


def _format_verdict(verdict: str) -> str:
    return f"**{escape_markdown(_VERDICT_LABELS.get(verdict, verdict))}**"


def _format_claim_link(rows: pd.DataFrame) -> str:
    return format_experiment_link(rows.index[0], rows["claim"].iloc[0].removesuffix("."))


def _summarize_claim(rows: pd.DataFrame) -> str:
    verdicts = "; ".join(
        f"{_format_verdict(row.verdict)} {escape_markdown(row.variant)}".strip()
        for row in rows.itertuples()
    )
    reason = escape_markdown(" ".join(dict.fromkeys(filter(None, rows["reason"]))))
    paper = escape_markdown(rows["paper"].iloc[0].split()[0])
    return f"{paper}: {_format_claim_link(rows)}: {verdicts}. {reason}"


def _summarize_cells(cells: pd.DataFrame) -> list[str]:
    verdicts = Counter(cells.get("verdict", ()))
    outlier_count = verdicts["above"] + verdicts["below"]
    if not verdicts["within"] + outlier_count:
        return []
    line = (
        f"**{verdicts['within']} of {len(cells)}** [published scores](published_comparison.csv) "
        f"lie within the range of one test split around our score, and {outlier_count} outside."
    )
    causes = cells.get("cause", pd.Series(dtype=str)).dropna()
    counts = Counter(cause.partition(":")[0] for cause in causes if cause)
    unexplained_count = counts.pop("unexplained", 0)
    if counts:
        parts = ", ".join(f"{name} ({count})" for name, count in counts.most_common(_MAX_CAUSES))
        line += f" Main causes: {escape_markdown(parts)}. Unexplained: {unexplained_count}."
    return [line]


def _summarize_counts(claims: pd.DataFrame) -> str:
    line = f"In all, {describe_claim_counts(claims)}"
    if variant := next(filter(None, claims["variant"]), ""):
        line += f", counting the verdicts {escape_markdown(variant)}"
    if len(names := claims.index[claims["verdict"] == "not run"].unique()):
        line += f". Not run: {', '.join(map(format_experiment_link, names))}"
    return line + "."


def _format_claim_table(claims: pd.DataFrame) -> str:
    variants, table_rows = list(claims["variant"].unique()), []
    for _, rows in claims.groupby("claim", sort=False):
        results = {
            row.variant: f"{_format_verdict(row.verdict)} {escape_markdown(row.estimate)}".strip()
            for row in rows.itertuples()
        }
        measurements = rows["measurement"][rows["verdict"] != "not run"]
        quantity = next(filter(None, [*rows["quantity"], *measurements]), "")
        cells = (results.get(variant, "") for variant in variants)
        table_rows.append([_format_claim_link(rows), escape_markdown(quantity), *cells])
    headings = (escape_markdown(name[:1].upper() + name[1:]) or "Verdict" for name in variants)
    return format_markdown_table(["Claim", "Measured", *headings], table_rows)
