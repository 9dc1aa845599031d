"""Raw text, the papers' recipe and ours under the count model, in every language that has enough text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from benchmarks import data, spoiled
from benchmarks.spoiled import cell, difference
from benchmarks.timing import print_table
from fineduck import Corpus

LEAST_CHARACTERS = 200_000
# Excerpts, single paragraphs, and texts whose lines were joined would mislead the recipes' rules.
_NO_WHOLE_DOCUMENTS = ("hplt2_labelled", "hplt2_unlabelled", "macocu_audit")
_PAIRS = (("papers", "language"), ("ours", "language"), ("ours", "papers"))
_COMPARISONS = ("equal_size", "all_text")


def texts() -> pl.DataFrame:
    paths = sorted([*data.SHARED.glob("web/*.parquet"), *data.SHARED.glob("judged/*.parquet")])
    frames = (pl.read_parquet(path) for path in paths if path.stem not in _NO_WHOLE_DOCUMENTS)
    return (
        pl.concat(
            (frame.select(pl.col("^(text|url|language|is_excerpt)$")) for frame in frames),
            how="diagonal",
        )
        .filter(pl.col("is_excerpt").ne_missing(True))
        .drop("is_excerpt")
        .pipe(data.relabelled)
    )


def pages(scratch: Path) -> Corpus:
    frames = (pl.read_parquet(path) for path in sorted(data.SHARED.glob("pages/*.parquet")))
    saved = pl.concat(frame.select("url", "html") for frame in frames).with_row_index()
    named = saved.with_columns(
        pl.col("url").fill_null(pl.format("https://site{}.example/", "index"))
    )
    corpus = Corpus(scratch / "pages")
    corpus.ingest(data.archives(), data.as_warc(named, scratch / "pages.warc.gz"))
    return corpus


def with_enough(frame: pl.DataFrame) -> list[str]:
    sizes = frame.group_by("language").agg(pl.col("text").str.len_chars().sum()).sort("language")
    large = sizes.filter(pl.col("text") >= LEAST_CHARACTERS)["language"]
    return [language for language in large if spoiled.held_out(language)]


def row_of(corpus: Corpus, language: str) -> list[str]:
    found = corpus.ablate(
        language,
        preset="ngram",
        variants=["language"],
        thresholds={"papers": {"recipe": "fineweb2"}, "ours": {"recipe": "fineduck"}},
        held_out=spoiled.held_out(language),
    )
    papers, ours = (difference(found, name, "language", "all_text") for name in ("papers", "ours"))
    sizes = [f"{papers.other_characters / 1e6:.1f}M"]
    sizes += [f"{each.characters / each.other_characters:.0%}" for each in (papers, ours)]
    compared = [difference(found, *pair, each) for each in _COMPARISONS for pair in _PAIRS]
    return [*sizes, *map(cell, compared)]


def from_text(scratch: Path, languages: Sequence[str] = ()) -> Iterator[list[str]]:
    frame = texts()
    for language in languages or with_enough(frame):
        corpus = spoiled.ingested(scratch / f"text-{language}", frame.filter(language=language))
        yield ["text", language, *row_of(corpus, language)]


def main(scratch: Path) -> None:
    corpus = pages(scratch)
    languages = with_enough(corpus.polars("select language, text from documents"))
    pairs = [
        f"{size}: {pair}"
        for size in ("equal", "all")
        for pair in ("papers - raw", "ours - raw", "ours - papers")
    ]
    print_table(
        "Differences in bits per byte, at equal size and with all that each has",
        ["from", "language", "raw characters", "papers keep", "ours keeps", *pairs],
        [*(["pages", each, *row_of(corpus, each)] for each in languages), *from_text(scratch)],
    )
