"""The files in which a site speaks for all its pages: robots.txt and tdmrep.json."""

import re
from typing import NamedTuple

from extract import SkippedError, main_text
from extract.records import Record

# RFC 9309 asks a parser to read at least this much.
LONGEST = 500 * 1024
_ADDRESS = re.compile(
    r"https?://[^/?#]+/(?:(?P<robots_txt>robots\.txt)|(?P<tdmrep_json>\.well-known/tdmrep\.json))",
    re.IGNORECASE,
)


class SiteFile(NamedTuple):
    """`kind` is the reason under which its record is skipped."""

    kind: str
    text: str


def read(record: Record) -> SiteFile | None:
    """Return the site file that an archive's record holds, if it does."""
    named = record.kind == "http" and _ADDRESS.fullmatch(record.url or "")
    if not named or record.skip_reason:
        return None
    try:
        body = main_text.content_of(record).body
    except SkippedError:
        return None
    return SiteFile(str(named.lastgroup), body[:LONGEST].decode("utf-8-sig", errors="replace"))
