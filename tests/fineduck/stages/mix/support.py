"""Readers and formulas that share no code with the mix."""

import json
import struct
from collections import Counter
from pathlib import Path

import duckdb
from tokenizers import Tokenizer

from fineduck import Corpus


def mix(corpus, tokens, workers=1, **choices):
    return Corpus(corpus.folder, workers=workers).mix(tokens, **choices)


def read_indexed(prefix):
    """Read documents as Megatron's `megatron/core/datasets/readme.md` describes the two files."""
    index, data = (Path(f"{prefix}.{suffix}").read_bytes() for suffix in ("idx", "bin"))
    magic, version, code, count, bounds = struct.unpack_from("<9sQBQQ", index)
    assert (magic, version) == (b"MMIDIDX\x00\x00", 1)
    numbers = struct.unpack(f"<{count}i{count}q{bounds}q", index[34:])
    kind = {4: "i", 8: "H"}[code]
    sequences = [
        struct.unpack_from(f"<{length}{kind}", data, offset)
        for length, offset in zip(numbers[:count], numbers[count : 2 * count], strict=True)
    ]
    ranges = zip(numbers[2 * count : -1], numbers[2 * count + 1 :], strict=True)
    return [[token for each in sequences[start:end] for token in each] for start, end in ranges]


def documents(folder, split="train"):
    """Return the Parquet rows in order, each with its `ids` from the token shards."""
    found = []
    for path in sorted(Path(folder).glob(f"parquet/{split}/*.parquet")):
        rows = duckdb.read_parquet(str(path)).to_arrow_table().to_pylist()
        shard = read_indexed(Path(folder) / "megatron" / split / path.stem)
        found += [row | {"ids": ids} for row, ids in zip(rows, shard, strict=True)]
    return found


def encoded(folder, texts):
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    end = json.loads(Path(folder, "tokenizer_config.json").read_text())["eos_token"]
    encodings = tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
    return [[*each.ids, tokenizer.token_to_id(end)] for each in encodings]


def tokens_by_language(rows):
    counts = Counter()
    for row in rows:
        counts[row["language"]] += len(row["ids"])
    return dict(counts)


def contents(folder):
    files = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unimax(sizes, budget, epochs):
    """From the smallest language up, each gets an even part of what is left, or its cap."""
    found = {}
    for done, language in enumerate(sorted(sizes, key=sizes.get)):
        even = (budget - sum(found.values())) / (len(sizes) - done)
        found[language] = min(even, epochs * sizes[language])
    return found


def tempered(sizes, budget, epochs, temperature):
    """Cap whichever languages overflow, and share the rest again."""
    capped = {}
    while True:
        pulls = {
            name: size ** (1 / temperature) for name, size in sizes.items() if name not in capped
        }
        left = budget - sum(capped.values())
        found = {name: left * pull / sum(pulls.values()) for name, pull in pulls.items()}
        over = {name: epochs * sizes[name] for name in found if found[name] > epochs * sizes[name]}
        if not over:
            return capped | found
        capped |= over
