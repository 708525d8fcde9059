"""Find totals, averages and footnotes by their values, whatever their caption."""

import numpy as np

from skewmetric.datasets.dataset import Notation
from skewmetric.datasets.inference.parsing import TableParser, find_empty_rows
from skewmetric.errors import InputError, format_parameter

_MAX_FOOTER_ROWS = 6
_MAX_COLUMNS = 30
_MAX_BLOCK_ROWS = 20_000
_TOLERANCE = 2e-3  # a total can be computed from unrounded values


def find_summary_rows(
    parser: TableParser, target: str, names: list[str], is_categorical: bool
) -> np.ndarray:
    """Return a mask of the rows that summarize others, judged by the columns in `names`."""
    row_count = len(parser.frame)
    is_summary = np.zeros(row_count, bool)
    columns = [parser.parse_numbers(name, Notation()) for name in names[:_MAX_COLUMNS]]
    columns = [c for c in columns if np.isfinite(c.values).sum() > c.is_text.sum()]
    if row_count < 2 * _MAX_FOOTER_ROWS:
        return is_summary
    values = np.reshape([c.values for c in columns], (len(columns), row_count)).T
    values = np.where(np.isinf(values), np.nan, values)
    codes, _ = parser.parse_categories(target, Notation())
    is_unique_label = (np.bincount(codes + 1)[codes + 1] == 1) & (codes >= 0) & (not is_categorical)

    is_summary[_find_subtotals(values)] = True
    body = values[1:-_MAX_FOOTER_ROWS][~is_summary[1:-_MAX_FOOTER_ROWS]]
    maximums = np.fmax.reduce(abs(body), initial=0)
    for row in [*range(row_count - _MAX_FOOTER_ROWS, row_count), 0]:
        is_present = ~np.isnan(values[row])
        cells = values[row, is_present]
        is_extreme, is_outlier = (abs(cells) > factor * maximums[is_present] for factor in (1, 3))
        if is_summary[row] or not (is_extreme.any() or is_unique_label[row]):
            continue
        summarized = slice(0, row) if row else slice(1, None)
        others = np.ma.masked_invalid(values[summarized][~is_summary[summarized]][:, is_present])
        is_sum = np.isclose(cells, others.sum(axis=0).filled(np.nan), _TOLERANCE) & is_extreme
        is_mean = np.ma.filled(abs(cells - others.mean(axis=0)) <= others.std(axis=0) / 20, False)
        if (is_sum.sum() > 1 or (is_sum & is_outlier).any()) and np.mean(is_sum | is_mean) >= 0.5:
            is_summary[row] = True
        elif row and is_unique_label[row]:
            is_footer = is_summary[row - 1] or row == row_count - 1
            has_caption = any(column.is_text[row] for column in columns)
            is_footnote = find_empty_rows(parser.frame.iloc[[row]].drop(columns=target))[0]
            is_average = len(cells) > 1 and is_mean.all()
            is_summary[row] = is_average or (is_footer and (has_caption or is_footnote))
            if not is_summary[row] and is_footer and is_outlier.sum() > len(cells) / 2:
                raise InputError(
                    f"{parser.format_cell(target, row)}, which is in no other row, and that row's "
                    "numbers are far larger than the rest. Remove the row if it is a total, or "
                    f"else list the column in {format_parameter('categorical')}."
                )
    return is_summary


def _find_subtotals(values: np.ndarray) -> list[int]:
    """Return the rows that each sum the block above them, if such blocks cover the table."""
    rows: list[int] = []
    while (start := rows[-1] + 1 if rows else 0) < len(values) - 2:
        block = values[start : start + _MAX_BLOCK_ROWS]
        sums, cells = np.nancumsum(block[:-1], axis=0)[1:], block[2:]
        is_equal = np.isclose(cells, sums, _TOLERANCE)
        is_match = (is_equal | np.isnan(cells)).all(axis=1) & ((is_equal & (cells != 0)).sum(1) > 1)
        if not is_match.any():
            break
        rows.append(start + 2 + int(is_match.argmax()))
    return rows if len(rows) > 1 and rows[-1] >= len(values) - _MAX_FOOTER_ROWS else []
