"""Every language gets a tokenizer, and goes through the pipeline."""

import polars as pl
import pytest

from benchmarks import segmentation
from fineduck import Corpus
from fineduck.config import languages
from fineduck.udfs import tokenizers
from tests.support import rows

UNSPACED = {"Hani", "Jpan", "Thai", "Khmr", "Laoo", "Mymr", "Tibt", "Yiii"}


@pytest.mark.parametrize("name", ["reference/udhr", "web/hplt2_unlabelled"])
def test_no_language_is_lost(name, shared, full_size, tmp_path):
    documents = pl.read_parquet(shared / f"{name}.parquet", columns=["text", "language"])
    if not full_size:
        by_script = pl.col("language").str.slice(4)
        documents = documents.unique(by_script, keep="first", maintain_order=True)[::4]
    documents.write_parquet(tmp_path / "input.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.run(tmp_path / "input.parquet", settings={"lid": "input"})

    given = documents["language"].unique()
    found = dict(rows(corpus, "select language, documents from languages"))
    outcomes = rows(corpus, "select filter_reason, count(*) from verdicts group by 1 order by 2")
    print(f"\n{name}: {len(documents)} documents, {len(given)} labels, {len(found)} languages")
    print(outcomes, "nothing kept:", sorted(label for label, kept in found.items() if not kept))

    assert set(found) == {languages.label_of(label, label[4:]) for label in given}
    assert rows(corpus, "select count(*) from signals where words > 0") == [(len(documents),)]
    assert sum(count for _, count in outcomes) == len(documents)


def test_every_fineweb2_language_has_a_tokenizer(published):
    sizes = pl.read_csv(published / "fineweb2-language-distribution.csv", infer_schema=False)
    labels = sorted({name for name in sizes["subset"] if len(name) == 8 and name[:3] != "und"})
    table = segmentation.assignments(labels)
    compared = table.drop_nulls().with_columns(same=pl.col("ours") == pl.col("published"))
    summary = compared.group_by("is_proxy").agg(pl.len(), pl.col("same").sum()).sort("is_proxy")
    print(f"\n{len(table)} languages, {len(compared)} compared", summary)

    assert len(table) >= 1870
    assert all(tokenizers.backend_of(name) for name in table["ours"].unique())
    assert not any(tokenizers.backend_of(name).extra for name in table["base"].unique())
    unspaced = table.filter(pl.col("language").str.slice(4).is_in(UNSPACED))
    assert {tokenizers.backend_of(name).module for name in unspaced["base"]} == {"segmenters"}
    assert compared["same"].mean() > 0.55


def test_word_boundaries_match_the_treebanks(shared):
    table = segmentation.boundary_f1()
    print(*table.rows(), sep="\n")
    assert len(table) == 19
    assert table.filter(pl.col("tokenizer") != "kiwi")["f1"].min() > 0.85  # Kiwi cuts morphemes
    assert table["f1"].median() > 0.95
