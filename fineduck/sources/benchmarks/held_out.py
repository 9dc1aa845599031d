"""The files that `--held-out` names, and the screen that keeps evaluation text out of training."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.config import languages
from fineduck.extract.plain_texts import Text, texts_at
from fineduck.extract.tables.rows import SUFFIX
from fineduck.sources.benchmarks.benchmark_items import Item, shortest_names
from fineduck.sources.benchmarks.indexing import index_of
from fineduck.udfs.dedup.overlap import Index

MOST_CHARACTERS = 50_000_000
# A shorter text, such as a heading, is in many documents by chance.
_SHORT_WORDS = 5


def read(locations: Sequence[str], language: str | None = None) -> dict[str, list[Text]]:
    """Return the texts of each file or folder by its name, without those that name another `language`."""
    places = {Path(os.path.abspath(os.path.expanduser(each))): each for each in locations}
    named = shortest_names(places)
    stems = [SUFFIX.sub("", name) for name in named]
    return {
        name if stems.count(stem) > 1 else stem: _texts(places[path], language)
        for stem, (name, path) in zip(stems, named.items(), strict=True)
    }


@lru_cache(4096)
def is_of(name: str | None, language: str) -> bool:
    """Whether a row whose language column says `name` may be in this language."""
    return not name or language in {name, languages.label_of(name, language.partition("_")[2])}


def _texts(location: str, language: str | None) -> list[Text]:
    found, others, size = [], set(), 0
    for each in texts_at(location, note, language, by_lines=True):
        if language and not is_of(each.language, language):
            others.add(str(each.language))
            continue
        found.append(each)
        if (size := size + len(each.text)) > MOST_CHARACTERS:
            raise FineduckError(
                f"--held-out {location} has over {MOST_CHARACTERS:,} characters. Give a part of it."
            )
    if not found:
        raise FineduckError(
            f"--held-out {location} has no text in {language}: its language column says "
            f"{some(sorted(others))}. Give another file, or drop that column."
        )
    return found


@dataclass(frozen=True)
class Screen:
    """Finds the texts that overlap evaluation text. It lives in a file that is named by its content."""

    path: Path

    @classmethod
    def of(cls, texts: Sequence[str], items: Sequence[Item], words: int, folder: Path) -> Self:
        """A text that is too short for a run of `words` is found by its shorter runs, or else whole."""
        own = [Item("", "", [text]) for text in texts]
        index, is_long = index_of([*own, *items], words)
        short, _ = index_of(list(compress(own, ~is_long)), _SHORT_WORDS)
        parts: dict[str, Any] = {
            "runs": index.hashes,
            "short_runs": short.hashes,
            "owners": short.items,
            "wholes": np.unique(_hashes(texts)),
        }
        stamp = storage.fingerprint(words, *map(xxhash.xxh3_128_hexdigest, parts.values()))
        np.savez(path := folder / f"{stamp}.npz", words=words, **parts)
        return cls(path)

    @property
    def stamp(self) -> str:
        return self.path.stem

    def overlapping(self, texts: pa.Array) -> np.ndarray:
        long, short, short_runs, wholes = _loaded(self.path)
        found = np.array([each in wholes for each in _hashes(texts.to_pylist()).tolist()], bool)
        found[long.overlaps(texts)["row"].to_numpy()] = True
        if len(short_runs):
            rows, owners, shared = short.overlaps(texts).to_numpy().T
            found[rows[shared == short_runs[owners]]] = True
        return found


def _hashes(texts: Sequence[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(text.strip().encode()) for text in texts], np.uint64)


@lru_cache(1)
def _loaded(path: Path) -> tuple[Index, Index, np.ndarray, set[int]]:
    """Return the long and the short runs, the number of each short text's, and the whole texts."""
    with np.load(path) as stored:
        runs, owners = stored["runs"], stored["owners"]
        return (
            Index.of(int(stored["words"]), runs, np.zeros(len(runs), np.int32)),
            Index.of(_SHORT_WORDS, stored["short_runs"], owners),
            np.bincount(owners),
            set(stored["wholes"].tolist()),
        )
