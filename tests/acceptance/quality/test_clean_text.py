"""Clean text stays, in any script."""

import polars as pl
import pytest

from benchmarks import harm, recipe
from benchmarks.recipe import HELD_OUT, RECIPES
from tests.support import need

pytestmark = pytest.mark.figures

FLORES, UDHR = "languages/flores", "reference/udhr"
# Each is written in a way that a rule made for English mistakes for junk.
FEW = {
    FLORES: ["bod_Tibt", "dzo_Tibt", "hye_Armn"],
    UDHR: ["amh_Ethi", "chr_Cher", "fuf_Latn", "kbd_Cyrl", "mcf_Latn", "que_Latn", "ztu_Latn"],
}


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("texts", FEW)
def test_no_language_loses_two_fifths_of_its_clean_text(shared, tmp_path, full_size, texts, name):
    frame = harm.clean_texts(texts)
    if not full_size:
        frame = frame.filter(pl.col("language").is_in(FEW[texts]))
    losses = harm.clean_losses(tmp_path, frame, name, "input")
    print("", losses.filter(pl.col("lost") > 0.2).sort("lost").rows(), sep="\n")
    worst = losses.filter(pl.col("lost") >= 0.4)
    if full_size and worst["reason"].to_list() == ["foreign_text"]:
        pytest.xfail(f"{worst['language'][0]} is filed under a variety that it is foreign to")
    assert worst.rows() == []


def test_few_good_articles_are_lost(shared, tmp_path):
    assert recipe.lost_articles(tmp_path, "fineduck", "input", HELD_OUT)["outside English"] <= 0.04


@pytest.mark.parametrize(
    ("case", "language"),
    [("tibetan-shad", "bod_Tibt"), ("palochka", "kbd_Cyrl"), ("stand-in-stops", "ben_Beng")],
)
def test_stops_and_capitals_are_told_in_a_lone_file(shared, corpus, case, language):
    path = shared.parent / "cases" / "texts" / f"{case}.jsonl"
    need(path.exists(), f"the case is not at {path}")
    corpus.ingest(path, settings={"recipe": "fineduck"})
    corpus.build()
    found = corpus.polars(
        "select signals.language, kept, prose_share >= 0.9 from verdicts join signals using (doc_key)"
    )
    assert found.rows() == [(language, True, True)] * len(path.read_text("utf-8").splitlines())
