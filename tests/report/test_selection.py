"""Selection among the candidates of a search."""

import pandas as pd
import pytest

from helpers.results import make_fold_result
from skewmetric.errors import InputError
from skewmetric.report.analysis.estimates import (
    add_threshold_free_scores,
    estimate_scores,
    summarize_estimates,
)
from skewmetric.report.analysis.selection import (
    select_best_candidate,
    select_on_inner_folds,
    select_on_test_rows,
)
from skewmetric.report.columns import OUTER_FOLD


def make_candidate(k, correct_count, inner_fold=OUTER_FOLD, row_count=10, **columns):
    return make_fold_result(
        [0] * row_count,
        [0] * correct_count + [1] * (row_count - correct_count),
        candidate={"k": k},
        inner_fold=inner_fold,
        **columns,
    )


def test_each_split_selects_on_its_inner_folds_only():
    fold_results = pd.DataFrame(
        [
            *(
                make_candidate(1, 10),
                make_candidate(1, 3, inner_fold=0),
                make_candidate(2, 0),
                make_candidate(2, 4, inner_fold=0),
            ),
            *(
                make_candidate(1, 0, fold=1),
                make_candidate(1, 9, 0, fold=1),
                make_candidate(2, 10, fold=1),
                make_candidate(2, 8, 0, fold=1),
            ),
            make_fold_result([0], [0], learner="unsearched"),
        ]
    )
    selected = select_on_inner_folds(fold_results, "accuracy")
    assert list(selected["candidate_name"]) == ["k=2", "k=1", ""]
    assert (selected["inner_fold"] == OUTER_FOLD).all()


def test_inner_folds_are_pooled_not_averaged():
    rows = [
        make_candidate(1, 1, 0, row_count=1),
        make_candidate(1, 5, 1),
        make_candidate(2, 0, 0, row_count=1),
        make_candidate(2, 9, 1),
    ]
    assert select_best_candidate(pd.DataFrame(rows), "accuracy") == {"k": 2}


def test_tie_selects_the_first_candidate():
    rows = [make_candidate(k, correct_count, 0) for k, correct_count in [(5, 2), (9, 7), (1, 7)]]
    assert select_best_candidate(pd.DataFrame(rows), "accuracy") == {"k": 9}


def test_candidate_with_a_failed_fold_ranks_last():
    rows = [make_candidate(1, 10, 0), make_candidate(2, 9, 0), make_candidate(2, 2, 1)]
    assert select_best_candidate(pd.DataFrame(rows), "accuracy") == {"k": 2}


def test_outer_failure_of_the_selected_candidate_leaves_the_fold_missing():
    fold_results = pd.DataFrame(
        [make_candidate(1, 9, 0), make_candidate(2, 1, 0), make_candidate(2, 10)]
    )
    assert select_on_inner_folds(fold_results, "accuracy").empty


def test_selection_without_inner_results_raises():
    with pytest.raises(InputError, match="No candidate"):
        select_best_candidate(pd.DataFrame(), "accuracy")


def test_selection_on_test_rows():
    rows = [
        make_candidate(1, 9),
        make_candidate(2, 6),
        make_candidate(1, 1, fold=1),
        make_candidate(2, 6, fold=1),
        make_candidate(1, 10, 0),
    ]
    fold_results = pd.DataFrame(rows)
    assert list(select_on_test_rows(fold_results, "accuracy")["candidate_name"]) == ["k=2", "k=2"]


@pytest.mark.parametrize("index", [[7, 5, 3, 1, 0, 2, 4, 6], [0, 0, 0, 0, 1, 1, 1, 1]])
def test_selection_ignores_the_frame_index(index):
    fold_results = pd.DataFrame(
        make_candidate(k, 9 if k == fold else 2, inner_fold, fold=fold)
        for fold in (1, 2)
        for k in (1, 2)
        for inner_fold in (OUTER_FOLD, 0)
    ).set_axis(index)
    assert list(select_on_inner_folds(fold_results, "accuracy")["candidate_name"]) == ["k=1", "k=2"]
    assert list(select_on_test_rows(fold_results, "accuracy")["candidate_name"]) == ["k=1", "k=1"]
    rows = fold_results[(fold_results["inner_fold"] == 0).to_numpy()].iloc[::3]
    estimates = add_threshold_free_scores(estimate_scores(rows, frozenset({"cv"})))
    summary = summarize_estimates(estimates)
    assert summary["accuracy"].item() == pytest.approx(0.9)
