"""Words, metrics and signatures per CPU-second, beside datatrove's filters and signatures."""

import time
from pathlib import Path

import polars as pl

from benchmarks import data
from benchmarks.timing import print_table
from fineduck.sources import published
from fineduck.stages.ingest.measure.measuring import BATCH_BYTES
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.store.workspace import Workspace
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.signals import measure


def our_seconds(texts: pl.Series, tokenizer: str) -> float:
    """As for datatrove, the first document loads the tokenizer and is not timed."""
    measure(texts[:1].to_arrow(), tokenizer, Banding())
    rest = (
        texts[1:]
        .to_frame()
        .with_columns(batch=pl.col("text").str.len_bytes().cum_sum() // BATCH_BYTES)
    )
    batches = [batch["text"].to_arrow() for batch in rest.partition_by("batch")]
    start = time.process_time()
    for batch in batches:
        measure(batch, tokenizer, Banding())
    return time.process_time() - start


def main(scratch: Path, most: int | None = None) -> dict[str, float]:
    """Return the speed ratio, and datatrove's CPU-seconds to filter one French document."""
    documents = data.web_documents(data.NINE, most)
    documents.write_parquet(scratch / "nine.parquet")
    theirs = data.peer_verdicts(
        scratch / "nine.parquet", published.folder(str(data.PUBLISHED)), "--signatures"
    )["seconds"]
    tokenizer_of = TokenizerChoice.of(Workspace(scratch))
    rows = []
    for language in data.NINE:
        texts = documents.filter(language=language)["text"]
        seconds = (sum(theirs[language].values()), our_seconds(texts, tokenizer_of(language)))
        rows.append((language, len(texts) - 1, texts[1:].str.len_chars().sum(), *seconds))
    rows.append(("all nine", *(sum(row[at] for row in rows) for at in range(1, 5))))
    print_table(
        "Words, metrics and signatures",
        ["language", "documents", "characters", "datatrove, CPU s", "fineduck, CPU s", "ratio"],
        [
            (name, f"{count:,}", f"{size:,}", f"{peer:.1f}", f"{own:.2f}", f"{peer / own:.0f}×")
            for name, count, size, peer, own in rows
        ],
    )
    french = len(documents.filter(language="fra_Latn")) - 1
    return {
        "ratio": rows[-1][3] / rows[-1][4],
        "filter_seconds": theirs["fra_Latn"]["filters"] / french,
    }
