"""Array-backed equivalents of other libraries' fitted estimators, as saved in a model.

Their attributes are part of the model format.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.utils import gen_batches

_MAX_BATCH_PATHS = 100_000  # (row, tree) pairs that are traversed together


@dataclass(eq=False)
class LinearMap:
    """The map `X @ components_.T`."""

    components_: np.ndarray

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Map `X`, of shape (n_samples, n_features), to shape (n_samples, n_components)."""
        return X @ self.components_.T


@dataclass(eq=False)
class LogitClassifier(ABC):
    """A classifier with one logit per class, or only the second class's if there are two."""

    classes_: np.ndarray
    intercept_: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Return the class probabilities, of shape (n_samples, n_classes)."""
        logits = self.intercept_ + self._compute_logits(X)
        if logits.shape[1] == 1:
            logits = np.column_stack([np.zeros(len(X)), logits])
        return softmax(logits, axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the most probable class of each row."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    @abstractmethod
    def _compute_logits(self, X: np.ndarray) -> np.ndarray:
        """Return the logits without the intercept."""


@dataclass(eq=False)
class LinearClassifier(LogitClassifier):
    """Logistic regression."""

    coef_: np.ndarray

    def _compute_logits(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_.T


@dataclass(eq=False)
class TreeEnsemble(LogitClassifier):
    """Boosted trees. Every array except `roots` has one entry per node."""

    roots: np.ndarray  # node indices of shape (n_iterations, n_logits)
    is_leaf: np.ndarray
    values: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray  # a larger value selects the right child
    missing_goes_right: np.ndarray
    children: np.ndarray  # node indices of shape (n_nodes, 2): left, right

    def _compute_logits(self, X: np.ndarray) -> np.ndarray:
        batches = gen_batches(len(X), max(1, _MAX_BATCH_PATHS // self.roots.size))
        return np.vstack([self.values[self._find_leaves(X[b])].sum(axis=1) for b in batches])

    def _find_leaves(self, X: np.ndarray) -> np.ndarray:
        """Return leaf indices of shape (n_samples, n_iterations, n_logits)."""
        nodes = np.tile(self.roots.ravel(), len(X))
        active = np.flatnonzero(~self.is_leaf[nodes])
        for _ in self.values:  # the node count bounds the depth
            if not len(active):
                break
            parents = nodes[active]
            x = X[active // self.roots.size, self.features[parents]]
            goes_right = np.where(
                np.isnan(x), self.missing_goes_right[parents], x > self.thresholds[parents]
            )
            nodes[active] = self.children[parents, goes_right.astype(np.intp)]
            active = active[~self.is_leaf[nodes[active]]]
        return nodes.reshape(len(X), *self.roots.shape)
