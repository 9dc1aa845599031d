"""A page's visible text, found without a parse, so that its language is known before extraction.

With --only-language, this "first look" saves extracting the pages in other languages.
"""

import html
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np

from fineduck.extract import SkippedError, main_text
from fineduck.extract.html.builtin.compiled import Array, find, inlined, kernel, widened
from fineduck.extract.records import Record

# A page with less visible text is not judged: it may hold text that only the extractor finds.
FEWEST_CHARACTERS = 200
# A longer page is sampled at even steps.
MOST_PIECES = 50
# Pieces are short, so that some hold only the article, however long the menus around it.
SHORTEST_PIECE, LONGEST_PIECE = 400, 600

_ENTITY = re.compile(r"&#?[a-zA-Z0-9]{1,32};?")
_unescaped = lru_cache(4096)(html.unescape)

_OPEN, _CLOSE, _SLASH, _BANG, _QUESTION, _DASH, _EQUALS, _QUOTE = b'<>/!?-="'
_SPACE, _A, _Z, _LOWER = ord(" "), ord("a"), ord("z"), 0x20


def _number(name: str) -> int:
    return int.from_bytes(name.encode())


_CODE = _number("script"), _number("style")
_OPTION = _number("option")
# These tags may occur within a word, so they are not replaced by a space.
_INLINE = tuple(map(_number, ("b", "i", "u", "em", "strong", "font", "mark", "wbr")))


def pieces_of(record: Record) -> list[str]:
    """Return samples of the visible text, or none if the record is no page."""
    try:
        content = main_text.content_of(record)
        main_text.require_page(content)
    except SkippedError:
        return []
    # Try UTF-8 first. UTF-16 and ISO-2022 would decode as that too, but hold NUL or ESC.
    if b"\0" not in content.body and b"\x1b" not in content.body:
        with suppress(UnicodeDecodeError):
            return pieces(visible_text(content.body))
    try:
        return pieces(visible_text(main_text.decoded(content)[0].encode(errors="ignore")))
    except SkippedError:
        return []


def visible_text(page: bytes) -> str:
    """Return what stands between the tags of a page in UTF-8, but for scripts, styles and options."""
    text = str(_between_tags(np.frombuffer(page, np.uint8)).data, "utf-8")
    return _ENTITY.sub(lambda found: _unescaped(found[0]), text)


def pieces(text: str) -> list[str]:
    """Split a visible text into pieces; return none if it is too short to tell its language."""
    found, start = [], 0
    while start < len(text) >= FEWEST_CHARACTERS:
        end = start + LONGEST_PIECE
        if end < len(text):
            end = text.rfind(" ", start + SHORTEST_PIECE, end + 1) + 1 or end
        found.append(text[start:end])
        start = end
    return found[:: 1 + len(found) // MOST_PIECES]


@kernel
def _between_tags(page: Array) -> Array:
    """Return the bytes outside tags, with each run of white space as one space."""
    text, size, at, last = np.empty(len(page) + 1, np.uint8), np.uint64(0), 0, _SPACE
    while at < len(page):
        end = find(page, _OPEN, at, len(page))
        for place in range(np.uint64(at), np.uint64(end)):
            byte = max(widened(page[place]), _SPACE)
            text[size] = byte
            size, last = size + np.uint64(max(byte, last) > _SPACE), byte
        name, at = _past_markup(page, end + 1)
        if last != _SPACE and name not in _INLINE:
            text[size], size, last = _SPACE, size + np.uint64(1), _SPACE
    return text[:size]


@inlined
def _past_markup(page: Array, start: int) -> tuple[int, int]:
    """From just after a `<`, return the tag's name and where text may resume."""
    end = len(page)
    if start + 2 >= end:
        return 0, end
    if page[start] == _BANG and page[start + 1] == page[start + 2] == _DASH:
        at = find(page, _CLOSE, start, end)
        while at < end and not (page[at - 2] == _DASH and page[at - 1] in (_DASH, _BANG)):
            at = find(page, _CLOSE, at + 1, end)
        return 0, at + 1
    is_opening = page[start] != _SLASH
    name, at = _name_at(page, start if is_opening else start + 1)
    if not name and is_opening and page[start] not in (_BANG, _QUESTION):
        return 0, start
    at = _tag_end(page, at)
    if is_opening and at < end and page[at - 1] != _SLASH:
        if name == _OPTION:
            return name, find(page, _OPEN, at, end)
        while name in _CODE and at < end:
            at = find(page, _OPEN, at + 1, end)
            if at + 1 < end and page[at + 1] == _SLASH and _name_at(page, at + 2)[0] == name:
                return name, at
    return name, at + 1


@inlined
def _tag_end(page: Array, at: int) -> int:
    """Find the tag's `>`, ignoring any within a value in double quotes."""
    end = find(page, _CLOSE, at, len(page))
    at = find(page, _QUOTE, at, end)
    while at < end:
        if page[at - 1] == _EQUALS:
            at = find(page, _QUOTE, at + 1, len(page))
            end = end if at < end else find(page, _CLOSE, at, len(page))
        at = find(page, _QUOTE, at + 1, end)
    return end


@inlined
def _name_at(page: Array, at: int) -> tuple[int, int]:
    """Return a name's letters as one number, and where they end."""
    name = 0
    while at < len(page) and _A <= page[np.uint64(at)] | _LOWER <= _Z:
        name, at = name << 8 | widened(page[at]) | _LOWER, at + 1
    return name, at
