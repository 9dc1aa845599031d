"""Our recipe beside the papers', on people's labels.

Each set runs whole. Its rules were designed on one half, by a hash of the id or site, and the other is reported.
"""

import hashlib
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import polars as pl

from benchmarks import commands, data, timing
from benchmarks.timing import print_table
from fineduck import Corpus
from training.extractor import quality

RECIPES = ("fineweb2", "fineduck")
DESIGN, HELD_OUT = 0, 1
JUDGED = {
    "TQ-IS": ("web/tq_is", pl.col("high_quality")),
    "Turku": ("web/turku_paragraphs", pl.col("accepted")),
    "DCLM": ("judged/dclm_human", pl.col("keep")),
    "HPLT 3": ("judged/hplt3_labelled", pl.when(~pl.col("is_excerpt")).then(~pl.col("unnatural"))),
}
_IS_UNJUDGED = pl.col("label").is_in(["Too Long", "Multiple Texts"])
_IS_THREE = pl.col("language").is_in(["fin_Latn", "tur_Latn", "ind_Latn"])
SEVEN_JUDGED = JUDGED | {
    "GINCO": ("judged/ginco_slovene", pl.when(~_IS_UNJUDGED).then(pl.col("suitable"))),
    "Japanese": ("judged/japanese_web", pl.col("good")),
    "CORE": ("web/turku_core", pl.when(_IS_THREE).then(~pl.col("registers").list.contains("MT"))),
}
ARTICLES = ("web/daniel", "web/masakhanews")


def half_of(name: str) -> int:
    return hashlib.sha256(name.encode()).digest()[-1] % 2


def in_half(frame: pl.DataFrame, column: str, half: int) -> pl.DataFrame:
    return frame.filter(pl.Series([half_of(name) == half for name in frame[column]]))


def _built(folder: Path, inputs: Iterable[Path], **settings: Any) -> Corpus:
    corpus = Corpus(folder)
    corpus.ingest(inputs, settings=settings)
    corpus.build()
    return corpus


def built_from(scratch: Path, frame: pl.DataFrame, **settings: Any) -> Corpus:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    frame.select(pl.col("^(id|text|url|language)$")).write_parquet(folder / "input.parquet")
    return _built(folder / "workspace", [folder / "input.parquet"], **settings)


def judged(scratch: Path, name: str, recipe: str, lid: str, good: pl.Expr) -> pl.DataFrame:
    """Return a set's documents with `good`, and their verdicts."""
    frame = pl.read_parquet(data.SHARED / f"{name}.parquet").with_columns(good=good)
    frame = frame.drop_nulls("good")
    corpus = built_from(scratch, frame, recipe=recipe, lid=lid)
    verdicts = corpus.polars("select id, kept, filter_reason from verdicts")
    return frame.join(verdicts, on="id", how="left").with_columns(pl.col("kept").fill_null(False))


def lost_articles(scratch: Path, recipe: str, lid: str, half: int) -> dict[str, float]:
    """A duplicate is no loss, since its survivor is counted."""
    sets = [judged(scratch, name, recipe, lid, pl.lit(True)) for name in ARTICLES]
    found = in_half(pl.concat(sets, how="diagonal"), "id", half)
    found = found.filter(pl.col("filter_reason").ne_missing("duplicate"))
    lost = 1 - pl.col("kept").mean()
    outside = found.filter(pl.col("language") != "eng_Latn").select(lost).item()
    return {
        "outside English": outside,
        **dict(found.group_by("language").agg(lost).sort("language").rows()),
    }


def accuracies(scratch: Path, recipe: str, lid: str, half: int) -> dict[str, float]:
    found = {}
    for title, (name, good) in SEVEN_JUDGED.items():
        verdicts = in_half(judged(scratch, name, recipe, lid, good), "id", half)
        right = verdicts.group_by("good").agg(right=(pl.col("kept") == pl.col("good")).mean())
        found[title] = mean(right["right"])
    return {"mean": mean(found.values()), **found}


def pages_with_site_lines(corpus: Corpus, half: int) -> tuple[int, int]:
    """Of the kept pages, count those that start or end with a line that three pages of their host have.

    In the midst of a page's own prose, such a line is taken for content.
    """
    pages = corpus.polars(
        "select documents.url, host, kept, text, coalesce(edited_text, text) as final "
        "from documents join verdicts using (doc_key) join signals using (doc_key)"
    )

    def lines(column: str, frame: pl.DataFrame) -> pl.DataFrame:
        split = frame.select("url", "host", line=pl.col(column).str.split("\n")).explode("line")
        return split.with_columns(pl.col("line").str.strip_chars()).filter(pl.col("line") != "")

    repeated = lines("text", pages).filter(pl.col("url").n_unique().over("host", "line") >= 3)
    kept = in_half(pages.filter("kept"), "host", half)
    url = pl.col("url")
    ends = lines("final", kept).filter(url.is_first_distinct() | url.is_last_distinct())
    return ends.join(repeated, on=["host", "line"], how="semi")["url"].n_unique(), len(kept)


def main_text_lost(corpus: Corpus, gold: pl.DataFrame, half: int) -> float:
    """The share of the gold's runs of words that the extracted texts have and the repaired ones lack."""
    pages = corpus.polars(
        "select documents.url, host, text as before, coalesce(edited_text, text) as after "
        "from documents join signals using (doc_key)"
    )
    lost = total = 0.0
    for page in in_half(pages.join(gold, on="url"), "host", half).iter_rows(named=True):
        before, after = (
            quality.match(page[each], page["text"]).recall or 0 for each in ("before", "after")
        )
        size = len(quality.words_of(page["text"]))
        lost, total = lost + (before - after) * size, total + size
    return lost / total


def repairs(scratch: Path, half: int) -> dict[str, Any]:
    golds = pl.read_parquet(data.SHARED / "warc/gold.parquet").filter(source="daniel")
    portal = pl.read_parquet(data.SHARED / "pages/clean_portal.parquet")
    html = data.as_warc(portal, scratch / "portal.warc.gz")
    pages = {
        each: _built(scratch / f"pages-{each}", data.archives(), recipe=each) for each in RECIPES
    }
    found: dict[str, Any] = {each: pages_with_site_lines(pages[each], half) for each in RECIPES}
    for name, gold, extracted in [
        ("DAnIEL", golds, pages["fineduck"]),
        ("clean_portal", portal, _built(scratch / "portal", [html], recipe="fineduck")),
    ]:
        gold = gold.select("url", "text")
        found[f"{name}, pages"] = main_text_lost(extracted, gold, half)
        found[f"{name}, gold texts"] = main_text_lost(
            built_from(scratch, gold, recipe="fineduck"), gold, half
        )
    return found


def cost(scratch: Path, runs: int = 3) -> dict[str, timing.Run]:
    """The recipes take turns, so that a slow spell of the machine hits both."""
    bench = commands.Bench(scratch)
    source = bench.parquet(data.web_documents(data.FIFTEEN))
    turns = [
        {
            each: timing.fineduck("run", source, "-w", bench.folder(), "--recipe", each)
            for each in RECIPES
        }
        for _ in range(runs)
    ]
    return {each: timing.median(turn[each] for turn in turns) for each in RECIPES}


def print_figures(title: str, rows: Mapping[str, Mapping[str, float]], form: str) -> None:
    cells = [[name, *(format(value, form) for value in row.values())] for name, row in rows.items()]
    print_table(title, ["", *next(iter(rows.values()))], cells)


def print_verdicts(scratch: Path, half: int, lids: Sequence[str] = ("input", "builtin")) -> None:
    runs = {f"{recipe}, --lid {lid}": (recipe, lid) for lid in lids for recipe in RECIPES}
    lost = {name: lost_articles(scratch, *run, half) for name, run in runs.items()}
    print_figures("Good articles lost", lost, ".1%")
    right = {name: accuracies(scratch, *run, half) for name, run in runs.items()}
    print_figures("Balanced accuracy", right, ".3f")


def print_repairs(scratch: Path, half: int) -> None:
    found = repairs(scratch, half)
    counts = [(each, "{} of {}".format(*found.pop(each))) for each in RECIPES]
    print_table("Kept pages that start or end with a line of their site", ["", "pages"], counts)
    print_figures("Main text lost to repairs", {"fineduck": found}, ".2%")


def main(scratch: Path) -> None:
    for name, half in {"design": DESIGN, "held-out": HELD_OUT}.items():
        print(f"\n## The {name} half")
        print_verdicts(scratch, half)
        print_repairs(scratch, half)
    rows = [(name, *run.total.cells()) for name, run in cost(scratch).items()]
    print_table("A run from text", ["recipe", "wall, s", "CPU, s", "peak MB"], rows)
