"""A list's text, from a file that may be compressed or split."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from unicodedata import normalize

import pyarrow as pa
from w3lib.encoding import html_to_unicode

from fineduck.base.errors import FineduckError

_UNPACKERS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
    b"\x28\xb5\x2f\xfd": lambda data: pa.CompressedInputStream(pa.py_buffer(data), "zstd").read(),
}


def read_text(parts: Sequence[Path], kind: str = "blocklist") -> str:
    *leading, last = (_content(part, kind) for part in parts)
    # `split -b` cuts inside lines, at a multiple of 1,024 bytes, so its parts are joined as they are.
    # If the last part lacks a final line break, the parts were written singly, and each needs one.
    ends = [b"" if last.endswith(b"\n") or len(each) % 1024 == 0 else b"\n" for each in leading]
    whole = b"".join([*map(bytes.__add__, leading, ends), last])
    return normalize("NFC", html_to_unicode(None, whole)[1])


def _content(file: Path, kind: str) -> bytes:
    data = file.read_bytes()
    if unpack := next((each for mark, each in _UNPACKERS.items() if data.startswith(mark)), None):
        try:
            data = unpack(data)
        except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
            raise FineduckError(
                f"the {kind} {file} is cut short or damaged ({error}). Download it again."
            ) from None
    if data.startswith(b"PK\x03\x04") or data[257:263] in {b"ustar\0", b"ustar "}:
        raise FineduckError(
            f"the {kind} {file} is an archive or a workbook. "
            "Unpack it and give the folder, or save it as CSV."
        )
    start = data[:200].lstrip().lower()
    if start.startswith(b"version https://git-lfs"):
        raise FineduckError(f"the {kind} {file} only points to its content. Run `git lfs pull`.")
    if start.startswith((b"<!doctype html", b"<html")):
        raise FineduckError(f"the {kind} {file} is a web page. Download the list itself.")
    return data
