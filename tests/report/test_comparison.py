"""The table of datasets by methods, and the tests and tuned values of a selected learner."""

import shutil
import subprocess
from itertools import product

import pytest
from scipy import stats

from helpers.results import make_fold_predictions, make_fold_result, make_results
from skewmetric.report.analysis.ranking import rank_pipelines
from skewmetric.report.overview.comparison import build_comparison_table
from skewmetric.report.overview.selected_learner import (
    build_tuned_value_tables,
    compare_with_competitors,
)
from skewmetric.report.render.files import write_table


def make_accuracy_results(correct_counts, **fields):
    """Return two folds of 100 rows for each (dataset, learner, evaluator) of `correct_counts`."""
    rows = [
        make_fold_result(
            [0] * 99 + [1],
            [1] * (100 - count - offset) + [0] * (count + offset - 1) + [1],
            **dict(zip(("dataset", "learner", "evaluator"), key, strict=True)),
            fold=fold,
        )
        for key, count in correct_counts.items()
        for fold, offset in enumerate((-1, 1))
    ]
    return make_results(rows, score="accuracy", **fields)


def build_table(results):
    return build_comparison_table(results, rank_pipelines(results))


def test_table_has_means_ranks_and_wins_of_the_selected_learner():
    counts = {"custom": (70, 80, 60), "lmnn": (90, 80, 50)}
    results = make_accuracy_results(
        {(d, name, "knn7"): counts[name][i] for i, d in enumerate("abc") for name in counts}
        | {("d", "lmnn", "knn7"): 50},
        selected_learners=("custom",),
    )
    table = build_table(results)
    assert table.header == ["Dataset", "custom", "lmnn"]
    assert [[cell.text for cell in row] for row in table.rows] == [
        ["a", "0.700 ± 0.014", "0.900 ± 0.014"],
        ["b", "0.800 ± 0.014", "0.800 ± 0.014"],
        ["c", "0.600 ± 0.014", "0.500 ± 0.014"],
        ["d", "\N{EN DASH}", "0.500 ± 0.014"],
        ["Mean", "0.700", "0.733"],
        ["Mean rank", "1.50", "1.50"],
        ["Wins/ties/losses", "\N{EN DASH}", "1/1/1"],
    ]
    expected = {(0, "lmnn"), (1, "custom"), (1, "lmnn"), (2, "custom"), (3, "lmnn")}
    assert set(table.bold_cells) == expected


def test_wide_table_keeps_the_selected_learner_and_the_baseline():
    learners = ["custom", "euclidean", *(f"learner{i}" for i in range(12))]
    counts = {
        (dataset, name, evaluator): 50 + i + 10 * (evaluator == "svm")
        for dataset, (i, name), evaluator in product("ab", enumerate(learners), ("knn7", "svm"))
    }
    table = build_table(make_accuracy_results(counts, selected_learners=("custom",)))
    assert table.header[1:] == learners[:2] + learners[-8:]
    assert table.rows[0][1].text.startswith("0.600")
    assert len(table.data) == len(counts)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_table_fits_one_page(tmp_path):
    keys = product(range(74), range(7), range(5))
    counts = {
        (f"yeast-0-2-5_vs_{d}", f"learner_{i}", f"knn{k}"): 50 + d * i % 41 for d, i, k in keys
    }
    write_table(build_table(make_accuracy_results(counts)), tmp_path)
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{comparison}\end{document}"
    )
    command_line = ["pdflatex", "-interaction=nonstopmode", "main.tex"]
    log = subprocess.run(command_line, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "(1 page" in log
    assert "Overfull" not in log
    assert "too large" not in log


def test_competitors_share_the_evaluator_and_holm_counts_every_test():
    offsets = {"custom": 0, "weak": -1, "strong": 1}
    counts = {
        (f"d{d}", name, evaluator): 60 + offset * (d + 1) + 20 * (evaluator == "svm")
        for d, (name, offset), evaluator in product(range(9), offsets.items(), ("knn7", "svm"))
    }
    results = make_accuracy_results(counts, selected_learners=("custom",))
    data = compare_with_competitors(results, rank_pipelines(results))
    assert data[["evaluator", "competitor", "wins", "outcome"]].to_numpy().tolist() == [
        ["knn7", "strong", 0, "worse"],
        ["knn7", "weak", 9, "better"],
        ["svm", "strong", 0, "worse"],
        ["svm", "weak", 9, "better"],
    ]
    assert list(data["difference"]) == pytest.approx([-0.05, 0.05] * 2)
    assert list(data["p"]) == pytest.approx([4 * stats.wilcoxon(range(1, 10)).pvalue] * 4)


def test_one_dataset_gets_the_corrected_t_test():
    rows = [
        row
        for name, signal in {"custom": 0.9, "weak": 0.1, "equal": 0.9}.items()
        for row in make_fold_predictions(signal, learner=name)
    ]
    results = make_results(rows, selected_learners=("custom",))
    data = compare_with_competitors(results, rank_pipelines(results)).set_index("competitor")
    assert data["outcome"].to_dict() == {"weak": "better", "equal": "not significant"}
    scores = results.estimates.pivot_table("f1_macro", ["repeat", "fold"], "learner")
    differences = scores["custom"] - scores["weak"]
    t = differences.mean() / (differences.var() * (1 / 10 + 1 / 4)) ** 0.5
    assert data["p"]["weak"] == pytest.approx(2 * 2 * stats.t.sf(t, 9))


def test_tuned_values_count_the_selecting_splits():
    rows = [
        make_fold_result([0, 1], [0, 1], learner=name, fold=fold, candidate={"power": power})
        for name in ("custom", "other")
        for fold, power in enumerate((1, 0.5, 0.5))
    ]
    (table,) = build_tuned_value_tables(make_results(rows, selected_learners=("custom",)))
    assert table.display_frame.to_numpy().tolist() == [["data", "power", "0.5 (2), 1 (1)"]]
    assert list(table.data["splits"]) == [1, 2, 1, 2]
    assert build_tuned_value_tables(make_results(rows)) == []
