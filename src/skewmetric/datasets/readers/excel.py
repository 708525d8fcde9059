"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from skewmetric.datasets import limits
from skewmetric.datasets.inference.names import resolve_names
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.datasets.readers.archives import open_zip
from skewmetric.datasets.readers.header import extract_table, find_header
from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.errors import InputError, format_parameter
from skewmetric.text import format_list

_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_SHARED_STRING = re.compile(rb't="s"[^>]*><v>(\d+)<')
_ODS_ROW_SPAN = re.compile(rb'table:number-rows-spanned="(?!1")')


def read_workbook(path: Path, options: ReaderOptions, feature_names: Sequence[str]) -> ParsedTable:
    """Read the selected sheet, or the only visible one that holds a table."""
    if is_zipfile(path):
        _check_archive(path)
    has_merges = path.suffix.lower() != ".ods"
    with CalamineWorkbook.from_path(path) as workbook:
        names = resolve_names("sheet", options.sheet, workbook.sheet_names) or [
            sheet.name
            for sheet in workbook.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
        sheets, sizes = {}, {}
        for name in names:
            sheets[name] = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
            sizes[name] = sheets[name].height * sheets[name].width
            limits.SHEET_CELLS.check(sum(sizes.values()), path)
        sheet_count = len(workbook.sheet_names)
    names = [name for name in names if sizes[name] > max(sizes.values()) / 20]
    if not names:
        raise InputError(f"{path} holds no table.")
    if len(names) > 1:
        raise InputError(
            f"{path} has several sheets of data: {format_list(names)}. "
            f"Select one with {format_parameter('sheet')}."
        )
    sheet = sheets[names[0]]
    cells, origin = np.array(sheet.to_python(), dtype=object), np.array(sheet.start)
    lines = pd.RangeIndex(len(cells)) + origin[0] + 1
    ranges = [np.array(r) - origin for r in sheet.merged_cell_ranges] if has_merges else []
    ranges = [r for r in ranges if (r[0] >= 0).all() and (r[0] < cells.shape).all()]
    for (top, left), (bottom, _) in ranges:
        cells[top : bottom + 1, left] = cells[top, left]
    header = find_header(pd.DataFrame(cells, lines, dtype=object), options.header, feature_names)
    # Titles, headers and captions are merged horizontally too, but belong to no further column.
    for (top, left), (bottom, right) in ranges:
        if lines[top] > header and np.count_nonzero(cells[top] != "") > 1:
            cells[top : bottom + 1, left : right + 1] = cells[top, left]
    is_inferred = options.header is None and not feature_names
    table = extract_table(pd.DataFrame(cells, lines, dtype=object), header, is_inferred)
    if sheet_count > 1:
        table.notes.insert(0, f"Read the sheet {sheet.name!r}.")
    return table


def _check_archive(path: Path) -> None:
    """Check what Calamine would allocate, which can far exceed the uncompressed size.

    It allocates a sheet's whole rectangle, and copies a shared string into every cell that uses
    it. Reading each member to its end also verifies its declared size.
    """
    with open_zip(path) as archive:
        members = archive.namelist()
        shared = next((name for name in members if name.endswith("sharedStrings.xml")), None)
        lengths = _measure_shared_strings(archive, shared) if shared else np.zeros(1)
        cell_count = text_bytes = 0
        for member in members:
            for block in _read_blocks(archive, member):
                if match := _DIMENSION.search(block, 0, 4096):
                    width = reduce(lambda total, letter: 26 * total + letter - 64, match[1], 0)
                    limits.SHEET_CELLS.check(width * int(match[2]), path)
                if _ODS_ROW_SPAN.search(block):  # Calamine does not report these ranges
                    raise InputError(f"{path} has vertically merged cells. Save it as .xlsx.")
                cell_count += block.count(b"</c>")
                indices = np.array(_SHARED_STRING.findall(block), dtype=int)
                text_bytes += int(lengths.take(indices, mode="clip").sum())
                limits.SHEET_CELLS.check(cell_count, path)
                limits.UNPACKED_BYTES.check(text_bytes, path)


def _measure_shared_strings(archive: ZipFile, member: str) -> np.ndarray:
    lengths = [0]
    for block in _read_blocks(archive, member):
        first, *others = map(len, block.split(b"</si>"))
        lengths[-1] += first
        lengths += others
        limits.SHEET_CELLS.check(len(lengths), archive.filename)
    return np.array(lengths)


def _read_blocks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """Yield a member's XML in blocks that end with a complete tag."""
    with archive.open(member) as content:
        remainder = b""
        while block := content.read(2**22):
            end = block.rfind(b">") + 1 or len(block)
            yield remainder + block[:end]
            remainder = block[end:]
