"""The real pages whose main text is known."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pyarrow.parquet as pq
import xxhash

from fineduck.extract import main_text
from fineduck.extract.records import ReadOptions
from fineduck.extract.sources import DataFile

FOLDS = 4
DANIEL, PIECES = "daniel", "pieces"
# Their terms allow no training.
TEST_ONLY = {"clean_portal", DANIEL}


class Known(NamedTuple):
    """`text` is the main text. A page of PIECES has only some pieces of it, and of the rest."""

    id: str
    collection: str
    kind: str
    site: str
    html: str
    text: str | None
    wanted: list[str]
    unwanted: list[str]

    @property
    def fold(self) -> int:
        return xxhash.xxh3_64_intdigest(self.site.encode()) % FOLDS


def site_of(url: str) -> str:
    """Return the owner's name: `bbc` for news.bbc.co.uk and for www.bbc.com."""
    # A web archive's address ends in the page's own.
    labels = (urlsplit(url[url.rfind("/http") + 1 :]).hostname or url).split(".")
    is_second_level = len(labels) > 2 and labels[-2] in _SECOND_LEVEL
    return labels[max(0, len(labels) - 2 - is_second_level)]


_SECOND_LEVEL = {"ac", "co", "com", "edu", "gov", "ne", "net", "or", "org"}


def read(data: Path) -> Iterator[Known]:
    for path in sorted((data / "pages").glob("*.parquet")):
        for row in pq.read_table(path).to_pylist():
            html, site = row["html"].decode(errors="replace"), site_of(row["url"] or row["id"])
            yield Known(row["id"], path.stem, row["page_type"], site, html, row["text"], [], [])
    gold = {row["url"]: row for row in pq.read_table(data / "warc/gold.parquet").to_pylist()}
    for url, html in archived(data):
        row = gold[url]
        if row["text"] is not None:
            yield Known(url, DANIEL, row["language"], site_of(url), html, row["text"], [], [])
        elif row["must_have"]:
            pieces = row["must_have"], row["must_not_have"] or []
            yield Known(url, PIECES, "article", site_of(url), html, None, *pieces)


def archived(data: Path) -> Iterator[tuple[str, str]]:
    """Yield the address and the HTML of each page in the archives."""
    for path in sorted((data / "warc").glob("pages-*.warc.gz")):
        for record in DataFile(str(path)).records(ReadOptions(), lambda _: None):
            yield record.url or "", main_text.decoded(main_text.content_of(record))[0]
