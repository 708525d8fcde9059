"""The columns that a model was trained on, and the validation of new tables against them."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np

from skewmetric.datasets.dataset import Dataset, Notation
from skewmetric.datasets.inference.names import convert_to_list, convert_to_text, find_names
from skewmetric.datasets.inference.numbers import match_pattern
from skewmetric.datasets.inference.parsing import TableParser, extract_text
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.errors import InputError, format_parameter
from skewmetric.text import format_count, format_list

MIN_ROWS_FOR_RATES = 20


class Issue(StrEnum):
    """A reason to distrust the prediction for a row."""

    MISSING = "missing, imputed"
    NOT_A_NUMBER = "not a number, imputed"
    OTHER_UNIT = "another unit"
    UNSEEN = "unseen category"
    OUT_OF_RANGE = "far outside the training range"


@dataclass(frozen=True, eq=False)
class Schema:
    """The type, notation and training statistics of each feature.

    Parameters
    ----------
    feature_names : tuple of str
    categories : dict
        The category names of each categorical column, by column index.
    notations : tuple of Notation
        One for each feature.
    missing_rates, minimums, maximums : ndarray of shape (n_features,)
        Training statistics. NaN means unknown, and disables the corresponding check.
    """

    feature_names: tuple[str, ...]
    categories: dict[int, tuple[str, ...]]
    notations: tuple[Notation, ...]
    missing_rates: np.ndarray
    minimums: np.ndarray
    maximums: np.ndarray

    @classmethod
    def from_profile(
        cls,
        feature_names: tuple[str, ...],
        categories: dict[int, tuple[str, ...]],
        profile: dict[str, Any] | None,
        missing: object = None,
    ) -> Self:
        """Restore the output of `profile_columns`. Without one, only `missing` is known."""
        if profile is None:
            notation = Notation(
                missing_values=None if missing is None else (*convert_to_list(missing),)
            )
            unknown = np.full((3, len(feature_names)), np.nan)
            return cls(feature_names, categories, (notation,) * len(feature_names), *unknown)
        distinct = [Notation(**fields) for fields in profile["notations"]]
        notations = tuple(distinct[index] for index in profile["notation_indices"])
        statistics = (profile[key] for key in ("missing_rates", "minimums", "maximums"))
        return cls(feature_names, categories, notations, *statistics)

    def compute_bounds(self, index: int) -> tuple[float, float]:
        """Return the interval outside which a value of column `index` is far out of range."""
        low, high = self.minimums[index], self.maximums[index]
        margin = (high - low) / 2 + 1e-6 * abs(high)
        # A positive quantity in a larger unit, such as a fraction for a percentage, is near zero.
        return (max(low - margin, low / 3) if low > 0 else low - margin), high + margin


def profile_columns(dataset: Dataset) -> dict[str, Any]:
    """Return the notations and the statistics of `dataset` as the plain values of a model file."""
    notations = dataset.notations or (Notation(unit=""),) * dataset.X.shape[1]
    indices = {notation: index for index, notation in enumerate(dict.fromkeys(notations))}
    return {
        "notations": [asdict(notation) for notation in indices],
        "notation_indices": np.array([indices[notation] for notation in notations]),
        "missing_rates": np.isnan(dataset.X).mean(axis=0),
        "minimums": np.array(np.fmin.reduce(dataset.X), float),
        "maximums": np.array(np.fmax.reduce(dataset.X), float),
    }


class FeatureEncoder:
    """Parse the batches of one table by a `Schema`, and accumulate the column checks.

    Call `encode` for each batch and then `check_columns`. Use no prediction before that returns.

    Parameters
    ----------
    schema : Schema
    force : bool
        Whether to continue although a column fails its checks.
    decimal : {"point", "comma"} or None
        The table's decimal mark, if it differs from the training table's.
    """

    def __init__(self, schema: Schema, force: bool = False, decimal: str | None = None) -> None:
        self.schema, self.force, self.decimal = schema, force, decimal
        self.row_count = 0
        self.counts = Counter[tuple[int, Issue]]()
        self._examples: dict[tuple[int, Issue], str] = {}
        self._unseen_values = defaultdict[int, set[str]](set)

    def encode(self, table: ParsedTable) -> tuple[np.ndarray, np.ndarray]:
        """Parse one batch.

        Returns
        -------
        X : ndarray of shape (n_samples, n_features)
            As `Dataset.X`, with -1 for an unseen category.
        warnings : ndarray of shape (n_samples,)
            The issues of each row as text, or "".
        """
        parser = TableParser(table, self.decimal)
        X = np.empty((len(table.frame), len(self.schema.feature_names)))
        warnings = np.full(len(X), "", object)
        for index, name in enumerate(self._match_columns(table, list(parser.frame.columns))):
            is_categorical = index in self.schema.categories
            encode = self._encode_categories if is_categorical else self._encode_numbers
            X[:, index], masks = encode(parser, name, index)
            for issue, mask in masks.items():
                if mask.any():
                    self.counts[index, issue] += int(mask.sum())
                    example = parser.format_cell(name, int(mask.argmax()))
                    self._examples.setdefault((index, issue), example)
                    separators = np.where(warnings[mask] == "", "", "; ").astype(object)
                    warnings[mask] += separators + f"{self.schema.feature_names[index]}: {issue}"
        self.row_count += len(X)
        return X, warnings

    def check_columns(self) -> None:
        """Raise an `InputError` if a column cannot be the one that the model was trained on."""
        if not self.row_count:
            raise InputError("There are no rows to predict.")
        failures = [
            f"{self._examples[key]}. {reason}"
            for key in self.counts
            if (reason := self._explain_failure(*key))
        ]
        if failures:
            self._reject("\n".join(failures[:10]))

    def summarize_issues(self) -> list[str]:
        """Return one line for each kind of issue, with the row count of each column."""
        lines = []
        for issue in Issue:
            columns = [
                f"{self.schema.feature_names[index]} ({format_count(count, 'row')})"
                for (index, kind), count in self.counts.items()
                if kind == issue
            ]
            lines += [f"{issue.capitalize()}: {format_list(columns)}."] if columns else []
        return lines

    def _reject(self, message: str) -> None:
        if not self.force:
            raise InputError(f"{message} To predict regardless, set {format_parameter('force')}.")

    def _match_columns(self, table: ParsedTable, names: list[str]) -> list[str]:
        """Return the table's column for each feature."""
        features = self.schema.feature_names
        indices, feature_set = find_names(features, names), set(features)
        # A column that matches one feature exactly must not also match another inexactly.
        absent_names = [
            feature
            for feature, index in zip(features, indices, strict=True)
            if index < 0 or (names[index] != feature and names[index] in feature_set)
        ]
        if absent_names:
            raise InputError(
                f"The table lacks columns of the model: {format_list(absent_names, 50)}. "
                f"The table has: {format_list(names, 50)}."
            )
        header_counts = Counter(" ".join(convert_to_text(h).split()) for h in table.frame.columns)
        for feature, index in zip(features, indices, strict=True):
            if header_counts[names[index]] > 1 and f"{feature}.1" not in feature_set:
                self._reject(f"Several columns are named {names[index]!r}. Remove all but one.")
        return [names[index] for index in indices]

    def _encode_categories(
        self, parser: TableParser, name: str, index: int
    ) -> tuple[np.ndarray, dict[Issue, np.ndarray]]:
        codes, values = parser.parse_categories(name, self.schema.notations[index])
        known_codes = find_names(values, self.schema.categories[index], booleans=True)
        unseen = [value for value, code in zip(values, known_codes, strict=True) if code < 0]
        if len(self._unseen_values[index]) < 2:
            self._unseen_values[index].update(unseen[:2])
        encoded = np.append(known_codes, np.nan)[codes]
        return encoded, {Issue.MISSING: codes < 0, Issue.UNSEEN: encoded == -1}

    def _encode_numbers(
        self, parser: TableParser, name: str, index: int
    ) -> tuple[np.ndarray, dict[Issue, np.ndarray]]:
        column = parser.parse_numbers(name, self.schema.notations[index])
        if column.ambiguity:
            raise InputError(column.ambiguity)
        is_invalid = column.is_text | np.isinf(column.values)
        # Only a cell without digits, such as a caption, can be an isolated error.
        is_other_notation = column.has_other_unit | np.isinf(column.values)
        if column.is_text.any():
            has_digits = match_pattern(extract_text(parser.frame[name]), r"\p{Nd}")
            is_other_notation |= column.is_text & has_digits
        if is_other_notation.any():
            row, notation = int(is_other_notation.argmax()), column.notation
            expected = f"in {notation.unit!r}" if notation.unit else "without a unit"
            if column.is_text[row] and notation.decimal_mark:
                expected += (
                    f", with the decimal mark {notation.decimal_mark!r} (to change it, set "
                    f"{format_parameter('decimal')} to point or comma)"
                )
            self._reject(
                f"{parser.format_cell(name, row)}, but the model expects finite numbers {expected}."
            )
        values = np.where(is_invalid, np.nan, column.values)
        low, high = self.schema.compute_bounds(index)
        return values, {
            Issue.MISSING: np.isnan(values) & ~is_invalid,
            Issue.NOT_A_NUMBER: is_invalid,
            Issue.OTHER_UNIT: column.has_other_unit,
            Issue.OUT_OF_RANGE: (values < low) | (values > high),
        }

    def _explain_failure(self, index: int, issue: Issue) -> str | None:
        """Return why the count of `issue` disqualifies column `index`, or None."""
        count, schema = self.counts[index, issue], self.schema
        present_count = self.row_count - self.counts[index, Issue.MISSING]
        is_majority = present_count >= MIN_ROWS_FOR_RATES and count > present_count / 2
        if issue == Issue.NOT_A_NUMBER and count > max(present_count / 10, present_count > 2):
            return f"{count:,} of its {present_count:,} values are not numbers, unlike in training."
        if issue == Issue.UNSEEN and len(self._unseen_values[index]) > 1:
            if count == present_count or is_majority:
                return (
                    f"{count:,} of its {present_count:,} values are not among the training "
                    f"categories: {format_list(schema.categories[index])}."
                )
        elif issue == Issue.OUT_OF_RANGE and is_majority:
            return (
                f"{count:,} of its {present_count:,} values are far outside the training range, "
                f"{schema.minimums[index]:g} to {schema.maximums[index]:g}."
            )
        elif issue == Issue.MISSING and self.row_count >= MIN_ROWS_FOR_RATES:
            rate, training_rate = count / self.row_count, schema.missing_rates[index]
            if training_rate <= 0.5 and rate > max(0.5, training_rate + 0.25):
                return f"Its missing rate is {rate:.0%}, against {training_rate:.0%} in training."
        return None
