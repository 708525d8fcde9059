"""Describe datasets without reading or downloading them."""

from collections.abc import Iterable

import pandas as pd

from skewmetric.datasets.dataset import Source


def list_datasets(sources: Iterable[Source]) -> pd.DataFrame:
    """Tabulate the declared metadata of datasets.

    Parameters
    ----------
    sources : iterable of Source

    Returns
    -------
    DataFrame
        One row for each source. `imbalance` is the ratio of the largest class to the smallest.
    """
    sources = list(sources)
    sizes = pd.DataFrame(
        [dict(source.size or {}) for source in sources],
        columns=["rows", "features", "classes", "smallest", "largest"],
        dtype="Int64",
    )
    return pd.DataFrame(
        {
            "name": [source.name for source in sources],
            **sizes[["rows", "features", "classes"]],
            "imbalance": (sizes["largest"] / sizes["smallest"]).astype(float).round(1),
            "present": [source.is_present() for source in sources],
            "source": [source.origin for source in sources],
            "credit": [source.credit for source in sources],
            "terms": [source.terms for source in sources],
        }
    )


def list_required_extras(sources: Iterable[Source]) -> list[str]:
    """List the optional dependencies that loading datasets would need.

    Parameters
    ----------
    sources : iterable of Source

    Returns
    -------
    list of str
        Sorted names of the extras for images that are present or would be downloaded.
    """
    return sorted({extra for source in sources if (extra := source.get_required_extra())})
