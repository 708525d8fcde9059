"""Build `Results` without the runner."""

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold

from skewmetric.report.analysis.results import DatasetSummary, FoldResult, Results
from skewmetric.report.columns import OUTER_FOLD, RESULT_KEY_COLUMNS


def make_fold_result(y_true, y_pred, **columns):
    """Return one row of `Results.fold_results`, as a dict."""
    row = {
        "dataset": "data",
        "protocol": "cv",
        "sampler": "none",
        "learner": "euclidean",
        "evaluator": "knn7",
        "swept_values": {},
        "candidate": {},
        "repeat": 0,
        "fold": 0,
        "inner_fold": OUTER_FOLD,
        "y_true": np.asarray(y_true),
        "y_pred": np.asarray(y_pred),
        "class_scores": None,
        "positive": (1,),
        "n_train": 4 * len(y_true),
        "fit_time": 0.01,
        "warnings": (),
        "projection": None,
    } | columns
    base_key = tuple(row[name] for name in RESULT_KEY_COLUMNS)
    return FoldResult(**{"base_key": base_key, "learner_time": row["fit_time"]} | row)._asdict()


def make_fold_predictions(signal, class_sizes=(150, 50), repeats=2, seed=0, **columns):
    """Return 5-fold results that are correct with probability `signal`, and otherwise random."""
    y = np.repeat(np.arange(len(class_sizes)), class_sizes)
    rng = np.random.default_rng(seed)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0).split(y, y)
    rows = []
    for i, (_, test) in enumerate(folds):
        scores = rng.random((len(test), len(class_sizes)))
        scores[np.arange(len(test)), y[test]] += rng.random(len(test)) < signal
        split = {"repeat": i // 5, "fold": i % 5, "class_scores": scores, "group_ids": test}
        rows.append(make_fold_result(y[test], scores.argmax(1), **split | columns))
    return rows


def make_results(rows, source_tables=None, classes=None, **fields):
    """Return `Results` for `rows`. `source_tables` maps datasets to their source tables."""
    frame = pd.DataFrame(rows, columns=FoldResult._fields)
    datasets = {}
    for name, group in frame.groupby("dataset", sort=False):
        sizes = np.bincount(np.concatenate(group.drop_duplicates("fold")["y_true"].tolist()))
        names = classes or tuple(f"class {i}" for i in range(len(sizes)))
        source_table = (source_tables or {}).get(name, name)
        datasets[name] = DatasetSummary(names, tuple(sizes), 4, source_table)
    defaults = {"datasets": datasets, "partition_protocols": frozenset({"cv"})}
    return Results(frame, **defaults | fields)


def make_sweep_rows(lams=(1, 0.001, 0.05), dims=(1, 5)):
    """Return a baseline and a sweep in which `latent_dim` has an effect and `lam` has none."""
    return make_fold_predictions(0.4, repeats=1) + [
        row
        for lam in lams
        for dim in dims
        for row in make_fold_predictions(
            0.1 * dim,
            repeats=1,
            learner=f"dlsr lam={lam} latent_dim={dim}",
            base_key=("data", "cv", "none", "dlsr", "knn7"),
            swept_values={"learner.lam": lam, "learner.latent_dim": dim},
        )
    ]
