"""A pipeline fitted on all rows, for saving and for prediction."""

import warnings
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

from skewmetric.calibration import Calibrator
from skewmetric.datasets.dataset import Dataset, Source
from skewmetric.datasets.inference.names import convert_to_text, find_names
from skewmetric.datasets.inference.schema import FeatureEncoder, Schema, profile_columns
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import PARAMETER_PREFIX, InputError
from skewmetric.evaluation.classifiers import KernelSVM, NeighbourVote, predict_with_scores
from skewmetric.evaluation.explanation import (
    NeighborFinder,
    compute_quantiles,
    find_largest_effects,
    select_training_rows,
)
from skewmetric.evaluation.model_format import read_model_fields, write_model_fields
from skewmetric.evaluation.preprocessing import Preprocessor
from skewmetric.evaluation.steps import TrainingData, apply_learner
from skewmetric.text import format_list

BATCH_VALUES = 2_000_000
NO_CALIBRATION_MESSAGE = (
    "This model was saved without a calibration, so it has scores but no probabilities or "
    "explanations. Train it again to get them."
)


class Prediction(NamedTuple):
    """Class indices, the classifier's scores, and probabilities if the model is calibrated."""

    class_indices: np.ndarray
    scores: pd.DataFrame
    probabilities: np.ndarray | None  # one column for each of `Model.classes`


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model:
    """Preprocessing, a learned metric and a classifier, with the schema of their input.

    It is a fitted scikit-learn classifier, which `sklearn.frozen.FrozenEstimator` can wrap.

    Attributes
    ----------
    description : str
        The pipeline and its tuned parameters.
    classes_ : ndarray of shape (n_classes,)
        The sorted class names, as text unless the model is the result of `match_labels`.
    positive : tuple of str
        The classes to which `threshold` applies.
    threshold : float or None
        A positive class is predicted if their total probability is at least this. None predicts
        by the classifier's own rule.
    """

    description: str
    feature_names: tuple[str, ...]
    categories: dict[int, tuple[str, ...]]
    classes: tuple[str, ...]
    image_settings: dict[str, Any]
    preprocessor: Preprocessor
    learner: Any
    classifier: Any
    column_profile: dict[str, Any] | None = None  # absent from format 1
    missing: Any = None  # only in format 1; `column_profile` has the values for each column
    calibration: dict[str, np.ndarray] | None = None  # the fields of a `Calibrator`
    positive: tuple[str, ...] = ()
    threshold: float | None = None
    quantiles: np.ndarray | None = None  # of each column; None for images
    training_rows: dict[str, np.ndarray] | None = None  # None if the model uses no distance
    labels: np.ndarray | None = None  # replace `classes` in results; see `match_labels`

    def __repr__(self) -> str:
        return f"<Model: {self.description}>"

    @property
    def classes_(self) -> np.ndarray:
        """The labels of the columns of `predict_proba`."""
        return np.sort(self._labels)

    @property
    def schema(self) -> Schema:
        """The type, notation and training statistics of each feature."""
        return Schema.from_profile(
            self.feature_names, self.categories, self.column_profile, self.missing
        )

    def predict(self, rows: Any, *, force: bool = False, decimal: str | None = None) -> np.ndarray:
        """Predict the class of each row.

        Missing values, unseen categories and numbers far outside the training range are counted
        in a `UserWarning`.

        Parameters
        ----------
        rows : DataFrame, list of dict or array-like of shape (n_samples, n_features)
            Columns are matched by name if they have names, and otherwise by position. Text is
            parsed in the notation of the training table.
        force : bool
            Whether to predict although a column fails its checks.
        decimal : {"point", "comma"} or None
            The decimal mark of text cells, if it differs from the training table's.

        Returns
        -------
        ndarray of shape (n_samples,)
            Values of `classes_`, selected by `threshold` if there is one.

        Raises
        ------
        InputError
            If a column is absent, or cannot be the one that the model was trained on.
        """
        return self.classify(rows, force=force, decimal=decimal)[0]

    def predict_proba(
        self, rows: Any, *, force: bool = False, decimal: str | None = None
    ) -> np.ndarray:
        """Estimate class probabilities, calibrated on out-of-fold predictions.

        Parameters
        ----------
        rows, force, decimal
            As for `predict`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of `classes_`.

        Raises
        ------
        InputError
            If the model was saved without a calibration, as by skewmetric 0.1.
        """
        probabilities = self.compute_probabilities(self._encode_rows(rows, force, decimal))
        return probabilities[:, np.argsort(self._labels)]

    def predict_scores(
        self, rows: Any, *, force: bool = False, decimal: str | None = None
    ) -> pd.DataFrame:
        """Score each class for each row.

        Parameters
        ----------
        rows, force, decimal
            As for `predict`.

        Returns
        -------
        DataFrame of shape (n_samples, n_classes)
            Vote fractions, probabilities or SVM margins. A larger score is a more likely class.
        """
        return self.classify(rows, force=force, decimal=decimal)[1]

    def classify(
        self, rows: Any, *, force: bool = False, decimal: str | None = None
    ) -> tuple[np.ndarray, pd.DataFrame]:
        """Predict and score in one pass.

        Parameters
        ----------
        rows, force, decimal
            As for `predict`.

        Returns
        -------
        predicted : ndarray of shape (n_samples,)
        scores : DataFrame of shape (n_samples, n_classes)
        """
        class_indices, scores, _ = self.classify_features(self._encode_rows(rows, force, decimal))
        return self._labels[class_indices], _copy_index(scores, rows)

    def explain(
        self, rows: Any, *, force: bool = False, decimal: str | None = None
    ) -> pd.DataFrame:
        """Find the columns with the largest effects, and the nearest training rows.

        It takes about eight predictions for each row and column.

        Parameters
        ----------
        rows, force, decimal
            As for `predict`.

        Returns
        -------
        DataFrame
            `predicted` and its `probability`. `column_1` to `column_3` have the largest absolute
            effects, `effect_1` to `effect_3`: how much higher the log odds of the predicted class
            are than with typical training values in that column. For a model that uses distances,
            `nearest_<class>` has the line numbers of that class's three nearest training rows.
        """
        X = self._encode_rows(rows, force, decimal)
        class_indices, _, probabilities = self.classify_features(X)
        explanation = self.explain_features(X, class_indices)
        assert probabilities is not None
        explanation.insert(0, "predicted", self._labels[class_indices])
        explanation.insert(1, "probability", probabilities[np.arange(len(X)), class_indices])
        return _copy_index(explanation, rows)

    def match_labels(self, y: ArrayLike) -> Self:
        """Return a copy that predicts values of `y`, such as integers, instead of text.

        scikit-learn's scorers require the same type in the labels and the predictions.

        Parameters
        ----------
        y : array-like of shape (n_samples,)
            Labels that include every class.

        Returns
        -------
        Model
        """
        values = pd.Series(np.ravel(y)).dropna().drop_duplicates().to_numpy()
        indices = np.array(find_names(self.classes, list(map(convert_to_text, values)), True))
        if (indices < 0).any():
            absent = np.array(self.classes)[indices < 0]
            raise InputError(f"y lacks these classes of the model: {format_list(absent)}.")
        return replace(self, labels=values[indices])

    def score(self, rows: Any, y: ArrayLike) -> float:
        """Return the accuracy of `predict`, as scikit-learn's classifiers do.

        Parameters
        ----------
        rows
            As for `predict`.
        y : array-like of shape (n_samples,)
            Labels, as text or in the type that the training table had.

        Returns
        -------
        float
        """
        expected = find_names(list(map(convert_to_text, np.ravel(y))), self.classes, True)
        X = self._encode_rows(rows, False, None)
        if len(X) != len(expected):
            raise InputError(f"There are {len(X)} rows and {len(expected)} labels.")
        return float(np.mean(self.classify_features(X).class_indices == expected))

    def fit(self, *_: Any, **__: Any) -> NoReturn:
        """Raise `InputError`. scikit-learn requires this method of every estimator."""
        raise InputError(
            "A Model cannot be fitted again. Wrap it in sklearn.frozen.FrozenEstimator, or train "
            "a new one with skewmetric.compare."
        )

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Tags:
        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, string=True),
        )

    def transform(
        self, rows: Any, *, force: bool = False, decimal: str | None = None
    ) -> np.ndarray:
        """Map rows into the learned space.

        Parameters
        ----------
        rows, force, decimal
            As for `predict`.

        Returns
        -------
        ndarray of shape (n_samples, n_components)
        """
        return np.vstack(list(self._transform_batches(self._encode_rows(rows, force, decimal))))

    def classify_features(self, X: np.ndarray) -> Prediction:
        """Predict the output of a `FeatureEncoder`."""
        batches = [predict_with_scores(self.classifier, b) for b in self._transform_batches(X)]
        predicted, scores = map(np.concatenate, zip(*batches, strict=True))
        probabilities = None
        if self.calibration is not None:
            all_scores = np.full((1, len(X), len(self.classes)), min(scores.min(), 0.0))
            all_scores[0][:, self.classifier.classes_] = scores
            [probabilities] = Calibrator(**self.calibration).compute_probabilities(all_scores)
            if self.threshold is not None:
                is_positive = np.isin(self.classes, self.positive)
                is_alert = probabilities[:, is_positive].sum(axis=1) >= self.threshold
                is_eligible = is_positive == is_alert[:, None]
                predicted = np.where(is_eligible, probabilities, -1).argmax(axis=1)
        columns = self._labels[self.classifier.classes_]
        return Prediction(predicted, pd.DataFrame(scores, columns=columns), probabilities)

    def compute_probabilities(self, X: np.ndarray) -> np.ndarray:
        """Return the probabilities of `classes` for the output of a `FeatureEncoder`."""
        if (probabilities := self.classify_features(X).probabilities) is None:
            raise InputError(NO_CALIBRATION_MESSAGE)
        return probabilities

    def explain_features(self, X: np.ndarray, class_indices: np.ndarray) -> pd.DataFrame:
        """Explain the predictions `class_indices` for the output of a `FeatureEncoder`."""
        if self.calibration is None:
            raise InputError(NO_CALIBRATION_MESSAGE)
        frames = [pd.DataFrame(index=range(len(X)))]
        if self.quantiles is not None:
            mask = class_indices[:, None] == np.arange(len(self.classes))
            frames.append(
                find_largest_effects(
                    self.compute_probabilities, X, mask, self.quantiles, self.feature_names
                )
            )
        if finder := self._neighbor_finder:
            lines = map(finder.find_lines, self._transform_batches(X))
            frames.append(pd.concat(lines, ignore_index=True))
        return pd.concat(frames, axis="columns")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path`, for `load_model`."""
        write_model_fields({f.name: getattr(self, f.name) for f in fields(self)}, Path(path))

    @property
    def _labels(self) -> np.ndarray:
        return np.array(self.classes, object) if self.labels is None else self.labels

    @cached_property
    def _neighbor_finder(self) -> NeighborFinder | None:
        if self.training_rows is None:
            return None
        X_transformed = np.vstack(list(self._transform_batches(self.training_rows["X"])))
        is_vote = isinstance(self.classifier, NeighbourVote)
        metric = self.classifier.metric if is_vote else "euclidean"
        return NeighborFinder(self.training_rows, X_transformed, self.classes, metric)

    def _transform_batches(self, X: np.ndarray) -> Iterator[np.ndarray]:
        """Transform in batches, because one-hot encoding can multiply the size by 1,000."""
        width = X.shape[1] + sum(map(len, self.categories.values()))
        batch_size = max(1, BATCH_VALUES // width)
        for start in range(0, len(X), batch_size):
            batch = self.preprocessor.transform(X[start : start + batch_size])
            yield apply_learner(self.learner, batch)

    def _encode_rows(self, rows: Any, force: bool, decimal: str | None) -> np.ndarray:
        frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
        if not len(frame):
            raise InputError("There are no rows to predict.")
        if isinstance(frame.columns, pd.RangeIndex):
            if frame.shape[1] != len(self.feature_names):
                raise InputError(
                    f"The model requires {len(self.feature_names)} columns, got {frame.shape[1]}. "
                    "Named columns are selected by name."
                )
            frame = frame.set_axis(list(self.feature_names), axis="columns")
        encoder = FeatureEncoder(self.schema, force, decimal)
        with PARAMETER_PREFIX.set(""):
            X, _ = encoder.encode(ParsedTable(frame))
            encoder.check_columns()
        if issues := encoder.summarize_issues():
            warnings.warn(
                " ".join(issues), stacklevel=2, skip_file_prefixes=(str(Path(__file__).parent),)
            )
        return X


def _copy_index(frame: pd.DataFrame, rows: Any) -> pd.DataFrame:
    return frame.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else frame


def build_model(
    dataset: Dataset,
    source: Source,
    description: str,
    training: TrainingData,
    learner: Any,
    classifier: Any,
) -> Model:
    """Combine a `learner` and a `classifier`, fitted on `training`, with the dataset's schema."""
    image_settings = getattr(source, "image_settings", {})
    # kernel_ridge is recognized by its attribute, since this package cannot import the learners.
    uses_distances = isinstance(classifier, NeighbourVote | KernelSVM) or hasattr(
        classifier, "centers_"
    )
    has_metric = learner is not None or uses_distances
    return Model(
        description=description,
        feature_names=dataset.feature_names,
        categories=dataset.categories,
        classes=tuple(dataset.classes[index] for index in training.classes),
        image_settings=image_settings,
        preprocessor=training.preprocessor,
        learner=learner,
        classifier=classifier,
        # Image features are computed, not parsed, so their columns cannot be mismatched.
        column_profile=None if image_settings else profile_columns(dataset),
        quantiles=None if image_settings else compute_quantiles(dataset.X),
        training_rows=select_training_rows(dataset, training.classes) if has_metric else None,
    )


def load_model(path: str | PathLike[str], trusted: list[str] | None = None) -> Model:
    """Open a saved model. Loading runs no code from the file.

    Parameters
    ----------
    path : str or path-like
    trusted : list of str, optional
        Types to accept besides skewmetric's and scikit-learn's estimators, such as
        ``["my_module.MyLearner"]``. No built-in pipeline needs any.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the file is damaged, has a later format, or needs an untrusted or missing type.
    """
    required = [f.name for f in fields(Model) if f.default is f.default_factory is MISSING]
    stored = read_model_fields(Path(path), trusted or (), required)
    return Model(**{f.name: stored[f.name] for f in fields(Model) if f.name in stored})
