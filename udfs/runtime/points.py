"""Arrow's strings as arrays of code points, which kernels can work on, and back."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from fineduck.udfs.runtime.kernels import kernel


@dataclass(frozen=True)
class CodePoints:
    """Strings laid end to end; string i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray

    def flags(self, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return for each string the flags of any character, and those of any two adjacent ones."""
        anywhere, side_by_side = np.empty((2, len(self.offsets) - 1), np.uint32)
        _flags(self.values, self.offsets, classes, anywhere, side_by_side)
        return anywhere, side_by_side

    def missing_from(self, table: np.ndarray) -> list[int]:
        """Return the distinct points for which the table has 0."""
        if _is_covered(self.values, table):
            return []
        is_present = np.zeros(int(self.values.max()) + 1, bool)
        is_present[self.values] = True
        (present,) = np.nonzero(is_present)
        return list(present[table[present] == 0].tolist())


def utf8(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Return the bytes of the strings, end to end, and each string's offset into them."""
    strings = strings.cast(pa.large_string())
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset :][: len(strings) + 1]
    values = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return values.copy(), offsets - offsets[0]


def decoded(strings: pa.Array) -> CodePoints:
    data, offsets = utf8(strings)
    values = np.empty(len(data), np.uint32)
    if not _decode(data, offsets, values):
        raise UnicodeError("a text is not UTF-8")
    return CodePoints(values[: offsets[-1]], offsets)


def encoded(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Return `values[start:end]` as a string, for each start and end."""
    data = np.empty(4 * int((ends - starts).sum()), np.uint8)
    offsets = np.zeros(len(starts) + 1, np.int64)
    _encode(values, starts, ends, data, offsets)
    buffers = pa.py_buffer(offsets), pa.py_buffer(data[: offsets[-1]].copy())
    return pa.LargeStringArray.from_buffers(len(starts), *buffers)


@kernel
def _decode(data: np.ndarray, offsets: np.ndarray, values: np.ndarray) -> bool:
    """Fill `values`, and turn `offsets` from bytes into code points.

    Return False at a sequence that is cut off or beyond Unicode, which would index out of bounds.
    """
    at = count = 0
    for string in range(1, len(offsets)):
        end = offsets[string]
        while at < end:
            point = np.int64(data[at])
            if point < 0x80:
                at += 1
            elif point < 0xE0 and at + 1 < end:
                point = (point & 0x1F) << 6 | data[at + 1] & 0x3F
                at += 2
            elif point < 0xF0 and at + 2 < end:
                point = (point & 0xF) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
                at += 3
            elif at + 3 < end:
                point = (point & 0x7) << 18 | (data[at + 1] & 0x3F) << 12
                point |= (data[at + 2] & 0x3F) << 6 | data[at + 3] & 0x3F
                at += 4
                if point > 0x10FFFF:
                    return False
            else:
                return False
            values[count] = point
            count += 1
        offsets[string] = count
    return True


@kernel
def _encode(
    values: np.ndarray, starts: np.ndarray, ends: np.ndarray, data: np.ndarray, offsets: np.ndarray
) -> None:
    size = 0
    for string in range(len(starts)):
        for at in range(starts[string], ends[string]):
            point = np.int64(values[at])
            more = int(point >= 0x80) + int(point >= 0x800) + int(point >= 0x10000)
            data[size] = point >> 6 * more | (0xFF80 >> more & 0xFF if more else 0)
            for step in range(more):
                data[size + more - step] = 0x80 | point >> 6 * step & 0x3F
            size += more + 1
        offsets[string + 1] = size


@kernel
def _is_covered(values: np.ndarray, table: np.ndarray) -> bool:
    missing = 0
    for at in range(len(values)):
        missing += table[values[at]] == 0
    return missing == 0


@kernel
def _flags(
    values: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    anywhere: np.ndarray,
    side_by_side: np.ndarray,
) -> None:
    for string in range(len(offsets) - 1):
        seen = shared = last = 0
        for at in range(offsets[string], offsets[string + 1]):
            flags = classes[values[at]]
            seen |= flags
            shared |= flags & last
            last = flags
        anywhere[string], side_by_side[string] = seen, shared
