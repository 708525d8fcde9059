"""Map a classifier's class scores to probabilities. Reports and saved models share this code."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

# Added to probabilities before the logarithm. A vote fraction of 0 is weak evidence, so a
# classifier that often returns 0 gets the larger offset.
_SMALL_OFFSET, _VOTE_OFFSET, _MIN_ZERO_FRACTION = 1e-12, 0.03, 0.05
_MAX_MARGIN = 1e12
# The prior and the bound apply to standardized inputs. A positive slope preserves the ranking.
_SLOPE_PRECISION, _INTERCEPT_PRECISION, _MIN_SLOPE = 0.1, 0.01, 1e-3
_MAX_ITERATIONS, _STEP_TOLERANCE = 100, 1e-3


@dataclass(frozen=True, eq=False)
class Calibrator:
    """The maps ``softmax(slope * inputs + intercepts)`` of several classifiers.

    The inputs are the margins, or ``log(probabilities + offset)``. For two classes this is Platt
    scaling. The intercepts undo the effect of class weights and resampling.

    Parameters
    ----------
    offsets : ndarray of shape (n_classifiers,)
        NaN for a classifier whose scores are margins.
    slopes : ndarray of shape (n_classifiers,)
    intercepts : ndarray of shape (n_classifiers, n_classes)
    """

    offsets: np.ndarray
    slopes: np.ndarray
    intercepts: np.ndarray

    def compute_probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Calibrate `scores`, of shape (n_classifiers, n_samples, n_classes)."""
        logits = self.slopes[:, None, None] * _compute_inputs(scores, self.offsets)
        return softmax(logits + self.intercepts[:, :, None], axis=1).swapaxes(1, 2)


def fit_calibrator(scores: np.ndarray, y: np.ndarray, has_probabilities: np.ndarray) -> Calibrator:
    """Minimize the log loss of each classifier, with a weak Gaussian prior.

    Parameters
    ----------
    scores : ndarray of shape (n_classifiers, n_samples, n_classes)
        Scores of rows that the classifiers were not trained on.
    y : ndarray of shape (n_samples,)
        Class indices.
    has_probabilities : ndarray of shape (n_classifiers,)
        Whether a classifier's scores are probabilities.

    Returns
    -------
    Calibrator
    """
    has_zeros = (scores == 0).mean(axis=(1, 2)) > _MIN_ZERO_FRACTION
    offsets = np.where(has_probabilities, np.where(has_zeros, _VOTE_OFFSET, _SMALL_OFFSET), np.nan)
    inputs = _compute_inputs(scores, offsets)
    inputs -= inputs.mean(axis=1, keepdims=True)  # the softmax ignores a constant per row
    means = inputs.mean(axis=2)
    inputs -= means[:, :, None]
    scales = np.sqrt(np.square(inputs).mean(axis=(1, 2)))
    scales[scales <= 1e-9 * np.abs(means).max(axis=1)] = np.inf  # constant scores
    parameters = _minimize_log_loss(inputs / scales[:, None, None], y)
    slopes = parameters[:, 0] / scales
    return Calibrator(offsets, slopes, parameters[:, 1:] - slopes[:, None] * means)


def _compute_inputs(scores: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return finite inputs of shape (n_classifiers, n_classes, n_samples)."""
    inputs = np.array(scores.swapaxes(1, 2), np.float64, order="C")
    inputs = np.fmin(np.fmax(inputs, -_MAX_MARGIN), _MAX_MARGIN)
    mask = ~np.isnan(offsets)
    inputs[mask] = np.log(inputs[mask].clip(0) + offsets[mask, None, None])
    return inputs


def _minimize_log_loss(inputs: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each classifier's slope and intercepts, by Newton's method with step halving.

    A report fits thousands of these, so they are solved together and not by scikit-learn.
    """
    classifier_count, class_count, _ = inputs.shape
    class_sizes = np.bincount(y, minlength=class_count)
    statistics = np.tile(np.append(0.0, class_sizes), (classifier_count, 1))
    statistics[:, 0] = inputs[:, y, np.arange(len(y))].sum(axis=1)
    log_sizes = np.log(class_sizes + 0.5)
    parameters = np.tile(np.append(_MIN_SLOPE, log_sizes - log_sizes.mean()), (classifier_count, 1))
    steps, losses = np.zeros_like(parameters), np.full(classifier_count, np.inf)
    active = np.arange(classifier_count)
    for _ in range(_MAX_ITERATIONS):
        trial = parameters[active] + steps[active]
        trial_losses, trial_steps = _compute_newton_steps(inputs[active], statistics[active], trial)
        is_better = trial_losses <= losses[active]
        accepted = active[is_better]
        parameters[accepted], losses[accepted] = trial[is_better], trial_losses[is_better]
        steps[active] = np.where(is_better[:, None], trial_steps, steps[active] / 2)
        if not len(active := active[np.abs(steps[active]).max(axis=1) > _STEP_TOLERANCE]):
            break
    return parameters + steps


def _compute_newton_steps(
    inputs: np.ndarray, statistics: np.ndarray, parameters: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the losses and the steps. `statistics` are the labels' sufficient statistics."""
    logits = parameters[:, :1, None] * inputs + parameters[:, 1:, None]
    maxima = logits.max(axis=1, keepdims=True)
    probabilities = np.exp(logits - maxima)
    totals = probabilities.sum(axis=1, keepdims=True)
    probabilities /= totals
    precisions = np.append(_SLOPE_PRECISION, np.full(inputs.shape[1], _INTERCEPT_PRECISION))
    losses = (np.log(totals) + maxima).sum(axis=(1, 2))
    losses += ((precisions * parameters / 2 - statistics) * parameters).sum(axis=1)

    expected_inputs = (probabilities * inputs).sum(axis=1, keepdims=True)
    expected_sizes, deviations = probabilities.sum(axis=2), inputs - expected_inputs
    gradients = np.hstack([expected_inputs.sum(axis=2), expected_sizes]) - statistics
    gradients += precisions * parameters
    weighted_deviations = probabilities * deviations
    slope_hessians = (weighted_deviations * deviations).sum(axis=(1, 2)) + _SLOPE_PRECISION
    mixed_hessians = weighted_deviations.sum(axis=2)
    hessians = np.eye(inputs.shape[1]) * (expected_sizes[:, None] + _INTERCEPT_PRECISION)
    hessians -= probabilities @ probabilities.mT
    # Eliminating the intercepts leaves one variable, to which the bound applies exactly.
    solutions = np.linalg.solve(hessians, np.stack([gradients[:, 1:], mixed_hessians], axis=2))
    gradient_terms, hessian_terms = np.einsum("pk,pkj->jp", mixed_hessians, solutions)
    slope_steps = (gradient_terms - gradients[:, 0]) / (slope_hessians - hessian_terms)
    slope_steps = np.maximum(slope_steps, _MIN_SLOPE - parameters[:, 0])[:, None]
    return losses, np.hstack([slope_steps, -solutions[..., 0] - solutions[..., 1] * slope_steps])
