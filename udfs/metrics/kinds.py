"""The kinds of character that sentences and capitals are told by, as flags in a table."""

import numpy as np
import pyarrow as pa
import regex

from fineduck.udfs.runtime.characters import TERMINAL_PUNCTUATION, code_points
from fineduck.udfs.runtime.points import CodePoints

(
    _KNOWN, BLANK, LETTER, UPPER, LOWER, DIGIT, DENSE, UNSPACED,
    STOP, FULL_STOP, CLOSER, PAUSE, BAR, INDIC, ARMENIAN, CODE, SPELLS, SPARE,
) = (1 << bit for bit in range(18))  # fmt: skip
_PATTERNS = {
    BLANK: r"[\s\p{Cc}\u200b\ufeff]",
    LETTER: r"[\p{L}\p{M}]",
    # Cherokee's ordinary letters are capitals to Unicode, and Georgian's are small ones.
    UPPER: r"(?!\p{Cherokee})[\p{Lu}\p{Lt}]",
    LOWER: r"(?!\p{Georgian})\p{Ll}",
    DIGIT: r"\p{N}",
    DENSE: r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Ethiopic}\p{Yi}]",
    UNSPACED: r"\p{Line_Break=SA}",
    # Unicode's list lacks the ellipsis, and the stops of Tibetan and of Ethiopic as it is often typed.
    STOP: f"[{TERMINAL_PUNCTUATION}…།-༒༔፡\u037e]",
    # These need no space after them.
    FULL_STOP: "[。！？｡።]",
    CLOSER: r"[\p{Pe}\p{Pf}\p{Pi}\"'*\p{Cf}\p{So}\p{Sk}\ufe0f]",
    PAUSE: rf"(?![{TERMINAL_PUNCTUATION}།-༒༔፡\u037e])\p{{Terminal_Punctuation}}",
    BAR: r"\|",
    CODE: "[{}=`]",
    # In Indic scripts a bar is often typed for the danda, and in Armenian a colon for the full stop.
    INDIC: r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]",
    ARMENIAN: r"\p{Armenian}",
    # After a letter these belong to the spelling: dividers of words or syllables, glottal stops, tones.
    SPELLS: r"[་༌፡᛫·⸱'’‘´\p{Cf}\p{No}\p{Sk}]",
    # A text may use one of these as its stop. The others end prices, links and clauses.
    SPARE: r"(?![,،，、%>&#])[\p{Po}\p{Pd}\p{Sm}\p{No}]",
}

table = np.zeros(0x110000, np.uint32)


def classified(texts: pa.Array) -> CodePoints:
    """Decode the texts, and make sure that `table` covers their characters."""
    points = code_points(texts)
    for point in points.missing_from(table):
        flags = (flag for flag, pattern in _PATTERNS.items() if regex.match(pattern, chr(point)))
        table[point] = _KNOWN + sum(flags)
    return points
