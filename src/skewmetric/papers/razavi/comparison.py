"""Compare the cells of Razavi's Tables 2 to 5 with the reproduced scores."""

import numpy as np
import pandas as pd
from scipy.stats import binom

from skewmetric.papers.razavi.selection import CELL_COLUMNS, SelectedFolds
from skewmetric.report.stats import round_for_ties

_TOLERANCE = 1e-4  # the paper truncates to four decimals


def compare_cells(published: pd.DataFrame, folds: SelectedFolds) -> pd.DataFrame:
    """Return one row per cell of `published`. `verdict` locates its value relative to our range."""
    test_selected = folds.test_selected.groupby(CELL_COLUMNS)
    nested_cv = folds.nested_cv.groupby(CELL_COLUMNS)
    reproduced = pd.DataFrame(
        {
            "reproduced": round_for_ties(test_selected[folds.score].mean()),
            "latent_dim": test_selected["latent_dim"].first(),
            "on_training_rows": round_for_ties(nested_cv[folds.score].mean()),
            "latent_dim_on_training_rows": nested_cv["latent_dim"].agg(lambda d: d.mode().min()),
        },
        dtype=float,
    )
    names = {"value": "published", "latent_dim": "published_dim", "rank": "published_rank"}
    cells = published.rename(columns=names).merge(reproduced.reset_index(), "left", CELL_COLUMNS)
    # As in the paper, tied methods all get the lowest rank.
    scores = cells.groupby("dataset")[["reproduced", "on_training_rows"]]
    cells[["rank", "rank_on_training_rows"]] = scores.rank(method="min", ascending=False)

    test_sizes = cells["test_rows"] = cells["dataset"].map(_count_test_rows(folds)).astype(float)
    cells["low"], cells["high"] = (
        binom.ppf(level, test_sizes, cells["reproduced"]) / test_sizes for level in (0.025, 0.975)
    )
    cells["verdict"] = np.select(
        [
            cells["reproduced"].isna(),
            cells["published"].isna(),
            cells["published"] > cells["high"] + _TOLERANCE,
            cells["published"] < cells["low"] - _TOLERANCE,
        ],
        ["not run", "", "above", "below"],
        "within",
    )
    return cells


def _count_test_rows(folds: SelectedFolds) -> dict[str, int]:
    """Return each dataset's denominator of the score, for a test split of 10% of each class."""
    classes = {"sensitivity": slice(1), "specificity": slice(1, None)}.get(folds.score, slice(None))
    counts = {}
    for dataset, rows in folds.test_selected.query("repeat == 0").groupby("dataset"):
        class_sizes = np.bincount(np.concatenate(rows.drop_duplicates("fold")["y_true"].tolist()))
        counts[str(dataset)] = int(((class_sizes[classes] + 5) // 10).sum())
    return counts
