import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, scale
from sklearn.svm import SVC

from skewmetric.evaluation import classifiers
from skewmetric.evaluation.classifiers import KernelSVM, NeighbourVote
from skewmetric.evaluation.preprocessing import Preprocessor

X_WINE, Y_WINE = load_wine(return_X_y=True)
X_WINE = scale(X_WINE)


@pytest.mark.parametrize("pca", [None, 4])
def test_preprocessing_equals_scikit_learn(pca):
    rng = np.random.default_rng(0)
    X = np.column_stack([X_WINE * 10 + 3, rng.integers(4, size=178)])
    X[rng.random(X.shape) < 0.1] = np.nan
    train, test = X[::2], X[1::2].copy()
    test[0, 13] = 9
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), list(range(13))),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [13]),
    )
    reference = make_pipeline(
        encoder, StandardScaler(with_std=False), PCA(pca) if pca else None
    ).fit(train)
    estimator = Preprocessor((13,), pca=pca).fit(train)
    np.testing.assert_allclose(estimator.transform(test), reference.transform(test), atol=1e-10)


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "chebyshev"])
def test_votes_equal_scikit_learn(monkeypatch, merged, metric):
    monkeypatch.setattr(classifiers, "_MAX_UNMERGED_ROWS", 0 if merged else 10**6)
    rng = np.random.default_rng(0)
    X = X_WINE + rng.normal(0, 1e-3, X_WINE.shape)
    train, test = rng.integers(0, 89, 300) * 2, rng.integers(0, 89, 100) * 2 + 1
    estimator = NeighbourVote(7, metric=metric).fit(X[train], Y_WINE[train])
    reference = KNeighborsClassifier(7, metric=metric).fit(X[train], Y_WINE[train])
    np.testing.assert_allclose(estimator.predict_proba(X[test]), reference.predict_proba(X[test]))


def test_weighted_votes_are_divided_by_root_class_size():
    X, y = np.arange(10.0)[:, None], np.array([1] + [0] * 9)
    fractions = NeighbourVote(3, weighted=True).fit(X, y).predict_proba(np.zeros((1, 1)))
    np.testing.assert_allclose(fractions, [[0.4, 0.6]])  # 2/3 against 1/1


@pytest.mark.parametrize("classifier_class", [NeighbourVote, KernelSVM])
def test_classifier_accepts_frames_and_lists(classifier_class):
    labels = np.array(["z", "a", "m"])[Y_WINE]
    expected = classifier_class().fit(X_WINE, labels).predict(X_WINE).tolist()
    frame = pd.DataFrame(X_WINE, index=range(500, 678)).add_prefix("x")
    for X, y in ((X_WINE.tolist(), labels.tolist()), (frame, pd.Series(labels, frame.index))):
        classifier = classifier_class().fit(X, y)
        assert classifier.predict(X).tolist() == expected
    with pytest.raises(ValueError, match="same order"):
        classifier.predict(frame.iloc[:, ::-1])


def test_fewer_rows_than_neighbors():
    classifier = NeighbourVote(7).fit(np.eye(3), np.array([0, 1, 1]))
    assert classifier.predict(np.eye(3)).tolist() == [1, 1, 1]


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("large", [False, True])
def test_svm_equals_scikit_learn(monkeypatch, load, weighted, large):
    if large:
        monkeypatch.setattr(classifiers, "_MAX_UNMERGED_ROWS", 0)
        monkeypatch.setattr(classifiers, "_MAX_KERNEL_VALUES", 1000)
    X, y = load(return_X_y=True)
    row_indices = np.random.default_rng(0).integers(len(y), size=300)
    X = StandardScaler().fit(X[row_indices]).transform(X)
    estimator = KernelSVM(weighted=weighted).fit(X[row_indices], y[row_indices])
    reference = OneVsRestClassifier(SVC(class_weight="balanced" if weighted else None))
    expected = reference.fit(X[row_indices], y[row_indices]).decision_function(X)
    np.testing.assert_allclose(estimator.decision_function(X), expected, atol=5e-3)
