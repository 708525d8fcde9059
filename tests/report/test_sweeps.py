"""The table, plots and conclusions of a sweep."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from helpers.results import make_fold_predictions, make_results, make_sweep_rows
from skewmetric.report.overview.reporter import report_overview
from skewmetric.report.overview.sweep_effects import (
    find_ineffective_parameters,
    merge_identical_pipelines,
)


@pytest.mark.parametrize(
    ("lams", "scale"),
    [((1, 0.001, 0.05), "log"), ((1, 0, 0.05), "symlog"), ((1, "auto", None), "linear")],
)
def test_sweep_has_a_table_and_curves(lams, scale):
    results = make_results(make_sweep_rows(lams))
    section = report_overview(results)
    table = section.tables[0].data
    assert list(table["learner"]) == ["euclidean"] + ["dlsr"] * 6
    assert list(table["learner.latent_dim"][1:]) == [1, 5] * 3
    spec, _ = section.figures
    spec.draw(figure := Figure(layout="constrained"))
    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_xscale()) == ("learner.lam", scale)
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    assert names == ["euclidean", "dlsr, latent_dim=1", "dlsr, latent_dim=5"]
    assert list(axes.lines[2].get_ydata()) == pytest.approx(list(table["f1_macro"][2::2]))
    assert np.all(np.diff(axes.lines[2].get_xdata()) > 0)


def test_sweep_preserves_a_name_that_resembles_a_swept_value():
    rows = [
        row
        for lam in (1, 2)
        for row in make_fold_predictions(
            0.5,
            learner=f"custom lam=9 lam={lam}",
            base_key=("data", "cv", "none", "custom lam=9", "knn7"),
            swept_values={"learner.lam": lam},
        )
    ]
    data = report_overview(make_results(rows)).tables[0].data
    assert data[["learner", "learner.lam"]].to_numpy().tolist() == [
        ["custom lam=9", 1],
        ["custom lam=9", 2],
    ]


def test_interval_is_the_corrected_t_interval():
    results = make_results(make_sweep_rows())
    row = report_overview(results).tables[0].data.iloc[0]
    scores = results.estimates.query("learner == 'euclidean'")["f1_macro"]
    expected = stats.t.interval(0.95, 4, scores.mean(), scores.std() * np.sqrt(1 / 5 + 1 / 4))
    assert (row["low"], row["high"]) == pytest.approx(expected)


def test_two_parameters_give_a_heat_map():
    section = report_overview(make_results(make_sweep_rows()))
    section.figures[1].draw(figure := Figure())
    (axes,) = figure.axes
    expected = (
        section.tables[0].data[1:].pivot_table("f1_macro", "learner.latent_dim", "learner.lam")
    )
    assert np.allclose(axes.collections[0].get_array(), expected)
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0.001", "0.05", "1"]


def test_parameter_without_effect_has_no_best_value():
    results = make_results(make_sweep_rows(dims=(1, 9)))
    parameters = find_ineffective_parameters(results)
    assert parameters == [("learner.lam", "dlsr", ["data"], True)]
    learners = merge_identical_pipelines(results, parameters).summary["learner"]
    assert list(learners) == ["euclidean", "dlsr latent_dim=1", "dlsr latent_dim=9"]
    text = " ".join(report_overview(results).text)
    assert "learner.lam had no effect" in text
    assert "lam=" not in text


def test_one_changed_prediction_is_an_effect():
    rows = make_sweep_rows()
    other_rows = [row | {"dataset": "b", "base_key": ("b", *row["base_key"][1:])} for row in rows]
    rows[-1] = rows[-1] | {"y_pred": np.r_[1 - rows[-1]["y_pred"][0], rows[-1]["y_pred"][1:]]}
    assert find_ineffective_parameters(make_results(rows)) == []
    results = make_results(rows + other_rows)
    parameters = find_ineffective_parameters(results)
    assert parameters == [("learner.lam", "dlsr", ["b"], False)]
    assert merge_identical_pipelines(results, parameters) is results
