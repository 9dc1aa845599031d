"""A million distinct documents of text from ingest to export, and a tenth of that."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks import data, timing
from fineduck.udfs.edits.mojibake import SUSPECT

MEMORY_LIMIT = "2GB"
SHARES = {
    "fra_Latn": 0.8,
    "tur_Latn": 0.06,
    "rus_Cyrl": 0.05,
    "swh_Latn": 0.04,
    "hin_Deva": 0.03,
    "cmn_Hani": 0.02,
}
MEAN_BYTES = 1500
# The share that repeat another document with one sentence more, and the documents of a mean site.
NEAR_DUPLICATES, SITE_DOCUMENTS = 0.25, 50
FILES = 10


def sentences() -> list[pl.Series]:
    """Return each language's real sentences. Every third ends a paragraph."""
    text = pl.col("text")
    found = (
        data.web_documents(list(SHARES))
        .select("language", text.str.extract_all(r"[^.!?।。\n]+[.!?।。]"))
        .explode("text")
        .with_columns(text.str.strip_chars())
        .filter(text.str.len_bytes().is_between(40, 500))
        # Mixed into many documents, one garbled sentence would make repairs far more common than they are.
        .filter(~text.str.contains(SUSPECT) & ~text.str.contains(r"\p{Cc}"))
        .unique(maintain_order=True)
        .with_columns(
            text
            + pl.when(pl.int_range(pl.len()) % 3 == 0).then(pl.lit("\n")).otherwise(pl.lit(" "))
        )
    )
    return [found.filter(language=language)["text"] for language in SHARES]


def write_documents(folder: Path, count: int, seed: int = 0) -> Path:
    """Write Parquet files of documents that are each some real sentences of one language."""
    random, pools = np.random.default_rng(seed), sentences()
    pool = pl.concat(pools).rechunk().to_arrow()
    sizes = np.array(list(map(len, pools)))
    firsts = np.cumsum(sizes) - sizes
    mean_bytes = np.array([each.str.len_bytes().mean() for each in pools])

    originals = count - int(NEAR_DUPLICATES * count)
    languages = random.choice(len(SHARES), originals, p=list(SHARES.values()))
    wanted_bytes = random.lognormal(np.log(MEAN_BYTES) - 0.6**2 / 2, 0.6, originals)
    lengths = np.maximum(3, np.rint(wanted_bytes / mean_bytes[languages]).astype(int))
    starts = np.cumsum(lengths) - lengths
    draws = random.integers(1 << 31, size=lengths.sum() + 1, dtype=np.int32)
    # A few documents are copied often, and most once or never.
    copied = (originals * random.random(count - originals) ** 3).astype(int)
    sources = np.concatenate([np.arange(originals), copied])

    folder.mkdir(parents=True, exist_ok=True)
    for number, ids in enumerate(np.array_split(random.permutation(count), FILES)):
        own, is_copy = sources[ids], ids >= originals
        counts = lengths[own] + is_copy
        offsets = np.concatenate([[0], np.cumsum(counts)])
        drawn = draws[np.repeat(starts[own] - offsets[:-1], counts) + np.arange(offsets[-1])]
        # The copies of a document end differently.
        drawn[offsets[1:][is_copy] - 1] = ids[is_copy]
        language = np.repeat(languages[own], counts)
        parts = pool.take(firsts[language] + drawn % sizes[language])
        texts = pc.binary_join(
            pa.LargeListArray.from_arrays(offsets, parts), pa.scalar("", pool.type)
        )
        sites = (count / SITE_DOCUMENTS * random.random(len(ids)) ** 2).astype(int)
        urls = [
            f"https://site{site}.example/page/{page}" for site, page in zip(sites, ids, strict=True)
        ]
        columns = {"text": pc.utf8_rtrim_whitespace(texts), "url": urls, "id": ids.astype(str)}
        pq.write_table(pa.table(columns), folder / f"{number}.parquet", 2000, compression="zstd")
    return folder


def main(scratch: Path, sizes: Sequence[int] = (100_000, 1_000_000)) -> None:
    runs = {}
    for count in sizes:
        folder = scratch / f"documents-{count}"
        inputs = write_documents(folder / "inputs", count)
        run = timing.fineduck(
            "run", inputs, "-w", folder / "workspace", "--memory-limit", MEMORY_LIMIT
        )
        runs[count] = run.stages | {"all": run.total}
        timing.print_table(
            f"{count:,} documents with --memory-limit {MEMORY_LIMIT}",
            ["stage", "wall seconds", "CPU seconds", "peak MB"],
            [[stage, *cost.cells()] for stage, cost in runs[count].items()],
        )
        timing.print_disk(folder / "workspace", count, "document", "documents", "signals", "corpus")
        shutil.rmtree(folder)
    few, many = runs[min(sizes)], runs[max(sizes)]
    timing.print_table(
        f"Growth with {max(sizes) / min(sizes):g} times the documents",
        ["stage", "wall time", "CPU time", "peak memory"],
        [[stage, *_growth(few[stage], cost)] for stage, cost in many.items() if stage in few],
    )


def _growth(few: timing.Cost, many: timing.Cost) -> list[str]:
    pairs = ((few.wall, many.wall), (few.cpu, many.cpu), (few.memory, many.memory))
    return [f"{after / before:.1f}×" if before else "" for before, after in pairs]
