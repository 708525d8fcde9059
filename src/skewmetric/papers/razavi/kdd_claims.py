"""Razavi's claims about Tables 6 to 15."""

import numpy as np
from scipy.stats import binomtest

from skewmetric.papers.razavi.kdd_matrices import (
    CLASSES,
    QUOTED_METHODS,
    TABLE_15_PIPELINE,
    Matrices,
    compute_recalls,
)
from skewmetric.papers.razavi.published import PAPER, PROPOSED_PREFIX, read_published_table
from skewmetric.report.claims import (
    Claim,
    Verdict,
    build_not_run_claim,
    combine_verdicts,
    evaluate_difference,
    evaluate_interval,
)
from skewmetric.report.columns import NO_SAMPLER, Pipeline
from skewmetric.report.stats import ALPHA, t_test


def evaluate_kdd_claims(matrices: Matrices) -> list[Claim]:
    """Evaluate the three claims on the `matrices` of nested cross-validation."""
    proposed = [
        folds
        for pipeline, folds in matrices.items()
        if pipeline.learner.startswith(PROPOSED_PREFIX) and pipeline.evaluator == "knn7"
    ]
    return [
        _evaluate_constant_errors(proposed),
        _evaluate_rare_classes(proposed, matrices.get(Pipeline(NO_SAMPLER, "dlsr", "knn7"))),
        _evaluate_quoted_methods(matrices.get(TABLE_15_PIPELINE)),
    ]


def _evaluate_constant_errors(proposed: list[np.ndarray]) -> Claim:
    claim = "On KDD, manifold + DLSR makes the same errors on every test fold (Tables 7 to 13)."
    if not proposed:
        return build_not_run_claim(PAPER, claim)
    error_counts = [folds.sum(axis=(1, 2)) - folds.trace(axis1=1, axis2=2) for folds in proposed]
    constant_count = sum(np.ptp(counts) == 0 for counts in error_counts)
    measurement = (
        f"A fold has {np.min(error_counts)} to {np.max(error_counts)} errors. The count is "
        f"constant for {constant_count} of {len(proposed)} embeddings."
    )
    verdict: Verdict = "cannot tell" if constant_count else "does not hold"
    estimate = f"{np.min(error_counts)} to {np.max(error_counts)}"
    return Claim(PAPER, claim, measurement, verdict, "Errors per fold", estimate)


def _evaluate_rare_classes(proposed: list[np.ndarray], dlsr: np.ndarray | None) -> Claim:
    claim = "On KDD, manifold + DLSR has higher recall of R2L and U2R than DLSR (Tables 6 to 13)."
    if not proposed or dlsr is None:
        return build_not_run_claim(PAPER, claim)
    gains = compute_recalls(np.mean(proposed, axis=0)) - compute_recalls(dlsr)
    ratio = 1 / (len(gains) - 1)
    tests = {name: t_test(gains[:, CLASSES.index(name)], ratio) for name in ("r2l", "u2r")}
    parts = "; ".join(f"{name.upper()} {difference}" for name, difference in tests.items())
    measurement = f"Mean recall of its {len(proposed)} variants minus DLSR's: {parts}."
    verdict = combine_verdicts(list(map(evaluate_difference, tests.values())))
    estimate = ", ".join(f"{difference.mean:+z.3f}" for difference in tests.values())
    return Claim(PAPER, claim, measurement, verdict, "Gain in R2L and U2R recall", estimate)


def _evaluate_quoted_methods(folds: np.ndarray | None) -> Claim:
    claim = (
        "Autoencoder + DLSR has higher recall of each KDD class than CANN and TVCPSO (Table 15)."
    )
    if folds is None:
        return build_not_run_claim(PAPER, claim)
    matrix = folds.sum(axis=0)
    quoted = read_published_table("table_15").set_index("class")[list(QUOTED_METHODS)].max(axis=1)
    parts, verdicts = [], []
    for name, correct, support in zip(CLASSES, matrix.diagonal(), matrix.sum(axis=1), strict=True):
        low, high = binomtest(correct, support).proportion_ci(1 - ALPHA / len(CLASSES))
        interval = f"{low:.3f} to {high:.3f}"
        parts.append(f"{name} {correct / support:.3f} ({interval}) against {quoted[name]:.3f}")
        verdicts.append(evaluate_interval(low, high, quoted[name]))
    measurement = f"Our recall, with joint 95% intervals, and the best quoted: {'; '.join(parts)}."
    estimate = f"{np.sum(compute_recalls(matrix) > quoted[CLASSES].to_numpy())} of {len(CLASSES)}"
    quantity = "Classes with higher recall"
    return Claim(PAPER, claim, measurement, combine_verdicts(verdicts), quantity, estimate)
