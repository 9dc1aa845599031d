"""A record's text: the main text of a page, or a row's own."""

import re

import regex
from w3lib.encoding import html_to_unicode

from fineduck.extract import SkippedError, limits
from fineduck.extract.archives.responses import Response, media_type, open_response
from fineduck.extract.html.extractors import Extracted
from fineduck.extract.io import binary
from fineduck.extract.records import Record

_OPENING_TAG = re.compile(r"<[a-zA-Z]")
_LINE_BOUNDARY = regex.compile(
    r"(?ri)</(?:p|div|li|h[1-6]|t[dhr]|pre|blockquote|d[dt]|[uo]l|table|article|section)\s*>"
    r"|(?=<(?:p|div|li|h[1-6]|tr|br|hr|pre|blockquote|d[dt])[\s/>])"
)
# A single invalid byte among three-byte letters, as in Thai, is a stray one and no lost letter.
_STRAY_BYTE = regex.compile(
    r"(?V1)(?<=(?<letter>[[\p{L}\p{M}]--[\x00-\u07ff\p{Latin}]]))[\udc80-\udcff](?=\s|(?&letter))"
    r"|(?<=\s)[\udc80-\udcff](?=(?&letter))"
)


def content_of(record: Record) -> Response:
    """Return the body, type and headers of a page or a file; raise SkippedError if it has none."""
    if record.kind in {"pdf", "epub"}:
        return Response(record.payload, f"application/{record.kind}")
    if record.kind != "http":
        return Response(record.payload, record.content_type, record.truncated)
    response = open_response(record.payload)
    return response._replace(is_cut=response.is_cut or record.truncated)


def require_page(content: Response) -> None:
    if (kind := media_type(content.body, content.content_type)) != "text/html":
        raise SkippedError(f"not_html: {kind}")


def decoded(content: Response) -> tuple[str, bytes]:
    """Return a page's HTML, and the same as bytes in UTF-8 or Windows-1252; or raise SkippedError.

    The HTML of a cut page ends with its last whole block of text.
    """
    require_page(content)
    encoding, html = _to_unicode(content.content_type, content.body)
    if binary.count(content.body, b"<") > limits.PAGE_ELEMENTS < len(_OPENING_TAG.findall(html)):
        raise SkippedError("too_many_elements")
    if content.is_cut:
        boundary = _LINE_BOUNDARY.search(html)
        html = html[: boundary.end() if boundary else 0]
    is_searchable = encoding in {"utf-8", "utf8", "cp1252"}
    return html, content.body if is_searchable else html.encode(errors="replace")


def _to_unicode(content_type: str | None, body: bytes) -> tuple[str, str]:
    encoding, text = html_to_unicode(content_type, body)
    if "\ufffd" in text and encoding in {"utf-8", "utf8"}:
        rest = _STRAY_BYTE.sub("", body.decode("utf-8-sig", "surrogateescape"))
        text = rest.encode(errors="surrogateescape").decode(errors="replace")
    return encoding, text


def book_text(record: Record, content: Response) -> str:
    """Return the text of a PDF or an EPUB."""
    from fineduck.extract.documents import epub, pdf

    if content.is_cut:
        raise SkippedError("truncated")
    return _some_text((epub if record.kind == "epub" else pdf).text_of(content.body))


def main_text(found: Extracted, is_cut: bool = False) -> Extracted:
    """Return what an extractor found, or raise SkippedError if it is empty or too long."""
    if is_cut and not found.text.strip():
        raise SkippedError("truncated")
    # Half a surrogate pair must fail this page, and not its batch.
    _some_text(found.text).encode()
    return found


def _some_text(text: str) -> str:
    if not text or text.isspace():
        raise SkippedError("no_main_text")
    return _within_limit(text)


def plain_text(record: Record) -> str:
    """Return the text of a record that is no page, with one kind of line end."""
    if record.kind == "text":
        text = record.payload.decode(errors="replace")
    else:
        text = _to_unicode(record.content_type, record.payload)[1].strip()
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if record.truncated and not (text := text.rpartition("\n")[0]):
        raise SkippedError("truncated")
    return _within_limit(text)


def _within_limit(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise SkippedError("text_too_long")
    return text
