"""Column type inference and row exclusion."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes

from helpers.user_tables import FEATURES, assert_is_heart, join_notes, load_heart_frame
from skewmetric.datasets.inference.builder import build_dataset
from skewmetric.errors import InputError

ROWS = np.arange(120)
SHUFFLED = np.random.default_rng(0).permutation(120)
SCATTERED = np.sort(np.random.default_rng(0).choice(90_000, 120, replace=False)) + 10_000


def add_column(cells, name="extra", **settings):
    frame = load_heart_frame()
    frame[name] = cells if len(cells) == 120 else np.resize(np.array(cells, object), 120)
    return build_dataset(frame, "Chd", **settings)


def test_frame_is_not_modified():
    frame = load_heart_frame()
    dataset = build_dataset(frame, "Chd")
    assert_is_heart(dataset)
    pd.testing.assert_frame_equal(frame, load_heart_frame())
    assert dataset.notes[0].startswith("Read 120 rows and 9 features.")


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_nullable_types(backend):
    assert_is_heart(build_dataset(load_heart_frame().convert_dtypes(dtype_backend=backend), "Chd"))


IDENTIFIERS = {
    "row numbers": ("n", ROWS + 1),
    "shuffled numbers": ("n", SHUFFLED + 5000),
    "a block for each clinic": ("n", ROWS % 40 + 1000 * (ROWS // 40)),
    "nonconsecutive numbers": (
        "n",
        np.sort(np.random.default_rng(0).choice(300, 120, replace=False)),
    ),
    "numbers in tens": ("n", ROWS * 10),
    "numbers with a repeat": ("n", np.maximum(ROWS, 1)),
    "named id": ("PatientID", SCATTERED[SHUFFLED]),
    "named number": ("Sample code number", SCATTERED),
    "named owner": ("customer", SCATTERED),
    "text": ("n", [f"P-{row:04}" for row in SHUFFLED]),
    "text and numbers": ("ticket", [f"PC {row}" if row % 3 else str(row) for row in SCATTERED]),
    "category": ("n", pd.Categorical(SCATTERED.astype(str))),
    "free text": ("remark", [f"seen again after visit {row % 90}" for row in ROWS]),
    "index of concatenated frames": ("Unnamed: 0", ROWS % 20),
}


@pytest.mark.parametrize("kind", IDENTIFIERS)
def test_identifiers_are_excluded_with_note(kind):
    name, cells = IDENTIFIERS[kind]
    dataset = add_column(cells, name)
    assert_is_heart(dataset)
    assert any(re.fullmatch(rf"Excluded \(.*\): {name}\.", note) for note in dataset.notes)
    assert name in add_column(cells, name, keep=name).feature_names


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", SCATTERED),
        ("amount paid", SCATTERED[SHUFFLED]),
        ("dose", np.linspace(0, 1, 120)),
        ("glycemic index", SCATTERED),
        ("number of visits", ROWS // 7),
        ("due_date_amount", SCATTERED // 2 + 6_000),
        ("reynolds_number", SCATTERED),
        ("sales_to_date", SCATTERED // 2 + 6_000),
        ("due date balance", SCATTERED / 4 + 20_000.01),
        ("pipe ID", SCATTERED / 1000),
        ("age", np.sort(load_heart_frame().Age)),
    ],
)
def test_feature_that_is_sorted_or_unique_is_retained(name, values):
    np.testing.assert_array_equal(add_column(values, name).X[:, -1], values)


def test_no_real_measurement_is_classified_as_identifier():
    frame = load_breast_cancer(as_frame=True).frame
    integers = (frame * 10**6).round().sort_values("mean area")
    assert build_dataset(integers, "target").X.shape == (569, 30)


def test_id_with_few_values_is_a_category():
    assert add_column([10, 2, 7], "clinic_id").categories[9] == ("2", "7", "10")


@pytest.mark.parametrize(
    "dates",
    [
        pd.date_range("2024", periods=120, tz="UTC"),
        ["2024-01-31", "2024-02-01 10:30:00"],
        ["31/01/2024", "1/2/24"],
        ["31.01.2024"],
        ["31 Jan 2024", "February 1, 2024"],
        ["Dec-2011", "Jan-2012"],
        [20240131, 20240201],
        [45322, 45323],
    ],
)
def test_dates_are_excluded(dates):
    dataset = add_column(dates, "visit_date")
    assert_is_heart(dataset)
    assert "Excluded (dates): visit_date." in dataset.notes


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([True, None, False], [1, np.nan, 0]),
        (["TRUE", "", "false"], [1, np.nan, 0]),
        (["1.5", "?", "N/A", " - ", "null", "#DIV/0!"], [1.5, *[np.nan] * 5]),
        (["$1,200.50", "($3)", "-$4", "\N{MINUS SIGN}2e-1"], [1200.5, -3, -4, -0.2]),
        (["1.234,5 €", "1\N{NO-BREAK SPACE}000", "-,5", "7,00-"], [1234.5, 1000, -0.5, -7]),
        (["US$ 5", "-US$ 1,200.5"], [5, -1200.5]),
        (["$177 B", "$950M", "$2.5k", "$12"], [177e9, 950e6, 2500, 12]),
        (["512 kr", "7,5 kr"], [512, 7.5]),
        (["EUR 12", "13 EUR"], [12, 13]),
        (["28 kg", "3.5kg", "0"], [28, 3.5, 0]),
        (["-4 °C", "21.5°C"], [-4, 21.5]),
        (["1:00:30", "26:00:00"], [3630, 93_600]),
        (["\uff11\uff0e\uff15", "2"], [1.5, 2]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (list(pd.to_timedelta([60, 90], "s")), [60, 90]),
    ],
)
def test_number_notations(cells, values):
    frame = load_heart_frame().assign(extra=pd.Series(cells * 120).head(120))
    dataset = build_dataset(frame, "Chd")
    np.testing.assert_array_equal(dataset.X[: len(values), -1], values)
    assert 9 not in dataset.categories


@pytest.mark.parametrize(
    "cells",
    [
        ["<0.5", "0.7", "0.9"],
        ["unknown"] * 100 + list(load_heart_frame().Ldl[:20]),
        ["900 g", "2 kg", "3 kg", "4 kg", "5 kg"],
        ["48", "50%", "7 %"],
        ["4-", "4", "3", "2"],
        ["€5", "$6", "$7"],
        [f"S/ {value}" for value in SCATTERED],
        ["1.2K", "900", "850"],
    ],
)
def test_inconsistent_numbers_raise(cells):
    with pytest.raises(InputError, match=f"'extra' has '{cells[0]}' in row 1.*dataset.categorical"):
        add_column(cells)
    assert cells[0] in add_column(cells, categorical="extra").categories[9]


def test_missing_values_parameter():
    dataset = add_column([-999, "unknown", 2.5], missing=[-999, "unknown"])
    np.testing.assert_array_equal(dataset.X[:3, -1], [np.nan, np.nan, 2.5])
    assert "extra (80)" in join_notes(dataset)


def test_words_that_may_be_categories_are_not_missing():
    assert add_column(["None", "-", "NA", "mild"]).categories[9] == ("-", "None", "mild")
    assert add_column(["NA", "EU"], missing=[]).categories[9] == ("EU", "NA")
    assert add_column(["AA", "Aa", "aa"]).categories[9] == ("AA", "Aa", "aa")


def test_infinity_is_rejected_or_imputed():
    with pytest.raises(InputError, match=r"'extra' has '-inf' in row 2.*dataset\.missing"):
        add_column([1.5, -np.inf])
    assert np.isnan(add_column([1.5, -np.inf], missing=[np.inf, -np.inf]).X[1, -1])


def test_rows_without_a_label_are_excluded():
    unlabeled = load_heart_frame().head(3).assign(Chd=[None, " ", "?"], Famhist="only here")
    dataset = build_dataset(pd.concat([unlabeled, load_heart_frame()]), "Chd")
    assert_is_heart(dataset)
    assert "Excluded 3 of 123 rows, which have no label." in dataset.notes


def test_repeated_and_empty_headers():
    frame = load_heart_frame().set_axis(["a", "a", "a.1", "", *FEATURES[4:], "Chd"], axis=1)
    assert build_dataset(frame, "Chd").feature_names[:4] == ("a", "a.2", "a.1", "Unnamed: 3")
    with pytest.raises(InputError, match="Two columns are named 'Chd'"):
        build_dataset(pd.concat([load_heart_frame(), load_heart_frame().Chd], axis=1), "Chd")


@pytest.mark.parametrize(
    ("labels", "positive", "classes"),
    [
        ((0.0, 1.0), 1, ("0", "1")),
        ((-1, 1), "+1", ("-1", "1")),
        (("2.0e+00", "1.0e+01"), 10, ("2", "10")),
        ((False, True), True, ("False", "True")),
        ((False, True), 1, ("False", "True")),
        (("FALSE", "TRUE"), True, ("FALSE", "TRUE")),
        ((" no", "yes "), True, ("no", "yes")),
        (("No", "Yes"), "yes", ("No", "Yes")),
        (("$5 & <b>", "=1_%"), "=1_%", ("$5 & <b>", "=1_%")),
    ],
)
def test_any_naming_of_the_classes(labels, positive, classes):
    is_ill = (load_heart_frame().Chd != "gesund").to_numpy(int)
    dataset = build_dataset(
        load_heart_frame().assign(Chd=np.array(labels)[is_ill]), "Chd", positive
    )
    assert (dataset.classes, dataset.positive) == (classes, (1,))
    np.testing.assert_array_equal(dataset.y, is_ill)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": None}, "dataset.target to one of: Sbp, Tobacco, .*, Chd"),
        ({"target": "Chf"}, "Did you mean 'Chd'.*Sbp, Tobacco"),
        ({"target": "Ldl"}, "appears to be a measurement"),
        ({"target": "clinic"}, "only one class, 'Cape'"),
        ({"target": "grade"}, "'grade' has 'two' in row 1, but its other classes are numbers"),
        ({"positive": "ill"}, "Unknown positive class 'ill'.*gesund"),
        ({"positive": ["gesund", "herzschwäche"]}, "every class"),
        ({"drop": ["Sbp", "Weight"]}, "Unknown column to drop 'Weight'"),
        ({"drop": [*FEATURES, "clinic", "grade"]}, "No feature remains"),
        ({"group": "Chd"}, "both the target and the group"),
        ({"group": "clinic", "drop": "grade"}, "no split is possible"),
        ({"decimal": "dot"}, "point, comma"),
    ],
)
def test_invalid_parameters(settings, message):
    frame = load_heart_frame().assign(clinic="Cape", grade=["two", *ROWS[1:] % 3])
    with pytest.raises(InputError, match=message):
        build_dataset(frame, **{"target": "Chd"} | settings)


def test_regression_target_of_integers_is_rejected():
    with pytest.raises(InputError, match="214 distinct values in 442 rows"):
        build_dataset(load_diabetes(as_frame=True).frame, "target")


def test_groups_are_codes_and_no_feature():
    # Ids this long differ only in digits that a float would lose.
    dataset = add_column([str(10**18 + row // 4) for row in ROWS], "family", group="family")
    assert_is_heart(dataset)
    np.testing.assert_array_equal(dataset.groups, ROWS // 4)
    with pytest.raises(InputError, match="in row 2, but every row needs a group"):
        add_column(["a", None, "b"], group="extra")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("patient", ROWS // 10),
        ("customer", [f"C{row // 6}" for row in ROWS]),
        ("SubjectID", SCATTERED[ROWS // 20]),
        ("household_id", SCATTERED[ROWS // 2]),
    ],
)
def test_repeated_identifier_groups_splits(name, cells):
    dataset = add_column(cells, name)
    assert_is_heart(dataset)
    np.testing.assert_array_equal(pd.factorize(dataset.groups)[0], pd.factorize(np.array(cells))[0])
    assert f"groups of {name!r}" in join_notes(dataset)
    assert add_column(cells, name, group=False).groups is None
    assert add_column(cells, name, keep=name).groups is None


@pytest.mark.parametrize("cells", [["yes", "no"], [0, 1], ["new", "returning", "corporate"]])
def test_subject_name_without_identifier_values_is_feature(cells):
    dataset = add_column(cells, "customer")
    assert (dataset.groups, dataset.feature_names[-1]) == (None, "customer")


def test_ambiguous_group_requires_parameter():
    frame = load_heart_frame().assign(patient_id=ROWS // 3, visit_id=ROWS // 2)
    with pytest.raises(InputError, match=r"patient_id, visit_id.*dataset\.group"):
        build_dataset(frame, "Chd")
    assert build_dataset(frame, "Chd", group="patient_id").groups.max() == 39
    with pytest.raises(InputError, match=r"only 3 values.*dataset\.group"):
        add_column(ROWS % 3, "patient_id")


def test_target_recoding_is_excluded_but_separating_measurement_is_not():
    is_ill = load_heart_frame().Chd != "gesund"
    for cells in (is_ill * -7.5, is_ill.map({True: "x", False: None}), is_ill.mask(ROWS < 9)):
        assert_is_heart(add_column(cells))
        assert "extra" in add_column(cells, keep="extra").feature_names
    assert "extra" in add_column(is_ill * 10 + ROWS % 2).feature_names


@pytest.mark.parametrize("scale", [1, 1_000, 10**9])
def test_unix_times_are_dates_or_ambiguous(scale):
    times = (1_700_000_000 + SCATTERED) * scale
    assert add_column(times, "lastLoginTime").date_columns == ("lastLoginTime",)
    with pytest.raises(InputError, match=r"Unix times.*dataset\.drop.*dataset\.keep"):
        add_column(times, "revenue")


@pytest.mark.parametrize("function", ["sum", "mean"])
@pytest.mark.parametrize("label", ["合計", 120])
def test_summary_row_is_skipped(function, label):
    frame = load_heart_frame()
    summary = frame.agg(dict.fromkeys(frame.select_dtypes("number"), function)).round(2)
    frame = pd.concat([frame, pd.DataFrame([summary.to_dict() | {"Chd": str(label)}], [120])])
    assert_is_heart(build_dataset(frame, "Chd"))


def test_subtotals_and_leading_total_are_skipped():
    def summarize_rows(rows):
        return rows.sum(numeric_only=True).to_frame().T.assign(Chd="gesund")

    frame = load_heart_frame()
    blocks = [
        part for b in (frame[:50], frame[50:90], frame[90:]) for part in (b, summarize_rows(b))
    ]
    assert_is_heart(build_dataset(pd.concat([*blocks, summarize_rows(frame)]), "Chd"))
    assert_is_heart(build_dataset(pd.concat([summarize_rows(frame), frame])[frame.columns], "Chd"))


def test_last_row_is_judged_by_values():
    frame = load_heart_frame()
    frame.loc[119, ["Famhist", "Chd"]] = ["Total", "Average"]
    assert len(build_dataset(frame, "Chd").y) == 120
    frame.loc[119, frame.select_dtypes("number").columns] = 5_000
    with pytest.raises(InputError, match=r"in row 120.*total"):
        build_dataset(frame, "Chd")
    assert len(build_dataset(frame, "Chd", categorical="Chd").y) == 120


def test_missing_values_remove_class_only_on_request():
    frame = load_heart_frame().assign(Chd=ROWS % 3 - 1)
    with pytest.raises(InputError, match="would remove class '0'"):
        build_dataset(frame, "Chd", missing=[0])
    for parameters in ({"missing": {"Alcohol": 0}}, {"missing": [0], "categorical": "Chd"}):
        dataset = build_dataset(frame, "Chd", **parameters)
        assert dataset.classes == ("-1", "0", "1")
        np.testing.assert_array_equal(np.isnan(dataset.X[:, 7]), frame.Alcohol == 0)
    assert build_dataset(frame, "Chd", missing={"Chd": -1}).classes == ("0", "1")
    assert len(build_dataset(frame.replace({"Chd": {-1: -999}}), "Chd", missing=-999).y) == 80


def test_equal_numbers_are_one_class():
    frame = load_heart_frame().assign(Chd=["0.5", "0.5", ".50", "2", "2", "+2"] * 20)
    assert build_dataset(frame, "Chd").classes == ("0.5", "2")


@pytest.mark.parametrize(
    "cells",
    [
        ["Marathon 200", "Octane 95", "May Flower"],
        ["1 year", "2 years", "3 years", "4 years", "5 years", "10+ years"],
        ["1st", "2nd", "3rd", "4th"],
        ["12A", "12B", "14C", "14D"],
    ],
)
def test_labels_with_digits_are_categories(cells):
    assert sorted(add_column(cells).categories[9]) == sorted(cells)


def test_spreadsheet_days_without_date_name_are_ambiguous():
    with pytest.raises(InputError, match="spreadsheet dates"):
        add_column(45_300 + ROWS // 3, "seen")


def test_footnote_in_target_of_text_table_is_skipped():
    frame = load_heart_frame()[["Chd", "Famhist"]]
    frame.loc[120] = ["Source: Rossouw et al.", None]
    assert build_dataset(frame, "Chd").classes == ("gesund", "herzschwäche")
