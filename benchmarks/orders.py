"""Whether the count model recovers orders that are known, and how often it tells two halves apart."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from benchmarks import spoiled
from benchmarks.spoiled import cell, difference
from benchmarks.timing import print_table
from fineduck import Corpus
from fineduck.stages.ablate.results import Difference

_IS_NATURAL = (pl.col("unnatural").cast(float) < 0.5) & pl.col("language_correct").cast(bool)
_LINGUISTS = pl.col("labels").list.eval(pl.element().is_in(["PT", "RTE"])).list.all()
# What people called good, in each set of their labels.
GOOD = {
    "web/tq_is": pl.col("high_quality"),
    "web/turku_paragraphs": pl.col("accepted"),
    "web/hplt2_labelled": _IS_NATURAL,
    "judged/hplt3_labelled": _IS_NATURAL,
    "judged/dclm_human": pl.col("keep"),
    "judged/ginco_slovene": pl.when(~pl.col("label").is_in(["Too Long", "Multiple Texts"])).then(
        "suitable"
    ),
    "judged/japanese_web": pl.col("good"),
    "judged/macocu_audit": _LINGUISTS,
}
# A language of a set counts if both its good texts and its junk have so many characters.
LEAST_CHARACTERS = 25_000
_SIZE = pl.col("text").str.len_chars()
_JUNK_SHARE = _SIZE.filter(~pl.col("good")).sum() / _SIZE.sum()


def labelled() -> Iterator[tuple[str, str, pl.DataFrame]]:
    for name, good in GOOD.items():
        frame = spoiled.read(name).with_columns(good=good.cast(bool)).drop_nulls("good")
        for (language,), own in frame.sort("language").group_by("language", maintain_order=True):
            sizes = own.group_by("good").agg(_SIZE.sum())["text"]
            if len(sizes) == 2 and min(sizes) >= LEAST_CHARACTERS and spoiled.held_out(language):
                yield Path(name).name, language, own.select("text", "good", "language")


def peoples_orders(folder: Path, language: str, frame: pl.DataFrame) -> list[Difference]:
    """Return good against all, all against junk, and good against junk, each at the smaller one's size."""
    corpus, held_out = spoiled.ingested(folder, frame), spoiled.held_out(language)
    good = corpus.ablate(
        preset="ngram", variants=["language"], keep_where={"good": "good"}, held_out=held_out
    )
    every = corpus.ablate(
        preset="ngram",
        variants=["language"],
        keep_where={"good": "good", "junk": "not good"},
        held_out=held_out,
    )
    return [
        difference(good, "good", "language"),
        difference(every, "language", "junk"),
        difference(every, "good", "junk"),
    ]


def faults(corpus: Corpus, language: str) -> list[Difference]:
    corpora = {fault: spoiled.spoiled(language, fault) for fault in spoiled.FAULTS}
    paths = spoiled.saved(corpus.folder / "given", {"clean": spoiled.clean(language)} | corpora)
    found = corpus.ablate(
        preset="ngram", variants=list(paths), corpora=paths, held_out=spoiled.held_out(language)
    )
    return [difference(found, "clean", fault) for fault in spoiled.FAULTS]


def halves(corpus: Corpus, language: str, trials: int) -> list[list[Difference]]:
    """Return each trial's two answers. A coin sends each document to one half or the other."""
    corpora: dict[str, list[str]] = {}
    for trial in range(trials):
        generator = random.Random(f"{language} {trial}")
        for text in spoiled.clean(language):
            corpora.setdefault(f"{generator.choice('ab')}{trial}", []).append(text)
    paths = spoiled.saved(corpus.folder / "given", corpora)
    found = corpus.ablate(
        preset="ngram", variants=list(paths), corpora=paths, held_out=spoiled.held_out(language)
    )
    return [
        [difference(found, f"a{trial}", f"b{trial}", each) for each in ("equal_size", "all_text")]
        for trial in range(trials)
    ]


def opened(folder: Path, language: str) -> Corpus:
    """An ablation of outside corpora needs a workspace that has the language."""
    frame = pl.DataFrame({"text": spoiled.clean(language)[:20], "language": language})
    return spoiled.ingested(folder, frame)


def called_different(trials: Sequence[Sequence[Difference]]) -> list[int]:
    """Count the trials that are so at equal size, with all the text, and in either answer."""
    calls = [[row.verdict != "no clear difference" for row in trial] for trial in trials]
    return [*map(sum, zip(*calls, strict=True)), sum(map(any, calls))]


def main(scratch: Path) -> None:
    print_table(
        "People's labels: differences in bits per byte at equal size",
        ["set", "language", "junk", "good - all", "all - junk", "good - junk"],
        (
            [
                name,
                language,
                f"{frame.select(_JUNK_SHARE).item():.0%}",
                *map(cell, peoples_orders(scratch / f"{name}-{language}", language, frame)),
            ]
            for name, language, frame in labelled()
        ),
    )
    rows, trials = [], []
    for language in spoiled.CLEAN:
        corpus = opened(scratch / f"clean-{language}", language)
        found = faults(corpus, language)
        rows.append([language, f"{found[0].characters:,}", *map(cell, found)])
        trials += halves(corpus, language, 10)
    print_table(
        "Clean, less the same with a fifth of a fault",
        ["language", "characters", *spoiled.FAULTS],
        rows,
    )
    print_table(
        "Two halves that are called different",
        ["trials", "at equal size", "with all the text", "in either"],
        [[len(trials), *called_different(trials)]],
    )
