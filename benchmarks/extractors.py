"""What each extractor finds of the main text that people marked in the real pages."""

import time
from collections import Counter
from statistics import mean

import polars as pl
import regex

from benchmarks import data
from benchmarks.timing import print_table
from extract import main_text
from extract.records import ReadOptions
from extract.sources import DataFile

_UNITS = regex.compile(r"\p{Han}|[^\W\p{Han}]+")


def word_f1(found: str, gold: str) -> float:
    ours, theirs = Counter(_UNITS.findall(found)), Counter(_UNITS.findall(gold))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def main(most: int | None = None) -> dict[str, float]:
    """Return each extractor's mean F1 on the pages that have a gold text."""
    gold = dict(
        pl.read_parquet(data.SHARED / "warc/gold.parquet")
        .drop_nulls("text")
        .select("url", "text")
        .iter_rows()
    )
    records = (
        record
        for path in data.archives()
        for record in DataFile(str(path)).records(ReadOptions(), lambda _: None)
    )
    pages = {record.url: main_text.page_of(record) for record in records if record.url in gold}
    urls = list(pages)[:most]
    scores, rows = {}, []
    for name in ("trafilatura", "resiliparse"):
        extract = main_text.load(name)
        start = time.process_time()
        texts = [extract(pages[url]) or "" for url in urls]
        seconds = time.process_time() - start
        scores[name] = mean(word_f1(text, gold[url]) for url, text in zip(urls, texts, strict=True))
        rows.append((name, f"{scores[name]:.2f}", f"{1000 * seconds / len(urls):.1f}"))
    print_table(
        f"Extractors on {len(urls)} DAnIEL pages", ["extractor", "word F1", "CPU ms per page"], rows
    )
    return scores
