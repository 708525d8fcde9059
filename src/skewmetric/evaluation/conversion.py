"""Convert other libraries' fitted estimators to the array-backed classes of `predictors`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from skewmetric.evaluation.predictors import LinearClassifier, LinearMap, TreeEnsemble


def get_converter(module_name: str, class_name: str) -> Callable[[Any], Any] | None:
    """Look up the converter of a class. Subclasses have none, since they may override methods.

    Parameters
    ----------
    module_name, class_name : str
        Only the top-level package of `module_name` counts, since submodules are private.

    Returns
    -------
    callable or None
        Maps an object with the fitted attributes to a predictor, or to None if the estimator's
        parameters have no array-backed equivalent.
    """
    return _CONVERTERS.get((module_name.partition(".")[0], class_name))


def convert_estimator(estimator: Any) -> Any:
    """Replace a fitted estimator by an array-backed predictor, if one reproduces its output.

    Parameters
    ----------
    estimator : fitted estimator or None

    Returns
    -------
    object
        The predictor, or else `estimator`.
    """
    if converter := get_converter(type(estimator).__module__, type(estimator).__name__):
        # A library release may rename or redefine the attributes that the converter reads.
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            predictor = converter(estimator)
            if predictor is not None and _has_equal_output(predictor, estimator):
                return predictor
    return estimator


def _has_equal_output(predictor: Any, estimator: Any) -> bool:
    """Compare both on random rows whose magnitudes span those of unscaled features."""
    is_map = isinstance(predictor, LinearMap)
    feature_count = predictor.components_.shape[1] if is_map else estimator.n_features_in_
    X = np.random.default_rng(0).normal(size=(64, feature_count)) * np.logspace(-3, 4, 64)[:, None]
    method = "transform" if is_map else "predict_proba"
    return np.allclose(getattr(predictor, method)(X), getattr(estimator, method)(X))


def _convert_linear_map(estimator: Any) -> LinearMap:
    return LinearMap(estimator.components_)


def _convert_logistic_regression(estimator: Any) -> LinearClassifier | None:
    # Before scikit-learn 1.8, these parameters selected another link function.
    is_binary = len(estimator.classes_) == 2
    multi_class = getattr(estimator, "multi_class", None)
    if multi_class == ("multinomial" if is_binary else "ovr"):
        return None
    if estimator.solver == "liblinear" and not is_binary:
        return None
    return LinearClassifier(estimator.classes_, estimator.intercept_, estimator.coef_)


def _convert_gradient_boosting(estimator: Any) -> TreeEnsemble | None:
    if estimator.is_categorical_ is not None:
        return None
    trees = [tree.nodes for iteration in estimator._predictors for tree in iteration]
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes = np.concatenate(trees)
    return TreeEnsemble(
        classes_=estimator.classes_,
        intercept_=estimator._baseline_prediction.ravel(),
        roots=roots.reshape(len(estimator._predictors), -1),
        is_leaf=nodes["is_leaf"].astype(bool),
        values=nodes["value"].copy(),
        features=nodes["feature_idx"].astype(np.int64),
        thresholds=nodes["num_threshold"].copy(),
        missing_goes_right=nodes["missing_go_to_left"] == 0,
        children=np.column_stack([nodes["left"], nodes["right"]]) + roots.repeat(sizes)[:, None],
    )


_CONVERTERS: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("sklearn", "HistGradientBoostingClassifier"): _convert_gradient_boosting,
    ("sklearn", "LogisticRegression"): _convert_logistic_regression,
    ("sklearn", "NeighborhoodComponentsAnalysis"): _convert_linear_map,
    ("metric_learn", "LMNN"): _convert_linear_map,
    **{
        ("metric_learn", f"{name}_Supervised"): _convert_linear_map
        for name in ("ITML", "LSML", "MMC", "SCML")
    },
}
