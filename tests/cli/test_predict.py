"""`skewmetric predict` and `Model.predict` parse by the training schema, and check each column."""

import io
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skewmetric
from skewmetric.datasets.user_sources import File
from skewmetric.errors import InputError
from skewmetric.evaluation.classifiers import NeighbourVote
from skewmetric.evaluation.model import build_model
from skewmetric.evaluation.protocols import Split
from skewmetric.evaluation.steps import PreprocessingConfig, preprocess_split

INPUT_DIRECTORY = Path(__file__).parents[1] / "cases" / "inputs"
RNG = np.random.default_rng(0)
CUSTOMERS = pd.DataFrame(
    {
        "age": RNG.integers(20, 60, 80),
        "spend": [f"{value:.2f} kg" for value in RNG.uniform(10, 50, 80)],
        "rate": RNG.uniform(30, 90, 80).round(2),
        "plan": RNG.choice(["yes", "no"], 80),
        "left": RNG.choice(["léft", "stayed"], 80),
    }
)


def fit_model(path, target, **parameters):
    """Fit kNN on the file at `path`, and save it as model.skops."""
    source = File(name=None, path=path, target=target, **parameters)
    dataset = source.load()
    rows = np.arange(len(dataset.y))
    training = preprocess_split(
        dataset, Split(rows, rows[:0], (0,), 0), PreprocessingConfig(True, True, None)
    )
    model = build_model(
        dataset, source, "", training, None, NeighbourVote(7).fit(training.X, training.y)
    )
    model.save("model.skops")
    return model


@pytest.fixture
def model(working_directory):
    CUSTOMERS.to_csv("train.csv", index=False)
    return fit_model("train.csv", "left")


@pytest.fixture
def predict(run_cli):
    def run_predict(content, *arguments):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        Path("new.csv").write_text(text, "utf-8")
        return run_cli("predict", "model.skops", "new.csv", *arguments)

    return run_predict


def parse_output(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), keep_default_na=False)


@pytest.mark.parametrize(
    ("name", "target", "parameters", "expected"),
    [
        ("predict_decimal.new", "size", {"decimal": "comma"}, ["large", "small"]),
        ("predict_decimal.clean", "size", {"decimal": "comma"}, ["large", "small"]),
        ("predict_percent.clean", "mould", {}, ["no", "no"]),
        ("predict_average.new", "result", {}, ["pass"] * 3),
        ("predict_average.clean", "result", {}, ["pass"] * 3),
        ("predict_sparse_last.new", "risk", {}, ["low", "high"]),
        ("predict_sparse_last.clean", "risk", {}, ["high", "low"]),
    ],
)
def test_predicted_cases(predict, name, target, parameters, expected):
    path = INPUT_DIRECTORY / f"{name}.csv"
    fit_model(INPUT_DIRECTORY / f"{name.split('.')[0]}.train.csv", target, **parameters)
    assert parse_output(predict(path.read_text()))["predicted"].tolist() == expected


@pytest.mark.parametrize(
    ("name", "target", "column"),
    [("predict_percent", "mould", "humidity"), ("predict_unseen", "left", "plan")],
)
def test_rejected_cases(predict, name, target, column):
    # `plan` maps one-to-one to the target, so by default the model would not use it.
    fit_model(INPUT_DIRECTORY / f"{name}.train.csv", target, keep=column)
    result = predict((INPUT_DIRECTORY / f"{name}.new.csv").read_text())
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"Column {column!r}" in result.stderr


def test_empty_column_is_imputed_below_20_rows(predict):
    fit_model(INPUT_DIRECTORY / "predict_blank_column.train.csv", "left")
    rows = pd.read_csv(INPUT_DIRECTORY / "predict_blank_column.new.csv")
    assert parse_output(predict(rows))["warnings"].tolist() == ["months: missing, imputed"] * 3
    assert predict(pd.concat([rows] * 7)[:19]).exit_code == 0
    assert predict(pd.concat([rows] * 7)[:20]).exit_code == 2


@pytest.mark.parametrize(
    ("column", "rows"),
    [
        ("plan", CUSTOMERS.replace({"yes": "Y", "no": "N"})),
        ("plan", CUSTOMERS.assign(plan=["yes", *"YN" * 39, "Y"])),
        ("spend", CUSTOMERS.replace(" kg", " lb", regex=True)),
        ("spend", CUSTOMERS.replace(" kg", "", regex=True)),
        ("rate", CUSTOMERS.assign(rate="55,5")),
        ("rate", CUSTOMERS.assign(rate="high")),
        ("rate", CUSTOMERS.assign(rate=np.inf)),
        ("rate", CUSTOMERS.assign(rate=CUSTOMERS["rate"] / 100)),
        ("age", CUSTOMERS.assign(age=CUSTOMERS["age"] * 12)),
        ("age", CUSTOMERS.assign(age=CUSTOMERS["age"].where(CUSTOMERS.index < 10))),
        ("age", pd.concat([CUSTOMERS, CUSTOMERS["age"] + 1], axis=1)),
    ],
)
def test_mismatched_column_raises_unless_forced(model, predict, column, rows):
    result = predict(rows, "-o", "out.csv")
    assert result.exit_code == 2
    assert f"'{column}'" in result.stderr and "--force" in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["model.skops", "new.csv", "train.csv"]
    assert len(parse_output(predict(rows, "--force"))) == 80
    with pytest.raises(InputError, match=f"'{column}'.* set force"):
        model.predict(rows)


def test_isolated_issues_are_reported_by_row(model, predict):
    lines = [" ,,,", "30,,999,no", "", "30,20 kg,50,maybe", "Total,20 kg,50,no", "30,20 kg,50,YES"]
    result = predict("age,spend,rate,plan\n" + "\n".join(lines))
    table = parse_output(result)
    assert table.columns[-1] == "warnings"
    assert dict(zip(table["line"], table["warnings"], strict=True)) == {
        3: "spend: missing, imputed; rate: far outside the training range",
        5: "plan: unseen category",
        6: "age: not a number, imputed",
        7: "",
    }
    assert "Skipped 2 empty rows." in result.stderr
    assert "Unseen category: plan (1 row)." in result.stderr


def test_force_in_python_warns(model):
    with pytest.warns(UserWarning, match=r"plan \(80 rows\)"):
        assert len(model.predict(CUSTOMERS.replace({"yes": "Y", "no": "N"}), force=True)) == 80


def test_short_last_line_is_not_skipped(model, predict):
    assert "Line 3" in predict("age,spend,rate,plan\n30,20 kg,50,no\n31\n").stderr


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_batches_do_not_change_output(model, run_cli, monkeypatch, suffix):
    CUSTOMERS.to_parquet("train.parquet")
    expected = parse_output(run_cli("predict", "model.skops", f"train.{suffix}", "--keep", "age"))
    monkeypatch.setattr("skewmetric.datasets.readers.delimited.BATCH_CHARACTERS", 500)
    monkeypatch.setattr("skewmetric.datasets.readers.parquet._BATCH_CELLS", 100)
    monkeypatch.setattr("skewmetric.evaluation.model.BATCH_VALUES", 50)
    actual = parse_output(run_cli("predict", "model.skops", f"train.{suffix}", "--keep", "age"))
    pd.testing.assert_frame_equal(actual, expected)
    assert actual["predicted"].tolist() == model.predict(CUSTOMERS).tolist()


def test_headerless_and_sparse_files_use_model_columns(predict):
    CUSTOMERS.to_csv("train.csv", index=False, header=False)
    fit_model("train.csv", "column_5")
    warnings = parse_output(predict(",20 kg,50,maybe\n"))["warnings"].tolist()
    assert warnings == ["column_1: missing, imputed; column_4: unseen category"]
    model = fit_model(INPUT_DIRECTORY / "libsvm.txt", None)
    with pytest.warns(UserWarning, match="feature_3"):
        expected = model.predict([[12, 40, 0]]).astype(int)
    assert parse_output(predict("0 1:12 2:40\n"))["predicted"].tolist() == expected.tolist()


@pytest.mark.parametrize("is_terminal", [False, True])
def test_output_is_utf_8_and_escaped_only_for_terminal(model, predict, monkeypatch, is_terminal):
    buffer = io.BytesIO()
    buffer.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(buffer, "ascii"))
    assert predict(CUSTOMERS.assign(note="\x1b[2J"), "--keep", "note").exit_code == 0
    table = pd.read_csv(io.BytesIO(buffer.getvalue()))
    assert set(table["predicted"]) == {"léft", "stayed"}
    assert set(table["note"]) == {"\\x1b[2J" if is_terminal else "\x1b[2J"}


def test_model_without_profile_infers_notation(model):
    replace(model, column_profile=None, missing=[-999]).save("format_1.skops")
    rows = CUSTOMERS.assign(rate=CUSTOMERS["rate"].astype(str).str.replace(".", ","))
    actual = skewmetric.load_model("format_1.skops").predict(rows)
    assert actual.tolist() == model.predict(CUSTOMERS).tolist()
