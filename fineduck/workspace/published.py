"""Ids and URLs as people have them: as the corpus shows them, and in either spelling of a host."""

import re
from contextlib import suppress

import pyarrow as pa

from fineduck.workspace import paths

_HOST = re.compile(r"(<?(?:[A-Za-z]+://(?:[^/?#]*@)?)?)([^/?#:]*)(.*)", re.DOTALL)


def host_spellings(host: str) -> set[str]:
    """Archives spell international hosts in ASCII, and data sets and people often do not."""
    with suppress(UnicodeError):
        return {host, host.encode("idna").decode(), host.encode("idna").decode("idna")}
    return {host}


def spellings(url: str) -> set[str]:
    start, host, rest = _HOST.findall(url)[0]
    return {start + each + rest for each in host_spellings(host)}


def names(documents: pa.Table) -> pa.Table:
    """From `doc_key`, `id`, `url` and `language` to the first three as they are exported."""
    from udfs.finishing import finish_documents

    size = len(documents)
    urls, languages = (
        documents[name].combine_chunks().cast(pa.string()) for name in ("url", "language")
    )
    masked = finish_documents(pa.repeat("", size), urls, languages, pa.repeat(True, size)).field(
        "url"
    )
    rows = zip(documents["id"].to_pylist(), urls.to_pylist(), masked.to_pylist(), strict=True)
    ids = [paths.label(name.replace(old, new) if old else name) for name, old, new in rows]
    shown = [url and paths.label(url) for url in masked.to_pylist()]
    columns = [documents["doc_key"], pa.array(ids, pa.string()), pa.array(shown, pa.string())]
    return pa.table(columns, ["doc_key", "id", "url"])
