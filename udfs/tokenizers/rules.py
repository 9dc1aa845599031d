"""Rule-based tokenizers, which treat each whitespace-delimited chunk alone.

So each distinct chunk is cut once, a chunk of plain letters or digits not at all, and chunks that differ
only in their one word, such as `(maison),` and `(mouton),`, share one cut.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

import polars as pl
import pyarrow as pa

from udfs.words import Words

# spaCy is quadratic in the length of a chunk of symbols, so a long one is cut blindly first.
LONGEST_CHUNK = 400
BLIND_CUT = 50
CACHED_CHUNKS = 200_000

LETTER = r"[\p{Lu}\p{Ll}\p{Lo}\p{Mn}\p{Mc}]"
_EDGE = r"[\p{P}\p{S}]{0,4}"
_LEAD = rf"^{_EDGE}(?:{LETTER}{{1,2}}['’])?"
_TRAIL = rf"(?:['’]{LETTER}{{1,3}})?{_EDGE}$"
_SHAPE = rf"(?P<lead>{_LEAD})(?P<core>{LETTER}{{2,}})(?P<trail>{_TRAIL})"


class ChunkTokenizer:
    def __init__(self, split: Callable[[str], Iterable[str]], special: Iterable[str] = ()) -> None:
        """`special` lists the runs of letters that the rules single out, as in `cannot`."""
        self._special = pl.Series(sorted(special), dtype=pl.String).implode()
        self._cut = lru_cache(CACHED_CHUNKS)(lambda chunk: " ".join(split(chunk)))

    def __call__(self, texts: pa.Array) -> Words:
        chunks = Words.between_blanks(texts)
        return chunks.replaced(Words.between_blanks(self._spaced(pl.Series(chunks.vocabulary))))

    def _spaced(self, chunks: pl.Series) -> pa.Array:
        """Return each chunk with a space between its tokens."""
        is_plain = chunks.str.contains(f"^(?:{LETTER}+|[0-9]+)$") & ~chunks.is_in(self._special)
        places = (~is_plain).arg_true()
        rest = chunks.gather(places)
        spaced = self._by_shape(rest)
        unshaped = spaced.is_null().arg_true()
        cuts = pl.Series([self._cut_any(chunk) for chunk in rest.gather(unshaped)], dtype=pl.String)
        return chunks.scatter(places, spaced.scatter(unshaped, cuts)).to_arrow()

    def _by_shape(self, chunks: pl.Series) -> pl.Series:
        """Cut a stand-in for each chunk that has one word; null for any other chunk."""
        lead, core, trail = pl.col("lead"), pl.col("core"), pl.col("trail")
        # Rules look at the class of a word's first letter and, unless it is small, its last two.
        first = pl.when(lead != "").then(core.str.head(1)).otherwise(pl.lit("q"))
        last = (
            pl.when(core.str.contains(r"\p{Ll}$"))
            .then(core.str.tail(1))
            .when(core.str.contains(r"\p{Lo}{2}$"))
            .then(core.str.tail(1) + core.str.tail(1))
            .otherwise(core.str.tail(2))
        )
        ends = (
            each.str.replace_all("[a-z]", "q").str.replace_all("[A-Z]", "Q")
            for each in (first, last)
        )
        # Turkish keeps the full stop on a Roman numeral.
        is_special = core.is_in(self._special) | core.str.contains("^[IVXLCDM]+$")
        stand_in = pl.when(~is_special).then(pl.concat_str(*ends, separator="qxq"))
        parts = chunks.str.extract_groups(_SHAPE).struct.unnest().with_columns(stand_in=stand_in)
        parts = parts.with_columns(shape=lead + pl.col("stand_in") + trail)

        shapes = parts.drop_nulls().unique("shape")
        around = pl.DataFrame(
            [self._around(*row) for row in shapes.select("shape", "stand_in").iter_rows()],
            schema=dict.fromkeys(["shape", "before", "after"], pl.String),
            orient="row",
        )
        joined = parts.join(around, on="shape", how="left", maintain_order="left")
        return joined.select(pl.concat_str("before", "core", "after")).to_series()

    def _around(self, shape: str, stand_in: str) -> tuple[str, str | None, str]:
        before, is_whole, after = self._cut(shape).partition(stand_in)
        return shape, before if is_whole else None, after

    def _cut_any(self, chunk: str) -> str:
        if len(chunk) <= LONGEST_CHUNK:
            return self._cut(chunk)
        starts = range(0, len(chunk), BLIND_CUT)
        return " ".join(self._cut(chunk[start : start + BLIND_CUT]) for start in starts)


def indicnlp(language: str) -> ChunkTokenizer:
    from indicnlp.tokenize.indic_tokenize import trivial_tokenize

    def split(chunk: str) -> list[str]:
        # IndicNLP keeps 1,200 whole except at the very start of its input.
        return list(trivial_tokenize(f"a {chunk}", language)[1:])

    return ChunkTokenizer(split)
