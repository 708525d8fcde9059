"""Parse formatted numbers: 1,234.5, 1.234,5, (40), 7 %, R$ 12, $3 M, 28 kg, 1:30:00."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_SPACE = "\\s\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_GROUPING = f"{_SPACE}'\N{RIGHT SINGLE QUOTATION MARK}"
_MINUS = "\\-\N{MINUS SIGN}\N{EN DASH}"
_CURRENCY_CODES = (
    "AED|ARS|AUD|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|JPY|KES|KRW|MXN"
    r"|MYR|NGN|NOK|NZD|PHP|PKR|PLN|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR"
    r"|(?:Rs|Rp|RM|kr|Kr|Fr|zł|Kč|Ft)\.?"
)
_CURRENCY = rf"[A-Z]{{0,3}}[$¢-¥฿₠-₿]|{_CURRENCY_CODES}"
# Arrow compiles a pattern on every call, which is slow with a Unicode class such as \pL.
_LETTER = r"a-z°µ\x{C0}-\x{D6}\x{D8}-\x{1FFF}\x{3040}-\x{9FFF}"
_WORD = rf"[A-Z{_LETTER}][A-Z{_LETTER}/.²³]*"
# A single capital letter directly after digits is usually part of a code, as in seat 12A.
_SUFFIX = (
    rf"[{_SPACE}]*(?:%|(?:{_WORD} ?)?(?:{_CURRENCY})(?:/{_WORD})?)"
    rf"|[{_SPACE}]+(?:sq\.? )?{_WORD}[23]?|[{_LETTER}KMBLVW]|{_WORD}[A-Za-z²³]"
)
_MAGNITUDES = {"k": 1e3, "thousand": 1e3, "b": 1e9, "bn": 1e9, "billion": 1e9, "t": 1e12}
_MAGNITUDES |= dict.fromkeys(("m", "mm", "mn", "mio", "million"), 1e6) | {"trillion": 1e12}
_DURATION = r"^(?P<sign>-?)(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?$"
DURATION_UNITS = ("h:mm", "h:mm:ss")


def _build_pattern(mark: str) -> str:
    other = "," if mark == "." else "."
    grouped = (
        rf"[1-9]\d{{0,2}}(?:(?:[{other}{_GROUPING}]\d{{3}})+|(?:[{other}]\d\d)+[{other}]\d{{3}})"
    )
    digits = rf"(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    # Spreadsheets mark a number that is stored as text with a leading apostrophe.
    return (
        rf"^'?(?P<outer>[(+{_MINUS}]?)[{_SPACE}]*(?P<prefix>{_CURRENCY}|%|)[{_SPACE}]*"
        rf"(?P<inner>[(+{_MINUS}]?)(?P<digits>{digits}|(?i:inf|infinity))"
        rf"(?P<suffix>{_SUFFIX}|)(?P<end>[)-]?)$"
    )


_PATTERNS = {mark: _build_pattern(mark) for mark in ".,"}


def match_pattern(text: pa.Array, pattern: str) -> np.ndarray:
    """Return a mask of the cells that contain the regular expression `pattern`."""
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def find_decimal_marks(text: pa.Array) -> set[str]:
    """Return the marks that some cell requires. 1.5 requires the point; 1.500 and 15 neither."""
    point, comma = (match_pattern(text, _PATTERNS[mark]) for mark in ".,")
    return {mark for mark, mask in ((".", point & ~comma), (",", comma & ~point)) if mask.any()}


def is_currency(unit: str) -> bool:
    """Return True if `unit` is a currency symbol or code."""
    has_symbol = bool(unit) and unicodedata.category(unit[-1]) == "Sc"
    return has_symbol or bool(re.fullmatch(_CURRENCY_CODES, unit))


def parse_any_numbers(text: pa.Array) -> np.ndarray:
    """Parse each cell with whichever decimal mark fits it. Other cells are NaN."""
    point, comma = (parse_numbers(text, mark)[0] for mark in ".,")
    return np.where(np.isnan(point), comma, point)


def parse_numbers(text: pa.Array, mark: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Parse cells with the decimal `mark`.

    Returns
    -------
    values : ndarray of float
        NaN where a cell is not a number. Percentages are fractions, and durations seconds.
    units : ndarray of str
        Each cell's unit, or "".
    has_magnitude : ndarray of bool
        True for amounts such as $3 M.
    """
    if (is_fullwidth := match_pattern(text, r"[\x{FF10}-\x{FF19}]")).any():
        text = pc.if_else(is_fullwidth, pc.utf8_normalize(text, "NFKC"), text)
    outer, prefix, inner, digits, suffix, end = pc.extract_regex(text, _PATTERNS[mark]).flatten()
    bare = pc.replace_substring_regex(digits, rf"[{',' if mark == '.' else '.'}{_GROUPING}]", "")
    values = _cast_to_float(pc.replace_substring(bare, mark, "."))
    separator = pa.scalar("|", text.type)
    signs = pc.binary_join_element_wise(outer, inner, separator, end, pa.scalar("", text.type))
    is_negative = match_pattern(signs, rf"^([{_MINUS}]\||\(\|\))$")
    # A trailing minus is a sign only after decimals, as in accounting exports: 4- is a grade.
    is_negative |= match_pattern(signs, r"^\|-$") & match_pattern(digits, rf"[{mark}]\d")
    values = np.select([is_negative, match_pattern(signs, r"^\+?\|$")], [-values, values], np.nan)

    affixes = pc.binary_join_element_wise(prefix, suffix, separator).fill_null("|")
    affixes = affixes.dictionary_encode()
    parsed = [_parse_unit(*affix.split("|")) for affix in affixes.dictionary.to_pylist()]
    codes = affixes.indices.to_numpy()
    units = np.array([unit for unit, _ in parsed], object)[codes]
    scales = np.array([scale for _, scale in parsed], float)[codes]
    values = values * scales / np.where(units == "%", 100, 1)

    if (is_duration := match_pattern(text, _DURATION)).any():
        sign, hours, minutes, seconds = pc.extract_regex(text, _DURATION).flatten()
        has_seconds = match_pattern(seconds, ".")
        total = 3600 * _cast_to_float(hours) + 60 * _cast_to_float(minutes)
        total += np.nan_to_num(_cast_to_float(pc.if_else(has_seconds, seconds, None)))
        values = np.where(is_duration, np.where(match_pattern(sign, "-"), -total, total), values)
        units = np.where(is_duration, np.take(DURATION_UNITS, has_seconds.astype(int)), units)
    return values, units, scales > 1


def _cast_to_float(text: pa.Array) -> np.ndarray:
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _parse_unit(prefix: str, suffix: str) -> tuple[str, float]:
    """Return the unit and the multiplier. Without a currency, M or K can be a unit itself."""
    if suffix in ("st", "nd", "rd", "th"):
        return "", np.nan
    words = [*filter(None, [prefix]), *re.findall(r"[^\s€$£]+|[€$£]", suffix)]
    for currency, magnitude in (words, words[::-1]) if len(words) == 2 else ():
        if is_currency(currency) and (scale := _MAGNITUDES.get(magnitude.lower().rstrip("."))):
            return currency, scale
    unit = " ".join(words)
    is_word = unit.isalpha() and len(unit) > 2 and not is_currency(unit)
    return (unit.lower().removesuffix("s") if is_word and unit[1:].islower() else unit), 1
