import numpy as np
import pytest
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from imblearn.combine import SMOTEENN, SMOTETomek
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.neighbors import NearestNeighbors

from skewmetric.config.instantiation import build_component
from skewmetric.config.jobs import ComponentConfig
from skewmetric.config.repository import ConfigRepository
from skewmetric.evaluation.sampling import PositiveClassUnderSampler, resample
from skewmetric.evaluation.steps import set_random_states

X_WINE, Y_WINE = load_wine(return_X_y=True)  # unscaled, so the classes overlap
POSITIVE = np.array([2])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ConfigRepository().list_files("sampler"))
def test_built_in_sampler_retains_a_small_class(name):
    config = ComponentConfig("sampler", name, ConfigRepository().load_config("sampler", name))
    for row_count in (131, 132, 133, 135, 136):
        sampler = set_random_states(build_component(config), 0)
        X, y = resample(sampler, X_WINE[:row_count], Y_WINE[:row_count], POSITIVE)
        assert set(y) == {0, 1, 2}
        assert np.isfinite(X).all()


@pytest.mark.parametrize(
    ("sampler", "expected_changes"),
    [
        (under.EditedNearestNeighbours(n_neighbors=5), {}),
        (under.RepeatedEditedNearestNeighbours(n_neighbors=5), {}),
        (under.AllKNN(n_neighbors=5), {}),
        (under.NeighbourhoodCleaningRule(n_neighbors=5), {}),
        (under.NearMiss(n_neighbors=3), {}),
        (under.NearMiss(n_neighbors=5), {"n_neighbors": 3}),
        (under.NearMiss(version=3, n_neighbors_ver3=80), {"n_neighbors_ver3": 59}),
        (under.OneSidedSelection(n_neighbors=9), {"n_neighbors": 4}),
        (over.SMOTE(), {"k_neighbors": 2}),
        (over.SMOTE(sampling_strategy="not minority"), {}),
        (over.SMOTE(k_neighbors=NearestNeighbors()), {"k_neighbors__n_neighbors": 3}),
        (over.ADASYN(sampling_strategy="minority"), {"n_neighbors": 2}),
        (over.BorderlineSMOTE(m_neighbors=200), {"k_neighbors": 2, "m_neighbors": 132}),
        (over.BorderlineSMOTE(kind="borderline-2"), {}),
        (
            SMOTEENN(smote=over.SMOTE(), enn=under.EditedNearestNeighbours(n_neighbors=5)),
            {"smote__k_neighbors": 2},
        ),
        (SMOTETomek(), {"smote": over.SMOTE(k_neighbors=2, random_state=0)}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_neighbor_count_is_limited_by_the_searched_rows(sampler, expected_changes, recwarn):
    X, y = X_WINE[:133], Y_WINE[:133]  # classes of 59, 71 and 3 rows
    sampler = set_random_states(clone(sampler), 0)
    expected = clone(sampler).set_params(**expected_changes).fit_resample(X, y)
    for actual_array, expected_array in zip(
        resample(sampler, X, y, POSITIVE), expected, strict=True
    ):
        np.testing.assert_array_equal(actual_array, expected_array)
    assert sum("was lowered" in str(w.message) for w in recwarn) == len(expected_changes)


def test_cleaning_sampler_searches_a_class_of_one_row():
    X, y = X_WINE[:131], Y_WINE[:131]
    expected = under.EditedNearestNeighbours().fit_resample(X, y)[0]
    actual = resample(under.EditedNearestNeighbours(), X, y, POSITIVE)[0]
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize(("offset", "size"), [(100, 20), (0, 59)], ids=["separated", "balanced"])
def test_adasyn_without_samples_to_generate_returns_its_input(offset, size):
    y = np.repeat([0, 1], [60, size])
    X = np.random.default_rng(0).normal(size=(len(y), 3)) + offset * y[:, None]
    with pytest.warns(UserWarning, match="not resampled"):
        X_resampled, _ = resample(over.ADASYN(random_state=0), X, y, np.array([1]))
    np.testing.assert_array_equal(X_resampled, X)


def test_imposed_imbalance_undersamples_only_positive_classes():
    _, y = resample(PositiveClassUnderSampler(0.1, random_state=0), X_WINE, Y_WINE, POSITIVE)
    assert np.bincount(y).tolist() == [59, 71, 7]
