"""Text that was decoded with the wrong encoding: what ftfy can repair, and what nothing can."""

import re
from collections.abc import Sequence
from itertools import compress

import ftfy
import pyarrow as pa
from ftfy.badness import BADNESS_RE

from fineduck.udfs.runtime.rows import rows_where

# What ftfy takes for a sign of a wrong encoding. Its pattern is verbose, which Arrow cannot read
# and Polars reads differently inside brackets, so its layout and comments are taken out.
SUSPECT = re.sub(r"(\[[^]]*\])|[ \n]|#.*", r"\1", BADNESS_RE.pattern)
# A first, looser test for Arrow. Its \s and \w are ASCII only, so any character stands in for them.
MAY_BE_SUSPECT = re.sub(r"\\[sw]", "(?s:.)", SUSPECT)
# What other scripts become when read as Latin-1. No language has long runs of these characters.
NONSENSE = "\x80-\x9f¡-ÿŒœŠšŸŽžƒˆ˜‚„†‡‰‹›€™"


def _matching(texts: Sequence[str], pattern: str) -> list[int]:
    if all(map(str.isascii, texts)):
        return []
    return rows_where(pa.array(texts, pa.large_string()), pattern)


def suspects(texts: Sequence[str]) -> list[int]:
    """Return the indices of the texts that may need a repair."""
    if not (rows := _matching(texts, MAY_BE_SUSPECT)):
        return []
    import polars as pl

    return list(compress(rows, pl.Series([texts[at] for at in rows]).str.contains(SUSPECT)))


def repair(text: str) -> str:
    """Repair each line alone, since a page may be pieced together from several encodings."""
    lines = text.split("\n")
    return "\n".join(line if line.isascii() else ftfy.fix_encoding(line) for line in lines)


def damaged(texts: Sequence[str]) -> list[int]:
    """Return the indices of the texts that may have lost letters, or hold nonsense."""
    return _matching(texts, rf"\x{{fffd}}|[{NONSENSE}]{{5}}")
