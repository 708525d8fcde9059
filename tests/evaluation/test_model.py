import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import skewmetric
from helpers.user_files import load_wine_frame, write_custom_learner, write_dataset_file
from skewmetric.errors import InputError

SAVE_OVERRIDES = ("save_model=true", "protocol=holdout", "output=out")


def run_predict(run_cli, *arguments):
    result = run_cli("predict", "out/model.skops", *arguments)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), dtype=str)


def test_saved_model_is_the_pipeline_fitted_on_all_rows(run_cli):
    wine = load_wine_frame()
    train, new = wine[::2], wine[1::2].drop(columns="target")
    assert run_cli(*write_dataset_file(train), "learner=dlsr", *SAVE_OVERRIDES).exit_code == 0
    reference = make_pipeline(StandardScaler(), skewmetric.DLSR(), KNeighborsClassifier(7))
    expected = reference.fit(train[new.columns], train["target"]).predict_proba(new)
    model = skewmetric.load_model("out/model.skops")
    for rows in (new, new[new.columns[::-1]], new.to_numpy()):
        np.testing.assert_allclose(model.predict_scores(rows)[["0", "1", "2"]], expected)
    new[new.columns[::-1]].to_csv("new.csv", sep=";", decimal=",", index=False)
    assert (
        run_predict(run_cli, "new.csv", "--decimal=comma")["predicted"].tolist()
        == model.predict(new).tolist()
    )


def test_best_pipeline_is_tuned_on_all_rows(run_cli):
    assert (
        run_cli("learner=pca", "learner.search={latent_dim:[1,9]}", *SAVE_OVERRIDES).exit_code == 0
    )
    assert skewmetric.load_model("out/model.skops").learner.latent_dim == 9


def test_new_rows_with_missing_values_new_categories_and_formulas(run_cli):
    wine = load_wine_frame().assign(cellar=lambda t: np.where(t["proline"] > 700, "north", "south"))
    wine["target"] = wine["target"].map({0: "=cmd()", 1: "b", 2: "c"})
    run_cli(*write_dataset_file(wine), "learner=dlsr", *SAVE_OVERRIDES)
    wine[:2].assign(ash=np.nan, cellar="west", ticket=["007", "@x"]).to_csv("new.csv", index=False)
    table = run_predict(run_cli, "new.csv", "--keep", "ticket")
    assert table["predicted"].tolist() == ["'=cmd()"] * 2
    assert table["ticket"].tolist() == ["007", "'@x"]


def test_predict_reports_invalid_arguments_and_overwrites_nothing(run_cli):
    run_cli(*write_dataset_file(load_wine_frame()), "learner=euclidean", *SAVE_OVERRIDES)
    load_wine_frame().drop(columns="hue").to_csv("short.csv", index=False)
    before = Path("data.csv").read_bytes()
    for arguments, expected in [
        (["out/model.skops", "short.csv"], "hue"),
        (["out/model.skops", "absent.csv"], "does not exist"),
        (["data.csv", "data.csv"], "not a saved model"),
        (["out/model.skops", "data.csv", "-o", "data.csv"], "exists already"),
    ]:
        result = run_cli("predict", *arguments)
        assert (result.exit_code, expected in result.stderr) == (2, True)
    assert Path("data.csv").read_bytes() == before


def test_image_directory_trains_and_predicts(run_cli):
    digits = load_digits(n_class=3)
    for number, (image, digit) in enumerate(zip(digits.images[:66], digits.target, strict=False)):
        directory = Path(f"digits/{digit}" if number < 60 else "new")
        directory.mkdir(parents=True, exist_ok=True)
        Image.fromarray((image * 15).astype(np.uint8)).save(directory / f"{digit}_{number}.png")
    run_cli(
        "dataset=file",
        "dataset.path=digits",
        "dataset.side=8",
        "learner=euclidean",
        *SAVE_OVERRIDES,
    )
    table = run_predict(run_cli, "new")
    assert len(table) == 6
    assert (table["predicted"] == table["image"].str[0]).all()


def test_external_code_must_be_trusted_by_name(run_cli, working_directory):
    write_custom_learner(working_directory)
    run_cli(*write_dataset_file(load_wine_frame()), "learner=custom", *SAVE_OVERRIDES)
    assert (
        "--trust custom_learner.CustomLearner"
        in run_cli("predict", "out/model.skops", "data.csv").stderr
    )
    assert len(run_predict(run_cli, "data.csv", "--trust", "custom_learner.CustomLearner")) == 178
    skops.io.dump({"format": 2, "learner": FunctionTransformer(os.getcwd)}, "other.skops")
    with pytest.raises(InputError, match="getcwd"):
        skewmetric.load_model("other.skops")


def test_named_rows_are_read_by_name_in_any_container(run_cli):
    run_cli(*write_dataset_file(load_wine_frame()), "learner=euclidean", *SAVE_OVERRIDES)
    model, rows = skewmetric.load_model("out/model.skops"), load_wine_frame()[::20].iloc[:, ::-1]
    assert model.predict(rows.to_dict("records")).tolist() == model.predict(rows).tolist()
    with pytest.raises(InputError, match="no rows"):
        model.predict(rows[:0])


def test_model_that_cannot_be_saved_leaves_the_report(working_directory):
    settings = {"samplers": "none", "evaluators": "knn1", "progress": False, "output": "out"}
    with pytest.warns(UserWarning, match="No model was saved"):
        skewmetric.compare("iris", learners=FunctionTransformer(lambda X: X), **settings)
    assert Path("out/report.html").exists()
    assert not Path("out/model.skops").exists()


def test_earlier_model_is_retained_with_note(run_cli):
    run_cli("learner=euclidean", *SAVE_OVERRIDES)
    assert "from an earlier run" in run_cli("learner=dlsr", "output=out").stdout
    assert skewmetric.load_model("out/model.skops").learner is None
