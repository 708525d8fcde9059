"""Write text, tables and figures to files, atomically."""

from pathlib import Path

import pandas as pd
from matplotlib import rcsetup, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from skewmetric.filesystem import write_atomically
from skewmetric.report.escape import (
    escape_markdown,
    escape_spreadsheet_cell,
    unescape_spreadsheet_cell,
)
from skewmetric.report.figures import COLORS, FigureSpec
from skewmetric.report.render.table_formats import format_latex, format_markdown
from skewmetric.report.tables import Table

_DPI = 150
_STYLE = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.axisbelow": True,
    "axes.prop_cycle": rcsetup.cycler(color=COLORS),
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "image.cmap": "Blues",
    "pdf.fonttype": 42,  # publishers reject the default, Type 3
}


def write_text(text: str, path: Path) -> None:
    """Write `text` as UTF-8 with Unix line endings."""
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8", newline="\n")


def write_csv(frame: pd.DataFrame, path: Path, float_format: str = "%.6g") -> None:
    """Write `frame` with spreadsheet formulas escaped."""
    escaped = frame.set_axis(range(frame.shape[1]), axis=1)  # column names may repeat
    for index, column in escaped.select_dtypes(exclude=["number", "bool"]).items():
        changes = {v: new for v in column.unique() if (new := escape_spreadsheet_cell(v)) is not v}
        if changes:
            escaped[index] = column.astype(object).replace(changes)
    escaped.columns = list(map(escape_spreadsheet_cell, frame.columns))
    write_text(escaped.to_csv(index=False, float_format=float_format, lineterminator="\n"), path)


def read_csv(path: Path) -> pd.DataFrame:
    """Read the output of `write_csv`, with every cell as a string."""
    return pd.read_csv(path, dtype=str, keep_default_na=False).map(unescape_spreadsheet_cell)


def write_table(table: Table, directory: Path) -> None:
    """Write the CSV, Markdown and LaTeX files."""
    markdown = f"**{escape_markdown(table.title)}**\n\n{format_markdown(table)}"
    write_csv(table.data, directory / f"{table.stem}.csv")
    write_text(markdown, directory / f"{table.stem}.md")
    write_text(format_latex(table), directory / f"{table.stem}.tex")


def write_figure(spec: FigureSpec, directory: Path) -> None:
    """Write deterministic PNG and PDF files, ignoring the user's matplotlib settings."""
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=spec.size, dpi=_DPI, layout="constrained")
        canvas = FigureCanvasAgg(figure)
        spec.draw(figure)
        canvas.draw()
        image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
        with write_atomically(directory / f"{spec.stem}.png") as path:
            image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(path)
        figure.set_layout_engine(None)  # the PDF reuses the layout
        with write_atomically(directory / f"{spec.stem}.pdf") as path:
            figure.savefig(path, metadata=dict.fromkeys(["CreationDate", "Creator", "Producer"]))
