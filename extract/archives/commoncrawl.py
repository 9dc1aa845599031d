"""A Common Crawl dump by its name: whole archives, or just the records that its index points to."""

import gzip
import io
import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck.extract import InputError
from fineduck.extract.archives import warc
from fineduck.extract.io import files, http, streams
from fineduck.extract.io.scanner import Scanner
from fineduck.extract.records import ReadOptions, Record
from fineduck.extract.sources import OnProgress, Source

ADDRESS_VARIABLE = "FINEDUCK_COMMON_CRAWL_URL"
PUBLIC_HOST = "data.commoncrawl.org"
# Common Crawl serves a few thousand requests a second to all its users together.
REQUESTS_PER_SECOND = 20
CONNECTIONS = 4
SAMPLED_INDEX_FILES = 20

_DUMP = re.compile(r"CC-MAIN-\d{4}(?:-\d{2}|-\d{4})?|CC-NEWS-\d{4}-\d{2}", re.IGNORECASE)
_NEWS = "CC-NEWS"
_INDEX_COLUMNS = ["warc_filename", "warc_record_offset", "warc_record_length", "content_languages"]


def is_dump(argument: str) -> bool:
    return bool(_DUMP.fullmatch(argument)) and not os.path.exists(argument)


def is_dump_file(location: str) -> bool:
    folders = ("crawl-data/CC-MAIN-", f"crawl-data/{_NEWS}/", "cc-index/table/")
    return location.startswith(tuple(map(_address, folders)))


def is_on_public_server(location: str) -> bool:
    return files.is_http(location) and urlsplit(location).hostname == PUBLIC_HOST


def _address(path: str) -> str:
    server = os.environ.get(ADDRESS_VARIABLE) or f"https://{PUBLIC_HOST}"
    return f"{server.rstrip('/')}/{path}"


def _listing(dump: str, name: str) -> list[str]:
    # The files of CC-NEWS-2025-01 are in the folder CC-NEWS/2025/01.
    folder = re.sub(rf"(?<={_NEWS})-(\d+)-", r"/\1/", dump)
    address = _address(f"crawl-data/{folder}/{name}.paths.gz")
    size, _ = files.describe(address)
    with files.explained(address), files.open_file(address, size) as file:
        return [_address(path) for path in gzip.decompress(file.read()).decode().split()]


def archive_addresses(dump: str) -> list[str]:
    return _listing(dump, "warc")


def robots_addresses(dump: str) -> list[str]:
    if dump.startswith(_NEWS):
        raise InputError(f"{dump} has no robots.txt archives. Name a CC-MAIN dump in its place.")
    return _listing(dump, "robotstxt")


def index_addresses(dump: str) -> list[str]:
    """Return the index's files for pages, without those for robots.txt and failed fetches."""
    if dump.startswith(_NEWS):
        raise InputError(
            f"{dump} has no index; only the CC-MAIN dumps do. "
            "Leave out --use-index to read whole archives."
        )
    return [address for address in _listing(dump, "cc-index-table") if "/subset=warc/" in address]


@dataclass(frozen=True)
class IndexedRecords:
    """The records that one file of the columnar index lists under any of these ISO 639-3 codes."""

    name: str
    codes: tuple[str, ...]

    def stamp(self) -> str:
        return files.describe(self.name)[1]

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]:
        locations = _query_index(self.name, self.codes)
        rows = (row for batch in locations.to_batches(1024) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            due = time.monotonic() + 1 / REQUESTS_PER_SECOND
            address = _address(row["warc_filename"])
            for record in _fetch(address, row["warc_record_offset"], row["warc_record_length"]):
                record.position, record.file_path = number, address
                yield record
            on_progress(number / len(locations))
            time.sleep(max(0, due - time.monotonic()))


def estimate(parts: Sequence[Source]) -> tuple[int, int]:
    """Return the records and bytes that these parts of an index would fetch.

    The index is sorted by host, so the sampled parts are spread evenly over it.
    """
    step = -(-len(parts) // SAMPLED_INDEX_FILES)
    sampled = [part for part in parts[step // 2 :: step] if isinstance(part, IndexedRecords)]
    found = pa.concat_tables(_query_index(part.name, part.codes) for part in sampled)
    scale = len(parts) / len(sampled)
    size = int(found["warc_record_length"].to_numpy().sum())
    return round(len(found) * scale), round(size * scale)


def _open_for_ranges(address: str, size: int | None) -> io.BufferedReader:
    """Over HTTP, each read then requests only its own bytes, with no reading ahead."""
    if files.is_http(address):
        return io.BufferedReader(http.HttpFile(address, size, streaming=False), 1)
    return files.open_file(address, size)


@lru_cache(SAMPLED_INDEX_FILES)
def _query_index(address: str, codes: tuple[str, ...]) -> pa.Table:
    size, _ = files.describe(address)
    with files.explained(address), _open_for_ranges(address, size) as file:
        parquet = pq.ParquetFile(file)
        if "content_languages" not in parquet.schema_arrow.names:
            raise InputError(
                f"{address} names no languages; indexes do from CC-MAIN-2018-39 on. "
                "Leave out --use-index for this dump."
            )
        # A page lists up to three languages, separated by commas.
        pattern = f"(?:^|,)(?:{'|'.join(map(re.escape, codes))})(?:,|$)"
        is_wanted = pc.match_substring_regex(pc.field("content_languages").cast("string"), pattern)
        found = [
            parquet.read_row_group(group, _INDEX_COLUMNS, use_threads=False).filter(is_wanted)
            for group in range(parquet.num_row_groups)
        ]
    order = [("warc_filename", "ascending"), ("warc_record_offset", "ascending")]
    return pa.concat_tables(found or [parquet.read(_INDEX_COLUMNS)]).sort_by(order)


def _fetch(address: str, offset: int, length: int) -> Iterator[Record]:
    with files.explained(address), _open_for_ranges(address, offset + length) as file:
        file.seek(offset)
        compressed = file.read(length)
    return warc.warc_records(Scanner(streams.decompressed(Scanner(iter([compressed])))))
