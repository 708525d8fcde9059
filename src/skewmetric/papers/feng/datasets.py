"""The reporter for Feng's Table IV and Figure 2: the datasets."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from skewmetric.papers.feng.methods import PAPER
from skewmetric.report.analysis.results import DatasetSummary, Results
from skewmetric.report.claims import Claim, Verdict, build_not_run_claim
from skewmetric.report.escape import escape_plot_label
from skewmetric.report.figures import FigureSpec
from skewmetric.report.section import Section
from skewmetric.report.tables import Table

_COUNT_COLUMNS = ["Rows", "Features", "Classes", "Smallest", "Largest"]


def report_datasets(
    results: Results, output_directory: Path, published_ratios: Mapping[str, float]
) -> Section:
    """Describe the datasets, and check `published_ratios`, the imbalance ratios in the text."""
    rows = [_build_row(name, dataset) for name, dataset in results.datasets.items()]
    rows += [(name, *[None] * 6, "not run") for name in results.unavailable_datasets]
    data = pd.DataFrame(rows, columns=["Dataset", *_COUNT_COLUMNS, "Ratio", "Status"])
    data = data.astype(dict.fromkeys(_COUNT_COLUMNS, "Int64"))
    note = "Ratio is the smallest class size divided by the largest. Features are before PCA."
    table = Table("table", "The datasets", data, note, digits=4)
    claims = [_evaluate_ratio(results, name, ratio) for name, ratio in published_ratios.items()]
    description = "The paper's eight datasets, with sample images where the license permits."
    return Section(results.title, [description], [table], _plot_sample_images(results), claims)


def _build_row(name: str, dataset: DatasetSummary) -> tuple[object, ...]:
    sizes = dataset.class_sizes
    counts = sum(sizes), dataset.feature_count, len(sizes), min(sizes), max(sizes)
    status = "substitute features" if dataset.is_substitute else "read"
    return name, *counts, min(sizes) / max(sizes), status


def _evaluate_ratio(results: Results, name: str, published_ratio: float) -> Claim:
    claim = f"The imbalance ratio of {name} is {published_ratio}."
    if name not in results.datasets:
        return build_not_run_claim(PAPER, claim)
    sizes = results.datasets[name].class_sizes
    ratio = min(sizes) / max(sizes)
    measurement = f"{min(sizes)} / {max(sizes)} = {ratio:.5f}, an exact count."
    is_equal = abs(ratio - published_ratio) < 1e-4
    verdict: Verdict = "holds" if is_equal else "does not hold"
    return Claim(PAPER, claim, measurement, verdict, "Smallest / largest class", f"{ratio:.5f}")


def _plot_sample_images(results: Results) -> list[FigureSpec]:
    datasets = {name: data for name, data in results.datasets.items() if data.sample_images}
    if not datasets:
        return []
    column_count = max(len(dataset.sample_images) for dataset in datasets.values())

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(datasets), column_count, squeeze=False)
        for axes in grid.flat:
            axes.set(xticks=[], yticks=[], frame_on=False)
        for row, (name, dataset) in zip(grid, datasets.items(), strict=True):
            row[0].set_ylabel(escape_plot_label(name))
            for axes, (label, content) in zip(row, dataset.sample_images.items(), strict=False):
                image = Image.open(BytesIO(content)).convert("RGB")
                axes.imshow(ImageOps.pad(image, (128, 128), color="white"), interpolation="none")
                axes.set_title(escape_plot_label(label), fontsize=8)

    citations = " ".join(f"{name}: {dataset.citation}." for name, dataset in datasets.items())
    note = f"Scaled to fit. {citations} The licenses of Yale and AR forbid redistribution."
    return [FigureSpec("figure", "Sample images", draw, (6.5, 1.2 * len(datasets)), note)]
