"""Carries the user's edits of the dataset card over to its next version."""

from difflib import SequenceMatcher

# The start and end of a range of lines, and the lines that replace it.
_Change = tuple[int, int, tuple[str, ...]]


class ConflictError(Exception):
    """The user and the export have changed the same line, which is the argument."""


def _changes(base: list[str], other: list[str]) -> set[_Change]:
    found: set[_Change] = set()
    for kind, start, end, first, last in SequenceMatcher(None, base, other, False).get_opcodes():
        if kind != "equal":
            found.add((start, end, tuple(other[first:last])))
    return found


def merged(base: str, edited: str, new: str) -> str:
    """Return `new` with the changes that made `edited` of `base`."""
    lines = base.splitlines()
    theirs, ours = _changes(lines, edited.splitlines()), _changes(lines, new.splitlines())
    # What the user has deleted stays deleted, whatever it would say now.
    deleted = [(start, end) for start, end, text in theirs if not text]
    ours = {
        each
        for each in ours
        if not any(a <= each[0] and each[1] <= b and a < each[1] for a, b in deleted)
    }
    result, done = [], 0
    # Of two insertions at one line the export's goes first, so that a new row stays with its table.
    for start, end, text in sorted(ours | theirs, key=lambda each: (*each[:2], each not in ours)):
        if start < done:
            raise ConflictError(lines[start])
        result += [*lines[done:start], *text]
        done = end
    return "\n".join([*result, *lines[done:]]) + "\n"
