"""The reporters and claims of Razavi's paper."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.results import make_fold_result, make_results
from skewmetric.papers.razavi.causes import UNEXPLAINED, assign_causes
from skewmetric.papers.razavi.datasets import report_datasets
from skewmetric.papers.razavi.kdd import report_class_tables
from skewmetric.papers.razavi.kdd_full import report_full_kdd
from skewmetric.papers.razavi.kdd_matrices import CLASSES, KDD
from skewmetric.papers.razavi.projections import compute_neighbor_purity, report_projections
from skewmetric.papers.razavi.published import read_published_table
from skewmetric.papers.razavi.summary import report_conclusion
from skewmetric.papers.razavi.tables import report_score_table
from skewmetric.report.analysis.results import DatasetSummary, Failure, Projection2D
from skewmetric.report.columns import OUTER_FOLD, Pipeline
from skewmetric.report.render.writer import write_report

PUBLISHED = read_published_table("tables_2_to_5")
METHODS = list(PUBLISHED["method"].unique())
Y_TRUE = np.repeat([0, 1], [15, 20])  # 10% of Bupa


def make_predictions(first, second):
    """Return `Y_TRUE` with `first` errors in class 0 and `second` errors in class 1."""
    y_pred = Y_TRUE.copy()
    y_pred[:first], y_pred[15 : 15 + second] = 1, 0
    return y_pred


def make_search_rows(learner, outer, inner, dataset="bupa"):
    """Return ten folds, given the errors of each latent dimension on outer and inner rows."""
    return [
        make_fold_result(
            Y_TRUE,
            make_predictions(*errors[dim]),
            candidate={"latent_dim": dim},
            inner_fold=number,
            fold=fold,
        )
        | {"dataset": dataset, "learner": learner}
        for fold in range(10)
        for number, errors in ((OUTER_FOLD, outer), (0, inner))
        for dim in outer
    ]


def get_cells(section):
    return section.tables[1].data.set_index(["dataset", "method"])


@pytest.fixture(scope="module")
def bupa():
    return make_results(
        make_search_rows("pca", {1: (9, 5), 3: (3, 9)}, {1: (1, 1), 3: (2, 2)})
        + make_search_rows("lle", {1: (0, 1)}, {1: (0, 0)})
        + make_search_rows("fisher", {1: (1, 0)}, {1: (0, 0)})
        + make_search_rows("gini", {1: (10, 10)}, {1: (0, 0)})
    )


@pytest.mark.parametrize(
    ("table", "test_selected", "dim", "nested_cv", "rows"),
    [(2, 23 / 35, 3, 21 / 35, 35), (3, 12 / 15, 3, 6 / 15, 15), (4, 15 / 20, 1, 15 / 20, 20)],
)
def test_cell_has_both_selections_of_latent_dim(bupa, table, test_selected, dim, nested_cv, rows):
    actual = get_cells(report_score_table(bupa, None, table)).loc["bupa", "pca"]
    assert actual["reproduced"] == pytest.approx(test_selected)
    assert actual["on_training_rows"] == pytest.approx(nested_cv)
    assert (actual["latent_dim"], actual["latent_dim_on_training_rows"]) == (dim, 1)
    assert actual["test_rows"] == rows


def test_verdicts_ranges_and_tied_ranks(bupa):
    actual = (
        get_cells(report_score_table(bupa, None, 2))
        .loc["bupa"]
        .loc[["pca", "lle", "fisher", "gini"]]
    )
    assert actual["verdict"].tolist() == ["within", "below", "below", "above"]
    assert actual["rank"].tolist() == [3, 1, 1, 4]
    assert actual["cause"].tolist() == ["", *[UNEXPLAINED] * 3]
    draws = np.random.default_rng(0).binomial(35, 23 / 35, 200_000) / 35
    assert actual.loc["pca", ["low", "high"]].tolist() == pytest.approx(
        np.quantile(draws, [0.025, 0.975])
    )


def test_method_with_a_failure_has_no_score(bupa):
    failure = Failure("bupa", Pipeline("none", "pca", "knn7"), "ValueError", 1)
    section = report_score_table(replace(bupa, failures=(failure,)), None, 2)
    assert get_cells(section).loc[("bupa", "pca"), "verdict"] == "not run"
    assert get_cells(section).loc[("bupa", "gini"), "on_training_rows"] == pytest.approx(15 / 35)


def test_cells_and_claims_without_results(tmp_path):
    results = make_results([])
    sections = [report_score_table(results, None, table) for table in (2, 3, 4, 5)]
    comparison = pd.concat([section.comparison for section in sections])
    assert len(comparison) == 645
    assert set(comparison["verdict"]) == {"not run"}
    assert comparison["reproduced"].isna().all()
    sections += [
        report(results, None)
        for report in (report_conclusion, report_class_tables, report_full_kdd, report_projections)
    ]
    assert {claim.verdict for section in sections for claim in section.claims} == {"not run"}
    for section in sections[3:]:
        write_report(results, tmp_path, lambda *_, section=section: section)


@pytest.mark.filterwarnings("ignore:An input array is constant")  # one imbalance ratio
@pytest.mark.parametrize(("gain", "expected"), [(4, "holds"), (-4, "does not hold")])
def test_claims_follow_the_scores(gain, expected):
    rows = []
    for number, dataset in enumerate(PUBLISHED["dataset"].unique()):
        for method in METHODS:
            gain_factor = method.startswith("manifold_dlsr") + (method == "manifold_dlsr/lle") / 2
            errors = {1: (1, 8 - int(gain * gain_factor) + number % 2 * (gain_factor > 0))}
            rows += make_search_rows(method, errors, errors, dataset)[::4]
    assert report_score_table(make_results(rows), None, 2).claims[0].verdict == expected
    results = make_results(rows + [row | {"evaluator": "svm"} for row in rows])
    claims = report_conclusion(results, None).claims
    assert [claim.verdict for claim in claims] == [expected] * 3
    # Against DLSR, the mean of the gains in accuracy, sensitivity (zero) and specificity.
    row_gain = gain * (1 + 0.5 / 7) - 0.5
    assert claims[1].estimate.startswith(f"{(row_gain / 35 + row_gain / 20) / 3:+.3f}")


def test_published_accuracies_are_fractions_of_one_split():
    sizes = {"vehicle": 85, "bupa": 35, "glass": 22, "ionosphere": 36, "iris": 15, KDD: 499}
    sizes |= {"monks": 12, "new_thyroid": 22, "pima": 77, "wdbc": 57, "wine": 18, "wholesale": 44}
    cells = PUBLISHED.query("score == 'accuracy' and value.notna()")
    rows = cells["dataset"].map(sizes)
    is_fraction = ((cells["value"] * rows).round() / rows - cells["value"]).abs() < 1.01e-4
    assert not is_fraction[cells["method"] == "dlsr"].any()
    others = cells[~is_fraction & (cells["method"] != "dlsr")]
    assert sorted(others["value"]) == [0.4888, *[0.5238] * 7]  # a misprint, and 11/21 on Glass


def test_causes_match_only_their_cells():
    cells = pd.DataFrame(
        [
            (2, "wholesale", "pca", "above"),
            (2, "wholesale", "pca", "below"),
            (2, "wholesale", "pca", "within"),
            (4, "wine", "kernel_pca", "above"),
            (4, "wine", "manifold_dlsr/kernel_pca", "above"),
        ],
        columns=["table", "dataset", "method", "verdict"],
    ).assign(published=0.5, reproduced=0.5)
    causes = assign_causes(cells)
    names = [cause.partition(":")[0] for cause in causes["cause"]]
    assert names == ["favorable split", UNEXPLAINED, "", "degenerate kernel", UNEXPLAINED]
    assert list(causes["evidence"] != "") == [True, False, False, True, False]


def test_table_1_marks_mismatches():
    glass = DatasetSummary(tuple("abcdef"), (70, 76, 17, 13, 9, 29), 9, "glass")
    display_frame = (
        report_datasets(make_results([], datasets={"glass": glass}), None).tables[0].display_frame
    )
    rows = display_frame.set_index("Dataset")
    assert rows.loc["glass"].tolist() == ["214", "6", "9 (paper: 8)", "8.44"]
    assert set(rows.loc["monks"]) == {"not run"}


def test_purity_of_separated_and_of_coincident_classes():
    labels = np.repeat([0, 1], 10)
    points = np.column_stack([np.arange(20) + 100 * labels, labels])
    assert compute_neighbor_purity(Projection2D(None, points, labels, None, {})) == 1
    assert compute_neighbor_purity(
        Projection2D(None, 0 * points, labels, None, {})
    ) == pytest.approx(9 / 19)


def make_kdd_results():
    y_true = np.repeat(range(5), [8, 4, 2, 2, 2])
    rows = []
    for fold in range(10):
        y_pred = np.where((y_true == 4) & (fold < 9), 1, y_true)
        for learner, evaluator in [
            ("dlsr", "knn7"),
            ("manifold_dlsr", "knn7"),
            ("manifold_dlsr/pca", "knn7"),
            ("manifold_dlsr/autoencoder", "svm"),
        ]:
            names = {"dataset": KDD, "learner": learner, "evaluator": evaluator, "fold": fold}
            rows.append(make_fold_result(y_true, y_true if learner == "dlsr" else y_pred, **names))
    return make_results(rows, classes=tuple(CLASSES))


def test_kdd_tables_contain_mean_counts_and_recalls():
    section = report_class_tables(make_kdd_results(), None)
    tables = {table.name: table.data for table in section.tables}
    assert list(tables) == [f"table{number}" for number in range(6, 16)]
    u2r = tables["table7"].iloc[4]
    assert u2r[["normal", "u2r", "recall", "published_recall"]].tolist() == [1.8, 0.2, 0.1, 0.8]
    assert tables["table8"]["recall"].isna().all()
    assert tables["table15"]["Paper's protocol"].tolist() == pytest.approx([1, 1, 1, 1, 0.1, 0.82])
    assert [claim.verdict for claim in section.claims[:2]] == ["does not hold"] * 2


def test_full_kdd_reports_recall_per_class():
    display_frame = report_full_kdd(make_kdd_results(), None).tables[0].display_frame
    assert display_frame["Class"].tolist() == [*CLASSES, "mean"]
    assert display_frame["manifold_dlsr + knn7"].tolist() == pytest.approx([1, 1, 1, 1, 0.1, 0.82])


def test_table_2_runs_from_the_cli(run_cli, working_directory):
    learners = "learners=[dlsr,{use:pca,search:{latent_dim:razavi_latent_dim_grid}}]"
    result = run_cli(
        "experiment=razavi_table2", "datasets=[wine]", learners, "n_jobs=1", "output=o"
    )
    assert result.exit_code == 0, result.stderr
    actual = pd.read_csv(working_directory / "o" / "published_comparison.csv").dropna(
        subset="reproduced"
    )
    assert actual[["dataset", "method"]].to_numpy().tolist() == [["wine", "pca"]]
    scores = pd.read_csv(working_directory / "o" / "scores.csv").query("learner == 'pca'")
    assert actual["on_training_rows"].item() == pytest.approx(scores["accuracy"].mean(), abs=1e-5)
