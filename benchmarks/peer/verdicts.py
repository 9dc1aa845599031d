"""Prints datatrove's verdict on each document as JSON, with the CPU time that each language took.

Usage: verdicts.py DOCUMENTS.parquet PUBLISHED [--signatures]
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq
from datatrove.data import Document
from datatrove.pipeline.dedup import MinhashDedupSignature
from steps import MINHASH, quality_filters


def reason(filters: list, document: Document) -> str | None:
    for step in filters:
        result = step.filter(document)
        if result is not True:
            return result[1]
    return None


def main(path: str, published: str, *flags: str) -> None:
    by_language: dict[str, list[Document]] = {}
    for row in pq.read_table(path).to_pylist():
        by_language.setdefault(row["language"], []).append(Document(row["text"], row["id"]))

    reasons, seconds = {}, {}
    for language, documents in by_language.items():
        filters = quality_filters(Path(published), language)
        # The first document loads the tokenizer, and is not timed.
        for part in (documents[:1], documents[1:]):
            start = time.process_time()
            reasons |= {document.id: reason(filters, document) for document in part}
            filtered = time.process_time()
            if "--signatures" in flags:
                with tempfile.TemporaryDirectory() as folder:
                    MinhashDedupSignature(folder, MINHASH, language).run(iter(part))
            seconds[language] = {
                "filters": filtered - start,
                "signatures": time.process_time() - filtered,
            }
    json.dump({"reasons": reasons, "seconds": seconds}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
