"""The files in which a site speaks for all its pages: robots.txt and tdmrep.json."""

import json
import re
from typing import NamedTuple
from urllib.parse import unquote

from w3lib.encoding import read_bom

from extract import SkippedError, main_text
from extract.records import Record

# RFC 9309 asks a parser to read at least this much.
LONGEST = 500 * 1024
ROBOTS_TXT, TDMREP_JSON = "robots_txt", "tdmrep_json"
PATHS = {ROBOTS_TXT: "/robots.txt", TDMREP_JSON: "/.well-known/tdmrep.json"}

_ADDRESS = re.compile(
    r"https?://[^/?#]+/(?:(?P<robots_txt>robots\.txt)|(?P<tdmrep_json>\.well-known/tdmrep\.json))",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(
    r"[\r\n][ \t\ufeff]*(?:user[- ]?agent[ \t:]|(?:sitemap|(?:dis)?allow)[ \t]*:)",
    re.IGNORECASE,
)
_NO_COMMENT = re.compile(r"[\r\n][ \t]*[^#\s]")

_SAVED_HOST = re.compile(
    r"(?:https?[:_-]+)?(?P<host>(?:[a-z0-9\x80-\uffff-]+\.)+"
    r"(?:xn--[a-z0-9-]+|[a-z\x80-\uffff]{2,})|\d+(?:\.\d+){3})(?:[:_+](?P<port>\d{2,5}))?",
    re.IGNORECASE,
)
# What browsers and wget add to the name of a second copy.
_COPY = re.compile(r" ?\(\d+\)(?=\.\w+$)|(?:(?<=\.txt)|(?<=\.json))(?:\.\d+|\.txt)$")
_PACKED = re.compile(r"\.(?:gz|zstd?|bz2|xz)$")
_SAVED = {
    TDMREP_JSON: re.compile(r"(?:[/._ -]{1,3}well-known)?[/._ -]{1,3}tdmrep\.json$"),
    ROBOTS_TXT: re.compile(r"[/._ -]{1,3}robots(?:\.txt)?$|\.txt$|$"),
}


class SiteFile(NamedTuple):
    """`kind` is the reason under which its record is skipped."""

    kind: str
    text: str


def kind_at(url: str) -> str | None:
    return named.lastgroup if (named := _ADDRESS.fullmatch(url)) else None


def read(record: Record) -> SiteFile | None:
    """Return the site file that an archive's record holds, if it does."""
    kind = record.kind == "http" and kind_at(record.url or "")
    if not kind or record.skip_reason:
        return None
    try:
        content = main_text.content_of(record)
    except SkippedError:
        return None
    return SiteFile(kind, text_of(content.body, content.is_cut and kind == ROBOTS_TXT))


def text_of(body: bytes, is_cut: bool = False) -> str:
    """A cut file loses its last line, since `Disallow: /private` must not become `Disallow: /`."""
    encoding, mark = read_bom(body)
    text = body[len(mark or b"") : LONGEST].decode(encoding or "utf-8", errors="replace")
    if is_cut or len(body) > LONGEST:
        return text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
    return text


def is_genuine(file: SiteFile) -> bool:
    """Many servers answer any address with a page and status 200."""
    if file.kind == ROBOTS_TXT:
        lines = f"\n{file.text}"
        return bool(_DIRECTIVE.search(lines)) or not _NO_COMMENT.search(lines)
    try:
        content = json.loads(file.text)
    except (ValueError, RecursionError):
        return False
    return isinstance(content, list) or (isinstance(content, dict) and "location" in content)


def saved_as(path: str) -> tuple[str, str] | None:
    """Return the kind and the host that a saved file's path tells.

    >>> saved_as("sites/Example.org_8080_robots.txt")
    ('robots_txt', 'example.org:8080')
    """
    path = _COPY.sub("", _PACKED.sub("", unquote(path).lower()))
    kind, ending = next(
        (kind, found) for kind, pattern in _SAVED.items() if (found := pattern.search(path))
    )
    name = re.sub(r"^robots(?:\.txt)?[_ ]", "", path[: ending.start()].rpartition("/")[2])
    if named := _SAVED_HOST.fullmatch(name):
        return kind, ":".join(filter(None, named.group("host", "port")))
    return None
