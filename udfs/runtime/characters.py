"""Unicode classes of characters, as patterns and as lookup tables for the kernels."""

import unicodedata

import numpy as np
import polars as pl
import pyarrow as pa
import regex

from fineduck.udfs.runtime.points import CodePoints, decoded

# Bodies of character classes, in the syntax that `regex`, Polars and DuckDB share.
PUNCTUATION = r"\p{P}\p{Cc}\^$|=+<>~`´"
TERMINAL_PUNCTUATION = r"\p{Sentence_Terminal}៖៙៚"
SPELLING_LETTERS = r"\p{Lu}\p{Ll}\p{Lo}\p{Mn}\p{Mc}"

LETTER, DIGIT, SEPARATOR, CONTENT, IGNORED, DECIMAL_MARK, COMPOSING, COMBINING = (
    1 << bit for bit in range(8)
)
SPACE, BLANK, TERMINAL, JOINT, PART_LETTER, SPELLING, SIGN, SMALL, CAPITAL, CASELESS = (
    1 << bit for bit in range(8, 18)
)
ZERO_WIDTH_SPACE, _KNOWN = 1 << 18, 1 << 19

# Accents, and the optional vowel points of Hebrew and Arabic. The vowel and tone marks of other
# scripts are part of a word's spelling, so they are not listed.
_ACCENT = (
    r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe2f]"
    r"|(?=\p{Mn})[\u0483-\u0489\u0591-\u074a]"
)
_CLASSES = {
    LETTER: regex.compile(r"\p{L}"),
    DIGIT: regex.compile(r"\p{Nd}"),
    SEPARATOR: regex.compile(rf"[{PUNCTUATION}\s\u200b]"),
    CONTENT: regex.compile(f"[^{PUNCTUATION}]"),
    IGNORED: regex.compile(rf"{_ACCENT}|(?!\u200b)[\p{{Cf}}\u0640]"),
    DECIMAL_MARK: regex.compile("[.,،٫٬]"),
    COMPOSING: regex.compile(r"[\P{NFC_QC=Y}\p{Cn}]"),
    COMBINING: regex.compile(r"\P{ccc=0}"),
    ZERO_WIDTH_SPACE: regex.compile(r"\u200b"),
}
# Polars and `regex` may follow different versions of Unicode, so moving a class from one table
# to the other could change stored signals.
_POLARS_CLASSES = {
    SPACE: r"\s",
    BLANK: r"\s\x1c-\x1f",
    TERMINAL: TERMINAL_PUNCTUATION,
    JOINT: PUNCTUATION,
    PART_LETTER: r"\p{L}",
    SPELLING: SPELLING_LETTERS,
    SIGN: r"\p{P}\p{S}",
    SMALL: r"\p{Ll}",
    CAPITAL: r"\p{Lu}",
    CASELESS: r"\p{Lo}",
}

# For each code point, its class flags and its form in lower case without accents. Both are filled
# in as characters occur, since a corpus uses few of the 1.1 million.
classes = np.zeros(0x110000, np.uint32)
folded = np.zeros(0x110000, np.uint32)


def code_points(strings: pa.Array) -> CodePoints:
    """Decode the strings, and make sure that `classes` and `folded` cover their characters."""
    points = decoded(strings)
    if new := points.missing_from(classes):
        _classify(new)
    return points


def composed(strings: pa.Array, points: CodePoints) -> pa.Array:
    """Return the strings in NFC. Only those whose `points` show that they may change are normalized."""
    anywhere, side_by_side = points.flags(classes)
    (rows,) = np.nonzero(anywhere & COMPOSING | side_by_side & COMBINING)
    if not len(rows):
        return strings
    series = pl.Series(strings)
    before = series.gather(rows)
    after = before.str.normalize("NFC")
    return strings if after.equals(before) else series.scatter(rows, after).to_arrow()


def _classify(points: list[int]) -> None:
    text = "".join(map(chr, points))
    flags = dict.fromkeys(text, _KNOWN)
    members = pl.DataFrame({"text": [text]}).select(
        pl.col("text").str.extract_all(f"[{body}]+").alias(str(flag))
        for flag, body in _POLARS_CLASSES.items()
    )
    found = dict(zip(_POLARS_CLASSES, members.row(0), strict=True))
    found |= {flag: pattern.findall(text) for flag, pattern in _CLASSES.items()}
    for flag, runs in found.items():
        for character in "".join(runs):
            flags[character] |= flag
    folded[points] = [ord(_fold(character)) for character in text]
    classes[points] = list(flags.values())


def _fold(character: str) -> str:
    # Through upper case, so that both forms of sigma, and dotted and dotless i, become the same.
    upper = character.upper()
    lower = (upper if len(upper) == 1 else character).lower()
    bare = _CLASSES[IGNORED].sub("", unicodedata.normalize("NFD", lower))
    return (unicodedata.normalize("NFC", bare) or character)[0]
