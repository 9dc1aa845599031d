"""Text that was decoded with the wrong encoding: what ftfy can repair, and what nothing can."""

from collections.abc import Sequence
from itertools import compress

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.edits.badness import MAY_BE_SUSPECT, SUSPECT

# Other scripts read as Latin-1. No language has long runs of these accented letters and signs.
NONSENSE = "\x80-\x9f¡-ÿŒœŠšŸŽžƒˆ˜‚„†‡‰‹›€™"


def _matching(texts: Sequence[str], pattern: str) -> list[int]:
    """With Arrow, so that clean texts load neither Polars nor ftfy."""
    if all(map(str.isascii, texts)):
        return []
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern)
    return list(pc.indices_nonzero(found).to_pylist())


def suspects(texts: Sequence[str]) -> list[int]:
    """Return the places of the texts that may need a repair."""
    if not (places := _matching(texts, MAY_BE_SUSPECT)):
        return []
    import polars as pl

    return list(compress(places, pl.Series([texts[at] for at in places]).str.contains(SUSPECT)))


def repair(text: str) -> str:
    """Line by line, since a page may be pieced together from several encodings."""
    import ftfy

    lines = text.split("\n")
    return "\n".join(line if line.isascii() else ftfy.fix_encoding(line) for line in lines)


def damaged(texts: Sequence[str]) -> list[int]:
    """Return the places of the texts that may have lost letters, or hold nonsense."""
    return _matching(texts, rf"\x{{fffd}}|[{NONSENSE}]{{5}}")
