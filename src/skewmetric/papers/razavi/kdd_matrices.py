"""Per-fold confusion matrices on KDD."""

import numpy as np
import pandas as pd

from skewmetric.papers.razavi.published import PROPOSED_PREFIX
from skewmetric.report.analysis.scores import compute_confusion_matrices
from skewmetric.report.columns import NO_SAMPLER, Pipeline

KDD = "kddcup99"
CLASSES = ["dos", "normal", "probe", "r2l", "u2r"]
TABLE_15_PIPELINE = Pipeline(NO_SAMPLER, f"{PROPOSED_PREFIX}autoencoder", "svm")
QUOTED_METHODS = {"cann": "CANN", "tvcpso_mclp": "TVCPSO-MCLP", "tvcpso_svm": "TVCPSO-SVM"}

# Arrays of shape (folds, true classes, predicted classes).
type Matrices = dict[Pipeline, np.ndarray]


def collect_matrices(fold_results: pd.DataFrame) -> Matrices:
    """Return the confusion matrices of each pipeline on KDD."""
    groups = fold_results[fold_results["dataset"] == KDD].groupby(list(Pipeline._fields))
    return {Pipeline(*key): compute_confusion_matrices(rows, len(CLASSES)) for key, rows in groups}


def average_folds(matrices: Matrices, pipeline: Pipeline) -> np.ndarray:
    """Return the mean confusion matrix of `pipeline`, or a matrix of NaN if it did not run."""
    return matrices.get(pipeline, np.full((1, len(CLASSES), len(CLASSES)), np.nan)).mean(axis=0)


def compute_recalls(matrix: np.ndarray) -> np.ndarray:
    """Return the recall of each class, or NaN for a class without support."""
    with np.errstate(invalid="ignore"):
        return np.diagonal(matrix, axis1=-2, axis2=-1) / matrix.sum(axis=-1)
