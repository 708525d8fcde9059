"""The description of a figure, and the styles of its series."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from skewmetric.report.escape import sanitize_file_stem

# Okabe and Ito's colorblind-safe palette. Gray replaces its yellow, which has low contrast.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
_MARKERS = "os^DvPX<>"
_LINE_STYLES = ("-", "--", ":", "-.")


@dataclass(frozen=True)
class FigureSpec:
    """A figure that `draw` renders on an empty matplotlib figure of `size` inches.

    `title` and `note` form the caption. `draw` must pass names through `escape_plot_label`.
    """

    name: str
    title: str
    draw: Callable[[Figure], object]
    size: tuple[float, float] = (6.5, 3.6)
    note: str = ""

    @property
    def stem(self) -> str:
        """The file name without its extension."""
        return sanitize_file_stem(self.name)


def get_series_style(index: int) -> dict[str, Any]:
    """Return keyword arguments for `plot` that distinguish series, also in grayscale."""
    return {
        "color": COLORS[index % len(COLORS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _LINE_STYLES[index // len(COLORS) % len(_LINE_STYLES)],
    }
