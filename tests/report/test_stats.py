"""Statistics against SciPy and against analytical results."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats

from helpers.results import make_fold_predictions, make_results
from skewmetric.report import stats
from skewmetric.report.claims import combine_verdicts, evaluate_difference
from skewmetric.report.plots import find_cliques


def test_t_test_equals_scipy():
    values = np.random.default_rng(0).normal(0.3, size=12)
    actual, expected = stats.t_test(values), scipy_stats.ttest_1samp(values, 0)
    assert (actual.p, actual.low, actual.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )
    actual = stats.t_test(values, comparison_count=5)
    assert (actual.low, actual.high) == pytest.approx(expected.confidence_interval(0.99))
    assert actual.p == pytest.approx(min(1, 5 * expected.pvalue))


def test_corrected_t_test_follows_nadeau_and_bengio():
    folds = make_results(
        make_fold_predictions(0.6) + make_fold_predictions(0.5, seed=1, learner="b")
    ).estimates
    first, second = folds[:10], folds[10:]
    uncorrected = scipy_stats.ttest_rel(first["accuracy"], second["accuracy"]).statistic
    corrected = uncorrected * np.sqrt((1 / 10) / (1 / 10 + 1 / 4))
    difference = stats.compute_paired_difference(first, second[::-1], "accuracy")
    assert difference.p == pytest.approx(2 * scipy_stats.t.sf(abs(corrected), 9))
    assert stats.compute_paired_difference(first, second[3:], "accuracy").n == 7


def test_corrected_t_test_rejects_several_datasets():
    folds = make_results(
        make_fold_predictions(0.6) + make_fold_predictions(0.6, dataset="other")
    ).estimates
    with pytest.raises(ValueError, match="one dataset"):
        stats.compute_paired_difference(folds, folds, "accuracy")


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ([0.10, 0.11, 0.12], "holds"),
        ([-0.10, -0.11, -0.12], "does not hold"),
        ([0, 1e-16, 0], "does not hold"),
        ([0.1, -0.1, 0.3], "cannot tell"),
        ([0.5], "cannot tell"),
        ([], "cannot tell"),
    ],
)
def test_verdicts(differences, expected):
    assert evaluate_difference(stats.t_test(differences)) == expected


def test_combined_verdicts():
    assert combine_verdicts(["holds", "holds"]) == "holds"
    assert combine_verdicts(["holds", "cannot tell"]) == combine_verdicts([]) == "cannot tell"
    assert combine_verdicts(["cannot tell", "does not hold"]) == "does not hold"


def test_friedman_with_ties_equals_scipy():
    scores = pd.DataFrame(np.random.default_rng(0).random((14, 5)).round(1))
    assert stats.friedman(scores) == pytest.approx(
        scipy_stats.friedmanchisquare(*scores.T.to_numpy())
    )
    assert stats.friedman(scores * 0) == (0, 1)


@pytest.mark.parametrize("n", [1, 5, 20, 45])
def test_signed_rank_equals_scipy(n):
    values = np.random.default_rng(n).normal(0.4, size=n)
    assert stats.compute_signed_rank_p(values) == pytest.approx(
        scipy_stats.wilcoxon(values, method="exact").pvalue
    )


def test_signed_rank_with_ties_and_zeros_equals_full_enumeration():
    values = np.array([1, 1, -1, 2, 2, 3, -3, 4, 0, 0])
    expected = scipy_stats.wilcoxon(values, method=scipy_stats.PermutationMethod()).pvalue
    assert stats.compute_signed_rank_p(values) == pytest.approx(expected)
    assert stats.compute_signed_rank_p([0, 0]) == 1


def test_holm_correction():
    # Sorted, these are multiplied by 4, 3, 2 and 1, and made non-decreasing.
    assert stats.apply_holm_correction([0.01, 0.04, 0.03, 0.005]) == pytest.approx(
        [0.03, 0.06, 0.06, 0.02]
    )
    scores = pd.DataFrame(
        np.random.default_rng(0).normal([0, 1, 2], size=(12, 3)), columns=[*"abc"]
    )
    pairs = ["ab", "ac", "bc"]
    expected = stats.apply_holm_correction(
        [scipy_stats.wilcoxon(scores[a], scores[b]).pvalue for a, b in pairs]
    )
    assert [stats.wilcoxon_holm(scores).loc[b, a] for a, b in pairs] == pytest.approx(expected)


@pytest.mark.parametrize("test", [stats.friedman, stats.wilcoxon_holm])
def test_rank_tests_reject_a_missing_score(test):
    scores = pd.DataFrame([[1, 2, 3], [1, np.nan, 3]], index=["iris", "wine"])
    with pytest.raises(ValueError, match="wine"):
        test(scores)


def test_cliques_contain_no_significant_pair():
    p = np.ones((5, 5))
    for i, j in [(0, 2), (0, 4), (1, 4), (2, 4), (3, 4)]:
        p[i, j] = p[j, i] = 0.01
    assert find_cliques(p) == [(0, 1), (1, 3)]
