"""The leaderboard's competitors, at their defaults, with a decision rule suited to macro-F1."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.utils import Tags
from threadpoolctl import threadpool_info

from skewmetric.errors import build_missing_extra_error
from skewmetric.evaluation.classifiers import KernelSVM

if TYPE_CHECKING:  # The source hash follows these imports, and so covers the libraries' versions.
    import catboost  # noqa: F401
    import lightgbm  # noqa: F401


class _TreeEnsemble(ClassifierMixin, BaseEstimator, ABC):
    """Predicts the class with the largest probability divided by the square root of its prior."""

    _prior_exponent = -0.5

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    @abstractmethod
    def _build_model(self, thread_count: int) -> Any: ...

    def _convert_input(self, X: np.ndarray) -> Any:
        return X

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Fit on as many threads as BLAS has, which is what skewmetric's estimators use."""
        self.classes_, class_sizes = np.unique(y, return_counts=True)
        self.class_weights_ = class_sizes**self._prior_exponent
        thread_count = min(p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas")
        self.model_ = self._build_model(thread_count).fit(self._convert_input(X), y)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Return the model's probabilities."""
        return self.model_.predict_proba(self._convert_input(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the prior-corrected classes."""
        return self.decide_classes(self.predict_proba(X))

    def decide_classes(self, probabilities: np.ndarray) -> np.ndarray:
        """Apply the decision rule to the result of `predict_proba`."""
        return self.classes_[(probabilities * self.class_weights_).argmax(axis=1)]


class RandomForest(_TreeEnsemble):
    """scikit-learn's random forest."""

    def _build_model(self, thread_count: int) -> Any:
        return RandomForestClassifier(n_jobs=thread_count, random_state=self.random_state)


class BalancedRandomForest(_TreeEnsemble):
    """imbalanced-learn's random forest, whose trees see undersampled classes."""

    _prior_exponent = 0.5  # Its probabilities assume equal priors.

    def _build_model(self, thread_count: int) -> Any:
        return BalancedRandomForestClassifier(n_jobs=thread_count, random_state=self.random_state)


class CatBoost(_TreeEnsemble):
    """CatBoost, with native categories and missing values."""

    def __init__(
        self, categorical_features: Sequence[int] | None = None, random_state: int | None = None
    ) -> None:
        self.categorical_features = categorical_features
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Record the categories, and fit."""
        self.levels_ = {
            column: np.unique(np.nan_to_num(X[:, column], nan=-2)).astype(int)
            for column in self.categorical_features or ()
        }
        return super().fit(X, y)

    def _convert_input(self, X: np.ndarray) -> pd.DataFrame:
        frame = pd.DataFrame(X).rename(columns=str)
        for column, levels in self.levels_.items():
            # Missing values are one more category, and so are unseen ones.
            codes = pd.Index(levels).get_indexer(np.nan_to_num(X[:, column], nan=-2).astype(int))
            frame[str(column)] = pd.Categorical.from_codes(codes + 1, range(len(levels) + 1))
        return frame

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _build_model(self, thread_count: int) -> Any:
        return _import_peer("catboost").CatBoostClassifier(
            cat_features=list(self.levels_),
            thread_count=thread_count,
            random_seed=self.random_state,
            allow_writing_files=False,
            verbose=False,
        )


class LightGBM(_TreeEnsemble):
    """LightGBM on one-hot input, since its native categories need 100 rows per group."""

    def _build_model(self, thread_count: int) -> Any:
        return _import_peer("lightgbm").LGBMClassifier(
            n_jobs=thread_count, random_state=self.random_state, verbose=-1
        )


class TunedSVM(ClassifierMixin, BaseEstimator):
    """The class-weighted SVM, with `C` and `gamma` selected by macro-F1 on three inner folds."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Search three values of each parameter, and refit."""
        gamma = 1 / (X.var(axis=0).sum() or 1.0)
        grid = {"C": [1.0, 10.0, 100.0], "gamma": [gamma, gamma / 4, gamma * 4]}
        folds = StratifiedKFold(3, shuffle=True, random_state=self.random_state)
        search = GridSearchCV(KernelSVM(weighted=True), grid, scoring="f1_macro", cv=folds)
        self.model_ = search.fit(X, y).best_estimator_
        self.classes_ = self.model_.classes_
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return the margins of the selected SVM."""
        return self.model_.decision_function(X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the classes that the selected SVM predicts."""
        return self.model_.predict(X)


def _import_peer(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise build_missing_extra_error(name, "peers") from error
