"""Format a table as Markdown, LaTeX and terminal text."""

from collections.abc import Iterable
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from skewmetric.report.escape import escape_latex, escape_markdown
from skewmetric.report.markdown import format_markdown_table
from skewmetric.report.tables import Cell, Table

_MAX_LATEX_PAGE_ROWS = 45
_MAX_TERMINAL_COLUMN_WIDTH = 44


def format_markdown(table: Table) -> str:
    """Return the table and its note, without the title."""
    header = list(map(escape_markdown, table.header))
    rows = (
        [f"**{escape_markdown(c.text)}**" if c.is_bold else escape_markdown(c.text) for c in row]
        for row in table.rows
    )
    note = f"\n{escape_markdown(table.note)}\n" if table.note else ""
    return format_markdown_table(header, rows, table.right_aligned) + note


def format_latex(table: Table) -> str:
    r"""Return a `table` environment for `\input`, or a `longtable` if it exceeds a page."""
    columns = "".join("r" if is_right else "l" for is_right in table.right_aligned)
    caption = rf"\caption{{{escape_latex(f'{table.title}. {table.note}'.strip())}}}"
    head = [r"\toprule", _format_latex_row(map(Cell, table.header)), r"\midrule"]
    body = [*map(_format_latex_row, table.rows), r"\bottomrule"]
    if table.footer_row_count:
        body.insert(len(table.rows) - table.footer_row_count, r"\midrule")
    if len(table.rows) > _MAX_LATEX_PAGE_ROWS and not table.footer_row_count:
        lines = [
            r"% \usepackage{booktabs,longtable}",
            rf"{{\footnotesize\begin{{longtable}}{{{columns}}}",
            caption + r" \\",
            *(*head, r"\endfirsthead", *head, r"\endhead", *body),
            r"\end{longtable}}",
        ]
    else:
        lines = [
            r"% \usepackage{booktabs,graphicx}",
            r"\begin{table}[htbp]\centering\setlength{\tabcolsep}{4pt}",
            caption,
            # The factor leaves room for the caption.
            r"\resizebox*{!}{\ifdim\totalheight>.85\textheight.85\textheight\else\totalheight\fi}{%",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *(rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}}}"),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def format_terminal(table: Table, max_rows: int = 60) -> str:
    """Return the first rows as plain text, with bold cells marked `*`."""
    rich_table = RichTable(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for name, is_right in zip(table.header, table.right_aligned, strict=True):
        rich_table.add_column(
            Text(name),
            justify="right" if is_right else "left",
            max_width=_MAX_TERMINAL_COLUMN_WIDTH,
            overflow="fold",
        )
    for row in table.rows[:max_rows]:
        rich_table.add_row(*(Text("*" * cell.is_bold + cell.text) for cell in row))
    stream = StringIO()
    Console(file=stream, width=10_000, color_system=None, force_jupyter=False).print(rich_table)
    lines = [line.rstrip() for line in stream.getvalue().splitlines()]
    if omitted_count := len(table.rows[max_rows:]):
        lines.append(f"... and {omitted_count:,} more rows in {table.stem}.csv")
    return "\n".join(lines)


def _format_latex_row(cells: Iterable[Cell]) -> str:
    texts = (
        rf"\textbf{{{escape_latex(c.text)}}}" if c.is_bold else escape_latex(c.text) for c in cells
    )
    return " & ".join(texts).replace(" ± ", r"\,±\,") + r" \\"
