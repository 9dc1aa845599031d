"""The page inside a stored HTTP response."""

import re
import zlib
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

import brotli
from warcio.bufferedreaders import ChunkedDataReader

from fineduck.extract import SkippedError, limits
from fineduck.extract.archives.headers import read_head
from fineduck.extract.io import binary, streams
from fineduck.extract.io.scanner import Scanner

_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_VAGUE_TYPES = {"application/octet-stream", "application/xml", "text/xml", "text/plain"}
_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_OPENS_AS_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z][ -~]{2}")
_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]{1,8}(?:;[^\r\n]*)? *\r?\n")
_LAST_CHUNK = re.compile(rb"(?:^|\n)0+(?:;[^\r\n]*)? *(?:\r?\n[\w-]+:[^\r\n]*)*\s*$")
_KNOWN_ENCODINGS = {"gzip", "x-gzip", "zstd", "br", "deflate", "identity"}
# Common Crawl cuts pages at these sizes, and did not always say so.
_CRAWLERS_LIMITS = {limits.MIB, 5 * limits.MIB}


class Response(NamedTuple):
    body: bytes
    content_type: str | None
    is_cut: bool = False
    headers: Sequence[tuple[str, str]] = ()


def open_response(block: bytes) -> Response:
    """Undo the transfer and content encodings; raise SkippedError unless the status is 200."""
    head = read_head(block)
    status = head.first_line.partition(" ")[2].strip().partition(" ")[0]
    if status != "200":
        kind = "redirect" if status.startswith("3") else "http"
        raise SkippedError(f"{kind}_{status}" if re.fullmatch(r"\d{3}", status) else "damaged")
    body = block[head.size :]
    length = head.named.get("content-length", "").strip()
    seems_cut = len(body) in _CRAWLERS_LIMITS or (
        length.isdecimal() and len(body) < int(length[:18])
    )
    if "chunked" in head.named.get("transfer-encoding", "").lower() and _FIRST_CHUNK.match(body):
        seems_cut = not _LAST_CHUNK.search(body[-1024:])
        body = ChunkedDataReader(BytesIO(body)).read()
    named = [value for name, value in head.fields if name.lower() == "content-encoding"]
    body, is_cut = _decoded(body, re.findall(r"[\w-]{1,40}", " ".join(named).lower())[:4])
    # Stated lengths are often wrong, so a body that ends like a whole page or PDF is whole.
    is_cut = (seems_cut and is_cut is not False) or bool(is_cut)
    is_cut = is_cut and not re.search(rb"(?i)</html\s*>|%%EOF", body[-2048:])
    return Response(body, head.named.get("content-type"), is_cut, head.fields)


def _decoded(body: bytes, encodings: list[str]) -> tuple[bytes, bool | None]:
    """Return the decompressed body, and whether its stream was cut (None if not compressed)."""
    is_cut = None
    unpacked: tuple[bytes, bool] | None
    # The two extra rounds are for servers that compress twice, or without saying so.
    for encoding in [*reversed(encodings), "identity", "identity"]:
        if streams.is_compressed(body[: streams.SIGNATURE_BYTES]):
            unpacked = _unpacked(body)
        elif encoding == "identity" or _OPENS_AS_MARKUP.match(body):
            continue  # some crawlers store the decoded body under the original header
        elif encoding == "br":
            unpacked = _brotli(body)
        else:
            unpacked = _inflated(body) if encoding == "deflate" else None
        if unpacked is None:
            is_recognized = _MARKUP.search(body[:2048]) or binary.signed_type(body)
            if binary.is_binary(body) and not is_recognized:
                is_known = encoding in _KNOWN_ENCODINGS
                raise SkippedError("damaged" if is_known else f"unknown_encoding: {encoding}")
            continue
        body, is_cut = unpacked[0], is_cut or unpacked[1]
        if len(body) > limits.RECORD_BYTES:
            raise SkippedError("record_too_large")
    return body, is_cut


def _unpacked(body: bytes) -> tuple[bytes, bool]:
    scanner = Scanner(streams.decompressed(Scanner(iter([body]))))
    content = scanner.read(limits.RECORD_BYTES + 1)
    damage = scanner.take_damage()
    if damage and not content:
        raise SkippedError(damage.reason)
    return content, damage is not None


def _inflated(body: bytes) -> tuple[bytes, bool] | None:
    """Try `deflate` with and without zlib's header, since servers send both."""
    for bits in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        inflater = zlib.decompressobj(bits)
        try:
            return inflater.decompress(body, limits.RECORD_BYTES + 1), not inflater.eof
        except zlib.error:
            continue
    return None


def _brotli(body: bytes) -> tuple[bytes, bool] | None:
    decompressor, content = brotli.Decompressor(), bytearray()
    try:
        while len(content) <= limits.RECORD_BYTES and not decompressor.is_finished():
            if not (piece := decompressor.process(body, output_buffer_limit=limits.MIB)):
                break
            content, body = content + piece, b""
    except brotli.error:
        return None
    return (bytes(content), not decompressor.is_finished()) if content else None


def media_type(body: bytes, content_type: str | None) -> str:
    """Servers mislabel files, so the body's first bytes override the Content-Type header."""
    if signed := binary.signed_type(body):
        return signed
    declared = re.match(r"\s*([\w.+-]{1,40}/[\w.+-]{1,80})", content_type or "")
    kind = declared[1].lower() if declared else "text/html"
    if kind in _VAGUE_TYPES and b"<html" in body[:2048].lower():
        return "text/html"
    if kind not in _HTML_TYPES:
        return kind
    if body.startswith((b"\xff\xfe", b"\xfe\xff")) or "utf-16" in (content_type or "").lower():
        return "text/html"
    is_text = _MARKUP.search(body[: binary.SAMPLE_BYTES]) or not binary.is_binary(body)
    return "text/html" if is_text else "application/octet-stream"
