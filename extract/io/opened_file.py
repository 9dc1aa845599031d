"""A file as a reader gets it, whether it lies on a disk, on a server or inside another file."""

import codecs
import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from w3lib.encoding import read_bom, resolve_encoding

from fineduck.extract import InputError, UnreadableError
from fineduck.extract.io import streams
from fineduck.extract.io.scanner import Chunks, Damage, Scanner
from fineduck.extract.records import ReadOptions

# One decompression bomb loses only its member, so a whole file may expand by several bombs' worth.
_BOMBS_IN_A_FILE = 3


class BombError(Exception):
    """The members of a file, taken together, have expanded past the limits."""


def codec(encoding: str) -> str:
    """Return the Python codec for an encoding's name, as browsers or else Python spell it."""
    name = resolve_encoding(encoding) or encoding
    try:
        "text".encode(name).decode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"'{encoding}' is no known encoding. Give a name such as windows-1252 or utf-16-le."
        ) from None
    return name


@dataclass
class ReadContext:
    """State that all files of one input share. An optional input may turn out to hold no texts."""

    options: ReadOptions = field(default_factory=ReadOptions)
    is_optional: bool = False
    warned: set[str] = field(default_factory=set)

    def warn(self, topic: str, message: str) -> None:
        """Warn once for each topic, since a folder may have a million files with the same fault."""
        if topic not in self.warned:
            self.warned.add(topic)
            self.options.note(f"Warning: {message}")


class Budget:
    """Counts what one stored file expands to, over all the members and streams nested in it."""

    def __init__(self, file: IO[bytes], size: int | None) -> None:
        self._file, self._size = file, size
        self._growth = streams.Growth(_BOMBS_IN_A_FILE)

    def charged(self, content: Chunks) -> Chunks:
        """Pass the content through, and raise BombError once the file has expanded too far."""
        for chunk in content:
            compressed = self._size or self._file.tell()
            if isinstance(chunk, bytes) and self._growth.is_bomb_with(chunk, compressed):
                raise BombError
            yield chunk


@dataclass
class OpenedFile:
    """`name` is the whole path, and `member` its part within a folder or container.

    `scanner` gives the decompressed content. `file` is set only if it holds those same bytes.
    """

    name: str
    member: str
    scanner: Scanner
    context: ReadContext
    budget: Budget
    depth: int = 0
    file: IO[bytes] | None = None
    was_compressed: bool = False

    @classmethod
    def of(
        cls, name: str, member: str, file: IO[bytes], size: int | None, context: ReadContext
    ) -> "OpenedFile":
        raw = Scanner(streams.pieces(file.read))
        return cls(name, member, raw, context, Budget(file, size), file=file)._unpacked()

    def inner(self, member: str, content: Chunks) -> "OpenedFile":
        name, raw = f"{self.name}/{member}", Scanner(content)
        return OpenedFile(name, member, raw, self.context, self.budget, self.depth + 1)._unpacked()

    def _unpacked(self) -> "OpenedFile":
        # A server may have compressed a compressed file.
        for _ in range(2):
            if streams.is_compressed(self.scanner.peek(streams.SIGNATURE_BYTES)):
                self.scanner = Scanner(self.budget.charged(streams.decompressed(self.scanner)))
                self.file, self.was_compressed = None, True
        return self

    @property
    def options(self) -> ReadOptions:
        return self.context.options

    def decode(self) -> bool:
        """Convert to UTF-8 if a byte-order mark or the user names the encoding, and say if so."""
        marked, mark = read_bom(self.scanner.peek(4))
        self.scanner.skip(len(mark or b""))
        encoding = marked or (self.options.encoding and codec(self.options.encoding))
        if encoding and codecs.lookup(encoding).name != "utf-8":
            self.scanner = Scanner(streams.as_utf8(self.scanner.rest(), encoding))
        return bool(encoding)

    @contextmanager
    def seekable(self, on_disk: bool = False) -> Iterator[IO[bytes]]:
        """Yield the content as a seekable file, copied to a temporary one if need be."""
        if self.file and (not on_disk or isinstance(getattr(self.file, "raw", None), io.FileIO)):
            self.file.seek(0)
            yield self.file
            return
        with tempfile.TemporaryFile(prefix="fineduck-") as copy:
            for chunk in self.scanner.rest():
                if isinstance(chunk, Damage):
                    message = f"{self.name} cannot be read ({chunk.reason}). Fetch it again."
                    raise UnreadableError(message, chunk.reason)
                copy.write(chunk)
            copy.seek(0)
            yield copy
