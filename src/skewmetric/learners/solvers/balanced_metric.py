"""The objective of `BalancedMetric`: the log loss of a soft nearest-neighbor vote."""

import numpy as np

from skewmetric.learners.numerics.pairwise import group_strips
from skewmetric.learners.numerics.parallel import map_tiles

# Added to every probability, which bounds the loss of a mislabeled or isolated sample.
_PROBABILITY_EPSILON = 0.003
_FLOATS_PER_STRIP = 40_000
# exp(-36) is negligible beside the nearest neighbor's exp(0), and subnormal values are slow.
_MIN_LOGIT = -36.0
# Without a penalty, a line search can evaluate a gain that overflows.
_MAX_LOG_GAIN = 20.0


class VoteLoss:
    """The weighted negative log probability of the true class, summed over the `anchors`.

    Every other row j votes for its class with ``multiplicities[j] * exp(-2 sqrt(1 + d^2))`` at
    distance d, and the votes are normalized to sum to 1. `labels` and `anchors` must be ascending.
    """

    def __init__(
        self,
        labels: np.ndarray,
        multiplicities: np.ndarray,
        anchors: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        self._anchors, self._weights, self._multiplicities = anchors, weights, multiplicities
        self._labels = labels
        self._height = max(32, _FLOATS_PER_STRIP // len(labels))
        self._tasks = group_strips(len(anchors), len(labels), self._height)

    def __call__(self, X_transformed: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the loss and its gradient with respect to the rows of `X_transformed`."""
        X_augmented = np.column_stack([X_transformed, np.ones(len(X_transformed))])
        squared_norms = np.einsum("ij,ij->i", X_transformed, X_transformed)
        # 4 (1 + d^2) is the product of [z, 1, |z|^2] and 4 [-2z, 1 + |z|^2, 1].
        left = np.column_stack([X_augmented[self._anchors], squared_norms[self._anchors]])
        right = 4 * np.vstack([-2 * X_transformed.T, 1 + squared_norms, X_augmented[:, -1]])

        def process_strips(strips: list[slice]) -> tuple[float, np.ndarray]:
            loss, weighted_sums = 0.0, np.zeros_like(X_augmented)
            for strip in strips:
                strip_loss, pair_weights = self._compute_pair_weights(left[strip] @ right, strip)
                loss += strip_loss
                weighted_sums[self._anchors[strip]] += pair_weights @ X_augmented
                weighted_sums += pair_weights.T @ left[strip, :-1]
            return loss, weighted_sums

        loss, weighted_sums = 0.0, np.zeros_like(X_augmented)
        for task_loss, task_sums in map_tiles(process_strips, self._tasks):
            loss += task_loss
            weighted_sums += task_sums
        return loss, 4 * (weighted_sums[:, -1:] * X_transformed - weighted_sums[:, :-1])

    def _compute_pair_weights(self, tile: np.ndarray, strip: slice) -> tuple[float, np.ndarray]:
        """Return a strip's loss, and its derivative in each exponent divided by that exponent."""
        anchors, weights = self._anchors[strip], self._weights[strip]
        exponents = np.sqrt(np.maximum(tile, 4.0, out=tile), out=tile)
        exponents[np.arange(len(anchors)), anchors] = np.inf
        votes = exponents.min(axis=1, keepdims=True) - exponents
        np.exp(np.maximum(votes, _MIN_LOGIT, out=votes), out=votes)
        votes *= self._multiplicities
        # The anchors' classes occupy only these columns.
        anchor_labels = self._labels[anchors]
        block = slice(*np.searchsorted(self._labels, [anchor_labels[0], anchor_labels[-1] + 1]))
        same_class_votes = votes[:, block] * (anchor_labels[:, None] == self._labels[block])
        total = votes.sum(axis=1)
        probabilities = same_class_votes.sum(axis=1) / total
        coefficients = weights / (total * (probabilities + _PROBABILITY_EPSILON))
        votes *= -(coefficients * probabilities)[:, None]
        votes[:, block] += coefficients[:, None] * same_class_votes
        votes /= exponents
        return -weights @ np.log(
            (probabilities + _PROBABILITY_EPSILON) / (1 + _PROBABILITY_EPSILON)
        ), votes


class RegularizedVoteLoss:
    """`VoteLoss` plus an L2 penalty, as a function of the entries of D followed by g."""

    def __init__(
        self,
        X: np.ndarray,
        loss: VoteLoss,
        whitening: np.ndarray,
        basis: np.ndarray,
        penalty_weight: float,
        weigh_features: bool,
    ) -> None:
        self._X, self._loss, self._whitening, self._basis = X, loss, whitening, basis
        self._penalty_weight, self._weigh_features = penalty_weight, weigh_features
        self.initial_parameters = np.zeros(whitening.size + X.shape[1])

    def compute_components(self, parameters: np.ndarray) -> np.ndarray:
        """Return the map L."""
        mixing = self._whitening + parameters[: self._whitening.size].reshape(self._whitening.shape)
        return mixing @ self._basis.T * self._compute_gains(parameters)

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        components = self.compute_components(parameters)
        value, row_gradients = self._loss(self._X @ components.T)
        component_gradient = row_gradients.T @ self._X
        mixing_gradient = component_gradient * self._compute_gains(parameters) @ self._basis
        gain_gradient = self._weigh_features * np.einsum("ij,ij->j", component_gradient, components)
        gradient = np.append(mixing_gradient, gain_gradient) + 2 * self._penalty_weight * parameters
        return value + self._penalty_weight * (parameters @ parameters), gradient

    def _compute_gains(self, parameters: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(parameters[self._whitening.size :], _MAX_LOG_GAIN))
