"""Distance metric by balancing KL-divergence."""

import numpy as np

from skewmetric.learners.fit_cache import FitCache
from skewmetric.learners.numerics.sampling import MAX_ROWS, Seed
from skewmetric.learners.paths import PathMetric
from skewmetric.learners.solvers.dmbk.cross_validated import select_initial_map
from skewmetric.learners.solvers.dmbk.objective import DMBKObjective
from skewmetric.learners.solvers.dmbk.proximal import ProximalLoss, solve_proximal
from skewmetric.learners.solvers.dmbk.published import solve_as_published
from skewmetric.validation import check_choice, check_integer, check_number

_DEFAULT_MAX_ITER = {"validated": 30, "paper": 100}


class DMBK(PathMetric):
    """Distance metric by balancing KL-divergence (Feng and others).

    With E_ij the KL divergence between classes i and j, weighted by their sizes and normalized to
    sum to 1, and d the learned distance, maximizes::

        sum(log E_ij) / (c (c - 1)) + lam * sum over between-class pairs of d

    subject to the squared within-class distances summing to at most 1.

    Parameters
    ----------
    lam : float, default=0.05
        Weight of the between-class distances. With the default solver, a small value keeps the
        metric near the initial map, and a large one approaches Xing's low-rank optimum.
    n_components : int or None, default=None
        Number of outputs. None means cross-validated, or n_features with ``solver="paper"``.
    solver : {"validated", "paper"}, default="validated"
        "validated" starts from shrunk within-class whitening, whose shrinkage and outputs it
        selects by cross-validation on the training rows. It divides the between-class sum by its
        initial value, and penalizes the deviation from the initial map. "paper" is the
        published procedure. Its metric has low rank, and is usually worse than Euclidean distance.
    max_iter : int or None, default=None
        Maximum steps. None is 30 for "validated" and 100 for "paper". 0 returns the initial map.
        The limit is part of both solvers, so reaching it raises no warning.
    tol : float, default=1e-4
        Stop when the objective changes by less than this fraction.
    max_rows : int or None, default=10000
        Validate, and estimate the between-class sum, on at most this many rows. The largest
        classes are undersampled. None uses all.
    standardize : bool, default=True
        Scale features to unit variance, which makes the metric invariant to their units.
    random_state : int, RandomState or None, default=0
        Seed for subsampling to `max_rows` rows.

    Attributes
    ----------
    n_iter_ : int
        Number of steps evaluated.
    n_steps_ : int
        Number of steps that led to `components_`.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from skewmetric import DMBK
    >>> X, y = load_wine(return_X_y=True)
    >>> model = make_pipeline(DMBK(), KNeighborsClassifier(1)).fit(X[::2], y[::2])
    >>> model.score(X[1::2], y[1::2]) > 0.9
    True
    """

    _learns_in_row_span = True

    def __init__(
        self,
        lam: float = 0.05,
        n_components: int | None = None,
        solver: str = "validated",
        *,
        max_iter: int | None = None,
        tol: float = 1e-4,
        max_rows: int | None = MAX_ROWS,
        standardize: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.lam = lam
        self.n_components = n_components
        self.solver = solver
        self.max_iter = max_iter
        self.tol = tol
        self.max_rows = max_rows
        self.standardize = standardize
        self.random_state = random_state

    def check_parameters(self) -> None:
        super().check_parameters()
        check_choice("solver", self.solver, _DEFAULT_MAX_ITER)
        if self.max_iter is not None:
            check_integer("max_iter", self.max_iter, 0)
        check_number("lam", self.lam, 0)

    def _learn(
        self, X: np.ndarray, labels: np.ndarray, cache: FitCache | None = None
    ) -> np.ndarray:
        max_iter = _DEFAULT_MAX_ITER[self.solver] if self.max_iter is None else self.max_iter
        n_outputs = self._resolve_output_count(X)

        if self.solver == "validated":
            fixed_outputs = None if self.n_components is None else n_outputs
            arguments = fixed_outputs, self.max_rows, self.random_state
            basis, n_outputs = (cache or FitCache()).get_or_compute(
                arguments, lambda: select_initial_map(X, labels, *arguments)
            )
            objective = DMBKObjective(
                X @ basis.T, labels, self.lam, self.max_rows, self.random_state
            )
            loss = ProximalLoss(objective, n_outputs, self.lam)
            components, self.n_steps_, _ = solve_proximal(loss, max_iter, self.tol)
            # The first step is evaluated even if the initial map is optimal.
            self.n_iter_ = max(self.n_steps_, min(max_iter, 1))
            return components @ basis

        objective = DMBKObjective(X, labels, self.lam, self.max_rows, self.random_state)
        components, self.n_iter_ = solve_as_published(objective, n_outputs, max_iter, self.tol)
        self.n_steps_ = self.n_iter_
        return components
