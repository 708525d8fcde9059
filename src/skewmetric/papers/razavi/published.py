"""The values printed in Razavi's paper."""

import pandas as pd

from skewmetric.filesystem import get_resource_directory

PAPER = "Razavi Ghods, Moattar and Forghani"
PROPOSED_PREFIX = "manifold_dlsr/"  # followed by the embedding, in the names of learners


def read_published_table(name: str) -> pd.DataFrame:
    """Read experiments/published/razavi_`name`.csv."""
    return pd.read_csv(get_resource_directory("experiments") / "published" / f"razavi_{name}.csv")
