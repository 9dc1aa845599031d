"""One document for a page that a crawler has stored more than once.

Beside a page, a crawler may store its text, screenshots or a conversion. These copies lack the
page's headers and meta tags, and so its opt-outs, and are skipped. The longest text is attached to
the page's own record, and is used if the page gives no text, as when scripts fill it.
"""

import pickle
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain, islice
from typing import IO
from urllib.parse import unquote

import xxhash

from fineduck.extract import InputError, listing
from fineduck.extract.io.files import printable
from fineduck.extract.io.opened_file import ReadContext
from fineduck.extract.records import Record

REASON = "page_copy"
# So many records are searched for a copy before the first one is yielded.
LOOK_AHEAD = 20

_SCHEME_AND_ENDING = re.compile(r"^https?://|/?(?:#.*)?$", re.IGNORECASE)
_IN_A_WACZ = re.compile(r"\.wacz/|(?:^|/)archive/[^/]+\.warc(?:\.gz)?$", re.IGNORECASE)


def _key(url: str) -> int:
    """Match a copy to the fetch that it was made from, however the crawler spelled the address.

    This is narrower than the dbt macro `page_address`, which says whether two documents are the
    same page. `/a` and `/a?print=1` are one page, but two fetches, each with its own text.
    """
    return xxhash.xxh3_64_intdigest(ascii(unquote(_SCHEME_AND_ENDING.sub("", url))).encode())


def _is_fetched(record: Record) -> bool:
    return not record.made_from and (record.kind in {"http", "html"} or bool(record.skip_reason))


class _Index:
    """The pages of one input, and the longest copy of each, in a temporary file."""

    def __init__(self, records: Iterator[Record], store: IO[bytes]) -> None:
        self._store = store
        self.pages: set[int] = set()
        # A copy's size, its position in the input, and its place in the store.
        self._copies: dict[int, tuple[int, int, int]] = {}
        # The main pass over the input meets the same error, and reports it.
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


def with_copies(
    location: str,
    read: Callable[[ReadContext, Callable[[float], None]], Iterator[Record]],
    context: ReadContext,
    on_progress: Callable[[float], None],
) -> Iterator[Record]:
    """Yield an input's records. If it has copies, it is read a second time to find them all."""
    name, records = printable(location), read(context, on_progress)
    silent = ReadContext(replace(context.options, note=lambda _: None), context.is_optional)

    def is_copy_of_page(record: Record) -> bool:
        # A WET file has only conversions, which are its documents.
        return bool(record.made_from) and listing.suffix_of(record.file_path or name) != "wet"

    opening = list(islice(records, 1))
    if opening and opening[0].url and _is_fetched(opening[0]):
        opening += islice(records, LOOK_AHEAD - 1)
    is_expected = any(
        is_copy_of_page(each) or _IN_A_WACZ.search(each.file_path or "") for each in opening
    )
    index = None
    with ExitStack() as stack:
        for record in chain(opening, records):
            is_copy = is_copy_of_page(record)
            if not index and (is_expected or is_copy):
                store = stack.enter_context(tempfile.TemporaryFile(prefix="fineduck-"))
                index = _Index(read(silent, lambda _: None), store)
            if index and not record.skip_reason:
                if is_copy:
                    _skip_or_keep(record, index, name, context)
                elif record.url and _is_fetched(record):
                    record.copy = index.copy_of(record.url)
            yield record


def _skip_or_keep(copy: Record, index: _Index, name: str, context: ReadContext) -> None:
    """Skip a copy, unless the crawl has no other record of its page."""
    if _key(copy.made_from or "") in index.pages:
        copy.skip_reason = REASON
    elif copy.kind == "text" or copy.url != copy.made_from:
        # A container holds a whole crawl. A loose archive may not, and then the page and its
        # opt-outs may be in another file.
        is_whole_crawl = bool(index.pages) and (copy.file_path or "").startswith(f"{name}/")
        if is_whole_crawl and index.is_longest(copy):
            copy.url = copy.made_from
            return
        copy.skip_reason = REASON
        if not is_whole_crawl:
            context.warn(
                REASON,
                f"{name} has a crawler's copies of pages that it does not hold, and they are "
                "skipped. To keep the text of pages that scripts fill, give the whole crawl, as "
                "its WACZ file or its folder.",
            )
