"""Puts the texts of `--held-out` beside the corpus, so that they are counted and written like its own."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from fineduck.base.messages import counted, note
from fineduck.extract.plain_texts import Text
from fineduck.sources.benchmarks.benchmark_items import Item
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.sources.benchmarks.indexing import languages_of
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.workspace import Workspace


def attach(
    connection: Connection, workspace: Workspace, sets: Mapping[str, Sequence[Text]]
) -> Screen:
    """Make the view `held_out`, add its rows to `documents`, and return the screen for them."""
    rows = [
        (name, number, each) for name, own in sets.items() for number, each in enumerate(own, 1)
    ]
    texts = [each.text for *_, each in rows]
    columns = {
        "doc_key": [xxhash.xxh3_128_hexdigest(ascii(row).encode()) for row in rows],
        "id": [each.id or f"{name}:{number}" for name, number, each in rows],
        "url": pa.array([each.url for *_, each in rows], pa.string()),
        "text": texts,
        "language": list(
            languages_of([Item("", "", [each.text], each.language) for *_, each in rows])
        ),
        "final_hash": pa.array(
            [xxhash.xxh3_64_intdigest(text.encode()) for text in texts], pa.uint64()
        ),
        "bytes": [len(text.encode()) + 1 for text in texts],
        "position": range(len(rows)),
    }
    pq.write_table(pa.table(columns), path := workspace.scratch / "held-out.parquet")
    connection.execute("alter view documents rename to own_documents")
    views = {
        "held_out": f"select * replace (doc_key::uuid as doc_key) from ({database.files_query([path], {})})",
        "documents": "from own_documents union all by name select doc_key, id, url, text from held_out",
    }
    database.create_views(connection, views)
    return Screen.of(texts, [], workspace.settings.overlap_words, workspace.scratch)


def note_overlaps(connection: Connection) -> None:
    counts = "from workspace.token_counts semi join int_mix_counted using (doc_key, final_hash)"
    ((overlapping, total),) = connection.execute(
        f"select count_if(is_overlapping), count(*) {counts}"
    ).fetchall()
    if overlapping:
        note(
            f"{overlapping:,} of the first {counted(total, 'document')} overlap the held-out text, and are left out."
        )
