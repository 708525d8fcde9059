"""A 2-D projection of a split before and after a learner, and the learner's feature weights."""

from typing import Any

import numpy as np

from skewmetric.datasets.dataset import Dataset
from skewmetric.evaluation.grouping import draw_per_class
from skewmetric.evaluation.preprocessing import Preprocessor
from skewmetric.evaluation.protocols import Split
from skewmetric.evaluation.steps import TrainingData, apply_learner

_PROJECTED_ROW_COUNT = 400
_REFERENCE_ROW_COUNT = 500


def compute_projection(
    learner: Any, dataset: Dataset, split: Split, training: TrainingData
) -> dict[str, np.ndarray]:
    """Project a sample of each class onto the first two principal axes of the training rows.

    Parameters
    ----------
    learner : fitted transformer or None
    dataset : Dataset
    split : Split
    training : TrainingData
        The preprocessed training rows of `split`.

    Returns
    -------
    dict
        The `view` of a stored record: coordinates `before` and `after` the learner, `labels`, the
        test mask `held_out`, and feature `weights`, which are empty if the learner has none.
    """
    rng = np.random.RandomState(split.seed)
    row_indices = np.concatenate([split.train, split.test])
    counts = np.full(len(dataset.classes), max(4, _PROJECTED_ROW_COUNT // len(dataset.classes)))
    selected = draw_per_class(dataset.y[row_indices], counts, rng)
    points = training.preprocessor.transform(dataset.X, row_indices[selected])
    reference = training.X[rng.permutation(len(training.X))[:_REFERENCE_ROW_COUNT]]
    before = after = _project_2d(points, reference, standardize=training.is_raw)
    if learner is not None:
        after = _project_2d(apply_learner(learner, points), apply_learner(learner, reference))
    return {
        "before": before,
        "after": after,
        "labels": dataset.y[row_indices[selected]].astype(np.int32),
        "held_out": selected >= len(split.train),
        "weights": _compute_feature_weights(learner, training, dataset.X.shape[1]),
    }


def _project_2d(points: np.ndarray, reference: np.ndarray, standardize: bool = False) -> np.ndarray:
    if standardize:
        preprocessor = Preprocessor().fit(reference)
        points, reference = preprocessor.transform(points), preprocessor.transform(reference)
    center = reference.mean(axis=0)
    axes = np.linalg.svd(reference - center, full_matrices=False)[2][:2]
    coordinates = np.zeros((len(points), 2), np.float32)
    coordinates[:, : len(axes)] = (points - center) @ axes.T
    return coordinates


def _compute_feature_weights(learner: Any, training: TrainingData, n_features: int) -> np.ndarray:
    """Return each column's fraction of the squared distance, assuming uncorrelated columns."""
    components: Any = getattr(learner, "components_", None)
    is_linear = isinstance(components, np.ndarray) and components.shape[1:] == training.X.shape[1:]
    variances = getattr(learner, "feature_importances_", None)
    if is_linear:
        variances = np.square(components).sum(axis=0) * training.X.var(axis=0)
    if variances is None or training.preprocessor.pca is not None:
        return np.empty(0)
    weights = np.bincount(training.preprocessor.get_source_columns(), variances, n_features)
    return weights / (weights.sum() or 1.0)
