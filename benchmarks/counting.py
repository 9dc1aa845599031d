"""How long the count model takes for four variants and three seeds, on 100 MB of text and on ten times that."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks import spoiled, timing
from fineduck import Corpus

_RUN_WORDS, _LINE_RUNS, _LINES = 4, 12, 10
_BATCH_DOCUMENTS, _BYTES_PER_ERROR = 5000, 200


def generate(language: str, size: int, path: Path) -> None:
    """Documents are lines of random runs of real words. One in twenty is a copy, and one is cut short.

    Typing errors make the number of distinct n-grams grow, as rare words do in real text.
    """
    words = [
        word
        for text in spoiled.documents(language)["text"]
        for word in spoiled.words_of(" ".join(text.split()))
    ]
    runs = pa.array(["".join(words[at : at + _RUN_WORDS]) for at in range(len(words) - _RUN_WORDS)])
    random = np.random.default_rng(0)

    def joined(parts: pa.Array, count: int, separator: str) -> pa.Array:
        return pc.binary_join(
            pa.ListArray.from_arrays(np.arange(0, len(parts) + 1, count), parts), separator
        )

    with pq.ParquetWriter(
        path, pa.schema({"text": pa.string(), "language": pa.string()})
    ) as writer:
        while size > 0:
            chosen = runs.take(
                random.integers(0, len(runs), _BATCH_DOCUMENTS * _LINES * _LINE_RUNS)
            )
            texts = joined(joined(chosen, _LINE_RUNS, ""), _LINES, ".\n")
            texts = _mistyped(texts, random).to_pylist()
            texts[::20], texts[1::20] = texts[2::20], [text[:100] for text in texts[1::20]]
            lengths = np.cumsum([len(text.encode()) for text in texts])
            texts = texts[: np.searchsorted(lengths, size) + 1]
            writer.write_table(pa.table({"text": texts, "language": [language] * len(texts)}))
            size -= lengths[-1]


def _mistyped(texts: pa.Array, random: np.random.Generator) -> pa.Array:
    _, offsets, buffer = texts.buffers()
    text = np.frombuffer(buffer, np.uint8).copy()
    places = random.integers(0, len(text), len(text) // _BYTES_PER_ERROR)
    places = places[(text[places] >= ord("a")) & (text[places] <= ord("z"))]
    text[places] = random.integers(ord("a"), ord("z") + 1, len(places))
    return pa.StringArray.from_buffers(len(texts), offsets, pa.py_buffer(text))


def built(scratch: Path, language: str, size: int) -> Corpus:
    generate(language, size, path := scratch / f"{language}-{size}.parquet")
    corpus = Corpus(path.with_suffix(""))
    corpus.ingest(path, settings={"lid": "input"})
    corpus.build()
    return corpus


def timed(corpus: Corpus, language: str, name: str, *options: str) -> timing.Run:
    """All four variants differ, and each has nine tenths of the text or more."""
    stages = (f"--variant={stage}" for stage in ("language", "dedup"))
    own = (
        "--keep-where=long=characters > 100",
        "--keep-where=both=characters > 100 and duplicate_of is null",
    )
    held_out = (f"--held-out={path}" for path in spoiled.held_out(language, spoiled.HELD_OUT[:2]))
    return timing.fineduck(
        "ablate",
        "-w",
        corpus.folder,
        "--name",
        name,
        "--preset=ngram",
        *stages,
        *own,
        *held_out,
        *options,
    )


def main(
    scratch: Path,
    cases: Sequence[tuple[str, int]] = (
        ("fra_Latn", 1),
        ("fra_Latn", 100),
        ("cmn_Hani", 100),
        ("fra_Latn", 1000),
    ),
) -> None:
    rows = []
    for language, megabytes in cases:
        corpus = built(scratch, language, megabytes * 10**6)
        for limit in ["", "1GB"] if megabytes == 100 else [""]:
            run = timed(
                corpus, language, f"limit{limit}", *([f"--memory-limit={limit}"] if limit else [])
            )
            rows.append([language, megabytes, limit or "none", *run.total.cells()])
    timing.print_table(
        "An ablation by the count model",
        ["language", "MB", "limit", "wall, s", "CPU, s", "peak MB"],
        rows,
    )
