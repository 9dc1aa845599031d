"""Text that was decoded with the wrong encoding: what ftfy can repair, and what nothing can."""

from collections.abc import Sequence

import ftfy
import polars as pl

from udfs.badness import SUSPECT

# A stray byte costs one character. More than this many, and one more for so many characters, are
# letters that were lost.
STRAY_BYTES, CHARACTERS_PER_STRAY_BYTE = 2, 20_000
MOST_NONSENSE = 0.2

_LOST_LETTER = r"[\pL\pM]\x{fffd}+|\x{fffd}+[\pL\pM]|\x{fffd}{3,}"
# Other scripts read as Latin-1. No language has such runs of accented letters and signs.
_NONSENSE = r"[\x{80}-\x{9f}¡-ÿŒœŠšŸŽžƒˆ˜‚„†‡‰‹›€™]{5,}"


def suspects(texts: Sequence[str]) -> list[int]:
    """Return the places of the texts that may need a repair."""
    if all(map(str.isascii, texts)):
        return []
    return pl.Series(texts, dtype=pl.String).str.contains(SUSPECT).arg_true().to_list()


def repair(text: str) -> str:
    """Line by line, since a page may be pieced together from several encodings."""
    lines = text.split("\n")
    return "\n".join(line if line.isascii() else ftfy.fix_encoding(line) for line in lines)


def beyond_repair(texts: Sequence[str]) -> list[int]:
    """Return the places of the texts that have lost letters, or are nonsense."""
    if all(map(str.isascii, texts)):
        return []
    series = pl.Series(texts, dtype=pl.String)
    places = series.str.contains(rf"\x{{fffd}}|{_NONSENSE}").arg_true()
    if places.is_empty():
        return []
    text = pl.col("text").str
    lost, length = text.count_matches(_LOST_LETTER), text.len_chars()
    is_garbled = (
        (lost > STRAY_BYTES + length // CHARACTERS_PER_STRAY_BYTE)
        # With no other accented letter left, the few that were lost are all there were.
        | ((lost > 0) & ~text.contains(r"[^\x00-\x7f\x{fffd}]"))
        | (length - text.replace_all(_NONSENSE, "").str.len_chars() > MOST_NONSENSE * length)
    )
    return places.filter(series[places].to_frame("text").select(is_garbled).to_series()).to_list()
