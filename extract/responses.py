"""The page inside a stored HTTP response."""

import re
from io import BytesIO

import urllib3
from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from extract import limits

_PARSER = StatusAndHeadersParser([], verify=False)
_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_SIGNATURES = {
    b"%PDF": "application/pdf",
    b"\x89PNG": "image/png",
    b"GIF8": "image/gif",
    b"\xff\xd8\xff": "image/jpeg",
    b"PK\x03\x04": "application/zip",
}


class SkippedError(Exception):
    """This record gives no document; the argument is the reason."""


def open_response(block: bytes) -> tuple[bytes, str | None]:
    """Return the body, free of transfer and content encodings, and its content type."""
    stream = BytesIO(block)
    headers = _PARSER.parse(stream)
    status = headers.get_statuscode()
    if status != "200":
        kind = "redirect" if status.startswith("3") else "http"
        raise SkippedError(f"{kind}_{status}" if re.fullmatch(r"\d{3}", status) else "damaged")
    is_chunked = "chunked" in headers.get_header("Transfer-Encoding", "").lower()
    body = (ChunkedDataReader(stream) if is_chunked else stream).read()
    if encoding := headers.get_header("Content-Encoding"):
        body = _decompressed(body, encoding)
    return body, headers.get_header("Content-Type")


def _decompressed(body: bytes, encoding: str) -> bytes:
    response = urllib3.HTTPResponse(
        BytesIO(body), {"Content-Encoding": encoding}, preload_content=False
    )
    try:
        page = response.read(limits.RECORD_BYTES + 1)
    except urllib3.exceptions.DecodeError:
        # Some crawlers store the decoded body under the original header.
        if _MARKUP.search(body[:2048]):
            return body
        raise SkippedError("damaged") from None
    if len(page) > limits.RECORD_BYTES:
        raise SkippedError("record_too_large")
    return page


def require_html(body: bytes, content_type: str | None) -> None:
    """Servers mislabel files, so a known signature outranks the header."""
    declared = re.match(r"\s*([\w.+-]{1,40}/[\w.+-]{1,80})", content_type or "")
    media_type = declared[1].lower() if declared else "text/html"
    media_type = next(
        (kind for start, kind in _SIGNATURES.items() if body.startswith(start)), media_type
    )
    is_vague = media_type in {
        "application/octet-stream",
        "application/xml",
        "text/xml",
        "text/plain",
    }
    if media_type not in _HTML_TYPES and not (is_vague and b"<html" in body[:2048].lower()):
        raise SkippedError(f"not_html: {media_type}")
