"""Escape user-supplied text for each output format. Jinja2 escapes HTML."""

import re
import unicodedata

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MAX_LABEL_LENGTH = 64
_FORMULA_PREFIX = r"\s*[=+\-@]"
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
# An underscore inside a word is not Markdown syntax, so it needs no escape.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?= )")
_LATEX_REPLACEMENTS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{
        character: "{" + character + "}" for character in "[]*"
    },  # otherwise parsed as arguments of \\
    **{character: character for character in "±×–—…°µ·ßøØæÆœŒłŁ“”‘’"},  # noqa: RUF001
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "λ": r"$\lambda$",
}
_LATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def replace_control_characters(text: object) -> str:
    """Replace line breaks and terminal control characters with spaces."""
    return _CONTROL_CHARACTER.sub(" ", str(text))


def escape_markdown(text: object) -> str:
    """Escape text for a paragraph or a table cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", replace_control_characters(text))


def escape_latex(text: object) -> str:
    """Escape text for LaTeX."""
    composed = unicodedata.normalize("NFC", replace_control_characters(text))
    escaped = re.sub("[^A-Za-z0-9 .]", lambda match: _escape_latex_character(match[0]), composed)
    return re.sub("-(?=-)", "-{}", escaped)


def _escape_latex_character(character: str) -> str:
    if character in _LATEX_REPLACEMENTS:
        return _LATEX_REPLACEMENTS[character]
    base, *accents = list(unicodedata.normalize("NFD", character))
    if character < "\u0180" and base.isascii() and set(accents) <= set(_LATEX_ACCENTS):
        return character
    # pdfLaTeX fails on a character without a glyph, so it prints the code point instead.
    return rf"\ifdefined\Uchar {character}\else(U+{ord(character):04X})\fi{{}}"


def escape_plot_label(text: object) -> str:
    """Escape a label for matplotlib, which parses `$` and omits `_names` from legends."""
    label = replace_control_characters(text)
    if len(label) > _MAX_LABEL_LENGTH:  # longer labels collapse the constrained layout
        label = f"{label[: _MAX_LABEL_LENGTH // 2]}…{label[-_MAX_LABEL_LENGTH // 2 :]}"
    return re.sub("^_", "\u200b_", label.replace("$", r"\$"))


def escape_spreadsheet_cell(value: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(value, str) and re.match(_FORMULA_PREFIX, value)
    return f"'{value}" if is_formula and not _NUMBER.fullmatch(str(value)) else value


def unescape_spreadsheet_cell(text: str) -> str:
    """Invert `escape_spreadsheet_cell`."""
    return re.sub(f"^'(?={_FORMULA_PREFIX})", "", text)


def sanitize_file_stem(name: str) -> str:
    """Return `name` without path separators or characters that need shell quoting."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:100] or "unnamed"
