"""Text that was decoded with the wrong encoding: what ftfy can repair, and what nothing can."""

from collections.abc import Sequence
from itertools import compress

import pyarrow as pa
import pyarrow.compute as pc

from udfs.badness import MAY_BE_SUSPECT, SUSPECT

# A stray byte costs one character. More than this many, and one more for so many characters, are
# letters that were lost.
STRAY_BYTES, CHARACTERS_PER_STRAY_BYTE = 2, 20_000
MOST_NONSENSE = 0.2

_LOST_LETTER = r"[\pL\pM]\x{fffd}+|\x{fffd}+[\pL\pM]|\x{fffd}{3,}"
# Other scripts read as Latin-1. No language has such runs of accented letters and signs.
_NONSENSE = r"[\x{80}-\x{9f}¡-ÿŒœŠšŸŽžƒˆ˜‚„†‡‰‹›€™]{5,}"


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


def beyond_repair(texts: Sequence[str]) -> list[int]:
    """Return the places of the texts that have lost letters, or are nonsense."""
    if not (places := _matching(texts, rf"\x{{fffd}}|{_NONSENSE}")):
        return []
    import polars as pl

    text = pl.col("text").str
    lost, length = text.count_matches(_LOST_LETTER), text.len_chars()
    is_garbled = (
        (lost > STRAY_BYTES + length // CHARACTERS_PER_STRAY_BYTE)
        # With no other accented letter left, the few that were lost are all there were.
        | ((lost > 0) & ~text.contains(r"[^\x00-\x7f\x{fffd}]"))
        | (length - text.replace_all(_NONSENSE, "").str.len_chars() > MOST_NONSENSE * length)
    )
    frame = pl.DataFrame({"text": [texts[at] for at in places]})
    return list(compress(places, frame.select(is_garbled).to_series()))
