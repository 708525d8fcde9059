import numpy as np
import pytest
from scipy.optimize import check_grad
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, load_wine, make_swiss_roll
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.manifold import Isomap, LocallyLinearEmbedding
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from skewmetric import ManifoldDLSR
from skewmetric.learners import embeddings
from skewmetric.learners.autoencoder import WEIGHT_DECAY, compute_reconstruction_loss, train_layers
from skewmetric.learners.baselines import FeatureSelection, Reduction
from skewmetric.learners.embeddings import EMBEDDINGS, UNSUPERVISED_EMBEDDINGS
from skewmetric.learners.numerics.decomposition import (
    compute_discriminant_axes,
    compute_principal_axes,
)

X_RAW, Y = load_wine(return_X_y=True)
X = scale(X_RAW)
TRAIN, TEST = np.delete(X, np.s_[::5], axis=0), X[::5]


def assert_equal_up_to_signs(actual, expected):
    signs = np.sign(np.sum(actual * expected, axis=0))
    np.testing.assert_allclose(actual * signs, expected, atol=1e-6 * np.abs(expected).max())


@pytest.mark.parametrize(
    ("learner", "reference", "factor"),
    [
        (Reduction("pca", 4), PCA(4), 1),
        (Reduction("mds", 4), KernelPCA(4, kernel="linear"), 1),
        (Reduction("kernel_pca", 4, gamma=0.2), KernelPCA(4, kernel="rbf", gamma=0.2), 1),
        (Reduction("kernel_pca", 4), KernelPCA(4, kernel="rbf", gamma=1 / TRAIN.var(0).sum()), 1),
        (Reduction("isomap", 4), Isomap(n_neighbors=12, n_components=4), 1),
        (
            Reduction("lle", 4),
            LocallyLinearEmbedding(n_neighbors=12, n_components=4),
            np.sqrt(len(TRAIN)),  # unit variance, where scikit-learn has unit length
        ),
    ],
)
def test_embeddings_equal_scikit_learns(learner, reference, factor):
    actual = [learner.set_params(standardize=False).fit_transform(TRAIN), learner.transform(TEST)]
    expected = [reference.fit_transform(TRAIN), reference.transform(TEST)]
    assert_equal_up_to_signs(np.vstack(actual), np.vstack(expected) * factor)


def test_discriminant_axes_equal_scikit_learns_on_balanced_classes():
    rows, labels = load_iris(return_X_y=True)
    rows -= rows.mean(axis=0)
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(rows, labels).transform(rows)
    actual = rows @ compute_discriminant_axes(rows, labels)
    np.testing.assert_allclose(pdist(actual), pdist(expected), rtol=1e-3, atol=1e-9)


def make_autoencoder_input(rows):
    rows = (rows - rows.mean(axis=0)) / np.sqrt(rows.var(axis=0).sum())
    return rows, np.column_stack([rows, np.ones(len(rows))])


def test_autoencoder_gradient_matches_finite_differences():
    rows = make_autoencoder_input(X)[1]
    initial = np.random.default_rng(0).normal(size=27 * 3)
    error = check_grad(
        lambda flat: compute_reconstruction_loss(rows, flat.reshape(27, 3))[0],
        lambda flat: compute_reconstruction_loss(rows, flat.reshape(27, 3))[1].ravel(),
        initial,
    )
    assert error < 1e-4


@pytest.mark.parametrize("units", [1, 3, 8])
@pytest.mark.parametrize("X_input", [X, X_RAW, scale(load_breast_cancer().data)])
def test_autoencoder_reaches_the_loss_of_scikit_learns_network(X_input, units):
    rows, with_ones = make_autoencoder_input(X_input)
    actual = compute_reconstruction_loss(
        with_ones, train_layers(with_ones, compute_principal_axes(rows)[:, :units])
    )
    network = MLPRegressor(
        hidden_layer_sizes=[units], activation="tanh", alpha=WEIGHT_DECAY * len(rows),
        batch_size=len(rows), learning_rate_init=0.03, max_iter=2000, tol=1e-7, random_state=0,
    ).fit(rows, rows)  # fmt: skip
    errors = np.sum((network.predict(rows) - rows) ** 2) / len(rows)
    expected = (errors + WEIGHT_DECAY * sum(np.sum(layer**2) for layer in network.coefs_)) / 2
    assert actual[0] < 1.02 * expected


@pytest.mark.parametrize("embedding", ["isomap", "lle"])
def test_landmarks_unroll_a_large_swiss_roll(embedding):
    rows, position = make_swiss_roll(5000, random_state=0)
    learner = Reduction(embedding, 2, graph_neighbors=8, standardize=False, random_state=0)
    embedded = learner.fit_transform(rows)
    assert len(learner.map_.landmarks) == embeddings.MAX_LANDMARKS
    assert abs(spearmanr(embedded[:, 0], position).statistic) > 0.98


@pytest.mark.parametrize("embedding", ["isomap", "lle"])
def test_disconnected_graph_embeds_every_row(embedding):
    rows = np.repeat(X + 100 * np.eye(13)[Y], 2, axis=0)
    embedded = Reduction(embedding, 2, standardize=False).fit_transform(rows)
    assert embedded.shape == (len(rows), 2)
    same_class = pdist(np.repeat(Y, 2)[:, None]) == 0
    assert pdist(embedded)[same_class].max() < pdist(embedded)[~same_class].min()


@pytest.mark.filterwarnings("ignore")  # scikit-learn warns of the disconnection
def test_isomap_connects_components_as_scikit_learn_does():
    rows = X + 20 * np.eye(13)[Y]
    expected = Isomap(n_neighbors=12, n_components=3).fit_transform(rows)
    actual = Reduction("isomap", 3, standardize=False).fit_transform(rows)
    assert_equal_up_to_signs(actual, expected)


@pytest.mark.parametrize("embedding", UNSUPERVISED_EMBEDDINGS)
def test_reductions_ignore_units_constant_columns_and_row_order(embedding):
    expected = Reduction(embedding).fit_transform(X_RAW)
    X_rescaled = np.column_stack([X_RAW * np.logspace(-6, 9, 13), np.full(len(X_RAW), 3.0)])
    actual = Reduction(embedding).fit(X_rescaled[::-1]).transform(X_rescaled)
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@pytest.mark.parametrize(
    "learner", [*map(Reduction, UNSUPERVISED_EMBEDDINGS), FeatureSelection("gini")]
)
def test_baselines_pass_scikit_learns_checks(learner):
    check_estimator(learner, on_skip=None)


def test_reduction_names_reordered_columns():
    X_input = load_wine(as_frame=True).data
    with pytest.raises(ValueError, match="'proline' where 'alcohol' was"):
        Reduction().fit(X_input).transform(X_input.iloc[:, ::-1])


def test_fisher_ranks_as_the_f_test():
    selected_indices = FeatureSelection("fisher", 13).fit(X_RAW, Y).components_.argmax(axis=1)
    np.testing.assert_array_equal(selected_indices, np.argsort(-f_classif(X_RAW, Y)[0]))


def test_gini_ranks_as_decision_stumps():
    def compute_impurity(column):
        tree = DecisionTreeClassifier(max_depth=1).fit(column[:, None], Y).tree_
        return tree.impurity[1:] @ tree.n_node_samples[1:]

    selected_indices = FeatureSelection("gini", 99).fit(X_RAW, Y).components_.argmax(axis=1)
    np.testing.assert_array_equal(
        selected_indices, np.argsort([compute_impurity(column) for column in X_RAW.T])
    )


DIMENSIONS = [{"latent_dim": size} for size in (4, 1, 13, 200)] + [{"standardize": False}, {}]
GRAPHS = [{"graph_neighbors": 6}, {"gamma": 0.3}, {"random_state": 1}, {"embedding": "lle"}]
PAIRS = [{"lam": 0.1}, {"n_neighbors": 2}, {"similar": "nearest"}, {"sampling": "stratified"}]


@pytest.mark.parametrize(
    ("learner", "settings"),
    [(ManifoldDLSR(name, random_state=0), DIMENSIONS + GRAPHS + PAIRS) for name in EMBEDDINGS]
    + [(Reduction(name, random_state=0), DIMENSIONS + GRAPHS) for name in UNSUPERVISED_EMBEDDINGS]
    + [(FeatureSelection(), [*DIMENSIONS, {"criterion": "gini"}])],
)
def test_path_equals_separate_fits(learner, settings, monkeypatch):
    monkeypatch.setattr(embeddings, "MAX_LANDMARKS", 100)
    X_input = load_wine(as_frame=True).data
    for path_model, parameters in zip(
        list(learner.fit_path(X_input, Y, settings)), settings, strict=True
    ):
        separate_model = clone(learner).set_params(**parameters).fit(X_input, Y)
        assert path_model.get_params() == separate_model.get_params()
        assert vars(path_model).keys() == vars(separate_model).keys()
        np.testing.assert_array_equal(
            path_model.transform(X_input), separate_model.transform(X_input)
        )
