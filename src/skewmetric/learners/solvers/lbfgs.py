"""Minimize a function of a matrix."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


class Solution(NamedTuple):
    """The final iterate of a solver, its iteration count and its convergence status."""

    components: np.ndarray
    n_iter: int
    converged: bool


def minimize_lbfgs(
    objective: Objective, initial: np.ndarray, max_iter: int, tol: float
) -> Solution:
    """Minimize `objective` with L-BFGS.

    Parameters
    ----------
    objective : callable
        Returns the value and the gradient at an array of the shape of `initial`.
    initial : ndarray
    max_iter : int
    tol : float
        Stop when an iteration decreases the value by less than ``tol * max(|value|, 1)``.

    Returns
    -------
    Solution
    """

    def evaluate_flattened(vector: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = objective(vector.reshape(initial.shape))
        return value, gradient.ravel()

    options = {"maxiter": max_iter, "ftol": tol, "gtol": 1e-12}
    result = minimize(
        evaluate_flattened, initial.ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return Solution(result.x.reshape(initial.shape), result.nit, result.status != 1)
