"""An autoencoder with one tanh layer, trained from the principal axes by full-batch L-BFGS."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.fft import dct

from skewmetric.learners.solvers.lbfgs import minimize_lbfgs

WEIGHT_DECAY = 1e-3
_MAX_ITER = 60
_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Encoder:
    """The first half of a trained autoencoder."""

    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.tanh(X @ self.weights + self.bias)


def train_encoder(X: np.ndarray, axes: np.ndarray) -> Encoder:
    """Train on rows `X`, with one hidden unit for each of their leading principal `axes`."""
    mean = X.mean(axis=0)
    # A common scale preserves the relative feature scales, and avoids saturating tanh.
    total_std = np.sqrt(X.var(axis=0).sum())
    X_augmented = np.column_stack([(X - mean) / total_std, np.ones(len(X))])
    layers = train_layers(X_augmented, axes)
    weights = layers[: X.shape[1]] / total_std
    return Encoder(weights, layers[X.shape[1]] - mean @ weights)


def train_layers(X_augmented: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Minimize `compute_reconstruction_loss`, starting from the linear solution."""
    variances = np.maximum((X_augmented[:, :-1] @ axes).var(axis=0), WEIGHT_DECAY)
    # Weight decay shrinks low-variance axes, but not to zero, where the gradient vanishes.
    shrunk_axes = axes * np.sqrt(1.001 - WEIGHT_DECAY / variances)
    # Scale high-variance axes down in the encoder and up in the decoder, so tanh stays linear.
    gain = (1 + variances**2 / WEIGHT_DECAY) ** 0.15
    initial = np.vstack([shrunk_axes / gain, np.zeros(axes.shape[1]), shrunk_axes * gain])
    # For the same reason, a fixed rotation distributes every axis over all the units.
    initial = dct(initial, type=4, norm="ortho")
    return minimize_lbfgs(
        partial(compute_reconstruction_loss, X_augmented), initial, _MAX_ITER, _TOLERANCE
    ).components


def compute_reconstruction_loss(
    X_augmented: np.ndarray, layers: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return half the mean squared error plus the weight decay, and the gradient.

    `X_augmented` is centered, with a final column of ones. `layers` stacks the encoder's weights,
    its bias and the decoder's weights. Centering the code eliminates the decoder's bias.
    """
    n_rows, n_inputs = X_augmented.shape
    decoder = layers[n_inputs:]
    hidden = np.tanh(X_augmented @ layers[:n_inputs])
    code = hidden - X_augmented[:, -1] @ hidden / n_rows
    residuals = code @ decoder.T - X_augmented[:, :-1]
    hidden_gradients = (residuals @ decoder) * (1 - hidden * hidden)
    decay = WEIGHT_DECAY * layers
    decay[n_inputs - 1] = 0
    loss = (np.vdot(residuals, residuals) / n_rows + np.vdot(decay, layers)) / 2
    return float(loss), np.concatenate(
        [X_augmented.T @ hidden_gradients, residuals.T @ code]
    ) / n_rows + decay
