"""Reporters for Feng's Tables XI and XII: fit time against rows and against dimensions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.papers.feng.claims import add_reason, label_solver
from skewmetric.papers.feng.differences import get_split_scores, subtract_first_protocol
from skewmetric.papers.feng.methods import LEGEND, PAPER, SOLVERS, get_display_name
from skewmetric.papers.feng.tables import pivot_learners
from skewmetric.report.analysis.results import Results
from skewmetric.report.claims import (
    Claim,
    build_not_run_claim,
    evaluate_conjunction,
)
from skewmetric.report.section import Section
from skewmetric.report.stats import t_test
from skewmetric.report.tables import Table

_ITERATIVE_COMPETITORS = ["xing", "itml", "lmnn"]


def report_fit_times(
    results: Results,
    output_directory: Path,
    variable: str,
    constant: str,
    sensitive_learners: Sequence[str],
) -> Section:
    """Tabulate fit times against `variable`, at `constant`, and evaluate their growth.

    The paper claims that the times of `sensitive_learners` increase most with `variable`.
    """
    times = {"learner_time": "fit_time", "learner_time_sd": "fit_time_sd"}
    data = results.summary[["dataset", "protocol", "learner", *times, "folds"]]
    data = data.rename(columns=times)
    rows = data.rename(columns={"protocol": "Size", "fit_time": "value"})
    title = f"Seconds of training against {variable}"
    note = f"Median wall-clock time of one fit; the CSV file has the standard deviation. {LEGEND}"
    table = Table("table", title, data, note, pivot_learners(results, rows, ["Size"]))

    growth = subtract_first_protocol(np.log(get_split_scores(results, "learner_time")))
    claims = []
    for learner in sensitive_learners:
        is_dmbk = learner in SOLVERS
        others = [name for name in (*_ITERATIVE_COMPETITORS, "dmbk_paper") if name != learner]
        name = "DMBK" if is_dmbk else get_display_name(learner)
        claim = _evaluate_minimum(
            f"The time of {name} increases most with the {variable}.",
            -growth,
            learner,
            _ITERATIVE_COMPETITORS if is_dmbk else others,
            "Ratio of growth factors",
        )
        claims.append(label_solver(claim, learner) if is_dmbk else claim)
    description = (
        f"Training time on Caltech-101 against {variable}, at {constant}, timed one fit at a time. "
        "These are the times of this project's solvers, not of the authors' programs."
    )
    return Section(results.title, [description], [table], claims=claims)


def report_speed(results: Results, output_directory: Path) -> Section:
    """Evaluate the claims on speed over the settings of Tables XI and XII together."""
    log_times = np.log(get_split_scores(results, "learner_time"))
    seconds = np.exp(log_times.mean()).dropna()
    data = seconds.rename(get_display_name).rename_axis("Learner").reset_index(name="Seconds")
    note = "".join(f"{name}: not run. " for name in results.unavailable_datasets)
    note += f"Geometric mean over all settings and repeats. {LEGEND}"
    claim = "DMBK trains faster than Xing and LMNN."
    claims = [
        label_solver(_evaluate_minimum(claim, log_times, solver, ["xing", "lmnn"]), solver)
        for solver in SOLVERS
    ]
    names = {"xing": "for Xing", "lmnn": "for LMNN"}
    parts = ", ".join(
        f"{seconds[learner]:.2g} s {label}"
        for learner, label in (SOLVERS | names).items()
        if learner in seconds
    )
    claims = add_reason(claims, f"A fit takes {parts}. All are our implementations.")
    others = [*_ITERATIVE_COMPETITORS, *SOLVERS]
    claims.append(_evaluate_minimum("CMM trains fastest.", log_times, "cmm", others))
    description = (
        "Training times of this project's solvers, over the settings of Tables XI and XII."
    )
    table = Table("table", "Seconds of training", data, note)
    return Section(results.title, [description], [table], claims=claims)


def _evaluate_minimum(
    claim: str,
    log_values: pd.DataFrame,
    learner: str,
    others: Sequence[str],
    quantity: str = "Speedup",
) -> Claim:
    """Evaluate whether `learner` has smaller `log_values` than each of `others`."""
    log_values = log_values[[learner, *others]].dropna()
    if log_values.empty:
        return build_not_run_claim(PAPER, claim)
    means = log_values.groupby("repeat").mean()
    log_ratios, decisive, verdict = evaluate_conjunction(
        lambda count: {name: t_test(means[name] - means[learner], 0, count) for name in others}
    )
    estimates = {
        name: f"{np.exp(ratio.mean):.3g}"
        + f" ({np.exp(ratio.low):.3g} to {np.exp(ratio.high):.3g})" * (ratio.n > 1)
        for name, ratio in log_ratios.items()
    }
    parts = "; ".join(f"{get_display_name(name)} {text}" for name, text in estimates.items())
    measurement = f"{quantity}, in our implementations, with 95% intervals: {parts}."
    estimate = f"{estimates[decisive]} vs. {get_display_name(decisive)}"
    return Claim(PAPER, claim, measurement, verdict, quantity, estimate)
