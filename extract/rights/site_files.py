"""Recognises and decodes site files: the robots.txt and tdmrep.json that apply to all of a site's pages."""

import json
import re
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from w3lib.encoding import read_bom

from fineduck.extract import SkippedError, main_text
from fineduck.extract.archives.headers import Head, read_head
from fineduck.extract.records import Record

# Bytes beyond this are ignored. RFC 9309 asks a parser to read at least this much.
LONGEST = 500 * 1024
ROBOTS_TXT, TDMREP_JSON = "robots_txt", "tdmrep_json"
REDIRECT = "redirect"
# A compressed response of type HTML is unpacked, to see if it is really a site file, only up to this size.
LARGEST_MISLABELLED = 4096
PATHS = {ROBOTS_TXT: "/robots.txt", TDMREP_JSON: "/.well-known/tdmrep.json"}

_ADDRESS = re.compile(
    r"https?://[^/?#]+/(?:(?P<robots_txt>robots\.txt)|(?P<tdmrep_json>\.well-known/tdmrep\.json))",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(
    r"[\r\n][ \t\ufeff]*(?:user[- ]?agent[ \t:]|(?:sitemap|(?:dis)?allow|content-(?:signal|usage)s?)[ \t]*:)",
    re.IGNORECASE,
)
_REDIRECTING = re.compile(r"\S+\s+(30[12378])\b")
_OTHER_TYPE = re.compile(r"\s*(?:image|audio|video|font)/|.{0,20}(?:css|script|pdf)", re.IGNORECASE)
_OPENS_WITH_TAG = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_NAMED_ROBOTS = re.compile(r"robots\.txt(?:$|\?)", re.IGNORECASE)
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
    """`kind` is the reason under which its record is skipped. A redirect's text is its target."""

    kind: str
    text: str

    @property
    def is_redirect(self) -> bool:
        return self.kind.startswith(REDIRECT)


def kind_at(url: str) -> str | None:
    return named.lastgroup if (named := _ADDRESS.fullmatch(url)) else None


def read(record: Record) -> SiteFile | None:
    """Return the site file or the redirect that an archive's record holds, if it does.

    A site's file may be reached by redirects through any address, in any archive. So every redirect
    is returned, and a file under another name is recognised by its content.
    """
    if record.kind != "http" or record.skip_reason or not record.url:
        return None
    head = read_head(record.payload)
    if status := _REDIRECTING.match(head.first_line):
        target = _target(record.url, head)
        return SiteFile(f"{REDIRECT}_{status[1]}", target) if target else None
    kind = kind_at(record.url)
    if not (kind or _may_be_site_file(head, record.payload)):
        return None
    try:
        content = main_text.content_of(record)
    except SkippedError:
        return None
    kind = kind or _kind_by_content(record.url, text_of(content.body), content.content_type or "")
    if not kind:
        return None
    return SiteFile(kind, text_of(content.body, content.is_cut and kind == ROBOTS_TXT))


def _target(url: str, head: Head) -> str | None:
    try:
        return urljoin(url, location) if (location := head.named.get("location")) else None
    except ValueError:
        return None


def _may_be_site_file(head: Head, block: bytes) -> bool:
    content_type = head.named.get("content-type", "").lower()
    if _OTHER_TYPE.match(content_type) or _OPENS_WITH_TAG.match(block, head.size):
        return False
    is_encoded = "content-encoding" in head.named or "transfer-encoding" in head.named
    return not (
        "html" in content_type and is_encoded and len(block) - head.size > LARGEST_MISLABELLED
    )


def _kind_by_content(url: str, text: str, content_type: str) -> str | None:
    if "tdm-reservation" in text and is_genuine(SiteFile(TDMREP_JSON, text)):
        return TDMREP_JSON
    lines = f"\n{text}"
    if not (first := _NO_COMMENT.search(lines)):
        return ROBOTS_TXT if _NAMED_ROBOTS.search(url) else None
    may_be_page = "html" in (content_type.lower() or "html") and not _NAMED_ROBOTS.search(url)
    if first[0].endswith("<"):
        return None
    # A page about robots.txt quotes such lines, but does not open with one.
    found = _DIRECTIVE.match(lines, first.start()) if may_be_page else _DIRECTIVE.search(lines)
    return ROBOTS_TXT if found else None


def text_of(body: bytes, is_cut: bool = False) -> str:
    """A truncated file loses its last line, since `Disallow: /private` must not become `Disallow: /`."""
    encoding, mark = read_bom(body)
    text = body[len(mark or b"") : LONGEST].decode(encoding or "utf-8", errors="replace")
    if is_cut or len(body) > LONGEST:
        return text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
    return text


def is_genuine(file: SiteFile) -> bool:
    """Tell a real site file from the page that many servers send for any address, with status 200."""
    if file.is_redirect:
        return True
    if file.kind == ROBOTS_TXT:
        lines = f"\n{file.text}"
        return bool(_DIRECTIVE.search(lines)) or not _NO_COMMENT.search(lines)
    try:
        content = json.loads(file.text)
    except (ValueError, RecursionError):
        return False
    return isinstance(content, list) or (isinstance(content, dict) and "location" in content)


def saved_as(path: str) -> tuple[str, str] | None:
    """Return a saved file's kind and host, if its path shows them.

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
