"""The texts that the junk scores learn from, with a target for each score that a text's label speaks to."""

from pathlib import Path

import polars as pl
import xxhash

from fineduck.config import languages
from fineduck.udfs.edits import spelling
from fineduck.udfs.junk import SCORES
from training.identifier import corpus

HERE = Path(__file__).parent
# The judged sets that it learns from, which a benchmark leaves out in turn.
JUDGED = ("web/tq_is", "judged/ginco_slovene", "judged/dclm_human", "judged/japanese_web")
# Clean sentences are joined into texts of about this many characters.
CLEAN_CHARACTERS = 700
MOST_CLEAN_TEXTS = 200
_TEXT = pl.col("text")


def hash_of(text: str) -> str:
    """Names a text in `labels.csv`."""
    return xxhash.xxh3_64_hexdigest(text.encode())[:10]


def _shaped(frame: pl.DataFrame, source: str, **targets: pl.Expr) -> pl.DataFrame:
    labels = {name: languages.label_of(name, name[4:]) for name in set(frame["language"])}
    changed = spelling.respelled(texts := frame["text"].to_list())
    return frame.select(
        *(targets.get(name, pl.lit(None)).cast(pl.Float64).alias(name) for name in SCORES),
        text=pl.Series([changed.get(at) or text for at, text in enumerate(texts)], dtype=pl.String),
        language=pl.col("language").replace_strict(labels),
        source=pl.lit(source),
        is_sober=targets.get("is_sober", pl.lit(False)),
    )


def _either(is_bad: pl.Expr, is_good: pl.Expr) -> pl.Expr:
    return pl.when(is_bad).then(1).when(is_good).then(0)


def _model_labelled(data: Path) -> pl.DataFrame:
    """docs/junk.md gives the letters' meanings."""
    web = pl.read_parquet(data / "web/hplt2_unlabelled.parquet").unique("text", maintain_order=True)
    labels = pl.read_csv(HERE / "labels.csv", infer_schema=False)
    hashed = web.with_columns(hash=pl.Series(map(hash_of, web["text"])))
    has = pl.col("letters").str.contains
    return _shaped(
        hashed.join(labels, on="hash", maintain_order="left"),
        "model",
        is_sober=has("^S$"),
        adult=has("A"),
        gambling=has("G"),
        machine_translated=_either(has("M"), has("^[OS]$")),
        junk=has("[MJGA]"),
    )


def labelled(data: Path) -> pl.DataFrame:
    def read(name: str, rows: pl.Expr | bool = True, **targets: pl.Expr) -> pl.DataFrame:
        frame = pl.read_parquet(data / f"{name}.parquet").filter(rows)
        return _shaped(frame, name, **targets)

    icelandic, slovene, english, japanese = JUDGED
    is_machine = pl.col("registers").list.contains("MT")
    faults = pl.col("spans").list.eval(pl.element().struct.field("category")).list
    genre, is_good = pl.col("label"), pl.col("high_quality")
    sober = pl.read_ndjson(HERE / "sober_texts.jsonl")
    return pl.concat(
        [
            _model_labelled(data),
            _shaped(sober, "sober", is_sober=pl.lit(True), **dict.fromkeys(SCORES, pl.lit(0))),
            read(
                "web/turku_core",
                pl.col("language").is_in(["fra_Latn", "swe_Latn"]),
                machine_translated=is_machine,
                junk=is_machine,
            ),
            read("web/hplt2_labelled", junk=pl.col("unnatural")),
            read(
                icelandic,
                machine_translated=_either(faults.contains("Low-quality translation"), is_good),
                junk=~is_good,
            ),
            read(
                slovene,
                ~genre.is_in(["Too Long", "Multiple Texts"]),
                machine_translated=_either(
                    genre.is_in(["Machine Translation", "Generated Text"]), pl.col("suitable")
                ),
                junk=~pl.col("suitable"),
            ),
            read(english, junk=~pl.col("keep")),
            read(japanese, junk=~pl.col("good")),
        ]
    )


def clean(data: Path, sentences: corpus.Corpus, seed: int) -> pl.DataFrame:
    """Return clean texts in every language that has any. Half are `is_set_aside`, to count false alarms on."""
    wikipedia = pl.read_parquet(data / "reference/wikipedia.parquet")
    parts = [_shaped(wikipedia, "wikipedia")]
    for language, sources in sentences.texts.items():
        for source, texts in sources.items():
            # Unrelated sentences in a row are rightly suspect, so they serve only where there is no news.
            if source == "sentences" and "ntrex" in sources:
                continue
            lines = pl.DataFrame({"text": texts}).select(_TEXT.str.split("\n").explode())
            place = _TEXT.str.len_chars().cum_sum() // CLEAN_CHARACTERS
            joined = lines.group_by(place.alias("place"), maintain_order=True).agg(
                _TEXT.str.join(" ")
            )
            whole = joined.filter(_TEXT.str.len_chars() > CLEAN_CHARACTERS / 3)
            parts.append(_shaped(whole.with_columns(language=pl.lit(language)), source))
    found = pl.concat(parts)
    draws = [xxhash.xxh3_64_intdigest(text.encode(), seed) for text in found["text"]]
    drawn = found.with_columns(draw=pl.Series(draws, dtype=pl.UInt64)).sort("draw", "language")
    place = pl.int_range(pl.len()).over("language", "source")
    chosen = drawn.with_columns(is_set_aside=place % 2 == 1).filter(place < MOST_CLEAN_TEXTS)
    return pl.concat([chosen, _without_accents(chosen)]).drop("draw")


def _without_accents(texts: pl.DataFrame) -> pl.DataFrame:
    """Much of the web leaves out a language's tone marks, which must not make its text look like junk."""
    parts = _TEXT.str.normalize("NFD")
    share = parts.str.count_matches(r"\p{M}").sum() / _TEXT.str.len_chars().sum()
    marked = texts.filter(pl.col("language").str.ends_with("Latn"), share.over("language") > 0.03)
    return marked.with_columns(
        text=parts.str.replace_all(r"\p{M}", ""), source=pl.lit("bare")
    ).filter(pl.int_range(pl.len()).over("language") < MOST_CLEAN_TEXTS / 2)
