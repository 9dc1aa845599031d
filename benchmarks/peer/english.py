"""Prints the reason and the edited text that datatrove's FineWeb filters give each document, as JSON.

Usage: english.py DOCUMENTS.parquet
"""

import json
import sys

import pyarrow.parquet as pq
from datatrove.data import Document
from datatrove.pipeline.filters import (
    C4QualityFilter,
    FineWebQualityFilter,
    GopherQualityFilter,
    GopherRepetitionFilter,
)


def main(path: str) -> None:
    filters = [
        GopherRepetitionFilter(),
        GopherQualityFilter(),
        C4QualityFilter(filter_no_terminal_punct=False),
        FineWebQualityFilter(),
    ]
    found = []
    for row in pq.read_table(path).to_pylist():
        document = Document(row["text"], row["id"])
        results = (step.filter(document) for step in filters)
        reason = next((result[1] for result in results if result is not True), None)
        found.append({"id": document.id, "peer_reason": reason, "peer_text": document.text})
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
