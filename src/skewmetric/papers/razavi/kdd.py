"""The reporter for Razavi's Tables 6 to 15: per-class results on 1% of KDD."""

from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.papers.razavi.kdd_claims import evaluate_kdd_claims
from skewmetric.papers.razavi.kdd_matrices import (
    CLASSES,
    KDD,
    QUOTED_METHODS,
    TABLE_15_PIPELINE,
    Matrices,
    average_folds,
    collect_matrices,
    compute_recalls,
)
from skewmetric.papers.razavi.published import read_published_table
from skewmetric.papers.razavi.selection import select_latent_dims
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.selection import TEST_SELECTION_WARNING
from skewmetric.report.columns import NO_SAMPLER, PIPELINE_COLUMNS, Pipeline
from skewmetric.report.section import Section
from skewmetric.report.tables import Table

_EVALUATORS = {"7nn": "knn7", "svm": "svm"}


def report_class_tables(results: Results, output_directory: Path) -> Section:
    """Compare the mean confusion matrices and recalls with the published ones."""
    folds = select_latent_dims(results, "accuracy")
    test_selected, nested_cv = map(collect_matrices, (folds.test_selected, folds.nested_cv))
    kdd_folds = folds.test_selected[folds.test_selected["dataset"] == KDD]
    latent_dims = kdd_folds.groupby(PIPELINE_COLUMNS)["latent_dim"].first()
    tables = [
        _build_confusion_table(published, test_selected, nested_cv, latent_dims)
        for _, published in read_published_table("tables_6_to_14").groupby("table")
    ]
    tables.append(_build_recall_table(test_selected, nested_cv))
    text = [
        "Mean confusion matrices and recall per class on KDD, with every class but U2R subsampled "
        "to 1%.",
        "As in the paper, duplicate rows may be on both sides of a split, which inflates every "
        "score. The experiment kdd_full keeps them on one side.",
    ]
    return Section(results.title, text, tables, claims=evaluate_kdd_claims(nested_cv))


def _build_confusion_table(
    published: pd.DataFrame, test_selected: Matrices, nested_cv: Matrices, latent_dims: pd.Series
) -> Table:
    header = published.iloc[0]
    pipeline = Pipeline(NO_SAMPLER, header["method"], _EVALUATORS[header["classifier"]])
    matrix = average_folds(test_selected, pipeline)
    data = pd.DataFrame(matrix, columns=CLASSES).assign(
        recall=compute_recalls(matrix),
        recall_on_training_rows=compute_recalls(average_folds(nested_cv, pipeline)),
    )
    columns = [*CLASSES, "recall"]
    data = data.join(published[columns].add_prefix("published_").reset_index(drop=True))
    data.insert(0, "true_class", CLASSES)
    display_frame = pd.DataFrame({"True class": CLASSES})
    for name in columns:
        digits = 3 if name == "recall" else 1
        display_frame[name] = [
            ("not run" if np.isnan(value) else f"{value:.{digits}f}")
            + f" ({round(published_value, digits):g})"
            for value, published_value in zip(data[name], data[f"published_{name}"], strict=True)
        ]
    display_frame["recall, selected on training rows"] = data["recall_on_training_rows"]
    note = "Mean rows per fold, by predicted class, with the published value in parentheses."
    if not np.isnan(latent_dim := latent_dims.get(pipeline, np.nan)):
        values = f"{latent_dim:g} ({header['latent_dim']})"
        note += f" The latent dimension, {values}, was {TEST_SELECTION_WARNING}."
    title = f"Table {header['table']}: {header['method']} with {header['classifier'].upper()}"
    return Table(f"table{header['table']}", title, data, note, display_frame, in_terminal=False)


def _build_recall_table(test_selected: Matrices, nested_cv: Matrices) -> Table:
    published = read_published_table("table_15")
    column = f"{TABLE_15_PIPELINE.learner}+{TABLE_15_PIPELINE.evaluator}"
    data = pd.DataFrame({"Class": published["class"], "Published": published[column]})
    selections = {"Paper's protocol": test_selected, "Selected on training rows": nested_cv}
    for heading, matrices in selections.items():
        recalls = compute_recalls(average_folds(matrices, TABLE_15_PIPELINE))
        data[heading] = [*recalls, recalls.mean()]
    note = (
        f"Under the paper's protocol the latent dimension is {TEST_SELECTION_WARNING}. The paper "
        "quotes the last three columns from other work, which used other rows."
    )
    data = data.join(published[list(QUOTED_METHODS)].rename(columns=QUOTED_METHODS))
    return Table("table15", "Table 15: recall of autoencoder + DLSR with an SVM", data, note)
