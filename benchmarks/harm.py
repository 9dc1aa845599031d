"""How much good text the recipes and repairs lose: clean text in many languages, and single lines.

The work was designed on one half, by a hash of the language or the document, and the other is reported.
"""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks import data, recipe
from benchmarks.recipe import DESIGN, HELD_OUT, RECIPES, in_half
from benchmarks.timing import print_table

PASSAGE_BYTES = 1500
LINE_LABELS = {"web/turku_lines": "line_labels", "judged/ginco_slovene": "line_keep"}


def _passages(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in text.split("\n"):
        lines.append(line)
        if len((passage := "\n".join(lines)).encode()) >= PASSAGE_BYTES:
            yield passage
            lines = []


def clean_texts(name: str) -> pl.DataFrame:
    """FLORES has five sentences a row. The UDHR is cut into passages of whole paragraphs."""
    frame = pl.read_parquet(data.SHARED / f"{name}.parquet", columns=["language", "text"])
    if name.endswith("udhr"):
        rows = [(language, each) for language, text in frame.rows() for each in _passages(text)]
        frame = pl.DataFrame(rows, frame.schema, orient="row")
    return frame.with_columns(id=pl.int_range(pl.len()).cast(pl.String))


def clean_losses(scratch: Path, frame: pl.DataFrame, name: str, lid: str) -> pl.DataFrame:
    """Return each language's share of characters `lost`, and the commonest reason. A duplicate is no loss."""
    corpus = recipe.built_from(scratch, frame, recipe=name, lid=lid)
    verdicts = corpus.polars(
        "select id, filter_reason, length(coalesce(edited_text, text)) as size "
        "from verdicts join documents using (doc_key, id)"
    )
    found = frame.join(verdicts, on="id", how="left")
    found = found.filter(pl.col("filter_reason").ne_missing("duplicate"))
    kept = pl.col("size").filter(pl.col("filter_reason").is_null()).sum()
    return found.group_by("language").agg(
        lost=1 - kept / pl.col("text").str.len_chars().sum(),
        reason=pl.col("filter_reason").drop_nulls().mode().min(),
    )


def judged_lines(scratch: Path, name: str) -> pl.DataFrame:
    """Return each line that people judged, with `is_content`, and whether a repair cuts most of it."""
    frame = pl.read_parquet(data.SHARED / f"{name}.parquet")
    corpus = recipe.built_from(scratch, frame, recipe="fineduck", lid="input")
    frame = frame.drop_nulls(LINE_LABELS[name])
    lines = frame.select("id", line=pl.col("text").str.split("\n"), is_content=LINE_LABELS[name])
    size = pl.col("line").str.len_chars()
    lines = lines.explode("line", "is_content").with_columns(
        pl.col("is_content").cast(bool), size=size, end=(size + 1).cum_sum().over("id") - 1
    )
    cuts = corpus.polars("select id, first_character, last_character from repairs")
    overlap = pl.min_horizontal("end", "last_character").cast(int) - pl.max_horizontal(
        pl.col("end") - pl.col("size"), pl.col("first_character") - 1
    )
    cut = lines.join(cuts, on="id").group_by("id", "end").agg(cut=overlap.clip(0).sum())
    lines = lines.join(cut, on=["id", "end"], how="left")
    is_cut = 2 * pl.col("cut").fill_null(0) > pl.col("line").str.strip_chars().str.len_chars()
    return lines.filter(pl.col("line").str.strip_chars() != "").with_columns(is_cut=is_cut)


def shares_cut(lines: pl.DataFrame) -> tuple[float, float]:
    """Return the shares of the content lines and of the noise lines that are cut."""
    shares = dict(lines.group_by("is_content").agg(pl.col("is_cut").mean()).rows())
    return shares[True], shares[False]


def whole_pages(scratch: Path, name: str = "fineduck") -> pl.DataFrame:
    """Return the Chinese pages that still have their menus, with `kept` and their `final` texts."""
    frame = pl.read_parquet(data.SHARED / "web/hplt1_chinese.parquet")
    return recipe.built_from(scratch, frame, recipe=name).polars(
        "select id, kept, filter_reason, coalesce(edited_text, text) as final "
        "from verdicts join documents using (doc_key, id)"
    )


def _worst(losses: pl.DataFrame) -> list[object]:
    over = losses.filter(pl.col("lost") > 0.2).sort("lost", descending=True)
    named = (f"{language} {lost:.0%} ({reason})" for language, lost, reason in over.head(4).rows())
    return [len(losses), len(over), (over["lost"] > 0.4).sum(), ", ".join(named)]


def main(scratch: Path) -> None:
    clean = {
        (name, each, lid): clean_losses(scratch, clean_texts(name), each, lid)
        for name in ("languages/flores", "reference/udhr")
        for each in RECIPES
        for lid in ("input", "builtin")
    }
    lines = {name: judged_lines(scratch, name) for name in LINE_LABELS}
    lines["both"] = pl.concat(lines.values())
    pages = {each: whole_pages(scratch, each) for each in RECIPES}
    for title, half in {"design": DESIGN, "held-out": HELD_OUT}.items():
        print(f"\n## The {title} half")
        print_table(
            "Languages that lose clean text",
            ["text", "recipe", "--lid", "languages", "over 20%", "over 40%", "the worst"],
            [(*key, *_worst(in_half(found, "language", half))) for key, found in clean.items()],
        )
        shares = {name: shares_cut(in_half(found, "id", half)) for name, found in lines.items()}
        rows = [(name, *(f"{each:.2%}" for each in own)) for name, own in shares.items()]
        print_table("Lines cut by repairs", ["set", "content", "noise"], rows)
        kept = {name: in_half(found, "id", half)["kept"] for name, found in pages.items()}
        rows = [(name, f"{own.sum() / len(own):.1%}") for name, own in kept.items()]
        print_table("Whole Chinese pages", ["recipe", "kept"], rows)
