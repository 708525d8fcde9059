"""Training and test rows for the benchmarks, and the score of a metric on them."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier

from reference.datasets import load_named_dataset
from skewmetric.learners.training_set import build_training_set


class Split(NamedTuple):
    """Rows standardized by training statistics, with the training rows in canonical order."""

    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray

    def compute_macro_f1(self, components: np.ndarray) -> float:
        """Score 3NN on the test rows."""
        classifier = KNeighborsClassifier(3).fit(self.X @ components.T, self.y)
        return f1_score(
            self.y_test, classifier.predict(self.X_test @ components.T), average="macro"
        )


def split_dataset(
    X: np.ndarray, y: np.ndarray, n_train: int | None = None, n_test: int = 10_000
) -> Split:
    """Train on `n_train` random rows, three quarters by default, and test on `n_test` others."""
    X = X.astype(np.float64)
    shuffled = np.random.default_rng(0).permutation(len(y))
    train, test = np.split(shuffled, [n_train or 3 * len(y) // 4])
    test = test[np.isin(y[test], y[train])][:n_test]
    training = build_training_set(
        X[train], np.unique(y[train], return_inverse=True)[1], standardize=True
    )
    class_indices = np.zeros(y.max() + 1, dtype=int)
    class_indices[y[train][training.order]] = training.labels
    X_test = (X[test] - training.mean)[:, training.varying] / training.scale
    return Split(training.X, training.labels, X_test, class_indices[y[test]])


def load_split(name: str, n_train: int | None = None) -> Split:
    """Split a dataset of `conf/dataset`."""
    return split_dataset(*load_named_dataset(name), n_train)
