"""A file's content as chunks: decompressed within bounds, and marked where it is damaged."""

import bz2
import codecs
import lzma
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import zstandard

# It inflates twice as fast as zlib, and gives the same bytes and errors.
from zlib_ng import zlib_ng as zlib

from fineduck.extract import limits
from fineduck.extract.io import binary
from fineduck.extract.io.scanner import CHUNK, Chunks, Damage, Scanner

SIGNATURE_BYTES = 10
GZIP = b"\x1f\x8b\x08"
ZSTD = b"\x28\xb5\x2f\xfd"
_ZSTD_SKIPPED = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")
# The skippable frame in which a .warc.zst file carries its dictionary.
_ZSTD_DICTIONARY = b"\x5d\x2a\x4d\x18"
_XZ, _BZIP2 = re.compile(rb"\xfd7zXZ"), re.compile(rb"BZh\d(?:1AY&SY|\x17rE8P\x90)")
# zlib-ng's stub declares its error as an instance.
_MEMBER_ERRORS: tuple[type[Exception], ...] = (zlib.error, zstandard.ZstdError)  # type: ignore[assignment]

# Undecodable input becomes a byte that is invalid in UTF-8, so that the readers report it.
codecs.register_error("fineduck.invalid", lambda error: ("\udcff", getattr(error, "end", 0)))


def pieces(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(lambda: read(CHUNK), b"")


def is_compressed(start: bytes) -> bool:
    patterns = (_ZSTD_SKIPPED, _XZ, _BZIP2)
    return start.startswith((GZIP, ZSTD)) or any(each.match(start) for each in patterns)


def decompressed(raw: Scanner) -> Chunks:
    start = raw.peek(SIGNATURE_BYTES)
    if not is_compressed(start):
        yield from raw.rest()
        return
    last = None
    for last in _unpacked(raw, start):
        yield last
    # A cut container also cuts the stream in it. That is reported once.
    if not isinstance(last, Damage) and (damage := raw.take_damage()):
        yield damage


def _unpacked(raw: Scanner, start: bytes) -> Chunks:
    file: Any = raw
    if start.startswith(GZIP):
        return _members(raw, GZIP, _GzipMember)
    if _XZ.match(start):
        return verified(pieces(lzma.LZMAFile(file).read1), raw.tell)
    if _BZIP2.match(start):
        return verified(pieces(bz2.BZ2File(file).read1), raw.tell)
    return _zstd(raw)


def as_utf8(content: Chunks, encoding: str) -> Chunks:
    decoder = codecs.getincrementaldecoder(encoding)("fineduck.invalid")
    for chunk in content:
        if isinstance(chunk, bytes):
            yield decoder.decode(chunk).encode(errors="surrogateescape")
        else:
            yield chunk
    yield decoder.decode(b"", final=True).encode(errors="surrogateescape")


@dataclass
class Growth:
    """Counts decompressed bytes and lines, to detect bombs. `times` multiplies the size limits."""

    times: int = 1
    size: int = 0
    lines: int = 0

    def is_bomb_with(self, piece: bytes, compressed: int) -> bool:
        self.size += len(piece)
        self.lines += binary.count(piece, b"\n")
        most_bytes = max(limits.BOMB_BYTES * self.times, limits.BOMB_RATIO * compressed)
        most_lines = max(limits.BOMB_LINES * self.times, limits.BOMB_LINES_PER_BYTE * compressed)
        return self.size > most_bytes or self.lines > most_lines


def verified(
    content: Iterable[bytes],
    compressed: Callable[[], int],
    errors: tuple[type[Exception], ...] = (),
) -> Chunks:
    """Yield a decompressed stream, and turn its errors into Damage.

    A stream of up to a record's size is held back until its checksum has matched.
    """
    growth, held = Growth(), []
    # MemoryError is damage too: a broken header may ask for gigabytes.
    damage: tuple[type[Exception], ...] = (lzma.LZMAError, OSError, MemoryError, *errors)
    try:
        for piece in content:
            held.append(piece)
            if growth.is_bomb_with(piece, compressed()):
                yield Damage("decompression_bomb")
                return
            if growth.size > limits.RECORD_BYTES:
                yield from held
                held.clear()
        yield from held
    except EOFError:
        yield from held
        yield Damage("truncated")
    except damage as error:
        # bz2 reports damage as an OSError without a number; one with a number is the disk's.
        if getattr(error, "errno", None):
            raise
        yield Damage("damaged")


class _GzipMember:
    def __init__(self) -> None:
        self._inflater = zlib.decompressobj(wbits=31)

    def step(self, data: bytes) -> tuple[bytes, bytes, bool]:
        """Return some output, the input that is left, and whether the member has ended."""
        piece, is_over = self._inflater.decompress(data, 8 * CHUNK), self._inflater.eof
        left = self._inflater.unused_data if is_over else self._inflater.unconsumed_tail
        return piece, left, is_over


class _ZstdFrame(_GzipMember):
    """Uses zstandard's decompression object, since its stream reader passes a cut file as whole."""

    def __init__(self, decompressor: zstandard.ZstdDecompressor) -> None:
        self._frame = decompressor.decompressobj()

    def step(self, data: bytes) -> tuple[bytes, bytes, bool]:
        # It has no output limit, so it is fed a little at a time.
        piece, fed = bytearray(), 0
        while fed < len(data) and len(piece) < 8 * CHUNK and not self._frame.eof:
            piece += self._frame.decompress(data[fed : fed + 1024])
            fed += 1024
        return bytes(piece), self._frame.unused_data + data[fed:], self._frame.eof


def _zstd(raw: Scanner) -> Chunks:
    dictionary = b""
    try:
        if raw.peek(4) == _ZSTD_DICTIONARY:
            size = int.from_bytes(raw.read(8)[4:], "little")
            dictionary = raw.read(min(size, limits.RECORD_BYTES))
        if dictionary.startswith(ZSTD):
            reader = zstandard.ZstdDecompressor().stream_reader(dictionary)
            dictionary = reader.read(limits.RECORD_BYTES)
        decompressor = zstandard.ZstdDecompressor(
            zstandard.ZstdCompressionDict(dictionary) if dictionary else None, 1 << 31
        )
        decompressor.decompressobj()  # raises if the dictionary is damaged
    except zstandard.ZstdError:
        return iter([Damage("damaged")])
    if dictionary and not raw.peek(1):
        return iter([Damage("truncated")])
    return _members(raw, ZSTD, partial(_ZstdFrame, decompressor))


def _members(raw: Scanner, magic: bytes, new: Callable[[], _GzipMember]) -> Chunks:
    """Yield gzip members or zstd frames, of which an archive has one for each record.

    After damage, reading resumes at the next one.
    """
    while data := raw.read(CHUNK // 8):
        if data := data.lstrip(b"\0"):
            rest = yield from _member(raw, data, new(), partial(_next_member, raw, magic, new))
            raw.unread(rest)


def _member(
    raw: Scanner, data: bytes, member: _GzipMember, next_member: Callable[[bytes], bool]
) -> Generator[bytes | Damage, None, bytes]:
    """Yield one member, and return the bytes that were read past it.

    A member of a record's size is held back until its checksum is seen to match.
    """
    held: list[bytes] = []
    # Damage may be noticed only past the next member's start, so the search for it begins here.
    consumed = bytearray(data[1:])
    compressed, growth, is_over = len(data), Growth(), False
    while not is_over:
        try:
            piece, data, is_over = member.step(data)
        except _MEMBER_ERRORS:
            yield Damage("damaged", held[0] if held else b"")
            next_member(bytes(consumed))
            return b""
        held += [piece] if piece else []
        if growth.is_bomb_with(piece, compressed):
            yield Damage("decompression_bomb", held[0] if held else b"")
            next_member(data)
            return b""
        if growth.size > limits.RECORD_BYTES or len(consumed) > 2 * limits.RECORD_BYTES:
            yield from held
            held.clear()
            consumed = bytearray(data)
        if not (data or piece or is_over):
            if not (data := raw.read(CHUNK // 8)):
                # Either the file was cut, or damage swallowed later members.
                if next_member(bytes(consumed)):
                    yield Damage("damaged", held[0] if held else b"")
                else:
                    yield from held
                    yield Damage("truncated")
                return b""
            consumed += data
            compressed += len(data)
    yield from held
    return data


def _next_member(raw: Scanner, magic: bytes, new: Callable[[], _GzipMember], data: bytes) -> bool:
    """Move to the next member's start, in `data` or after it; return whether there is one."""
    raw.unread(data)
    raw.skip_to(magic)
    while start := raw.peek(4096):
        try:
            # A frame gives nothing before its first block is whole.
            if new().step(start[:1024] if magic == ZSTD else start)[0] or magic == ZSTD:
                return True
        except _MEMBER_ERRORS:
            pass
        raw.skip(1)
        raw.skip_to(magic)
    return False
