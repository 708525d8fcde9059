"""Preprocess a split, seed an estimator, and apply a fitted learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse

from skewmetric.datasets.dataset import Dataset
from skewmetric.evaluation.ordering import order_rows, renumber_classes
from skewmetric.evaluation.preprocessing import Preprocessor
from skewmetric.evaluation.protocols import Split


@dataclass(frozen=True)
class PreprocessingConfig:
    """The preprocessing that precedes the sampler and the learner."""

    standardize: bool
    one_hot: bool
    pca: int | None
    impute: bool = True


# For an estimator that handles category codes and missing values itself.
NO_PREPROCESSING = PreprocessingConfig(standardize=False, one_hot=False, pca=None, impute=False)


@dataclass(frozen=True, eq=False)
class TrainingData:
    """Preprocessed training rows.

    Rows and classes are in canonical order, so neither file order nor class names affect a fit.
    `y` and `positive` index `classes`, which holds the dataset's class indices.
    """

    preprocessor: Preprocessor
    X: np.ndarray
    y: np.ndarray
    classes: np.ndarray
    positive: np.ndarray
    is_raw: bool  # X has missing values and category codes


def preprocess_split(dataset: Dataset, split: Split, config: PreprocessingConfig) -> TrainingData:
    """Fit the preprocessing on a split's training rows, and apply it to them.

    Parameters
    ----------
    dataset : Dataset
    split : Split
    config : PreprocessingConfig

    Returns
    -------
    TrainingData
    """
    row_indices, classes = order_rows(dataset, split.train)
    # scikit-learn takes the last class for the positive one, for example in a decision threshold.
    classes = classes[np.argsort(np.isin(classes, split.positive), stable=True)]
    X, y = dataset.X[row_indices], renumber_classes(dataset.y[row_indices], classes)
    categorical = tuple(sorted(dataset.categories)) if config.one_hot else ()
    preprocessor = Preprocessor(categorical, config.standardize, config.pca, split.seed)
    # A split without test rows fits a saved model, whose future inputs may have missing values.
    expect_missing = not len(split.test) or bool(np.isnan(dataset.X.min()))
    preprocessor.fit(X, expect_missing=config.impute and expect_missing)
    positive = np.flatnonzero(np.isin(classes, split.positive))
    return TrainingData(
        preprocessor, preprocessor.transform(X), y, classes, positive, not config.impute
    )


def set_random_states(estimator: Any, seed: int) -> Any:
    """Set every `random_state` that is None, including those of nested estimators.

    Parameters
    ----------
    estimator : estimator or None
    seed : int

    Returns
    -------
    estimator or None
        `estimator`, modified in place.
    """
    if estimator is None:
        return None
    unset_names = [
        name
        for name, value in estimator.get_params().items()
        if value is None and name.rpartition("__")[2] == "random_state"
    ]
    return estimator.set_params(**dict.fromkeys(unset_names, seed)) if unset_names else estimator


def apply_learner(learner: Any, X: np.ndarray) -> np.ndarray:
    """Transform rows, and raise `ValueError` unless each gives one row of finite real numbers.

    Parameters
    ----------
    learner : fitted transformer or None
        None is the identity. A learner receives a copy of `X`, since it may modify its input.
    X : ndarray of shape (n_samples, n_features)

    Returns
    -------
    ndarray of shape (n_samples, n_components)
    """
    if learner is None:
        return X
    output = learner.transform(X.copy())
    X_transformed = np.asarray(output.toarray() if issparse(output) else output)
    method = f"{type(learner).__name__}.transform"
    if X_transformed.ndim != 2 or len(X_transformed) != len(X):
        raise ValueError(f"{method} returned shape {X_transformed.shape} for {len(X)} rows.")
    if np.iscomplexobj(X_transformed) or not np.isfinite(X_transformed).all():
        raise ValueError(f"{method} returned values that are not finite real numbers.")
    return X_transformed.astype(np.float64, copy=False)
