"""Select the latent dimension on test rows, as the paper does, and by nested cross-validation."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from skewmetric.report.analysis.estimates import estimate_scores
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.selection import select_on_inner_folds, select_on_test_rows
from skewmetric.report.columns import PIPELINE_COLUMNS

CELL_COLUMNS = ["dataset", "method"]


class SelectedFolds(NamedTuple):
    """Per-fold estimates, with `method` and `latent_dim`, under both selection rules."""

    score: str
    test_selected: pd.DataFrame
    nested_cv: pd.DataFrame


def select_latent_dims(results: Results, score: str) -> SelectedFolds:
    """Select by `score`, among pipelines without failures, with class 0 as the positive class."""
    rows = results.fold_results
    failed_keys = [(failure.dataset, *failure.pipeline) for failure in results.failures]
    rows = rows[~rows.set_index(["dataset", *PIPELINE_COLUMNS]).index.isin(failed_keys)]
    rows = rows.assign(
        method=rows["learner"],
        positive=[(0,)] * len(rows),
        latent_dim=[candidate.get("latent_dim", np.nan) for candidate in rows["candidate"]],
    )
    return SelectedFolds(
        score,
        estimate_scores(select_on_test_rows(rows, score), results.partition_protocols),
        estimate_scores(select_on_inner_folds(rows, score), results.partition_protocols),
    )
