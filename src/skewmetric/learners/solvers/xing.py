"""Xing's objective, without and with a penalty on the deviation from Euclidean distance."""

import numpy as np

from skewmetric.learners.solvers.lbfgs import Objective, Solution, minimize_lbfgs


def solve_xing(distance: Objective, n_features: int, max_iter: int, tol: float) -> Solution:
    """Maximize `distance` over the maps of unit norm.

    Parameters
    ----------
    distance : callable
        The between-class sum, in coordinates where the within-class scatter is the identity.
    n_features, max_iter : int
    tol : float
        Stop at this relative change of the objective.

    Returns
    -------
    Solution
    """
    # The initial gradient is a power iteration step, which never decreases the objective.
    initial_value, initial = distance(np.eye(n_features) / np.sqrt(n_features))

    def compute_loss(components: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = distance(components)
        squared_norm = np.vdot(components, components)
        loss = np.log(initial_value * np.sqrt(squared_norm) / value)
        return loss, components / squared_norm - gradient / value

    solution = minimize_lbfgs(compute_loss, initial / np.linalg.norm(initial), max_iter, tol)
    return solution._replace(components=solution.components / np.linalg.norm(solution.components))


def solve_penalized_xing(
    distance: Objective, within: np.ndarray, penalty_weight: float, max_iter: int, tol: float
) -> Solution:
    """Minimize ``R(L) / (2 R(I)) + penalty_weight * ||L - I||^2``, with R = within / distance^2.

    Parameters
    ----------
    distance : callable
        The between-class sum and its gradient.
    within : ndarray of shape (n_features, n_features)
        The scatter of the within-class pairs.
    penalty_weight : float
    max_iter : int
    tol : float
        Stop at this change of the loss.

    Returns
    -------
    Solution
        Its map is scaled so that the within-class sum is 1.
    """
    # On the axes of `within`, its products are elementwise and the preconditioner is diagonal.
    eigenvalues, axes = np.linalg.eigh(within)
    fractions, identity = eigenvalues / eigenvalues.sum(), np.eye(len(within))
    step_scales = (fractions + 2 * penalty_weight) ** -0.5
    initial_value, initial_gradient = distance(axes.T)
    # The preconditioned Hessian is near the identity, so this approximates a Newton step.
    initial_step = (initial_gradient @ axes / initial_value - np.diag(fractions)) * step_scales

    def compute_loss(step: np.ndarray) -> tuple[float, np.ndarray]:
        deviation = step * step_scales
        components = identity + deviation
        value, gradient = distance(components @ axes.T)
        half_within_gradient = components * fractions * (initial_value / value) ** 2
        ratio = np.vdot(half_within_gradient, components)
        gradient = half_within_gradient - ratio / value * gradient @ axes
        return (
            ratio / 2 + penalty_weight * np.vdot(deviation, deviation),
            (gradient + 2 * penalty_weight * deviation) * step_scales,
        )

    step, n_iter, converged = minimize_lbfgs(compute_loss, initial_step, max_iter, tol)
    components = identity + step * step_scales
    components /= np.sqrt(np.vdot(components * eigenvalues, components))
    return Solution(components @ axes.T, n_iter, converged)
