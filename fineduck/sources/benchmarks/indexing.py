"""The benchmarks' index: their n-grams, their items' names, and a summary, in one NumPy file."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from fineduck.config import languages
from fineduck.sources.benchmarks.benchmark_items import Item, read_items
from fineduck.store.shards import identification
from fineduck.udfs.dedup import overlap
from fineduck.udfs.language.scripts import scripts_of

# The identifier and the hashing take this many texts at a time.
BATCH = 2000


def write(benchmarks: Mapping[str, Path], words: int, path: Path) -> None:
    """The summary counts, for each benchmark and language, all items and those long enough to match."""
    items = [item for name, file in benchmarks.items() for item in read_items(name, file)]
    index, is_long = index_of(items, words)
    names = {"benchmark": [item.benchmark for item in items], "item": [item.name for item in items]}
    groups = list(zip(names["benchmark"], languages_of(items), strict=True))
    long = Counter(group for group, counts in zip(groups, is_long, strict=True) if counts)
    summary = [(*group, count, long[group]) for group, count in sorted(Counter(groups).items())]
    with path.open("wb") as file:
        np.savez(
            file,
            words=index.words,
            hashes=index.hashes,
            items=index.items,
            names=json.dumps(names).encode(),
            summary=json.dumps(summary).encode(),
        )


@lru_cache(1)
def read(path: Path) -> tuple[overlap.Index, pa.Table]:
    """Return the n-grams, and each item's `benchmark` and `item`. The file's name tells its content."""
    with np.load(path) as stored:
        index = overlap.Index.of(int(stored["words"]), stored["hashes"], stored["items"])
        return index, pa.table(json.loads(stored["names"].item()))


def index_of(items: Sequence[Item], words: int) -> tuple[overlap.Index, np.ndarray]:
    """Return the items' n-grams, and for each item whether it is long enough to have one."""
    texts = [text for item in items for text in item.texts]
    owners = np.repeat(np.arange(len(items), dtype=np.int32), [len(item.texts) for item in items])
    hashes, places = [np.empty(0, np.uint64)], [np.empty(0, np.int32)]
    for start in range(0, len(texts), BATCH):
        found, rows = overlap.ngrams(pa.array(texts[start : start + BATCH]), words)
        hashes.append(found)
        places.append(owners[start + rows])
    owned = np.concatenate(places)
    index = overlap.Index.of(words, np.concatenate(hashes), owned)
    return index, np.bincount(owned, minlength=len(items)) > 0


def languages_of(items: Sequence[Item]) -> Iterator[str]:
    """An item's language decides nothing, so the built-in identifier is good enough."""
    for start in range(0, len(items), BATCH):
        batch = items[start : start + BATCH]
        texts = pa.array([max(item.texts, key=len, default="")[:1000] for item in batch])
        scripts = scripts_of(texts)
        guesses = identification.identify(identification.Model(), texts, scripts)
        for item, script, guess in zip(batch, scripts, guesses, strict=True):
            yield (item.language and languages.label_of(item.language, script)) or guess.language
