"""Why a published cell of Razavi's Tables 2 to 5 lies outside the reproduced range."""

import json
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from skewmetric.filesystem import get_resource_directory

UNEXPLAINED = "unexplained"
EVIDENCE_NOTE = (
    "This run does not compute the values under Evidence. They come from the published tables and "
    "from python -m scripts.razavi_causes."
)
_LEAK = "probable leak: the authors' script for this column tests on class means"
_LEAK_EVIDENCE = (
    "The authors' demoDistRatio.m, which writes DLSRAcc, fits a trace-ratio metric, not DLSR, "
    "which would explain the column's latent dimensions. Each round overwrites the data with the "
    "training rows and their class means, so later rounds test on means. We assume a loop over the "
    "dimensions around it. "
)


class _Rule(NamedTuple):
    query: str
    cause: str
    evidence: str


# The first rule whose query matches a cell applies. `evidence` is formatted with measured values.
_RULES = (
    _Rule(
        "table == 3 and method in ['fisher', 'gini'] and dataset in ['bupa', 'kddcup99']",
        "misprint: no count of test rows gives it, and it repeats a cell of Table 2 or 4",
        "Bupa's 0.75 is not a fraction of 15 rows; it and 0.8 repeat Table 4. KDD's 0.9919 is not "
        "a fraction of 392 rows, and repeats Table 2.",
    ),
    _Rule(
        "table == 4 and method == 'lle' and dataset == 'monks'",
        "misprint: the accuracy in Table 2 is impossible with this specificity",
        "An accuracy of 11/12 requires a specificity of at least 5/6, so the maximum cannot be 0.",
    ),
    _Rule(
        "table == 5 and dataset == 'glass' and method.str.startswith('manifold_dlsr')",
        "different test size: 21 rows, where the other Glass cells have 22",
        "All seven cells are 11/21. Every other Glass accuracy is a fraction of 22 rows.",
    ),
    _Rule(
        "table in [3, 4] and method == 'kernel_pca'",
        "degenerate kernel: at unit width, new rows map to one point and get one arbitrary class",
        "On six datasets, {kernel_pca[min]:.0%} to {kernel_pca[max]:.0%} of our fits predict one "
        "class. Ties determine which, so one split scores 0 or 1.",
    ),
    _Rule(
        "table == 2 and method == 'kernel_pca' and dataset == 'kddcup99'",
        "degenerate kernel: the published model predicts almost only the largest class",
        "The published accuracy, 0.792, is near that class's frequency of 392/499, and the "
        "published specificity is 0.037. Rows that map to one point tie, and our kNN shares the "
        "votes among tied rows.",
    ),
    _Rule(
        "table == 4 and method == 'gini' and dataset == 'glass'",
        "tie rule: the first selected column is zero in most rows, so most neighbors tie",
        "Sharing the votes among tied rows gives {ties[shared]:.3f}. Resolving ties by row order "
        "gives {ties[row_order]:.3f}, against a published 0.733.",
    ),
    _Rule(
        "method == 'autoencoder'",
        "different autoencoder: the paper's is unspecified, and often predicts one class",
        "The paper gives no architecture or training, and the program has no baselines. Its SVM "
        "accuracy equals one class's frequency on seven datasets, as a nearly constant encoding "
        "would give. Our network matches scikit-learn's in loss.",
    ),
    _Rule(
        "table == 5 and method == 'lle' and dataset == 'vehicle'",
        "scale of LLE: within range if outputs have unit length, not the variance of Eq. 10",
        "With unit length we get {lle[vehicle_unit_length]:.3f}, against a published 0.447.",
    ),
    _Rule(
        "verdict == 'above' and method != 'dlsr' and ("
        "(dataset == 'wholesale' and table in [2, 5])"
        " or (dataset == 'pima' and table == 4 and method.str.startswith('manifold_dlsr'))"
        " or (dataset == 'vehicle' and table == 2 and method == 'manifold_dlsr/lle')"
        " or (dataset == 'vehicle' and table == 4 and method == 'fisher'))",
        "favorable split: a few splits in 100 reach it if the dimension is selected on them",
        "In five such cells, {splits[min]:.1%} to {splits[max]:.1%} of 300 random splits reach the "
        "published value, and {vehicle_splits[fraction]:.1%} for LLE + DLSR on Vehicle. All "
        "methods use one split, so it affects a whole row. The program's L1 "
        "distance and extra targets are not the cause: with both, LLE + DLSR scores "
        "{splits[program]:.3f} on Vehicle, against a published 0.894.",
    ),
    _Rule(
        "reproduced == 1 and published > 0.99",
        "zero-width range: we make no error, and the paper about one per fold",
        "With no misclassified DOS row the range is 1 to 1. The paper misses about one in 392.",
    ),
    _Rule(
        "table == 2 and method == 'dlsr' and dataset == 'vehicle'",
        _LEAK,
        _LEAK_EVIDENCE + "Ten simulations give {dlsr_vehicle[cumulative_demo_min]:.3f} to "
        "{dlsr_vehicle[cumulative_demo_max]:.3f} (published: 0.918), or {dlsr_vehicle[demo]:.3f} "
        "on average if each dimension reloads the data. Ruled out: testing on the training rows "
        "({dlsr_vehicle[training_rows]:.3f}), and 42 settings of lambda, scaling and kNN (at most "
        "{dlsr_vehicle[variants]:.3f}).",
    ),
    _Rule(
        "table == 3 and method == 'dlsr' and dataset == 'bupa'",
        _LEAK,
        _LEAK_EVIDENCE + "Ten simulations give {dlsr_bupa[cumulative_demo_min]:.3f} to "
        "{dlsr_bupa[cumulative_demo_max]:.3f} (published: 0.762), or {dlsr_bupa[demo]:.3f} on "
        "average if each dimension reloads the data. The leak favors the last dimension, but the "
        "paper reports the second, so the evidence is weaker than on Vehicle. Ruled out: testing "
        "on the training rows ({dlsr_bupa[training_rows]:.3f}), and 42 settings of lambda, scaling "
        "and kNN (at most {dlsr_bupa[variants]:.3f}).",
    ),
    _Rule(
        "table == 5 and method == 'gini' and dataset == 'glass'",
        "unfavorable split: the SVM on all columns scores this low on few splits",
        "Dimension 9 selects all columns under any criterion, so the published maximum bounds "
        "their score. It averages {gini[glass_all_columns]:.3f}, and is at most the published "
        "0.455 on {gini[glass_split_fraction]:.1%} of 1,000 splits. The other published cells of "
        "this row are low too, at most 0.591.",
    ),
    _Rule(
        "table == 5 and method == 'gini' and dataset == 'vehicle'",
        UNEXPLAINED,
        "The paper does not define its Gini criterion, and the score depends on the first column: "
        "single columns give {gini[vehicle_column_min]:.3f} to {gini[vehicle_column_max]:.3f} "
        "(published: 0.306). Ruled out: one branch per value ({gini[vehicle_multiway]:.3f}).",
    ),
    _Rule(
        "table == 5 and method == 'lle' and dataset == 'ionosphere'",
        UNEXPLAINED,
        "The published value is 0.722, and the lowest of 100 splits is "
        "{lle[ionosphere_split_min]:.3f}, but the row's other cells suggest no unfavorable split. "
        "Ruled out: outputs of unit length ({lle[ionosphere_unit_length]:.3f}), and 5 to 20 "
        "neighbors ({lle[ionosphere_neighbors_min]:.3f} to {lle[ionosphere_neighbors_max]:.3f}).",
    ),
    _Rule(
        "table == 4 and method == 'lle' and dataset == 'kddcup99'",
        UNEXPLAINED,
        "The published value, 0.944, is 6 errors in 107 rows. Ruled out: fitting LLE on only the "
        "largest component of the neighbor graph ({lle[kdd_component]:.3f}).",
    ),
)


def get_evidence_path() -> Path:
    """Return the file of the values that scripts/razavi_causes.py measures."""
    return get_resource_directory("experiments") / "razavi_evidence.json"


def assign_causes(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the `cause` and `evidence` of each cell. Both are empty unless it is out of range."""
    outliers = cells[cells["verdict"].isin(["above", "below"])]
    causes = pd.DataFrame("", cells.index, ["cause", "evidence"])
    causes.loc[outliers.index, "cause"] = UNEXPLAINED
    measurements = json.loads(get_evidence_path().read_bytes())
    for query, cause, template in reversed(_RULES):
        evidence = template.format_map(measurements)
        causes.loc[outliers.query(query, engine="python").index] = cause, evidence
    return causes
