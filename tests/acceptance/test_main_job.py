"""The main job on the real pages."""

from collections import Counter

import polars as pl

from benchmarks import data
from fineduck import Corpus
from tests.support import cli, rows


def test_every_page_has_exactly_one_outcome(shared, full_size, tmp_path):
    archives = data.archives()[: None if full_size else 1]
    result = cli("run", *archives, "-w", tmp_path)
    assert result.exit_code == 0
    print(result.stdout)

    gold = pl.read_parquet(shared / "warc/gold.parquet").filter(
        pl.col("warc_file").is_in([path.name for path in archives])
    )
    outcomes = rows(
        Corpus(tmp_path), "select id from verdicts union all select id from skipped_records"
    )
    assert Counter(name.strip("<>") for (name,) in outcomes) == Counter(
        gold["record_id"].str.strip_chars("<>")
    )
    assert len(gold) == (1834 if full_size else 262)
