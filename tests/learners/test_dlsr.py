import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.preprocessing import scale

from reference.dense_dlsr import build_dense_targets, fit_dense_dlsr, fit_dense_manifold_dlsr
from skewmetric import DLSR, ManifoldDLSR
from skewmetric.learners.baselines import Reduction
from skewmetric.learners.embeddings import EMBEDDINGS
from skewmetric.learners.manifold_dlsr import _sample_rows
from skewmetric.learners.solvers import dlsr as dlsr_solver

WINE = load_wine(return_X_y=True)
WDBC = load_breast_cancer(return_X_y=True)


def assert_same_metric(learner, expected, X):
    """Compare on standardized features, so that small-scale features contribute equally."""
    units = np.outer(X.std(axis=0), X.std(axis=0))
    actual, expected = learner.get_mahalanobis_matrix() * units, expected * units
    np.testing.assert_allclose(actual, expected, atol=1e-8 * np.abs(expected).max())


@pytest.mark.parametrize(("X", "y"), [WINE, WDBC, (WDBC[0][::25], WDBC[1][::25])])
@pytest.mark.parametrize("lam", [0.01, 1.0])
def test_dlsr_equals_the_dense_equations(X, y, lam):
    Y = np.eye(y.max() + 1)[y]
    W, n_iter = fit_dense_dlsr(X, Y, 2 * Y - 1, lam)
    learner = DLSR(lam, standardize=False).fit(X, y)
    assert_same_metric(learner, W @ W.T, X)
    assert learner.n_iter_ == n_iter


@pytest.mark.parametrize("standardize", [True, False])
def test_dlsr_has_one_output_for_two_classes(standardize):
    assert DLSR(standardize=standardize).fit_transform(*WDBC).shape == (569, 1)


@pytest.mark.parametrize(("X", "y"), [WINE, WDBC, (WDBC[0][::25], WDBC[1][::25])])
@pytest.mark.parametrize(("latent_dim", "n_neighbors", "lam"), [(5, 7, 1.0), (2, 3, 0.01)])
def test_sparse_form_equals_the_dense_equations(X, y, latent_dim, n_neighbors, lam):
    learner = ManifoldDLSR("pca", latent_dim, n_neighbors, lam, standardize=False).fit(X, y)
    assert_same_metric(learner, fit_dense_manifold_dlsr(X, y, latent_dim, n_neighbors, lam), X)
    assert len(learner.components_) <= X.shape[1]


@pytest.mark.parametrize("similar", ["farthest", "nearest"])
@pytest.mark.parametrize("embedding", ["pca", "isomap", "lle", "kernel_pca", "autoencoder"])
def test_neighbors_come_from_the_chosen_embedding(embedding, similar, monkeypatch):
    monkeypatch.setattr(dlsr_solver, "_TILE_ROWS", 50)
    X, y = scale(WINE[0]), WINE[1]
    embedded = Reduction(embedding, 3, standardize=False).fit_transform(X)
    W, n_iter = fit_dense_dlsr(X, *build_dense_targets(embedded, y, similar=similar))
    learner = ManifoldDLSR(embedding, 3, similar=similar, standardize=False).fit(X, y)
    assert_same_metric(learner, W @ W.T, X)
    assert learner.n_iter_ == n_iter


@pytest.mark.parametrize("sizes", [(40, 1, 2), (40, 3, 7), (40, 2, 0)])
def test_small_classes_get_equally_many_neighbors_of_each_kind(sizes):
    row_indices = np.concatenate(
        [np.flatnonzero(WINE[1] == c)[:size] for c, size in enumerate(sizes)]
    )
    X, y = WINE[0][row_indices], WINE[1][row_indices]
    assert_same_metric(ManifoldDLSR(standardize=False).fit(X, y), fit_dense_manifold_dlsr(X, y), X)


def test_repeated_rows_give_the_dense_metric():
    row_indices = np.random.default_rng(0).zipf(1.3, 1200) * 37 % len(WDBC[0])
    X, y = WDBC[0][row_indices], WDBC[1][row_indices]
    assert_same_metric(ManifoldDLSR(standardize=False).fit(X, y), fit_dense_manifold_dlsr(X, y), X)


@pytest.mark.parametrize("embedding", EMBEDDINGS)
@pytest.mark.parametrize("n_rows", [3, 12])
def test_latent_dimension_is_clipped_to_what_the_rows_allow(embedding, n_rows):
    X, y = WDBC[0][18 : 18 + n_rows], WDBC[1][18 : 18 + n_rows]
    requested, clipped = (ManifoldDLSR(embedding, size).fit(X, y) for size in (500, n_rows - 1))
    np.testing.assert_array_equal(requested.components_, clipped.components_)
    assert np.isfinite(requested.components_).all()
    assert requested.components_.any()


@pytest.mark.parametrize(
    ("sampling", "sizes", "expected"),
    [
        ("stratified", [900, 84, 9, 1], [90, 8, 2, 1]),
        ("balanced", [900, 84, 30], [30, 30, 30]),
        ("balanced", [800, 84, 30], [800, 84, 30]),
    ],
)
def test_sampling_gives_expected_class_sizes(sampling, sizes, expected):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    X = np.column_stack([np.arange(len(labels)), labels]).astype(float)
    sample, sampled_labels, _ = _sample_rows(X, labels, np.ones(len(X)), sampling, seed=0)
    assert np.bincount(sampled_labels).tolist() == expected
    assert len(np.unique(sample[:, 0])) == len(sample)
    np.testing.assert_allclose(sample[:, 1] - sample[0, 1], sampled_labels)


def test_seed_determines_sample():
    first, repeated, other = (
        ManifoldDLSR(sampling="stratified", random_state=seed).fit(*WDBC).components_
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, repeated)
    assert not np.allclose(first, other)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"embedding": "ismap"}, "Did you mean 'isomap'"),
        ({"similar": "far"}, "farthest, nearest"),
        ({"sampling": None}, "none, stratified, balanced"),
        ({"latent_dim": 0}, "latent_dim must be an integer >= 1, got 0"),
        ({"gamma": -1}, "gamma must be a number > 0"),
    ],
)
def test_invalid_parameter_error_names_parameter(parameters, message):
    with pytest.raises(ValueError, match=message):
        ManifoldDLSR(**parameters).fit(*WINE)
