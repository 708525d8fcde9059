"""DMBK's solver as its paper describes it."""

import numpy as np

from skewmetric.learners.solvers.dmbk.objective import DMBKObjective

_STEP_SIZE = 0.1


def solve_as_published(
    objective: DMBKObjective, n_outputs: int, max_iter: int, tol: float
) -> tuple[np.ndarray, int]:
    """Run projected gradient ascent from the identity. With its fixed step it can oscillate.

    Parameters
    ----------
    objective : DMBKObjective
    n_outputs, max_iter : int
    tol : float
        Stop at this relative change of the objective.

    Returns
    -------
    components : ndarray of shape (n_outputs, n_features)
    n_iter : int
    """
    within = objective.within
    components = np.eye(n_outputs, len(within))
    previous_value = -np.inf
    for iteration in range(1, max_iter + 1):
        value, gradient = objective(components)
        components = components + _STEP_SIZE * gradient
        matrix = components.T @ components
        excess = np.vdot(matrix, within) - 1
        if excess > 0:
            matrix -= within * (excess / np.vdot(within, within))
            eigenvalues, eigenvectors = np.linalg.eigh(matrix)
            eigenvalues, eigenvectors = (
                eigenvalues[::-1][:n_outputs],
                eigenvectors[:, ::-1][:, :n_outputs],
            )
            if eigenvalues[0] > 0:
                components = (eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))).T
            # Clipping the eigenvalues violates the first constraint. Rescaling satisfies both.
            components = objective.scale_to_constraint(components)
        if abs(value - previous_value) <= tol * abs(value):
            return components, iteration
        previous_value = value
    return components, max_iter
