"""Unicode classes of characters, as patterns and as lookup tables for the kernels."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import regex

# Bodies of character classes, in the syntax that `regex`, Polars and DuckDB share.
PUNCTUATION = r"\p{P}\p{Cc}\^$|=+<>~`´"
TERMINAL_PUNCTUATION = r"\p{Sentence_Terminal}៖៙៚"

LETTER, DIGIT, SEPARATOR, CONTENT, IGNORED, DECIMAL_MARK = 1, 2, 4, 8, 16, 32
_KNOWN = 128

# Accents and optional pointing. The vowel and tone marks of other scripts spell the word.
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
}

# Filled in as characters turn up: a corpus uses few of the 1.1 million.
classes = np.zeros(0x110000, np.uint8)
folded = np.zeros(0x110000, np.uint32)


@dataclass(frozen=True)
class CodePoints:
    """Strings laid end to end; string i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray


def utf8(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Return the bytes of the strings, end to end, and each string's offset into them."""
    strings = strings.cast(pa.large_string())
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset :][: len(strings) + 1]
    values = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return values.copy(), offsets - offsets[0]


def code_points(strings: pa.Array) -> CodePoints:
    """Decode the strings, and make sure that `classes` and `folded` cover their characters."""
    data, byte_offsets = utf8(strings)
    values = np.frombuffer(data.tobytes().decode().encode("utf-32-le"), np.uint32)
    for point in np.unique(values[classes[values] == 0]).tolist():
        character = chr(point)
        folded[point] = ord(_fold(character))
        flags = (flag for flag, pattern in _CLASSES.items() if pattern.match(character))
        classes[point] = _KNOWN + sum(flags)
    starts = np.flatnonzero(data & 0xC0 != 0x80)
    return CodePoints(values, np.searchsorted(starts, byte_offsets))


def _fold(character: str) -> str:
    # Upper first, so that final and medial sigma, and dotted and dotless i, meet.
    upper = character.upper()
    lower = (upper if len(upper) == 1 else character).lower()
    bare = _CLASSES[IGNORED].sub("", unicodedata.normalize("NFD", lower))
    return (unicodedata.normalize("NFC", bare) or character)[0]
