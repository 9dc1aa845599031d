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

# A file may lose a member or two to bombs, and still give the rest.
_BOMBS_IN_A_FILE = 3


class BombError(Exception):
    """The parts of a file, taken together, have expanded past the limits."""


def codec(encoding: str) -> str:
    """Take a browser's name for an encoding, or else Python's."""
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
    """What the files of one input share. An optional input may prove to hold no texts."""

    options: ReadOptions = field(default_factory=ReadOptions)
    is_optional: bool = False
    warned: set[str] = field(default_factory=set)

    def warn(self, topic: str, message: str) -> None:
        """Say it of the first file only, as a folder may have a million."""
        if topic not in self.warned:
            self.warned.add(topic)
            self.options.note(f"Warning: {message}")


class Budget:
    """How far one file on the disk has expanded, with all that is packed in it."""

    def __init__(self, file: IO[bytes], size: int | None) -> None:
        self._file, self._size = file, size
        self._growth = streams.Growth(_BOMBS_IN_A_FILE)

    def charged(self, content: Chunks) -> Chunks:
        for chunk in content:
            compressed = self._size or self._file.tell()
            if isinstance(chunk, bytes) and self._growth.is_bomb_with(chunk, compressed):
                raise BombError
            yield chunk


@dataclass
class OpenedFile:
    """`name` is the whole path, and `member` its part within a folder or container."""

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
        """Go on in UTF-8 if a byte-order mark or the user names the encoding; say if one did."""
        marked, mark = read_bom(self.scanner.peek(4))
        self.scanner.skip(len(mark or b""))
        encoding = marked or (self.options.encoding and codec(self.options.encoding))
        if encoding and codecs.lookup(encoding).name != "utf-8":
            self.scanner = Scanner(streams.as_utf8(self.scanner.rest(), encoding))
        return bool(encoding)

    @contextmanager
    def seekable(self, on_disk: bool = False) -> Iterator[IO[bytes]]:
        """Yield the content as a file, copied to a temporary one if it must be."""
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
