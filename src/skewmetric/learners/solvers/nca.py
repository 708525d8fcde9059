"""The weighted objective of neighborhood components analysis."""

import numpy as np
from numba import njit

from skewmetric.learners.numerics.compilation import compile_kernel
from skewmetric.learners.numerics.pairwise import compute_pair_scatter, group_strips
from skewmetric.learners.numerics.parallel import map_tiles, multiply_matrices

_FLOATS_PER_STRIP = 80_000
# A neighbor exp(25) times less likely than the nearest changes at most the eleventh digit.
_MIN_LOGIT = -25.0
# If more than one in this many weights is nonzero, a matrix product is faster than a loop.
_DENSE_ROW_RATIO = 6


def compute_nca_loss(
    components: np.ndarray, X: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, np.ndarray]:
    """Compute ``sum_i weights[i] * (1 - p_i)`` and its gradient.

    Sample i selects another sample j with probability proportional to
    ``exp(-||L x_i - L x_j||^2)``, and p_i is the probability that j has the same class.

    Parameters
    ----------
    components : ndarray of shape (n_components, n_features)
        The map L.
    X : ndarray of shape (n_samples, n_features)
    labels : ndarray of shape (n_samples,)
        Class indices in ascending order.
    weights : ndarray of shape (n_samples,), optional

    Returns
    -------
    loss : float
    gradient : ndarray of shape (n_components, n_features)
    """
    n_rows, X = len(X), np.ascontiguousarray(X)
    row_weights = np.ones(n_rows) if weights is None else np.asarray(weights, dtype=np.float64)
    X_transformed = multiply_matrices(X, components.T)
    doubled = np.ascontiguousarray(2 * X_transformed.T)
    # A row's squared norm shifts all its logits equally, so it cancels in the softmax.
    bias = -np.einsum("ij,ij->i", X_transformed, X_transformed)
    class_offsets = np.searchsorted(labels, np.arange(labels[-1] + 2))
    weighted_sums = np.zeros(X.shape)
    height = min(n_rows, max(32, X.shape[1] // 4, _FLOATS_PER_STRIP // n_rows))

    def process_strips(strips: list[slice]) -> tuple[float, np.ndarray]:
        task_loss, degrees = 0.0, np.zeros(n_rows)
        buffer, dense_rows = np.empty((height, n_rows)), np.empty(height, np.intp)
        for rows in strips:
            tile = np.matmul(X_transformed[rows], doubled, out=buffer[: rows.stop - rows.start])
            strip_loss, count = _compute_pair_weights(
                tile,
                rows.start,
                bias,
                labels,
                class_offsets,
                row_weights,
                X,
                degrees,
                weighted_sums,
                dense_rows,
            )
            task_loss += strip_loss
            if count:
                weighted_sums[dense_rows[:count]] = tile[:count] @ X
        return task_loss, degrees

    loss, degrees = 0.0, np.zeros(n_rows)
    for task_loss, column_sums in map_tiles(process_strips, group_strips(n_rows, n_rows, height)):
        loss += task_loss
        degrees += column_sums  # each row of weights sums to zero
    return loss, 2 * components @ compute_pair_scatter(X, degrees, weighted_sums)


@compile_kernel(fastmath=True, error_model="numpy")
def _compute_pair_weights(
    tile: np.ndarray,
    first_row: int,
    bias: np.ndarray,
    labels: np.ndarray,
    class_offsets: np.ndarray,
    weights: np.ndarray,
    X: np.ndarray,
    column_sums: np.ndarray,
    weighted_sums: np.ndarray,
    dense_rows: np.ndarray,
) -> tuple[float, int]:
    """Convert a strip of inner products to pair weights w; return its loss and dense row count.

    Rows with sparse weights get their row of `weighted_sums` = w X here. The others are listed in
    `dense_rows`, and their weights are moved to the top of `tile` for one matrix product.
    """
    n_rows = len(X)
    neighbor_indices, values = np.empty(n_rows, np.uint32), np.empty(n_rows)
    loss, n_dense = 0.0, 0
    for offset in range(len(tile)):
        i = first_row + offset
        row, low, high = tile[offset], class_offsets[labels[i]], class_offsets[labels[i] + 1]
        row[i] = -1e300
        max_logit = -1e300
        for j in range(n_rows):
            row[j] += bias[j]
            max_logit = row[j] if row[j] > max_logit else max_logit
        min_logit, count = max_logit + _MIN_LOGIT, 0
        for j in range(n_rows):
            count += row[j] >= min_logit

        if count > n_rows // _DENSE_ROW_RATIO:
            loss += _differentiate_softmax(row, max_logit, low, high, weights[i])
            output_row = tile[n_dense]
            for j in range(n_rows):
                column_sums[j] += row[j]
            for j in range(n_rows if n_dense < offset else 0):
                output_row[j] = row[j]
            dense_rows[n_dense] = i
            n_dense += 1
            continue

        position = np.uint32(0)
        for j in range(n_rows):
            neighbor_indices[position] = j
            position = np.uint32(position + (row[j] >= min_logit))
        class_start, class_stop = 0, 0
        for slot in range(count):
            values[slot] = row[neighbor_indices[slot]]
            class_start += neighbor_indices[slot] < low
            class_stop += neighbor_indices[slot] < high
        loss += _differentiate_softmax(
            values[:count], max_logit, class_start, class_stop, weights[i]
        )
        weighted_sum = weighted_sums[i]
        for slot in range(count):
            value, neighbor = values[slot], X[neighbor_indices[slot]]
            column_sums[neighbor_indices[slot]] += value
            for k in range(len(weighted_sum)):
                weighted_sum[k] += value * neighbor[k]
    return loss, n_dense


# If not inlined, it is vectorized differently when compiled and when loaded from the cache.
@njit(fastmath=True, inline="always")
def _differentiate_softmax(
    values: np.ndarray, max_logit: float, low: int, high: int, weight: float
) -> float:
    """Replace a row's logits by the loss's derivatives in squared distance; return the loss.

    The logits from index `low` to `high` belong to the row's class.
    """
    total, probability = 0.0, 0.0
    for j in range(len(values)):
        shifted = values[j] - max_logit
        # exp(x) as exp(x / 256) ** 256 by Taylor's series, to 11 digits: unlike a call to the
        # C library, this compiles to vector instructions.
        x = (shifted if shifted > _MIN_LOGIT else _MIN_LOGIT) * (1 / 256)
        value = 1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * (1 / 40320)))
        value = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * value))))
        for _ in range(8):
            value *= value
        value = value if shifted > _MIN_LOGIT else 0.0
        values[j] = value
        total += value
        probability += value if (j >= low) & (j < high) else 0.0
    probability /= total
    same_class_factor, other_class_factor = (
        weight * (1 - probability) / total,
        -weight * probability / total,
    )
    for j in range(len(values)):
        values[j] *= same_class_factor if (j >= low) & (j < high) else other_class_factor
    return weight * (1 - probability)
