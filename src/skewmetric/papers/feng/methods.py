"""The learners of Feng's experiments, and their display names."""

PAPER = "Feng et al."
DISPLAY_NAMES = {
    "euclidean": "Euclidean",
    "chebyshev": "Chebyshev",
    "xing": "Xing",
    "cmm": "CMM",
    "itml": "ITML",
    "lmnn": "LMNN",
    "dmbk_paper": "DMBK paper",
    "dmbk_start": "DMBK start",
    "dmbk": "DMBK validated",
    "balanced_metric": "BalancedMetric",
}
COMPETITORS = ["euclidean", "chebyshev", "xing", "cmm", "itml", "lmnn"]
SOLVERS = {"dmbk_paper": "as published", "dmbk": "with our solver"}
DMBK_LEGEND = (
    "DMBK paper is our interpretation of the published procedure, DMBK validated is our solver, "
    "and DMBK start is that solver's initialization."
)
LEGEND = f"{DMBK_LEGEND} BalancedMetric is not in the paper."


def get_display_name(learner: str) -> str:
    """Return the column heading of `learner`."""
    return DISPLAY_NAMES.get(learner, learner)
