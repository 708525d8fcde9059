"""The reporter for Razavi's Table 1: the datasets."""

from pathlib import Path

import pandas as pd

from skewmetric.papers.razavi.published import read_published_table
from skewmetric.report.analysis.results import Results
from skewmetric.report.section import Section
from skewmetric.report.tables import Table


def report_datasets(results: Results, output_directory: Path) -> Section:
    """Compare the size of each loaded dataset with the published one."""
    published = read_published_table("table_1").set_index("dataset")
    rows = [
        (sum(sizes := d.class_sizes), len(sizes), d.feature_count, max(sizes) / min(sizes))
        for d in results.datasets.values()
    ]
    measured = pd.DataFrame(rows, list(results.datasets), published.columns, dtype=float)
    measured = measured.reindex(published.index)
    mismatch_mask = (measured - published).abs() >= 0.01  # the paper truncates to two decimals
    display_frame = pd.DataFrame({"Dataset": published.index})
    for column in published:
        template = "{:,.2f}" if column == "imbalance_ratio" else "{:,.0f}"
        text = measured[column].map(template.format).where(measured[column].notna(), "not run")
        suffix = published[column].map(f" (paper: {template})".format)
        text += suffix.where(mismatch_mask[column], "")
        display_frame[column.replace("_", " ").capitalize()] = text.to_numpy()
    data = measured.join(published.add_prefix("published_")).reset_index()
    note = "The imbalance ratio is the largest class size divided by the smallest."
    value_count = measured.count().sum()
    description = (
        f"The datasets as loaded. {value_count - mismatch_mask.to_numpy().sum()} of the "
        f"{value_count} measured values equal the published ones."
    )
    table = Table("table1", "The datasets", data, note, display_frame)
    return Section(results.title, [description], [table])
