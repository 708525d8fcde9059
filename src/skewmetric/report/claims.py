"""A paper's claims, and their verdicts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

import pandas as pd

from skewmetric.report.stats import Difference
from skewmetric.report.tables import Table

type Verdict = Literal["holds", "does not hold", "cannot tell", "not run"]


@dataclass(frozen=True)
class Claim:
    """A paraphrased claim of a paper, and our measurement with its uncertainty.

    Parameters
    ----------
    paper, claim, measurement : str
    verdict : {"holds", "does not hold", "cannot tell", "not run"}
    quantity, estimate : str
        What was measured and its value, in a few words each. findings.md shows them instead of
        `measurement`.
    variant : str
        The implementation that was tested. findings.md has one column for each.
    reason : str
        Explains the verdict, and includes the claim in the summary of findings.md. It must be true
        under every verdict, so it states measured values or mathematical facts.
    """

    paper: str
    claim: str
    measurement: str
    verdict: Verdict
    quantity: str = ""
    estimate: str = ""
    variant: str = ""
    reason: str = ""


def build_not_run_claim(paper: str, claim: str) -> Claim:
    """Return a claim whose evaluations did not run."""
    return Claim(paper, claim, "Not run.", "not run")


def build_difference_claim(
    paper: str, claim: str, quantity: str, difference: Difference, margin: float = 0
) -> Claim:
    """Evaluate the claim that `difference`, which `quantity` describes, exceeds `margin`."""
    if not difference.n:
        return build_not_run_claim(paper, claim)
    estimate = f"{difference.mean:+z.3f}"
    estimate += f" ({difference.low:+z.3f} to {difference.high:+z.3f})" * (difference.n > 1)
    verdict = evaluate_difference(difference, margin)
    return Claim(paper, claim, f"{quantity}: {difference}.", verdict, quantity, estimate)


def evaluate_conjunction(
    test_differences: Callable[[int], dict[str, Difference]],
) -> tuple[dict[str, Difference], str, Verdict]:
    """Test that several differences are all positive.

    Returns the differences, the name of the decisive one, and the verdict. The decisive one has the
    lowest mean among those with that verdict.

    `test_differences` takes the number of comparisons to correct for. Confirming a conjunction
    needs no correction (the intersection-union test), but refuting one of its parts does.
    """
    differences = test_differences(1)
    if not all(difference.low > 0 for difference in differences.values()):
        differences = test_differences(len(differences))
    verdicts = {name: evaluate_difference(value) for name, value in differences.items()}
    verdict = combine_verdicts(verdicts.values())
    names = [name for name in differences if verdicts[name] == verdict]
    return differences, min(names, key=lambda name: differences[name].mean), verdict


def evaluate_interval(low: float, high: float, margin: float = 0) -> Verdict:
    """Return the verdict on the claim that a value in [`low`, `high`] exceeds `margin`."""
    if low > margin:
        return "holds"
    return "does not hold" if high <= margin else "cannot tell"


def evaluate_difference(difference: Difference, margin: float = 0) -> Verdict:
    """Return the verdict on the claim that `difference` exceeds `margin`."""
    return evaluate_interval(difference.low, difference.high, margin)


def combine_verdicts(verdicts: Collection[Verdict]) -> Verdict:
    """Return the verdict on a conjunction of claims."""
    if "does not hold" in verdicts:
        return "does not hold"
    return "holds" if set(verdicts) == {"holds"} else "cannot tell"


def build_claims_table(claims: Sequence[Claim]) -> Table:
    """Return a table with one row per claim."""
    data = pd.DataFrame(map(asdict, claims))
    display_frame = data[["paper", "claim", "measurement", "verdict"]].rename(
        columns=str.capitalize
    )
    return Table("claims", "Claims", data, display_frame=display_frame)
