"""A random table in random notations is read back exactly, for training and for prediction."""

import csv

import numpy as np
import pytest

from helpers.user_tables import load_table
from skewmetric.datasets.inference.schema import FeatureEncoder, Schema, profile_columns
from skewmetric.datasets.readers.dispatch import read_batches
from skewmetric.datasets.readers.options import ReaderOptions

SCALES = {
    **dict.fromkeys(["{}", "${}", "R$ {}", "{} €", "CHF {}", "{} kg", "{}ms", "{} km/h"], 1),
    **{"{}%": 0.01, "{} %": 0.01, "${} M": 1e6, "£{}bn": 1e9},
}
CATEGORIES = ["Average", "Total", "a, b", "Straße", 'say "no"', "two\nlines", "x;y"]


def make_numeric_column(rng, row_count, mark):
    template = rng.choice(list(SCALES))
    separator = rng.choice(["", " ", "'", "," if mark == "." else "."])
    negative_template = rng.choice(["-{}", "\N{MINUS SIGN}{}", "({})", "{}-"])
    values = rng.normal(1, 2, row_count) * 10.0 ** rng.integers(0, 6)
    values = np.where(rng.random(row_count) < 0.1, np.nan, values.round(2))
    cells = []
    for value in values:
        digits = f"{abs(value):,.2f}".translate({ord(","): separator, ord("."): mark})
        cell = (negative_template if value < 0 else "{}").format(template.format(digits))
        cells.append(rng.choice(["", "NA", "?", "n/a", "-"]) if np.isnan(value) else cell)
    return values * SCALES[template], cells


@pytest.mark.parametrize("seed", range(40))
def test_round_trip(tmp_path, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    row_count, mark = rng.integers(30, 200), rng.choice([".", ","])
    numeric = [make_numeric_column(rng, row_count, mark) for _ in range(rng.integers(1, 5))]
    categories, labels = rng.choice(CATEGORIES, row_count), rng.choice(["no", "yes"], row_count)
    path = tmp_path / "table.csv"
    with path.open("w", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]), newline="") as file:
        writer = csv.writer(
            file,
            delimiter=rng.choice(list(",;\t|")),
            lineterminator=rng.choice(["\n", "\r\n"]),
            quoting=int(rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        )
        writer.writerows([["Export"], []] * rng.integers(2))
        writer.writerow([*(f"x{index}" for index in range(len(numeric))), "kind", "label"])
        writer.writerows(zip(*(cells for _, cells in numeric), categories, labels, strict=True))

    dataset = load_table(path, "label")
    np.testing.assert_allclose(dataset.X[:, :-1].T, [values for values, _ in numeric], rtol=1e-12)
    actual_categories = np.take(dataset.categories[len(numeric)], dataset.X[:, -1].astype(int))
    np.testing.assert_array_equal(actual_categories, categories)
    np.testing.assert_array_equal(dataset.y, labels == "yes")

    monkeypatch.setattr("skewmetric.datasets.readers.delimited.BATCH_CHARACTERS", 2_000)
    schema = Schema.from_profile(
        dataset.feature_names, dataset.categories, profile_columns(dataset)
    )
    encoder, tables = (
        FeatureEncoder(schema),
        list(read_batches(path, ReaderOptions(), schema.feature_names)),
    )
    np.testing.assert_array_equal(np.vstack([encoder.encode(t)[0] for t in tables]), dataset.X)
    np.testing.assert_array_equal(np.hstack([t.frame.index for t in tables]), dataset.line_numbers)
    encoder.check_columns()
