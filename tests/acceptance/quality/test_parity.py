"""The quality rules pass and fail as datatrove's do."""

import polars as pl
import pytest

from benchmarks import data
from fineduck import Corpus
from tests.support import as_ingested

pytestmark = pytest.mark.figures

# One language for each kind of tokenizer.
FEW = ["cmn_Hani", "hin_Deva", "swh_Latn", "tha_Thai"]


def test_quality_rules_agree_with_datatrove(shared, published, peer, full_size, tmp_path):
    languages = data.FIFTEEN if full_size else FEW
    documents = data.web_documents(languages, None if full_size else 150)
    documents.write_parquet(tmp_path / "web.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(tmp_path / "web.parquet", settings={"lid": "input", "published": str(published)})
    corpus.build()

    stored, garbled = as_ingested(corpus, tmp_path)
    theirs = data.peer_verdicts(stored, published)["reasons"]
    # datatrove has no precision filter.
    ours = corpus.polars(
        "select id, language, list_filter(failed_rules, lambda rule: rule <> 'precision')[1] as reason from verdicts"
    ).with_columns(peer=pl.col("id").replace_strict(theirs, return_dtype=pl.String))
    agrees = pl.col("reason").is_null() == pl.col("peer").is_null()
    same_reason = pl.col("reason").eq_missing(pl.col("peer"))
    summary = [
        pl.len(),
        agrees.mean().alias("same verdict"),
        same_reason.mean().alias("same reason"),
    ]
    with pl.Config(tbl_rows=40, tbl_formatting="ASCII_MARKDOWN"):
        print(
            ours.group_by("language").agg(summary).sort("language"),
            ours.select(summary),
            ours.filter(~agrees),
        )

    assert len(ours) + garbled == len(documents) and garbled < 0.005 * len(documents)
    assert ours["language"].n_unique() == len(languages)
    assert ours.select(agrees.mean()).item() >= 0.995
    assert ours.select(same_reason.mean()).item() >= 0.98
