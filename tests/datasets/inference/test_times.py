"""The order of a time column."""

import numpy as np
import pandas as pd
import pytest

from skewmetric.datasets.inference.builder import build_dataset
from skewmetric.errors import InputError

RANKS = np.random.default_rng(0).permutation(60) // 2
DATES = pd.Timestamp("2019-03-02") + pd.to_timedelta(40 * RANKS, "D")


def build(times, **parameters):
    frame = pd.DataFrame({"x": np.sin(np.arange(60)), "y": ["a", "b"] * 30, "date": times})
    return build_dataset(frame, "y", **parameters)


@pytest.mark.parametrize(
    "date_format",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%S+02:00", "%Y-%m", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y"),
        *("%m/%d/%Y", "%m/%d/%Y %H:%M", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%y"),
        *("%B %d, %Y", "%b-%Y", "%b-%y", None),
    ],
)
def test_dates_are_ranked_with_and_without_the_parameter(date_format):
    times = DATES.strftime(date_format) if date_format else DATES
    for time in ("date", None):
        dataset = build(times, time=time)
        assert (dataset.time_column, dataset.feature_names) == (time, ("x",))
        np.testing.assert_array_equal(dataset.times["date"], RANKS)


def test_numeric_time_is_a_feature_only_if_kept():
    assert build(1990 + RANKS, time="date").feature_names == ("x",)
    dataset = build(1990 + RANKS, time="date", keep="date")
    assert dataset.feature_names == ("x", "date")
    np.testing.assert_array_equal(dataset.times["date"], RANKS)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["01/02/2020", "02/01/2020"] * 30, "day or the month"),
        ([*DATES.strftime("%Y-%m-%d")[:59], "soon"], "'soon' in row 60"),
    ],
)
def test_unclear_order_raises_if_requested_and_is_noted_otherwise(cells, expected):
    with pytest.raises(InputError, match=expected):
        build(cells, time="date")
    dataset = build(cells)
    assert not dataset.times
    assert expected in " ".join(dataset.notes)


def test_missing_time():
    dates = DATES.where(np.arange(60) != 4)
    with pytest.raises(InputError, match="row 5, but every row needs a time"):
        build(dates, time="date")
    assert build(dates).times["date"][4] == -1
    assert not build(DATES.where(RANKS < 10)).times
