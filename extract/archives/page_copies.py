"""One document for a page that a crawler has stored more than once.

Beside a page, a crawler may store its text, pictures of it, or a conversion. None of those has the
page's headers and meta tags, so they are skipped. The text goes along with the page's own record,
to stand in where that gives none, as with a page that scripts fill.
"""

import pickle
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from typing import IO
from urllib.parse import unquote

import xxhash

from fineduck.extract import InputError, listing
from fineduck.extract.records import Record

REASON = "page_copy"
# So many records at the start of an archive are searched for a copy before the first is passed on.
LOOK_AHEAD = 20

_NO_PART_OF_PAGE = re.compile(r"^https?://|/?(?:#.*)?$", re.IGNORECASE)
_IN_A_WACZ = re.compile(r"\.wacz/|(?:^|/)archive/[^/]+\.warc(?:\.gz)?$", re.IGNORECASE)


def _key(url: str) -> int:
    return xxhash.xxh3_64_intdigest(ascii(unquote(_NO_PART_OF_PAGE.sub("", url))).encode())


def _is_fetched(record: Record) -> bool:
    return not record.made_from and (record.kind in {"http", "html"} or bool(record.skip_reason))


class _Index:
    """The pages of one input, and the longest copy of each, which waits on disk."""

    def __init__(self, records: Iterator[Record], store: IO[bytes]) -> None:
        self._store = store
        self.pages: set[int] = set()
        # A copy's size, its position in the input, and its place in the store.
        self._copies: dict[int, tuple[int, int, int]] = {}
        # The reading that this serves meets the same error in its turn.
        with suppress(InputError):
            for record in records:
                self._add(record)

    def _add(self, record: Record) -> None:
        if record.url and _is_fetched(record):
            self.pages.add(_key(record.url))
        elif record.made_from and not record.skip_reason:
            key, size = _key(record.made_from), len(record.payload)
            if size > self._copies.get(key, (-1,))[0]:
                self._copies[key] = (size, record.position, self._store.tell())
                pickle.dump(record, self._store)

    def copy_of(self, url: str) -> Record | None:
        if not (found := self._copies.get(_key(url))):
            return None
        self._store.seek(found[2])
        copy: Record = pickle.load(self._store)
        return copy

    def is_longest(self, copy: Record) -> bool:
        return self._copies.get(_key(copy.made_from or ""), (0, None))[1] == copy.position


def joined(
    name: str,
    records: Iterator[Record],
    read_again: Callable[[], Iterator[Record]],
    warn: Callable[[str, str], None],
) -> Iterator[Record]:
    """Yield an input's records. One that has copies is read a second time, to find them all."""

    def is_made(record: Record) -> bool:
        # A WET file has conversions alone.
        return bool(record.made_from) and listing.suffix_of(record.file_path or name) != "wet"

    opening = list(islice(records, 1))
    if opening and opening[0].url and _is_fetched(opening[0]):
        opening += islice(records, LOOK_AHEAD - 1)
    is_expected = any(is_made(each) or _IN_A_WACZ.search(each.file_path or "") for each in opening)
    index = None
    with ExitStack() as stack:
        for record in chain(opening, records):
            is_copy = is_made(record)
            if not index and (is_expected or is_copy):
                store = stack.enter_context(tempfile.TemporaryFile(prefix="fineduck-"))
                index = _Index(read_again(), store)
            if index and not record.skip_reason:
                if is_copy:
                    _settle(record, index, name, warn)
                elif record.url and _is_fetched(record):
                    record.copy = index.copy_of(record.url)
            yield record


def _settle(copy: Record, index: _Index, name: str, warn: Callable[[str, str], None]) -> None:
    """Skip a copy, unless it is all that there is of its page."""
    if _key(copy.made_from or "") in index.pages:
        copy.skip_reason = REASON
    elif copy.kind == "text" or copy.url != copy.made_from:
        # A container is a whole crawl. Otherwise, the page and its opt-outs are in another file.
        is_whole = bool(index.pages) and (copy.file_path or "").startswith(f"{name}/")
        if is_whole and index.is_longest(copy):
            copy.url = copy.made_from
            return
        copy.skip_reason = REASON
        if not is_whole:
            warn(
                REASON,
                f"{name} has a crawler's copies of pages that it does not hold, and they are "
                "skipped. To keep the text of pages that scripts fill, give the whole crawl, as "
                "its WACZ file or its folder.",
            )
