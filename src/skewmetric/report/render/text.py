"""Format a section as terminal text and as a README."""

from textwrap import fill

from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import build_claims_table
from skewmetric.report.escape import escape_markdown, replace_control_characters
from skewmetric.report.render.diagnostics import (
    build_warning_table,
    describe_pooling,
    describe_problems,
)
from skewmetric.report.render.table_formats import format_markdown, format_terminal
from skewmetric.report.section import Section
from skewmetric.text import format_count

_MAX_README_ROWS = _MAX_TERMINAL_ROWS = 60
_MAX_RANKING_ROWS = 10
_MAX_WARNINGS = 5


def format_terminal_summary(results: Results, section: Section) -> str:
    """Return the tables and then the paragraphs, so that the paragraphs remain on screen."""
    blocks = [replace_control_characters(section.title)]
    for table in section.tables:
        if table.in_terminal:
            title = replace_control_characters(table.title)
            max_rows = _MAX_RANKING_ROWS if table.name == "ranking" else _MAX_TERMINAL_ROWS
            lines = [title, format_terminal(table, max_rows), _wrap_text(table.note)]
            blocks.append("\n".join(filter(None, lines)))
    claims = [f"[{c.verdict}] {c.paper}: {c.claim} {c.measurement}" for c in section.claims]
    for paragraphs in (_list_notes(results), section.text, claims, describe_problems(results)):
        blocks.append("\n".join(_wrap_text(paragraph, indent="  ") for paragraph in paragraphs))
    return "\n\n".join(filter(None, blocks))


def format_readme(results: Results, section: Section) -> str:
    """Return the README.md of an output directory."""
    blocks = [f"# {escape_markdown(section.title)}", *map(escape_markdown, section.text)]
    blocks += [f"> {escape_markdown(paragraph)}" for paragraph in describe_problems(results)]
    if section.claims:
        blocks += ["## Claims", format_markdown(build_claims_table(section.claims))]
    for table in section.tables:
        blocks.append(f"## {escape_markdown(table.title)}")
        if len(table.rows) <= _MAX_README_ROWS:
            blocks.append(format_markdown(table))
        stem = table.stem
        blocks.append(f"[CSV]({stem}.csv) · [Markdown]({stem}.md) · [LaTeX]({stem}.tex)")
    for figure in section.figures:
        title = escape_markdown(figure.title)
        caption = f"{escape_markdown(figure.note)} [PDF]({figure.stem}.pdf)"
        blocks += [f"## {title}", f"![{title}]({figure.stem}.png)", caption]
    if notes := _list_notes(results):
        blocks += ["## Notes", "\n".join(f"- {escape_markdown(note)}" for note in notes)]
    if results.command:
        blocks += ["## Reproduce", f"    {replace_control_characters(results.command)}"]
    return "\n\n".join(block.strip("\n") for block in blocks) + "\n"


def _list_notes(results: Results) -> list[str]:
    warnings = build_warning_table(results).data
    notes = describe_pooling(results) + [
        f"In {format_count(row.Evaluations, 'evaluation')} on {row.Datasets}: {row.Note}"
        for row in warnings.head(_MAX_WARNINGS).itertuples()
    ]
    if len(warnings) > _MAX_WARNINGS:
        notes.append(f"report.html has {format_count(len(warnings) - _MAX_WARNINGS, 'more note')}.")
    return notes


def _wrap_text(text: str, indent: str = "") -> str:
    line = replace_control_characters(text)
    return fill(line, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
