"""Reads an element's attributes: whether it is shown, how a list is numbered, and its cues.

A cue is the hash of a tag, of an attribute's name or of a word in a class. The network learns an
embedding for each one. The few that rules need are in tags.py, as hints.
"""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import (
    SEED,
    Array,
    Record,
    find,
    fold,
    hashed,
    inlined,
    kernel,
    widened,
)

MOST_CUES = 40
# Only the start of an attribute's value is read, since it may be a whole picture.
MOST_BYTES = 1000

_CLASS, _STYLE, _HREF, _HIDDEN, _ARIA_HIDDEN, _OPEN, _DIALOG = map(
    hashed, ("class", "style", "href", "hidden", "aria-hidden", "open", "dialog")
)
_START, _VALUE, _TYPE, _REVERSED = map(hashed, ("start", "value", "type", "reversed"))
_TRUE, _UNTIL_FOUND = hashed("true"), hashed("until-found")
_SPLIT_INTO_WORDS = tuple(
    map(hashed, ("class", "id", "role", "itemprop", "itemtype", "rel", "align", "data-testid"))
)
_HIDING_STYLES = tuple(map(hashed, ("display:none", "visibility:hidden", "visibility:collapse")))
_RAISED, _LOWERED = hashed("vertical-align:super"), hashed("vertical-align:sub")
_OFF_SCREEN = tuple(hashed(f"{side}:-") for side in ("left", "top", "text-indent"))
# Usual classes of text for screen readers, of links beside headings, and of line numbers in code.
_HIDING_CLASSES = tuple(
    map(hashed, ("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text",
                 "headerlink", "mw-editsection", "lineno", "linenos"))
)  # fmt: skip
# These hide an element unless a class such as `md:block` or `d-lg-flex` shows it on wide screens.
_PLAIN_HIDING_CLASSES = tuple(map(hashed, ("hidden", "hide", "d-none")))
_WIDE = tuple(map(hashed, ("sm:", "md:", "lg:", "xl:", "d-sm", "d-md", "d-lg", "d-xl")))
_BUTTON = hashed("button")
_ROLE, _ARIA_MODAL = hashed("role"), hashed("aria-modal")
_DIALOG_ROLES = _DIALOG, hashed("alertdialog")
_NO_FIELDS = tuple(map(hashed, ("hidden", "checkbox", "radio", "submit", "button", "image")))
_TAG, _ATTRIBUTE, _STEM, _ENDING = map(hashed, "<=^$")
_SPACE, _QUOTE, _EQUALS, _SEMICOLON, _BANG, _AMPERSAND, _MINUS, _ZERO, _HASH = b' "=;!&-0#'
_A, _Z, _LOWER = ord("a"), ord("z"), 0x20


@kernel
def read(xml: Array, nodes: Array) -> Array:
    """Add what the attributes say to the nodes, and return the cues of all of them."""
    cues, count = np.empty(1 << 13, np.uint32), 0
    for at in range(1, len(nodes)):
        node, before = nodes[at], nodes[at - 1]
        # A button that follows text is part of a sentence.
        follows_text = before["roles"] & tags.TEXT and before["size"]
        if node["name"] == _BUTTON and follows_text and before["parent"] == node["parent"]:
            node["roles"] &= ~tags.BLOCK
        is_read = node["size"] or node["roles"] & (tags.ITEM | tags.CONTROL)
        if is_read and not node["roles"] & tags.TEXT:
            if count + 2 * MOST_CUES > len(cues):
                cues = np.concatenate((cues, cues))
            node["first_cue"] = count
            count = node["last_cue"] = _read_element(xml, node, cues, widened(count))
    return cues[:count]


@kernel
def _read_element(xml: Array, node: Record, cues: Array, count: int) -> int:
    most, at, end = count + MOST_CUES, node["start"], node["end"]
    cues[count] = fold(_TAG, node["name"])
    node["hints"] = tags.hint_of(node["name"], True)
    count += 1
    is_closed, has_target = node["name"] == _DIALOG, False
    while at < end and xml[at] == _SPACE:
        name, at = SEED, at + 1
        while at < end and xml[at] != _EQUALS:
            name, at = fold(name, xml[at]), at + 1
        start = min(at + 2, end)
        at = find(xml, _QUOTE, start, end)
        stop, at = min(at, start + MOST_BYTES), at + 1
        if count < most:
            cues[count] = fold(_ATTRIBUTE, name)
            if name == _HREF and start < stop:
                cues[count] = fold(cues[count], xml[start])
            count += 1
        if name in _SPLIT_INTO_WORDS:
            count = _add_words(xml, start, stop, node, cues, count, most)
        if name == _CLASS:
            _read_classes(xml, start, stop, node)
        elif name == _STYLE:
            count = _read_style(xml, start, stop, node, cues, count, most)
        elif name == _HIDDEN and _hash_of(xml, start, stop) != _UNTIL_FOUND:
            node["roles"] |= tags.HIDDEN
        elif name == _ARIA_HIDDEN and _hash_of(xml, start, stop) == _TRUE:
            node["roles"] |= tags.ASIDE
            node["hints"] |= tags.UNSPOKEN
        elif name in (_ROLE, _ARIA_MODAL):
            value = _hash_of(xml, start, stop)
            node["hints"] |= tags.DIALOG if value in _DIALOG_ROLES or value == _TRUE else 0
        elif name == _TYPE and node["hints"] & tags.FIELD:
            node["hints"] &= ~(tags.FIELD if _hash_of(xml, start, stop) in _NO_FIELDS else 0)
        elif name == _HREF and node["size"] < 30 and find(xml, _HASH, start, stop) < stop:
            node["roles"] |= tags.ANCHOR
        elif node["roles"] & (tags.ORDERED | tags.ITEM):
            _read_numbering(xml, start, stop, node, name)
        is_closed &= name != _OPEN
        has_target |= name == _HREF
    if is_closed:
        node["roles"] |= tags.HIDDEN
    if node["roles"] & tags.LINK and (node["roles"] & tags.ANCHOR or not has_target):
        node["hints"] |= tags.BUTTON
    if not has_target:
        node["roles"] &= ~tags.LINK
    return count


@inlined
def _hash_of(xml: Array, start: int, stop: int) -> int:
    state = SEED
    for at in range(start, stop):
        state = fold(state, xml[at] | _LOWER)
    return state


@inlined
def _add_words(
    xml: Array, at: int, stop: int, node: Record, cues: Array, count: int, most: int
) -> int:
    """`postBody` has two words. Of `commentlist`, the first and last four letters are cues too."""
    while at < stop:
        start = at
        while at < stop and _A <= xml[at] | _LOWER <= _Z:
            at += 1
            if at < stop and xml[at - 1] >= _A > xml[at]:
                break
        if at == start:
            at += 1
        elif at - start > 1:
            word = _hash_of(xml, start, at)
            node["hints"] |= tags.hint_of(word, False)
            if count >= most:
                continue
            cues[count] = word
            count += 1
            if at - start > 3:
                cues[count] = fold(_STEM, _hash_of(xml, start, start + 4))
                cues[count + 1] = fold(_ENDING, _hash_of(xml, at - 4, at))
                count += 2
    return count


@kernel
def _read_classes(xml: Array, start: int, stop: int, node: Record) -> None:
    state, is_first, hides, shows = SEED, True, False, False
    for at in range(start, stop + 1):
        if at == stop or xml[at] == _SPACE:
            if state in _HIDING_CLASSES:
                node["roles"] |= tags.HIDDEN
            hides |= state in _PLAIN_HIDING_CLASSES
            if is_first and state != SEED:
                node["look"], is_first = fold(node["name"], state), False
            state = SEED
        elif not _ZERO <= xml[at] <= _ZERO + 9:
            state = fold(state, xml[at] | _LOWER)
            shows |= state in _WIDE
    if hides and not shows:
        node["roles"] |= tags.HIDDEN


@kernel
def _read_style(
    xml: Array, start: int, stop: int, node: Record, cues: Array, count: int, most: int
) -> int:
    """Each declaration is a cue, without its spaces and its `!important`."""
    state, is_skipping = SEED, False
    for at in range(start, stop + 1):
        if at == stop or xml[at] == _SEMICOLON:
            if state in _HIDING_STYLES:
                node["roles"] |= tags.HIDDEN
            node["roles"] |= tags.SUP if state == _RAISED else tags.SUB if state == _LOWERED else 0
            if state != SEED and count < most:
                cues[count] = state
                count += 1
            state, is_skipping = SEED, False
        elif xml[at] == _BANG or xml[at] == _AMPERSAND:
            is_skipping = True
        elif xml[at] != _SPACE and not is_skipping:
            state = fold(state, xml[at] | _LOWER)
            if xml[at] == _MINUS and state in _OFF_SCREEN and _has_four_digits(xml, at + 1, stop):
                node["roles"] |= tags.HIDDEN
    return count


@inlined
def _has_four_digits(xml: Array, start: int, stop: int) -> bool:
    at = start
    while at < stop and _ZERO <= xml[at] <= _ZERO + 9:
        at += 1
    return at - start >= 4


@kernel
def _read_numbering(xml: Array, start: int, stop: int, node: Record, name: int) -> None:
    if name == _REVERSED:
        node["roles"] |= tags.REVERSED
    elif name == _TYPE and stop == start + 1:
        node["numerals"] = xml[start]
    elif name == (_VALUE if node["roles"] & tags.ITEM else _START) and 0 < stop - start < 10:
        is_negative, number = xml[start] == _MINUS, 0
        for at in range(start + is_negative, stop):
            if not _ZERO <= xml[at] <= _ZERO + 9:
                return
            number = 10 * number + xml[at] - _ZERO
        node["number"] = -number if is_negative else number
        node["roles"] |= tags.NUMBERED
