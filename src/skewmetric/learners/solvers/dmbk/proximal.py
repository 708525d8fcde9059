"""DMBK's default solver: both terms of the objective, with a penalty on leaving the initial map."""

import numpy as np

from skewmetric.learners.solvers.dmbk.objective import DMBKObjective
from skewmetric.learners.solvers.lbfgs import Solution, minimize_lbfgs

# These constants are not from the paper. They put the useful range of `lam` around its default.
_DISTANCE_WEIGHT = 60.0
_PROXIMAL_WEIGHT = 8.0


class ProximalLoss:
    """The negated objective of the "validated" solver, and its gradient.

    `objective` must be in coordinates where the initial map selects the first `n_outputs` features.
    """

    def __init__(self, objective: DMBKObjective, n_outputs: int, lam: float) -> None:
        self.objective = objective
        self.initial = np.eye(n_outputs, len(objective.within))
        # A map fitted to few rows per class and feature overfits, so it is penalized more.
        features_per_row = len(objective.within) * np.mean(1 / objective.class_sizes)
        self._penalty_weight = _PROXIMAL_WEIGHT * (1 + 2 * features_per_row) / n_outputs
        initial_distance, _ = objective.compute_constrained_distance(self.initial)
        self._distance_weight = _DISTANCE_WEIGHT * lam / (initial_distance or 1.0)

    def __call__(self, components: np.ndarray) -> tuple[float, np.ndarray]:
        balance, balance_gradient = self.objective.compute_balance(components)
        distance, distance_gradient = self.objective.compute_constrained_distance(components)
        deviation, penalty_weight = components - self.initial, self._penalty_weight
        return (
            penalty_weight * np.vdot(deviation, deviation)
            - balance
            - self._distance_weight * distance,
            2 * penalty_weight * deviation
            - balance_gradient
            - self._distance_weight * distance_gradient,
        )


def solve_proximal(loss: ProximalLoss, max_iter: int, tol: float) -> Solution:
    """Minimize `loss` from its initial map, and scale the result onto the constraint.

    Parameters
    ----------
    loss : ProximalLoss
    max_iter : int
        0 returns the initial map.
    tol : float
        Stop at this relative change of the loss.

    Returns
    -------
    Solution
    """
    solution = (
        minimize_lbfgs(loss, loss.initial, max_iter, tol)
        if max_iter
        else Solution(loss.initial, 0, converged=False)
    )
    return solution._replace(components=loss.objective.scale_to_constraint(solution.components))
