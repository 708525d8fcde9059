"""The scores of the retrieval benchmark."""

import numpy as np
import pytest

from scripts.bench.retrieval import compute_retrieval_scores


def test_scores_equal_a_worked_example():
    X, y = np.array([[0.0], [1], [3], [7], [15]]), np.array([0, 0, 1, 0, 1])
    # The first two results of each query are relevant as follows: 10, 10, 00, 01, 01.
    precision, map_at_r = compute_retrieval_scores(X, y, k=2)
    assert precision == pytest.approx(2 / 5)
    assert map_at_r == pytest.approx(np.mean([1 / 2, 1 / 2, 0, 1 / 4, 0]))
