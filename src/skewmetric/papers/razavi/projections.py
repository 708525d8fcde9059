"""The reporter for Razavi's Figure 5: six datasets in two dimensions."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from skewmetric.papers.razavi.published import PAPER, PROPOSED_PREFIX
from skewmetric.report.analysis.results import Projection2D, Results
from skewmetric.report.claims import build_difference_claim
from skewmetric.report.escape import escape_plot_label
from skewmetric.report.figures import FigureSpec, get_series_style
from skewmetric.report.section import Section
from skewmetric.report.stats import t_test
from skewmetric.report.tables import Table, find_row_maxima

_TITLES = {"fisher": "Two best features", "dlsr": "DLSR", f"{PROPOSED_PREFIX}pca": "PCA + DLSR"}
_NEIGHBOR_COUNT = 7
_PURITY_MARGIN = 0.05


def report_projections(results: Results, output_directory: Path) -> Section:
    """Plot each dataset in two dimensions under each method, and measure class separation."""
    projections: dict[str, dict[str, Projection2D]] = {}
    for row in results.selected_results.itertuples():
        if row.projection is not None and row.learner in _TITLES:
            projections.setdefault(row.dataset, {})[row.learner] = row.projection
    purities = pd.DataFrame(np.nan, list(projections), list(_TITLES.values()))
    for dataset, learner_projections in projections.items():
        for learner, projection in learner_projections.items():
            purities.loc[dataset, _TITLES[learner]] = compute_neighbor_purity(projection)
    data = purities.rename_axis("Dataset").reset_index()
    table = Table(
        "figure5_purity",
        "Class separation in each projection",
        data,
        f"The fraction of a point's {_NEIGHBOR_COUNT} nearest neighbors that have its class.",
        bold_cells=find_row_maxima(data),
    )
    figure = FigureSpec(
        "figure5",
        "The classes in two dimensions",
        partial(_draw_projections, results, projections),
        (7.2, 1.75 * len(projections) + 0.3),
        "Each method was fitted on the training rows of the first fold. Its outputs are shown on "
        "their two principal axes. Unfilled markers are test rows. For two classes DLSR has a "
        "single output, which is plotted with vertical jitter.",
    )
    gain = t_test(purities["PCA + DLSR"] - purities["DLSR"])
    claim = build_difference_claim(
        PAPER,
        "In two dimensions, PCA + DLSR separates the classes far better than DLSR (Figure 5).",
        f"Gain in same-class neighbors; far above {_PURITY_MARGIN}",
        gain,
        _PURITY_MARGIN,
    )
    text = ["The datasets after feature selection, after DLSR and after PCA + DLSR."]
    return Section(results.title, text, [table], [figure] if projections else [], [claim])


def compute_neighbor_purity(projection: Projection2D) -> float:
    """Return the mean fraction of a point's nearest neighbors that have its label."""
    distances = np.linalg.norm(projection.after[:, None] - projection.after, axis=2)
    np.fill_diagonal(distances, np.inf)
    # Points are sorted by class, so ties at the radius get equal weights instead of index order.
    radii = np.sort(distances, axis=1)[:, [_NEIGHBOR_COUNT - 1]]
    is_inside, is_tied = distances < radii, distances == radii
    remaining_counts = _NEIGHBOR_COUNT - is_inside.sum(axis=1, keepdims=True)
    weights = is_inside + is_tied * remaining_counts / is_tied.sum(axis=1, keepdims=True)
    is_same_class = projection.labels[:, None] == projection.labels
    return float(np.sum(weights * is_same_class) / weights.sum())


def _draw_projections(
    results: Results, projections: dict[str, dict[str, Projection2D]], figure: Figure
) -> None:
    grid = figure.subplots(len(projections), len(_TITLES), squeeze=False)
    for dataset, axes_row in zip(projections, grid, strict=True):
        handles = {}
        for learner, axes in zip(_TITLES, axes_row, strict=True):
            axes.set(xticks=[], yticks=[])
            if (projection := projections[dataset].get(learner)) is None:
                continue
            points, test_mask = projection.after.copy(), projection.test_mask
            if not points[:, 1].any():
                points[:, 1] = np.random.default_rng(0).random(len(points))
                axes.set_ylim(-1.5, 2.5)
            for label, name in enumerate(results.datasets[dataset].classes):
                style = get_series_style(label) | {"linestyle": "", "markersize": 2.8, "mew": 0.6}
                is_class = projection.labels == label
                (handles[name],) = axes.plot(*points[is_class & ~test_mask].T, alpha=0.6, **style)
                axes.plot(*points[is_class & test_mask].T, mfc="white", zorder=3, **style)
        axes_row[0].set_ylabel(escape_plot_label(dataset))
        names = list(map(escape_plot_label, handles))
        axes_row[-1].legend(handles.values(), names, loc="center left", bbox_to_anchor=(1, 0.5))
    for axes, title in zip(grid[0], _TITLES.values(), strict=True):
        axes.set_title(title)
