"""The members of ZIP and tar files, as streams.

Tar is parsed here because tarfile takes a damaged header, or a cut, for the end of the archive.
"""

import copy
import posixpath
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from fineduck.extract import limits
from fineduck.extract.io import streams
from fineduck.extract.io.scanner import CHUNK, Chunks, Damage, Scanner
from fineduck.extract.listing import is_hidden

BLOCK = 512
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    NotImplementedError,
    ValueError,
    OverflowError,
)
# bzip2, zstd and xz, which zipfile decompresses without a size limit, or not at all.
_METHODS_READ_HERE = {12, 93, 95}
_METHODS_OF_ZIPFILE = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA}
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 1
_PAX_FIELD = re.compile(rb"(?:^|\n)\d+ (path|size|GNU\.sparse\.\w+)=([^\n]*)")
_EXTENDED_HEADERS = {tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE, tarfile.SOLARIS_XHDTYPE}


@dataclass(frozen=True)
class Member:
    """`content` is valid only until the next member is requested."""

    name: str
    content: Chunks


def _normalized(name: str) -> str:
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """zipfile does not notice when a damaged entry of the central directory hides later ones."""
    archive = zipfile.ZipFile(file)
    fields = (
        each.comment + each.extra + each.orig_filename.encode() for each in archive.infolist()
    )
    if any(b"PK\x01\x02" in field for field in fields):
        raise zipfile.BadZipFile("its index has lost entries")
    return archive


def zip_name(info: zipfile.ZipInfo) -> str:
    """Try UTF-8 first, since macOS and Linux write it without setting its flag."""
    with suppress(UnicodeError):
        if not info.flag_bits & _UTF8_FLAG:
            return _normalized(info.filename.encode("cp437").decode())
    return _normalized(info.filename)


def is_zipped_file(info: zipfile.ZipInfo) -> bool:
    return not (is_link(info) or info.filename.endswith(("/", "\\")))


def misnamed_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    """Report the damaged files whose broken names pass for a folder's or a hidden file's."""
    for info in archive.infolist():
        name = zip_name(info)
        is_left_out = is_hidden(name) or not is_zipped_file(info)
        # macOS adds a hidden file for each real one. Checking those would double the reads.
        if info.file_size and is_left_out and not name.startswith("__MACOSX/"):
            first = next(zip_content(archive, info), b"")
            if isinstance(first, Damage) and first.reason == "damaged":
                yield Member(name, iter([first]))


def is_link(info: zipfile.ZipInfo) -> bool:
    return info.external_attr >> 28 == 0o12


def zip_content(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Chunks:
    if info.flag_bits & _ENCRYPTED_FLAG:
        return iter([Damage("encrypted")])
    if info.compress_type in _METHODS_OF_ZIPFILE:
        return streams.verified(_zip_pieces(archive, info), lambda: info.compress_size, ZIP_ERRORS)
    if info.compress_type not in _METHODS_READ_HERE:
        return iter([Damage("unknown_compression")])
    # Have zipfile return the compressed bytes. It skips the check of an entry without a CRC.
    stored = copy.copy(info)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, info.compress_size
    del stored.CRC
    raw = Scanner(
        streams.verified(_zip_pieces(archive, stored), lambda: info.compress_size, ZIP_ERRORS)
    )
    if not streams.is_compressed(raw.peek(streams.SIGNATURE_BYTES)):
        return iter([Damage("damaged")])
    return streams.decompressed(raw)


def _zip_pieces(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    if not 0 <= info.header_offset < archive.start_dir:
        raise zipfile.BadZipFile
    # zipfile does not limit how far one read of LZMA expands, so those reads are small.
    size, total = 4096 if info.compress_type == zipfile.ZIP_LZMA else CHUNK, 0
    with archive.open(info) as member:
        while piece := member.read1(size):  # type: ignore[attr-defined]
            total += len(piece)
            yield piece
    if total != info.file_size:
        raise zipfile.BadZipFile


def is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar" and _header(start[:BLOCK]) is not None


def _header(block: bytes) -> tarfile.TarInfo | None:
    with suppress(tarfile.HeaderError, ValueError):
        info = tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
        return info if info.size >= 0 else None
    return None


class _TarContent:
    """One member's bytes. `is_broken` says that they ended in damage."""

    def __init__(self, scanner: Scanner, size: int) -> None:
        self._scanner, self._left, self.is_broken = scanner, size, False

    def __iter__(self) -> "_TarContent":
        return self

    def __next__(self) -> bytes | Damage:
        if self.is_broken or not self._left:
            raise StopIteration
        if piece := self._scanner.read(min(self._left, CHUNK)):
            self._left -= len(piece)
            return piece
        self.is_broken = True
        return self._scanner.take_damage() or Damage("truncated")


def tar_members(scanner: Scanner) -> Iterator[Member | Damage]:
    """After damage, which is reported once, reading goes on at the next header."""
    has_end_mark = is_out_of_sync = False
    fields: dict[bytes, bytes] = {}
    while True:
        block = scanner.read(BLOCK)
        if len(block) < BLOCK:
            damage = scanner.take_damage()
            if not is_out_of_sync and (damage or not has_end_mark):
                yield damage or Damage("truncated")
            if not damage:
                return
            is_out_of_sync = True
        elif block.count(0) == BLOCK:
            has_end_mark = True
        elif is_out_of_sync and block[257:262] != b"ustar":
            continue
        elif not (info := _header(block)):
            if not is_out_of_sync:
                yield Damage("damaged")
            is_out_of_sync, fields = True, {}
        else:
            size = int(stated) if (stated := fields.get(b"size", b"")[:20]).isdigit() else info.size
            size = 0 if info.isdir() or info.islnk() or info.issym() else size
            content = _TarContent(scanner, size)
            if info.type in _EXTENDED_HEADERS:
                fields |= _extension(info, content)
            elif info.type != tarfile.GNUTYPE_LONGLINK:
                yield from _tar_member(info, fields, content)
                fields = {}
            yield from (piece for piece in content if isinstance(piece, Damage))
            has_end_mark, is_out_of_sync = False, content.is_broken
            scanner.skip(0 if is_out_of_sync else -size % BLOCK)


def _extension(info: tarfile.TarInfo, content: _TarContent) -> dict[bytes, bytes]:
    """Return the long name or the pax fields that a header gives the next member."""
    data = next(content, b"") if info.size <= limits.MIB // 8 else b""
    if isinstance(data, Damage):
        content.is_broken = False  # so that the caller reads on, and reports the damage
        return {}
    if info.type == tarfile.GNUTYPE_LONGNAME:
        return {b"path": data.rstrip(b"\0")}
    return dict(_PAX_FIELD.findall(data))


def _tar_member(
    info: tarfile.TarInfo, fields: dict[bytes, bytes], content: Chunks
) -> Iterator[Member]:
    path = fields.get(b"GNU.sparse.name") or fields.get(b"path")
    name = _normalized(path.decode(errors="surrogateescape") if path else info.name)
    if info.type == tarfile.GNUTYPE_SPARSE or any(key.startswith(b"GNU") for key in fields):
        yield Member(name, iter([Damage("unknown_compression")]))
    elif info.isreg():
        yield Member(name, content)
