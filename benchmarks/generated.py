"""A workspace of generated signals, for benchmarks larger than any real data at hand."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fineduck import demo
from fineduck.dbt import project
from fineduck.stages.ingest import planning, storing
from fineduck.store.shards import catalog, shard_files, word_blocks
from fineduck.store.shards.catalog import Entry, Shard
from fineduck.store.shards.method import Method
from fineduck.store.workspace import Workspace
from fineduck.udfs.tokenizers.vocabulary import hashes_of

LANGUAGE = "fra_Latn"
SHARD_DOCUMENTS = 50_000
DISTINCT_WORDS = 100
VOCABULARY = 20_000
# Cluster sizes follow Zipf's law; with this exponent about half of all documents are duplicates.
CLUSTER_EXPONENT = 2.45
SHARED_BAND_CHANCE = 0.6


def generate(
    folder: Path,
    documents: int,
    seed: int = 0,
    shard_documents: int = SHARD_DOCUMENTS,
    with_metrics: bool = True,
) -> None:
    """Make a French workspace as an ingest leaves it. Ids and URLs end in 0, 1, 2 and so on."""
    random = np.random.default_rng(seed)
    sizes = np.minimum(random.zipf(CLUSTER_EXPONENT, documents), documents // 50 + 1)
    clusters = random.permutation(np.repeat(np.arange(documents), sizes)[:documents])
    vocabulary = pa.array([f"mot{rank}" for rank in range(VOCABULARY)])
    words = {
        "language": [LANGUAGE] * VOCABULARY,
        "word": vocabulary,
        "word_hash": hashes_of(vocabulary),
    }

    workspace = Workspace(folder)
    with workspace.lock():
        workspace.change({"lid": "input"})
        workspace.save_settings()
        method = Method.of(workspace)
        entry = Entry(
            "generated", "generated", "crawl", has_labels=True, code=storing.code_version()
        )
        entry.extraction = planning.extraction_settings(workspace, "crawl")
        word_lists = _word_lists(random, hashes_of(vocabulary))
        for start in range(0, documents, shard_documents):
            own = clusters[start : start + shard_documents]
            columns = _columns(random, start, own)
            if with_metrics:
                columns |= _metrics(random, len(own))
                columns |= {name: lists[: len(own)] for name, lists in word_lists.items()}
            shard = Shard("crawl", f"{start:032x}-generated")
            signals = word_blocks.conformed([_own(columns, "signals", "document_words")])
            for part, table in {
                "documents": shard_files.conformed([_own(columns, "documents")], "documents"),
                "skipped": shard_files.conformed([], "skipped_records"),
            }.items():
                shard_files.write(workspace, table, shard.file(workspace, part))
            spelled = shard_files.conformed([pa.table(words)], "vocabulary")
            measurement = method.made_from([LANGUAGE]) | {"documents": {LANGUAGE: len(own)}}
            word_blocks.write(
                workspace, signals, spelled, shard.file(workspace, "signals"), measurement
            )
            entry.shards.append(shard.name)
        catalog.save(workspace, [entry])


def _own(columns: dict[str, object], *sources: str) -> pa.Table:
    names = (name for source in sources for name in project.source_types(source))
    return pa.table({name: columns[name] for name in names if name in columns})


def _lists(values: np.ndarray) -> pa.Array:
    return pa.LargeListArray.from_arrays(
        np.arange(len(values) + 1) * values.shape[1], values.ravel()
    )


def _word_lists(random: np.random.Generator, hashes: np.ndarray) -> dict[str, pa.Array]:
    steps = random.geometric(
        np.geomspace(0.7, 0.004, DISTINCT_WORDS), (SHARD_DOCUMENTS, DISTINCT_WORDS)
    )
    ranks = (steps.cumsum(axis=1) - 1) % VOCABULARY
    return {
        "word_hashes": _lists(hashes[ranks]),
        "word_counts": _lists((1 + 20 // (ranks + 1)).astype(np.int32)),
        "part_hashes": _lists(hashes[ranks[:, :0]]),
    }


def _columns(random: np.random.Generator, start: int, clusters: np.ndarray) -> dict[str, object]:
    count = len(clusters)
    numbers = pa.arange(start, start + count).cast(pa.string())
    sites = pa.array(random.zipf(1.3, count) % 50_000).cast(pa.string())
    shared = (clusters[:, None] * 14 + np.arange(14) + 1).astype(np.uint64) * np.uint64(
        0x9E3779B97F4A7C15
    )
    own = random.integers(0, 2**64, (count, 14), np.uint64)
    return {
        "doc_key": pa.FixedSizeBinaryArray.from_buffers(
            pa.binary(16), count, [None, pa.py_buffer(random.bytes(16 * count))]
        ).cast(pa.uuid()),
        "id": pc.binary_join_element_wise("page-", numbers, ""),
        "url": pc.binary_join_element_wise("https://site", sites, ".example/", numbers, ""),
        "text": pc.binary_join_element_wise(numbers, demo.texts()[LANGUAGE]["notice"], " "),
        "date": np.datetime64("2024-01-01", "us")
        + random.integers(0, 10**7, count) * np.timedelta64(1, "s"),
        "file_path": ["generated"] * count,
        "source": ["generated"] * count,
        "position": np.arange(start, start + count) + 1,
        "language": [LANGUAGE] * count,
        "language_score": random.beta(30, 0.5, count).round(4),
        "top_langs": ["{}"] * count,
        "script": ["Latn"] * count,
        "text_hash": random.integers(0, 2**64, count, np.uint64),
        "bands": _lists(np.where(random.random((count, 14)) < SHARED_BAND_CHANCE, shared, own)),
    }


def _metrics(random: np.random.Generator, count: int) -> dict[str, object]:
    words = random.lognormal(5.7, 1.0, count).astype(np.int64) + 1
    ratios = {
        name: random.beta(0.5, 25, count)
        for name, kind in project.source_types("signals").items()
        if kind == "double" and name not in {"english_score", "language_score"}
    }
    return ratios | {
        "words": words,
        "content_words": words * 6 // 7,
        "characters": words * 5,
        "bytes": words * 5,
        "lines": words // 30 + 1,
        "line_punct_ratio": random.beta(2, 1.5, count),
        "list_ratio": random.beta(2, 40, count),
        "mean_word_length": random.normal(4.9, 0.6, count),
        "alpha_word_ratio": random.beta(60, 10, count),
    }
