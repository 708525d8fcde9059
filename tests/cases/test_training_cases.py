"""Synthetic files that were once misread. `NAME.clean.csv` is the same table in plain notation."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers.user_files import get_scores
from helpers.user_tables import load_table
from skewmetric.errors import InputError

INPUT_DIRECTORY = Path(__file__).parent / "inputs"


@pytest.mark.parametrize(
    ("name", "target", "clean_target"),
    [
        ("currency_prefix.csv", "state", "state"),
        ("unit_suffix.csv", "state", "state"),
        ("sales_to_date.csv", "state", "state"),
        ("product_names.csv", "state", "state"),
        ("total_spanish.csv", "fallo", "fallo"),
        ("total_unnamed.csv", "state", "state"),
        ("plus_one.csv", "state", "state"),
        ("merged_feature.xlsx", "state", "state"),
        ("merged_target.xlsx", "state", "state"),
        ("no_header_rare_word.csv", "column_4", "state"),
        ("numpy_header.txt", "state", "state"),
        ("target_copy.csv", "state", "state"),
        ("target_coded.csv", "state", "state"),
        ("libsvm.txt", "column_1", "state"),
        ("libsvm.txt", None, "state"),
        ("row_weights.arff", "state", "state"),
    ],
)
def test_file_equals_clean_version(name, target, clean_target):
    dataset = load_table(INPUT_DIRECTORY / name, target)
    clean = pd.read_csv((INPUT_DIRECTORY / name).with_suffix(".clean.csv"))
    labels = clean.pop(clean_target)
    np.testing.assert_array_equal(dataset.y, pd.factorize(labels, sort=True)[0])
    for column in clean.select_dtypes("str"):
        clean[column] = pd.factorize(clean[column], sort=True)[0]
    np.testing.assert_array_equal(dataset.X, clean)


def test_mixed_percent_notation_raises():
    with pytest.raises(InputError, match=r"'wear' has .* in line \d+, .*numbers"):
        load_table(INPUT_DIRECTORY / "percent_mixed.csv", "state")
    dataset = load_table(INPUT_DIRECTORY / "percent_mixed.clean.csv", "state")
    assert (dataset.X.shape, dataset.categories) == ((60, 3), {})


def test_missing_value_that_is_a_class_raises():
    with pytest.raises(InputError, match=r"dataset\.missing would remove class '0'"):
        load_table(INPUT_DIRECTORY / "zero_is_missing.csv", "grade", missing=[0])
    dataset = load_table(INPUT_DIRECTORY / "zero_is_missing.csv", "grade", missing={"load": 0})
    expected = load_table(INPUT_DIRECTORY / "zero_is_missing.clean.csv", "grade")
    assert dataset.fingerprint == expected.fingerprint


def test_repeated_identifier_equals_explicit_group():
    path = INPUT_DIRECTORY / "repeated_id.csv"
    expected = load_table(path, "state", group="patient_id")
    assert load_table(path, "state").fingerprint == expected.fingerprint


def test_unix_time_is_excluded():
    dataset = load_table(INPUT_DIRECTORY / "unix_time.csv", "state")
    assert (dataset.feature_names, dataset.date_columns) == (("a", "b", "c"), ("created_at",))


def test_group_and_missing_overrides(run_harness):
    def compute_macro_f1(*overrides):
        path = f"dataset.path={INPUT_DIRECTORY / 'repeated_id.csv'}"
        common = ("dataset=file", path, "dataset.target=state", "learner=euclidean", "n_jobs=1")
        return get_scores(run_harness(*common, *overrides))["f1_macro"].mean()

    # The labels are random for each patient, so only a leak can score far above 0.5.
    assert compute_macro_f1() < 0.65
    assert compute_macro_f1("dataset.group=false", "dataset.missing={a:0}") > 0.8
