"""Masks the text, URL and id of documents that leave the workspace, and spells hosts both ways."""

import re
from contextlib import suppress
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.store.outputs import paths

Rows = TypeVar("Rows", pa.Table, pa.RecordBatch)

_HOST = re.compile(r"(<?(?:[A-Za-z]+://(?:[^/?#]*@)?)?)([^/?#:]*)(.*)", re.DOTALL)


def host_spellings(host: str) -> set[str]:
    """Archives spell international hosts in ASCII, and data sets and people often do not."""
    with suppress(UnicodeError):
        return {host, host.encode("idna").decode(), host.encode("idna").decode("idna")}
    return {host}


def spellings(url: str) -> set[str]:
    start, host, rest = _HOST.findall(url)[0]
    return {start + each + rest for each in host_spellings(host)}


def finished(rows: Rows, wider: bool, language: str = "language") -> Rows:
    """Return the rows with `text`, `url` and `id` as they may be shown, and the counts of what was `masked`."""
    from fineduck.udfs.edits.finishing import finish_documents

    texts, urls, ids, languages = (_whole(rows[name]) for name in ("text", "url", "id", language))
    is_wider = pa.repeat(wider, len(rows))
    texts, shown_urls, masked = finish_documents(texts, urls, languages, is_wider).flatten()
    # An id may contain the document's URL, or be another URL.
    if pc.not_equal(shown_urls, urls).true_count:
        values = zip(*(each.to_pylist() for each in (ids, urls, shown_urls)), strict=True)
        ids = pa.array(
            [name.replace(old, new) if name and old else name for name, old, new in values],
            ids.type,
        )
    if (is_url := pc.and_(pc.match_substring(ids, "://"), is_wider)).true_count:
        ids = finish_documents(pc.utf8_slice_codeunits(ids, 0, 0), ids, languages, is_url).field(
            "url"
        )
    shown = {"text": texts, "url": paths.labels(shown_urls), "id": paths.labels(ids)}
    for name, column in shown.items():
        rows = rows.set_column(rows.schema.names.index(name), name, column.cast(rows[name].type))
    return rows.append_column("masked", masked)


def names(documents: pa.Table) -> pa.Table:
    """Return `doc_key`, `id` and `url` as they are exported. The documents also have a `language`."""
    texts = pa.repeat("", len(documents))
    return finished(documents.append_column("text", texts), wider=True).select(
        ["doc_key", "id", "url"]
    )


def _whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
