"""The warning about a corpus from few sites says what its share is a share of."""

import polars as pl

from fineduck import Corpus
from tests.support import rows


def test_documents_without_a_url_are_left_out_and_the_warning_says_so(shared, tmp_path):
    news = pl.read_parquet(shared / "web/masakhanews.parquet", columns=["text", "language"])
    news = news.filter(language="swh_Latn").head(150)
    urls = [f"https://habari.example/{number}" if number % 2 else None for number in range(150)]
    news.with_columns(url=pl.Series(urls)).write_parquet(tmp_path / "crawl.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(tmp_path / "crawl.parquet", settings={"lid": "input"})
    corpus.build()

    ((placed,),), ((kept,),) = (
        rows(corpus, f"select sum(documents)::int from {table}")
        for table in ("domains", "languages")
    )
    assert rows(corpus, "select message from warnings where kind = 'narrow_sources'") == [
        (
            f"One site gives {placed} of the {placed} kept documents with a URL, and "
            f"{kept - placed} have none. See the domains table.",
        )
    ]
