"""The class-score coordinates that `KernelMetric` appends to its embedding.

They are fitted to the training labels. That sharpens a nearest-neighbor vote, but invalidates
leave-one-out calibration, so `KernelRidgeClassifier` must exclude them. A pipeline passes only an
array between its steps, so a constant column, which changes no distance, marks where they start.
"""

from dataclasses import dataclass

import numpy as np

from skewmetric.learners.numerics.radial_kernel import RadialKernel, evaluate_expansions
from skewmetric.learners.solvers.calibration import expand_binary_outputs
from skewmetric.learners.solvers.expectation_propagation import KERNEL_OFFSET, fit_posterior

# Exact in float32, and unlikely to be the value of a constant column in other data.
SEPARATOR = -9_876_543 / 2**30
_KERNEL = RadialKernel(amplitude=6.0, scale=1.0, power=1.5, offset=KERNEL_OFFSET)


@dataclass
class ClassScores:
    """The latent functions of a Gaussian-process classifier on the embedding."""

    centers: np.ndarray
    coefficients: np.ndarray  # (n_centers, n_classes)

    def evaluate(self, Z: np.ndarray) -> np.ndarray:
        """Return the separator column, followed by one column per class."""
        scores = evaluate_expansions(Z, self.centers, [_KERNEL], self.coefficients[None])
        return np.column_stack([np.full(len(Z), SEPARATOR), scores])


def fit_class_scores(
    Z: np.ndarray, labels: np.ndarray, counts: np.ndarray, weight: float
) -> ClassScores:
    """Fit scores whose total standard deviation on the rows `Z` is `weight` times that of `Z`."""
    centers = Z.astype(np.float32)
    coefficients = expand_binary_outputs(
        fit_posterior(centers, labels, counts, _KERNEL).coefficients
    )
    variance = ClassScores(centers, coefficients).evaluate(centers).var(axis=0).sum()
    return ClassScores(
        centers, coefficients * weight * np.sqrt(Z.var(axis=0).sum() / (variance + 1e-9))
    )


def count_embedding_columns(X: np.ndarray) -> int:
    """Return the number of columns before the separator, or of all columns if there is none."""
    candidates = np.flatnonzero(X[0] == SEPARATOR)
    return next((int(j) for j in candidates if j and (X[:, j] == SEPARATOR).all()), X.shape[1])
