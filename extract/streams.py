"""A file's content as chunks: decompressed within bounds, and marked where it is damaged."""

import bz2
import lzma
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from io import BufferedReader
from typing import IO

import zstandard

from extract import limits

CHUNK = 1 << 18
GZIP = b"\x1f\x8b\x08"
_BLANKS = re.compile(rb"[\s\0]+")


@dataclass(frozen=True)
class Damage:
    """Content is missing here; `remains` is what could be made out of it."""

    reason: str
    remains: bytes = b""


Chunks = Iterator[bytes | Damage]


def chunks(file: BufferedReader) -> Chunks:
    magic = file.peek(6)
    if magic.startswith(GZIP):
        return _gzip(file)
    if magic.startswith(b"\x28\xb5\x2f\xfd") or magic[1:4] == b"\x2a\x4d\x18":
        return _bounded(file, _zstd(file))
    if magic.startswith(b"\xfd7zXZ"):
        return _bounded(file, _pieces(lzma.LZMAFile(file).read1))
    if magic.startswith(b"BZh") and magic[3:4].isdigit():
        return _bounded(file, _pieces(bz2.BZ2File(file).read1))
    return _pieces(file.read)


def _pieces(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(lambda: read(CHUNK), b"")


@dataclass
class _Growth:
    """How far a compressed stream has expanded."""

    size: int = 0
    lines: int = 0

    def is_bomb_with(self, piece: bytes, compressed: int) -> bool:
        self.size += len(piece)
        self.lines += piece.count(b"\n")
        most_bytes = max(limits.BOMB_BYTES, limits.BOMB_RATIO * compressed)
        most_lines = max(limits.BOMB_LINES, limits.BOMB_LINES_PER_BYTE * compressed)
        return self.size > most_bytes or self.lines > most_lines


def _bounded(file: IO[bytes], pieces: Iterator[bytes]) -> Chunks:
    growth = _Growth()
    try:
        for piece in pieces:
            if growth.is_bomb_with(piece, file.tell()):
                yield Damage("decompression_bomb")
                return
            yield piece
    except EOFError:
        yield Damage("truncated")
    except (zstandard.ZstdError, lzma.LZMAError, OSError) as error:
        # bz2 reports damage as an OSError without a number; one with a number is the disk's.
        if getattr(error, "errno", None):
            raise
        yield Damage("damaged")


def _zstd(file: IO[bytes]) -> Iterator[bytes]:
    # zstandard's stream reader takes a cut file for a whole one; its frame objects do not.
    # They have no output limit, so they are fed little at a time.
    decompressor = zstandard.ZstdDecompressor(max_window_size=1 << 31)
    frame = None
    data = b""
    while data := data or file.read(1024):
        frame = frame or decompressor.decompressobj()
        yield frame.decompress(data)
        data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        raise EOFError


def _gzip(file: IO[bytes]) -> Chunks:
    data = b""
    while data := data or file.read(CHUNK):
        data = data.lstrip(b"\0")
        if data:
            data = yield from _gzip_member(file, data)


def _gzip_member(file: IO[bytes], data: bytes) -> Generator[bytes | Damage, None, bytes]:
    """Yield one member and return the bytes after it, or after the damage in it.

    A member of a record's size is held back until its checksum is seen to match.
    """
    inflater = zlib.decompressobj(wbits=31)
    held: list[bytes] = []
    # Damage shows late, maybe inside the next member, so the search for that starts over.
    consumed = bytearray(data)
    compressed, growth = len(data), _Growth()
    while not inflater.eof:
        try:
            piece = inflater.decompress(data, 8 * CHUNK)
        except zlib.error:
            yield Damage("damaged", held[0] if held else b"")
            return _next_member(file, bytes(consumed[1:]))
        held.append(piece)
        data = inflater.unconsumed_tail
        if growth.is_bomb_with(piece, compressed):
            yield Damage("decompression_bomb", held[0])
            return _next_member(file, inflater.unused_data or data)
        if growth.size > limits.RECORD_BYTES:
            yield from held
            held.clear()
            consumed = bytearray(b"\0" + data)
        if not (data or piece or inflater.eof):
            data = file.read(CHUNK)
            if not data:
                return (yield from _cut_member(file, held, bytes(consumed[1:])))
            consumed += data
            compressed += len(data)
    yield from held
    return inflater.unused_data


def _cut_member(
    file: IO[bytes], held: list[bytes], consumed: bytes
) -> Generator[bytes | Damage, None, bytes]:
    """The file ended inside a member: either it was cut, or damage swallowed later members."""
    if rest := _next_member(file, consumed):
        yield Damage("damaged", held[0] if held else b"")
    else:
        yield from held
        yield Damage("truncated")
    return rest


def _next_member(file: IO[bytes], data: bytes) -> bytes:
    while True:
        start = data.find(GZIP)
        if start < 0:
            more = file.read(CHUNK)
            if not more:
                return b""
            data = data[-2:] + more
            continue
        data = data[start:]
        if len(data) < 4096:
            data += file.read(CHUNK)
        try:
            if zlib.decompressobj(wbits=31).decompress(data[:4096], 1):
                return data
        except zlib.error:
            pass
        data = data[1:]


class Scanner:
    """Reads lines and counted bytes from chunks. Reads stop at damage until it is taken."""

    def __init__(self, source: Chunks) -> None:
        self._source = source
        self._buffer = bytearray()
        self._damage: Damage | None = None

    def _fill(self) -> bool:
        chunk = self._damage or next(self._source, None)
        if isinstance(chunk, bytes):
            self._buffer += chunk
            return True
        self._damage = chunk
        return False

    def take_damage(self) -> Damage | None:
        """Return the damage that reading has run into, if any, and move past it."""
        if self._buffer or self._fill():
            return None
        damage, self._damage = self._damage, None
        return damage

    def peek(self, size: int) -> bytes:
        while len(self._buffer) < size and self._fill():
            pass
        with memoryview(self._buffer) as view:
            return view[:size].tobytes()

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        del self._buffer[:size]
        return data

    def unread(self, data: bytes) -> None:
        self._buffer[:0] = data

    def skip(self, size: int) -> None:
        while size > len(self._buffer):
            size -= len(self._buffer)
            self._buffer.clear()
            if not self._fill():
                return
        del self._buffer[:size]

    def skip_blanks(self) -> None:
        while (blanks := _BLANKS.match(self._buffer)) or (not self._buffer and self._fill()):
            del self._buffer[: blanks.end() if blanks else 0]

    def readline(self, limit: int) -> bytes:
        searched = 0
        while (end := self._buffer.find(b"\n", searched, limit)) < 0:
            searched = len(self._buffer)
            if searched >= limit or not self._fill():
                return self.read(limit)
        return self.read(end + 1)

    def skip_to(self, marker: bytes) -> None:
        """Drop everything before the marker, or up to the next damage or the end."""
        while (start := self._buffer.find(marker)) < 0:
            del self._buffer[: max(0, len(self._buffer) - len(marker))]
            if not self._fill():
                self._buffer.clear()
                return
        del self._buffer[:start]
