"""The benchmarks' n-grams, and a summary of their items, as files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.config import languages
from fineduck.sources.benchmarks.benchmark_items import BATCH, Item, index_of, read_items
from fineduck.store.shards import identification
from fineduck.store.workspace import Workspace
from fineduck.udfs.language.scripts import scripts_of


def write(
    workspace: Workspace,
    benchmarks: Mapping[str, Path],
    words: int,
    index_file: Path,
    items_file: Path,
) -> list[tuple[object, ...]]:
    """Return, for each benchmark and language, its items and those long enough to match."""
    items = [item for name, path in benchmarks.items() for item in read_items(name, path)]
    index, is_long = index_of(items, words)
    with workspace.ledger.replacing(index_file) as temporary, temporary.open("wb") as file:
        np.savez(file, words=index.words, hashes=index.hashes, items=index.items)
    names = {"benchmark": [item.benchmark for item in items], "item": [item.name for item in items]}
    with workspace.ledger.replacing(items_file) as temporary:
        pq.write_table(pa.table(names), temporary)

    groups = list(zip(names["benchmark"], _languages(items), strict=True))
    long = Counter(group for group, counts in zip(groups, is_long, strict=True) if counts)
    return [(*group, count, long[group]) for group, count in sorted(Counter(groups).items())]


def _languages(items: Sequence[Item]) -> Iterator[str]:
    """An item's language serves the warnings alone, so the built-in identifier will do."""
    for start in range(0, len(items), BATCH):
        batch = items[start : start + BATCH]
        texts = pa.array([max(item.texts, key=len, default="")[:1000] for item in batch])
        scripts = scripts_of(texts)
        guesses = identification.identify(identification.Model(), texts, scripts)
        for item, script, guess in zip(batch, scripts, guesses, strict=True):
            yield (item.language and languages.label_of(item.language, script)) or guess.language
