"""The lines that a browser would show. A row of data is one line, and so is a whole `pre`."""

import numpy as np

from extract.builtin import characters, tags
from extract.builtin.compiled import Array, inlined, kernel

LINE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "start",  # where it lies in the text
            "end",
            "holder",  # the block element around it
            "holder_roles",
            "first_node",
            "last_node",
            "roles",  # those that all its text has
            "size",  # characters, by their widths; the next five are parts of it
            "linked",
            "bold",
            "italic",
            "small",
            "code",
            "links",
            "images",  # these three count from the end of the line before
            "controls",
            "breaks",
        )
    ]
)
# Marks in the text, for writing.py. No page's own control characters get there.
RAISED, NOTE, LOWERED, LEVEL, NEXT_CELL = range(1, 6)
_SPACE, _NEWLINE, _TAB, _NO_BREAK, _AMPERSAND, _SEMICOLON = b" \n\t\xa0&;"
_L, _G, _A, _LESS, _MORE = b"lga<>"


@kernel
def find(xml: Array, nodes: Array) -> tuple[Array, Array]:
    """Return the lines, and the code points of all of them, each ending in a line feed."""
    lines = np.zeros(np.count_nonzero(nodes["roles"] & tags.TEXT) + 1, LINE)
    text, holders = np.empty(len(xml) + 3 * len(nodes), np.uint32), np.zeros(len(nodes), np.int64)
    count, end, height = 0, 0, LEVEL
    gap = 0  # What is owed before the next character.
    images = controls = breaks = links = 0
    is_broken = False
    for at in range(1, len(nodes)):
        node, line = nodes[at], lines[count]
        roles, holder = node["roles"], holders[node["parent"]]
        is_joined = nodes[holder]["roles"] & (tags.IN_ROW | tags.PRE)
        holders[at] = at if roles & tags.BLOCK and not is_joined else holder
        if roles & tags.HIDDEN:
            continue
        if not roles & tags.TEXT:
            images += roles & tags.IMAGE > 0
            controls += roles & tags.CONTROL > 0
            links += roles & ~nodes[node["parent"]]["roles"] & tags.LINK > 0
            if roles & (tags.BLOCK | tags.BREAK):
                if not is_joined:
                    is_broken, breaks = True, breaks + (roles & tags.BREAK > 0)
                elif roles & tags.IN_ROW:
                    gap = NEXT_CELL if roles & tags.CELL else gap or _SPACE
                elif end > line["start"] and (roles & tags.BREAK or text[end - 1] != _NEWLINE):
                    text[end], end = _NEWLINE, end + 1
            continue
        if not node["size"] and not roles & tags.PRE:
            gap = gap or _SPACE
            continue
        if end > line["start"] and (is_broken or holder != line["holder"]):
            count, end = _close(lines, count, text, end)
            line, height = lines[count], LEVEL
        is_broken, before = False, line["size"]
        wanted = _height(roles)
        if (
            before
            and not gap
            and _are_apart(xml, nodes, nodes[line["last_node"]], node, text[end - 1])
        ):
            gap = _SPACE
        if end > line["start"] and gap:
            text[end], end = gap, end + 1
        if wanted != height:
            text[end], end, height = wanted, end + 1, wanted
        end, gap = _append(xml, node, text, line, end)
        line["holder"], line["holder_roles"] = holder, nodes[holder]["roles"]
        size = line["size"] - before
        if size:
            if not before:
                line["first_node"], line["roles"] = at, roles
                line["breaks"], breaks = breaks, 0
            line["last_node"] = at
            line["roles"] &= roles
            line["linked"] += size * (roles & tags.LINK > 0)
            line["bold"] += size * (roles & tags.BOLD > 0)
            line["italic"] += size * (roles & tags.ITALIC > 0)
            line["small"] += size * (roles & tags.SMALL > 0)
            line["code"] += size * (roles & (tags.CODE | tags.PRE) > 0)
            line["links"] += links
            line["images"] += images
            line["controls"] += controls
            images = controls = links = 0
    count, end = _close(lines, count, text, end)
    return lines[:count], text[:end]


@inlined
def _are_apart(xml: Array, nodes: Array, one: Array, other: Array, last: int) -> bool:
    """Styles keep two labels apart, as in `<span>Paris</span><span>Monday</span>`."""
    if one["parent"] == other["parent"] or other["roles"] & (
        tags.CODE | tags.PRE | tags.SUP | tags.SUB
    ):
        return False
    if (nodes[one["parent"]]["roles"] | nodes[other["parent"]]["roles"]) & tags.BLOCK:
        return False
    kind = characters.kind_of(_point_at(xml, other["start"])[0])
    is_word_end = characters.kind_of(last) in (characters.LETTER, characters.STOP, characters.COLON)
    return is_word_end and kind == characters.CAPITAL and one["size"] > 2


@kernel
def _height(roles: int) -> int:
    if roles & tags.SUP:
        return NOTE if roles & tags.LINK else RAISED
    return LOWERED if roles & tags.SUB else LEVEL


@kernel
def _close(lines: Array, count: int, text: Array, end: int) -> tuple[int, int]:
    """End the open line, or drop it if it shows nothing."""
    if not lines[count]["size"]:
        return count, lines[count]["start"]
    text[end], lines[count]["end"] = _NEWLINE, end
    lines[count + 1]["start"] = end + 1
    return count + 1, end + 1


@inlined
def _append(xml: Array, node: Array, text: Array, line: Array, end: int) -> tuple[int, int]:
    """Write a text node with its spaces collapsed. Return the new end, and the gap that it leaves."""
    at, start, size, gap = node["start"], line["start"], 0, 0
    is_pre, is_code = node["roles"] & tags.PRE, node["roles"] & tags.CODE
    last = characters.SPACE if end == start or text[end - 1] in (_SPACE, NEXT_CELL) else -1
    while at < node["end"]:
        point, at = _point_at(xml, at)
        kind = characters.kind_of(point)
        if kind == characters.UNSEEN:
            continue
        if kind != characters.SPACE:
            # Chinese and Japanese put no space where their source breaks a line.
            if gap and (gap != _NEWLINE or not kind == last == characters.WIDE):
                text[end], end, size = _SPACE, end + 1, size + 1
            text[end], end, gap, last = point, end + 1, 0, kind
            size += characters.WIDTHS[kind]
        elif is_pre or (is_code and point == _NO_BREAK):
            text[end], end = point if point in (_NEWLINE, _TAB) else _SPACE, end + 1
        elif last != characters.SPACE and gap != _NEWLINE:
            gap = _NEWLINE if point == _NEWLINE else _SPACE
    line["size"] += size
    return end, _SPACE if gap else 0


@inlined
def _point_at(xml: Array, at: int) -> tuple[int, int]:
    """Return a character of a text, and where the next one starts."""
    point, at = np.int64(xml[at]), at + 1
    if point >= 0xC0:
        more = 1 + (point >= 0xE0) + (point >= 0xF0)
        point &= 0x3F >> more
        for _ in range(more):
            point, at = point << 6 | xml[at] & 0x3F, at + 1
    elif point == _AMPERSAND:
        # The parser escapes three by their names, and the carriage return by its number.
        letter = xml[at]
        point = (
            _LESS if letter == _L else _MORE if letter == _G else point if letter == _A else _SPACE
        )
        while xml[at - 1] != _SEMICOLON:
            at += 1
    return point, at
