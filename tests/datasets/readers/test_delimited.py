"""Variants of a delimited file load as the same dataset."""

import csv
import unicodedata

import numpy as np
import pandas as pd
import pytest

from helpers.user_tables import (
    PACKAGED_DIRECTORY,
    assert_is_heart,
    join_notes,
    load_heart_frame,
    load_table,
)
from skewmetric.errors import InputError

CLEAN = load_heart_frame().to_csv(index=False, lineterminator="\n")


def format_csv(**options):
    return load_heart_frame().to_csv(**{"index": False, "lineterminator": "\n"} | options)


def insert_line(number, text):
    lines = CLEAN.splitlines(keepends=True)
    return "".join([*lines[: number - 1], text + "\n", *lines[number - 1 :]])


@pytest.fixture
def load_text(tmp_path):
    def write_and_load(text, codec="utf-8", **settings):
        path = tmp_path / "heart.csv"
        path.write_bytes(text.encode(codec))
        return load_table(path, **settings)

    return write_and_load


VARIANTS = {
    "clean": CLEAN,
    "semicolons": format_csv(sep=";"),
    "decimal commas": format_csv(sep=";", decimal=","),
    "quoted decimal commas": format_csv(decimal=","),
    "tabs": format_csv(sep="\t"),
    "tabs and decimal commas": format_csv(sep="\t", decimal=","),
    "pipes": format_csv(sep="|"),
    "aligned": load_heart_frame().to_string(index=False),
    "all quoted": format_csv(quoting=csv.QUOTE_ALL),
    "spaces around cells": CLEAN.replace(",", " , "),
    "spaces before quotes": format_csv(quoting=csv.QUOTE_ALL).replace(",", ", "),
    "exponents": format_csv(float_format="%.6e"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "title": "Heart study, Western Cape\n\n" + CLEAN,
    "padded title": "Heart study;;;;;;;;;\n;;;;;;;;;\n" + format_csv(sep=";", decimal=","),
    "export details": "Source:,clinic\nRows:,120\n" + CLEAN,
    "separator line": "sep=;\n" + format_csv(sep=";"),
    "group headers": "Body,,,,History,,,,,\n" + CLEAN,
    "units": insert_line(2, "mmHg,kg,mmol/l,,,,,,years,"),
    "empty rows": insert_line(5, "\n   \n,,,,,,,,,") + "\n\n",
    "comment": insert_line(9, "# second clinic"),
    "totals": CLEAN + "Total,1,2,3,,4,5,6,7,120\n",
    "footnote": CLEAN + "\nSource: Rossouw et al., 1983\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator in the header": CLEAN.replace("\n", ",\n", 1),
    "trailing separators in the data": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "pandas index": format_csv(index=True),
    "pandas index saved twice": load_heart_frame().reset_index(names="Unnamed: 0").to_csv(),
    "r row names": load_heart_frame()
    .rename(index=str)
    .to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "inconsistent case": CLEAN.replace("gesund", "Gesund", 3).replace("absent", "ABSENT.", 1),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants(load_text, variant):
    assert_is_heart(load_text(VARIANTS[variant]))


@pytest.mark.parametrize("codec", ["utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
def test_encodings(load_text, codec):
    dataset = load_text(VARIANTS["decimal commas"], codec)
    assert_is_heart(dataset)
    assert ("dataset.encoding" in join_notes(dataset)) == (codec == "cp1252")


def test_explicit_encoding(load_text):
    text = CLEAN.replace("gesund", "здоров").replace("herzschwäche", "болен").replace("é", "e")
    assert load_text(text, "cp1251", encoding="cp1251").classes == ("болен", "здоров")
    with pytest.raises(InputError, match=r"cannot be read as utf-8.*dataset\.encoding"):
        load_text(text, "cp1251", encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("160,12,5,73,23.11,absent,49,25.3,97.2,52,gesund", "Line 7 .* 11 fields where others"),
        ("160,12,5.73", "Line 7 .* 3 fields where others have 10"),
        ('"160,12,5.73,23.11,absent,49,25.3,97.2,52,gesund', "Line 7 .* opens a quote"),
        ('160,12,5.73,23.11,absent,49,25.3,97.2,52,"gesund', "Line 7 .* opens a quote"),
        ("160,12,high,23.11,absent,49,25.3,97.2,52,gesund", "'Ldl' has 'high' in line 7"),
        ('160,12,"5,73",23.11,absent,49,25.3,97.2,52,gesund', "'Ldl' has '5,73' in line 7"),
        (CLEAN.partition("\n")[0], "'Sbp' has 'Sbp' in line 7"),
    ],
)
def test_error_names_invalid_line(load_text, line, message):
    with pytest.raises(InputError, match=message):
        load_text(insert_line(7, line))


def test_line_numbers_count_titles_and_empty_rows(load_text):
    with pytest.raises(InputError, match="'Sbp' has 'x' in line 11"):
        load_text("Title\n\n" + insert_line(7, "\n \nx,1,1,1,absent,1,1,1,1,gesund"))


@pytest.mark.parametrize(("mark", "decimal"), [(".", "comma"), (",", "point")])
def test_ambiguous_decimal_mark_requires_parameter(load_text, mark, decimal):
    frame = load_heart_frame()[["Age", "Chd"]]
    days = frame.Age * 365
    text = frame.assign(Age=[f"{day:,}".replace(",", mark) for day in days]).to_csv(sep=";")
    with pytest.raises(InputError, match=r"'Age' has '18.980' in line 2.*dataset\.decimal"):
        load_text(text)
    np.testing.assert_array_equal(load_text(text, decimal=decimal).X[:, 0], days)


def test_other_columns_determine_the_decimal_mark(load_text):
    frame = load_heart_frame()
    days = frame.Age * 365
    frame["Age"] = [f"{day:,}".replace(",", ".") for day in days]
    np.testing.assert_array_equal(load_text(frame.to_csv(sep=";", decimal=",")).X[:, -1], days)


def test_headerless_file_retains_first_row(load_text):
    dataset = load_text(format_csv(header=False), target="column_10")
    assert dataset.X.shape == (120, 9)
    assert "dataset.header=1" in join_notes(dataset)
    with pytest.raises(InputError, match=r"Line 2 .* appears to be data.*dataset\.header"):
        load_text("Heart study\n" + format_csv(header=False))
    assert (
        len(load_text("Heart study\n" + format_csv(header=False), target="column_10", header=0).X)
        == 120
    )


def test_explicit_header_and_delimiter(load_text):
    text = "~".join("abcdefghij") + "\n" + format_csv(sep="~")
    assert_is_heart(load_text(text, header=2, delimiter="~"))


@pytest.mark.parametrize("start", [0, 2011])
def test_numeric_column_names(load_text, start):
    frame = load_heart_frame().drop(columns="Famhist").assign(Chd=lambda f: (f.Chd == "gesund") * 1)
    dataset = load_text(frame.set_axis(range(start, start + 9), axis=1).to_csv(), target=start + 8)
    np.testing.assert_array_equal(dataset.X, frame.iloc[:, :8])


def test_quoted_text_keeps_separators_and_line_ends(load_text):
    value = 'yes, "both"\nparents; d\'Arcy \\'
    frame = load_heart_frame().replace("présent", value)
    assert load_text(frame.to_csv(index=False)).categories == {4: ("absent", value)}


@pytest.mark.parametrize(
    ("text", "message"), [("", "empty"), ("\n \n", "no table"), ("Age,Chd\n", "no rows")]
)
def test_files_without_data(load_text, text, message):
    with pytest.raises(InputError, match=message):
        load_text(text)


def test_glass_row_number_is_excluded():
    path = PACKAGED_DIRECTORY / "glass" / "glass.data.txt"
    dataset = load_table(path, "column_11")
    np.testing.assert_array_equal(dataset.X, np.loadtxt(path, delimiter=",")[:, 1:-1])
    assert "Excluded (a row number): column_1." in dataset.notes


def test_uci_files_with_missing_values_names_and_aligned_columns():
    path = PACKAGED_DIRECTORY / "hepatitis" / "hepatitis.data.txt"
    expected = pd.read_csv(path, header=None, na_values="?").iloc[:, 1:]
    np.testing.assert_array_equal(load_table(path, "column_1").X, expected)
    path = PACKAGED_DIRECTORY / "ecoli" / "ecoli.data.txt"
    np.testing.assert_array_equal(
        load_table(path, "column_9").X, np.loadtxt(path, usecols=range(1, 8))
    )


def test_header_zero_retains_first_row_with_missing_values(load_text):
    text = "160,,,,,,,,,gesund\n" + format_csv(header=False)
    assert load_text(text, target="column_10", header=0).X.shape == (121, 9)
    with pytest.raises(InputError, match=r"Line 1 .* 3 fields"):
        load_text("160,12,5.7\n" + format_csv(header=False), target="column_10", header=0)


def test_headerless_file_with_rare_label_in_first_line(load_text):
    text = format_csv(header=False).replace("herzschwäche", "selten", 1)
    assert len(load_text(text, target="column_10").y) == 120


@pytest.mark.parametrize("delimiter", [",", "\t", " "])
def test_numpy_header(load_text, delimiter):
    assert_is_heart(load_text("# " + format_csv(sep=delimiter)))


def test_line_numbers_count_multiline_cells(load_text):
    dataset = load_text('Title\nx,note,Chd\n1.5,"a\nb",p\n\n2.5,c,q\n3.5,c,\n4.5,d,p\n')
    assert dataset.line_numbers.tolist() == [3, 6, 8]
