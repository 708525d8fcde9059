"""Properties of every exported learner, on data with ties, duplicates and tiny classes."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import pdist

from helpers.learners import (
    assert_same_distances,
    assert_valid_metric,
    compute_distances,
    fit_clone,
    parametrize_learners,
)

pytestmark = [
    parametrize_learners,
    pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:.*keeps Euclidean distance"),
]
FAST_SETTINGS = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@st.composite
def generate_datasets(draw):
    n_rows, n_features = draw(st.integers(3, 30)), draw(st.integers(1, 6))
    X = draw(arrays(np.int64, (n_rows, n_features), elements=st.integers(-9, 9)))
    labels = draw(arrays(np.int64, n_rows, elements=st.integers(0, 3)))
    assume(np.ptp(X, axis=0).any() and 1 < len(set(labels)) < n_rows)
    return X, labels


@FAST_SETTINGS
@given(dataset=generate_datasets(), standardize=st.booleans())
def test_matrix_is_positive_semidefinite_and_agrees_with_transform(learner, dataset, standardize):
    X, labels = dataset
    model = fit_clone(learner, X, labels, standardize=standardize)
    assert_valid_metric(model, X)
    matrix = model.get_mahalanobis_matrix()
    np.testing.assert_array_equal(matrix, matrix.T)
    assert np.linalg.eigvalsh(matrix)[0] >= -1e-12 * np.trace(matrix)
    differences = np.subtract(*X[np.array(np.triu_indices(len(X), 1))])
    squared_distances = np.einsum("ij,jk,ik->i", differences, matrix, differences)
    assert_same_distances(pdist(model.transform(X), "sqeuclidean"), squared_distances)


@FAST_SETTINGS
@given(dataset=generate_datasets(), data=st.data())
def test_invariant_to_scales_offsets_label_names_and_row_order(learner, dataset, data):
    X, labels = dataset
    units = data.draw(arrays(float, X.shape[1], elements=st.floats(1e-6, 1e9)))
    offsets = data.draw(arrays(np.int64, X.shape[1], elements=st.integers(-100, 100)))
    names = np.array(data.draw(st.permutations("abcd")))
    order = data.draw(st.permutations(range(len(X))))
    X_rescaled = (X + offsets) * units
    model = fit_clone(learner, X_rescaled[order], names[labels][order])
    assert_same_distances(pdist(model.transform(X_rescaled)), compute_distances(learner, X, labels))
