"""Basis functions of single columns: ramps for numbers, indicators or codes for categories."""

from dataclasses import dataclass

import numpy as np

from skewmetric.errors import InputError

# Wide tables get fewer bins per column, so that the ramps number about this many.
_MAX_RAMPS = 1000
_MAX_KNOTS = 256
_INDICATOR_WIDTH = 1.5
_MAX_INDICATORS = 64
_CODE_LENGTH = 48
_MAX_FREQUENCY_FEATURES = 8


@dataclass
class RampBasis:
    """Functions that rise from 0 to 1 over consecutive bins of a normalized column."""

    column: int
    knots: np.ndarray  # input values, ascending
    positions: np.ndarray  # their normalized values
    edges: np.ndarray  # of the bins, in normalized values

    def get_widths(self) -> list[np.ndarray]:
        """Return the initial weights of the basis functions, grouped by warped feature."""
        return [np.diff(self.edges)]

    def evaluate(self, values: np.ndarray) -> np.ndarray:
        """Return one column per basis function. A missing value is at the mean position, 0."""
        positions = np.nan_to_num(np.interp(values, self.knots, self.positions))
        return np.clip((positions[:, None] - self.edges[:-1]) / np.diff(self.edges), 0, 1)


@dataclass
class LookupBasis:
    """A vector for each level of a column."""

    column: int
    table: np.ndarray  # a row for each level, then one for missing and one for unseen values

    def get_widths(self) -> list[np.ndarray]:
        """Return the initial weights of the basis functions, grouped by warped feature."""
        return list(np.full((self.table.shape[1], 1), _INDICATOR_WIDTH))

    def evaluate(self, values: np.ndarray) -> np.ndarray:
        """Return one column per basis function. A table without levels detects missing values."""
        codes = values if len(self.table) > 2 else np.full(len(values), -1)
        return self.table[np.where(np.isnan(values), -2, codes).astype(np.intp)]


type Basis = RampBasis | LookupBasis


def fit_bases(
    X: np.ndarray,
    labels: np.ndarray,
    counts: np.ndarray,
    level_counts: dict[int, int],
    bin_count: int,
    random_state: np.random.RandomState,
) -> list[Basis]:
    """Build the basis functions of every column that varies.

    Parameters
    ----------
    X : ndarray of shape (n_rows, n_columns)
        Numbers or level indices, with NaN for missing values.
    labels, counts : ndarray of shape (n_rows,)
        The class index and the multiplicity of each row.
    level_counts : dict
        The number of levels of each categorical column.
    bin_count : int
        The maximum number of bins of a numeric column.
    random_state : RandomState

    Returns
    -------
    list of RampBasis and LookupBasis
        In the order of their columns.
    """
    # Rare classes get more weight, and therefore narrower bins, than their frequency would give.
    weights = np.minimum(counts, 10)
    weights = weights / np.sqrt(np.bincount(labels, weights))[labels]
    numeric = [j for j in range(X.shape[1]) if j not in level_counts]
    multivalued_count = sum(len(np.unique(X[:: 1 + len(X) // 1000, j])) > 2 for j in numeric)
    bin_count = min(bin_count, max(1, _MAX_RAMPS // max(multivalued_count, 1)))
    bases: list[Basis | None] = []
    for column, values in enumerate(X.T):
        if column in level_counts:
            codes = np.nan_to_num(values, nan=level_counts[column]).astype(np.intp)
            bases += _fit_levels(column, codes, level_counts[column], labels, counts, random_state)
            continue
        present_mask = ~np.isnan(values)
        bases.append(_fit_ramps(column, values[present_mask], weights[present_mask], bin_count))
        if present_mask.any() and not present_mask.all():
            bases.append(LookupBasis(column, np.array([[1.0], [0.0]])))
    if not any(bases):
        raise InputError(
            "Every column of X is constant or an identifier. A metric needs a column that varies."
        )
    return [basis for basis in bases if basis]


def evaluate_bases(bases: list[Basis], X: np.ndarray, dtype: type = np.float64) -> np.ndarray:
    """Return the values of all basis functions, one row for each row of `X`."""
    return np.hstack([basis.evaluate(X[:, basis.column]) for basis in bases], dtype=dtype)


def _fit_ramps(
    column: int, values: np.ndarray, weights: np.ndarray, bin_count: int
) -> RampBasis | None:
    knots, inverse = np.unique(values, return_inverse=True)
    # A range of a few ULPs is rounding error.
    if len(knots) < 2 or knots[-1] / 2 - knots[0] / 2 <= np.spacing(np.abs(knots).max()):
        return None
    masses = np.bincount(inverse, weights) / weights.sum()
    ranks = np.cumsum(masses) - masses / 2

    def standardize(array: np.ndarray) -> np.ndarray:
        centered = array - masses @ array
        return centered / np.sqrt(masses @ centered**2)

    z_scores = standardize(knots / np.abs(knots).max())
    positions = (6 * np.tanh(z_scores / 6) + standardize(ranks)) / 2
    if len(knots) == 2:  # the distance between two values does not grow with their imbalance
        positions = 2 * (np.arange(2) - masses[1])
    # The bins are a compromise between equal widths, equal masses and equal numbers of values.
    cumulative_fractions = (
        (positions - positions[0]) / np.ptp(positions) + ranks + np.linspace(0, 1, len(knots))
    )
    cumulative_fractions /= 3

    def select_knots(interval_count: int) -> np.ndarray:
        if len(knots) <= interval_count + 1:
            return np.arange(len(knots))
        # The offset keeps rounding error from deciding ties, as in equally spaced values.
        inner = np.searchsorted(
            cumulative_fractions, np.arange(1, interval_count) / interval_count - 1e-7
        )
        return np.union1d([0, len(knots) - 1], np.minimum(inner, len(knots) - 1))

    edges = select_knots(bin_count)
    selected = np.union1d(edges, select_knots(_MAX_KNOTS))
    return RampBasis(column, knots[selected], positions[selected], np.unique(positions[edges]))


def _fit_levels(
    column: int,
    codes: np.ndarray,
    level_count: int,
    labels: np.ndarray,
    counts: np.ndarray,
    random_state: np.random.RandomState,
) -> list[Basis]:
    """Encode the levels of a column. Among many levels, those of one row count as unseen."""
    sizes = np.bincount(codes, minlength=level_count + 2)
    frequent_levels = np.flatnonzero(
        (sizes >= 2) | ((sizes > 0) & (level_count <= _MAX_INDICATORS))
    )
    if len(frequent_levels) == 0 or sizes.max() == len(codes):
        return []
    if len(frequent_levels) <= _MAX_INDICATORS:
        return [
            LookupBasis(column, (np.arange(len(sizes))[:, None] == frequent_levels).astype(float))
        ]
    # Random unit vectors are nearly orthogonal, like indicators, in far fewer dimensions.
    table = np.zeros((len(sizes), _CODE_LENGTH))
    table[frequent_levels] = random_state.choice([-1, 1], (len(frequent_levels), _CODE_LENGTH))
    effects = _estimate_level_effects(codes, labels, np.minimum(counts, 1), sizes)
    return [LookupBasis(column, np.column_stack([table / np.sqrt(_CODE_LENGTH), *effects]))]


def _estimate_level_effects(
    codes: np.ndarray, labels: np.ndarray, weights: np.ndarray, sizes: np.ndarray
) -> list[np.ndarray]:
    """Return shrunk log frequency ratios, for the classes where they hold more signal than noise.

    The sampling noise in a level's class frequency leaks the labels of its training rows.
    """
    totals = np.bincount(codes, weights, len(sizes))
    observed = sizes >= 2
    effects = []
    class_sizes = np.bincount(labels, weights)
    for label in np.argsort(class_sizes, stable=True)[: 1 if len(class_sizes) == 2 else None]:
        prior = class_sizes[label] / class_sizes.sum()
        excess = np.bincount(codes, weights * (labels == label), len(sizes)) - prior * totals
        dispersion = np.mean(excess[observed] ** 2 / totals[observed]) / (prior * (1 - prior))
        if dispersion >= 2 and class_sizes[label] >= observed.sum() / 2:
            pseudocount = totals[observed].mean() / (dispersion - 1)
            effect = observed * np.log1p(excess / (totals + pseudocount) / prior)
            effects.append(effect / effect[codes].std())
    return effects[:_MAX_FREQUENCY_FEATURES]
