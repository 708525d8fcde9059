"""Per-class sampling of rows and pairs, which never omits a rare class."""

import numpy as np
from sklearn.utils import check_random_state

Seed = int | np.random.RandomState | None

MAX_ROWS = 10_000


def subsample_classes(
    labels: np.ndarray, max_rows: int | None, random_state: Seed
) -> tuple[np.ndarray, np.ndarray]:
    """Undersample the largest classes to a total of `max_rows` rows.

    Parameters
    ----------
    labels : ndarray of shape (n_samples,)
        Class indices. Each class retains up to two rows regardless of `max_rows`.
    max_rows : int or None
        None disables subsampling.
    random_state : int, RandomState or None

    Returns
    -------
    row_indices, sample_weight : ndarray of shape (n_selected,)
        Sorted indices and their inverse sampling probabilities.
    """
    if max_rows is None or len(labels) <= max_rows:
        return np.arange(len(labels)), np.ones(len(labels))
    class_sizes = np.bincount(labels)
    sorted_sizes = np.sort(class_sizes)
    # If the i smallest classes are retained in full, the others divide the remainder equally.
    candidate_quotas = (max_rows - np.cumsum(sorted_sizes) + sorted_sizes) // np.arange(
        len(class_sizes), 0, -1
    )
    quota = max(2, candidate_quotas.max())
    shuffled = check_random_state(random_state).permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    index_in_class = np.arange(len(labels)) - np.repeat(
        np.cumsum(class_sizes) - class_sizes, class_sizes
    )
    row_indices = np.sort(by_class[index_in_class < quota])
    return row_indices, np.maximum(class_sizes / quota, 1.0)[labels[row_indices]]


def sample_pairs(
    labels: np.ndarray, n_pairs: int, rng: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Sample same-class and different-class pairs, equally many per class.

    Parameters
    ----------
    labels : ndarray of shape (n_samples,)
        Class indices in ascending order.
    n_pairs : int
        Number of draws of each kind. Duplicate pairs are dropped.
    rng : RandomState

    Returns
    -------
    similar, dissimilar : ndarray of shape (n_distinct_pairs, 2)
        Row indices.
    """
    class_sizes = np.bincount(labels)
    class_starts = np.cumsum(class_sizes) - class_sizes

    def cycle_classes(classes: np.ndarray) -> np.ndarray:
        return np.resize(rng.permutation(classes), n_pairs if len(classes) else 0)

    def sample_below(upper_bounds: np.ndarray) -> np.ndarray:
        return (rng.random_sample(len(upper_bounds)) * upper_bounds).astype(np.intp)

    def deduplicate_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        codes = sort_unique(np.minimum(first, second) * len(labels) + np.maximum(first, second))
        return np.column_stack(np.divmod(codes, len(labels)))

    anchor_classes = cycle_classes(np.flatnonzero(class_sizes > 1))
    first = sample_below(class_sizes[anchor_classes])
    second = (first + 1 + sample_below(class_sizes[anchor_classes] - 1)) % class_sizes[
        anchor_classes
    ]
    similar = deduplicate_pairs(
        class_starts[anchor_classes] + first, class_starts[anchor_classes] + second
    )

    anchor_classes = cycle_classes(np.arange(len(class_sizes)))
    other_classes = (
        anchor_classes + 1 + sample_below(np.full(n_pairs, len(class_sizes) - 1))
    ) % len(class_sizes)
    return similar, deduplicate_pairs(
        class_starts[anchor_classes] + sample_below(class_sizes[anchor_classes]),
        class_starts[other_classes] + sample_below(class_sizes[other_classes]),
    )


def sort_unique(codes: np.ndarray) -> np.ndarray:
    """Return the sorted distinct non-negative `codes`. Sorting is faster than `np.unique`."""
    codes = np.sort(codes)
    return codes[np.diff(codes, prepend=-1) > 0]
