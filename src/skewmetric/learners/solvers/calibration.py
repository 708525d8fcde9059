"""Turn leave-one-out outputs into class probabilities, and probabilities into decisions."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

_WEAK_PRECISION = 0.1
# The prior on the weights of several calibrated models, of which the first is the main one.
_STACKING_PRECISION, _MAIN_MODEL_WEIGHT = 10.0, 0.7
_MIN_SLOPE = 0.05


def expand_binary_outputs(outputs: np.ndarray) -> np.ndarray:
    """Return one score per class along the last axis, where two classes have a single output."""
    return np.concatenate([-outputs, outputs], axis=-1) if outputs.shape[-1] == 1 else outputs


def fit_calibration(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit the logits ``sum(slopes[i] * scores[i]) + intercepts`` by penalized log loss.

    Parameters
    ----------
    scores : ndarray of shape (n_models, n_rows, n_classes)
        Out-of-sample scores.
    labels, weights : ndarray of shape (n_rows,)

    Returns
    -------
    slopes : ndarray of shape (n_models,)
    intercepts : ndarray of shape (n_classes,)
    """
    fits = [_fit_softmax(s[None], labels, weights, np.ones(1), _WEAK_PRECISION) for s in scores]
    if len(fits) == 1:
        return fits[0]
    slopes = np.concatenate([slope for slope, _ in fits])
    prior_mean = np.full(len(fits), (1 - _MAIN_MODEL_WEIGHT) / (len(fits) - 1))
    prior_mean[0] = _MAIN_MODEL_WEIGHT
    model_weights, intercepts = _fit_softmax(
        scores * slopes[:, None, None], labels, weights, prior_mean, _STACKING_PRECISION
    )
    return slopes * model_weights, intercepts


def fit_macro_f1_rule(
    probabilities: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Find the rule ``argmax(gains * p - costs)`` that maximizes the expected macro-F1.

    The gain and the cost of a class are the derivatives of its F1 score in its true positives and
    its predicted count. They depend on the rule, so a damped fixed-point iteration finds them.

    Parameters
    ----------
    probabilities : ndarray of shape (n_rows, n_classes)
        Calibrated out-of-sample probabilities.
    weights : ndarray of shape (n_rows,)

    Returns
    -------
    gains, costs : ndarray of shape (n_classes,)
    """
    weights = weights / weights.sum()
    support = weights @ probabilities + 1e-12
    true_positives, predicted = support / 2, support.copy()
    for _ in range(30):
        gains = 2 / (support + predicted)
        costs = true_positives * gains**2 / 2
        decisions = (gains * probabilities - costs).argmax(axis=1)
        correct = weights * probabilities[np.arange(len(weights)), decisions]
        true_positives += 0.3 * (np.bincount(decisions, correct, len(support)) - true_positives)
        predicted += 0.3 * (np.bincount(decisions, weights, len(support)) - predicted)
    return gains, costs


def _fit_softmax(
    scores: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    slope_mean: np.ndarray,
    slope_precision: float,
) -> tuple[np.ndarray, np.ndarray]:
    model_count, row_count, class_count = scores.shape
    rows = np.arange(row_count)
    prior_mean = np.append(slope_mean, np.zeros(class_count))
    precisions = np.repeat([slope_precision, _WEAK_PRECISION], [model_count, class_count])

    def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.tensordot(parameters[:model_count], scores, 1) + parameters[model_count:]
        log_probabilities = log_softmax(logits, axis=1)
        residuals = np.exp(log_probabilities) * weights[:, None]
        residuals[rows, labels] -= weights
        deviation = parameters - prior_mean
        loss = 0.5 * precisions @ deviation**2 - weights @ log_probabilities[rows, labels]
        gradient = np.append(np.tensordot(scores, residuals, 2), residuals.sum(axis=0))
        return loss, gradient + precisions * deviation

    bounds = [(_MIN_SLOPE, None)] * model_count + [(None, None)] * class_count
    solution = minimize(evaluate, prior_mean, jac=True, method="L-BFGS-B", bounds=bounds).x
    return solution[:model_count], solution[model_count:]
