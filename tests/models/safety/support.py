"""Reads what fineduck writes for others, with no code of fineduck's."""

import gzip
import json

import pyarrow.parquet as pq

from tests.support import rows

RECIPES = ["fineweb2", "fineweb", "fineduck"]


def text_of(path):
    if path.suffix == ".parquet":
        return json.dumps(pq.read_table(path).to_pylist(), default=str)
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode(errors="replace")


def files_in(*places):
    found = (path for place in places for path in (place, *place.rglob("*")))
    return [path for path in found if path.is_file()]


def all_text(*places):
    return "\n".join(map(text_of, files_in(*places)))


def reasons(corpus):
    return dict(rows(corpus, "select id, filter_reason from verdicts"))


def removed_as(corpus, reason):
    return {name for name, found in reasons(corpus).items() if found == reason}
