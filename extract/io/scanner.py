"""Reads lines and bytes from a stream in which damaged parts are marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

CHUNK = 1 << 18
_BLANKS = re.compile(rb"[\s\0]+")


@dataclass(frozen=True)
class Damage:
    """Marks a gap in a stream. `remains` is the unverified start of what was lost."""

    reason: str
    remains: bytes = b""


Chunks = Iterator[bytes | Damage]


class Scanner:
    """A buffered reader. Reads stop at damage, as at the end, until `take_damage` is called."""

    def __init__(self, source: Chunks) -> None:
        self._source = source
        self._buffer = bytearray()
        self._damage: Damage | None = None
        self._received = 0

    def _fill(self) -> bool:
        chunk = self._damage or next(self._source, None)
        if isinstance(chunk, bytes):
            self._buffer += chunk
            self._received += len(chunk)
            return True
        self._damage = chunk
        return False

    def take_damage(self) -> Damage | None:
        """Return the damage that reading has run into, if any, and move past it."""
        if self.peek(1):
            return None
        damage, self._damage = self._damage, None
        return damage

    def tell(self) -> int:
        return self._received - len(self._buffer)

    def rest(self) -> Chunks:
        while chunk := self.read(CHUNK) or self.take_damage():
            yield chunk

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
