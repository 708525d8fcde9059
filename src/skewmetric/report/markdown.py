"""Markdown tables."""

from collections.abc import Iterable, Sequence


def format_markdown_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], right_aligned: Sequence[bool] = ()
) -> str:
    """Format a pipe table.

    Parameters
    ----------
    header : sequence of str
        Column headings, as Markdown.
    rows : iterable of sequence of str
        Cells, as Markdown. Escape plain text with `escape_markdown`.
    right_aligned : sequence of bool
        One flag per column. By default all columns are left-aligned.

    Returns
    -------
    str
        The table, with a final newline.
    """
    alignments = ["--:" if flag else ":--" for flag in right_aligned or [False] * len(header)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, alignments, *rows))
