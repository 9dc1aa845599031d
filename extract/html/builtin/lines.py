"""The lines that a browser would show. A row of data is one line, and so is a whole `pre`."""

import numpy as np

from fineduck.extract.html.builtin import characters, tags
from fineduck.extract.html.builtin.compiled import Array, Record, inlined, kernel, widened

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
            "fields",  # those of a form, from the line's start to the next one's
        )
    ]
)
# Control characters that mark superscripts, subscripts, footnote links and cells for writing.py.
# The page's own control characters are dropped.
RAISED, LOWERED, BACK, NOTE, NEXT_CELL = range(1, 6)
_BLOCK, _HOLDER, _OUTER, _INNER, _LINK = range(5)
_SPACE, _NEWLINE, _TAB, _NO_BREAK, _AMPERSAND, _SEMICOLON = b" \n\t\xa0&;"
_L, _G, _A, _LESS, _MORE = b"lga<>"


@kernel
def find(xml: Array, nodes: Array) -> tuple[Array, Array]:
    """Return the lines, and the code points of all of them, each ending in a line feed."""
    lines = np.zeros(np.count_nonzero(nodes["roles"] & tags.TEXT) + 1, LINE)
    text, places = np.empty(len(xml) + 7 * len(nodes), np.uint32), _places(nodes)
    count = end = last = block = 0  # `last` is the line's latest text node.
    gap = 0  # The separator to write before the next character.
    images = controls = breaks = links = 0
    is_broken = False
    for at in range(1, len(nodes)):
        node, line, roles = nodes[at], lines[count], nodes[at]["roles"]
        if roles & tags.HIDDEN:
            continue
        if not roles & tags.TEXT:
            images += roles & tags.IMAGE > 0
            controls += roles & tags.CONTROL > 0
            line["fields"] += node["hints"] & tags.FIELD > 0 and end > line["start"]
            links += roles & ~nodes[node["parent"]]["roles"] & tags.LINK > 0
            if roles & (tags.BLOCK | tags.BREAK):
                if not nodes[places[node["parent"], _HOLDER]]["roles"] & (tags.IN_ROW | tags.PRE):
                    is_broken, breaks = True, breaks + (roles & tags.BREAK > 0)
                elif roles & tags.IN_ROW:
                    gap = NEXT_CELL if roles & tags.CELL else gap or _SPACE
                elif roles & tags.BREAK and end > line["start"]:
                    if places[at, _BLOCK] != block and text[end - 1] != _NEWLINE:
                        text[end], end = _NEWLINE, end + 1
                    text[end], end, block = _NEWLINE, end + 1, places[at, _BLOCK]
            continue
        if not node["size"] and not roles & tags.PRE:
            gap = gap or _SPACE
            continue
        holder = places[at, _HOLDER]
        if end > line["start"] and (is_broken or holder != line["holder"]):
            count, end = _close(lines, count, text, end)
            line, last = lines[count], 0
        before = line["size"]
        if before and not gap:
            if places[at, _BLOCK] != block:
                has_feed = text[end - 1] == _NEWLINE or xml[node["start"]] == _NEWLINE
                gap = _SPACE if not roles & tags.PRE else 0 if has_feed else _NEWLINE
            elif not places[at, _OUTER] and _are_apart(xml, nodes, places, last, at, text[end - 1]):
                gap = _SPACE
        end = _write_between(text, end, nodes, places, last, gap if end > line["start"] else 0, at)
        is_broken, last, block = False, at, places[at, _BLOCK]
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
def _are_apart(xml: Array, nodes: Array, places: Array, last: int, at: int, ending: int) -> bool:
    """Whether CSS likely separates two texts, as in `<span>Paris</span><span>Monday</span>`."""
    one, other = nodes[last], nodes[at]
    is_code = other["roles"] & (tags.CODE | tags.PRE)
    if one["parent"] == other["parent"] or is_code or one["size"] < 3:
        return False
    if (nodes[one["parent"]]["roles"] | nodes[other["parent"]]["roles"]) & tags.BLOCK:
        return False
    if 0 < places[last, _LINK] < places[at, _LINK]:
        return True
    kind = characters.kind_of(_point_at(xml, other["start"])[0])
    last_kind = characters.kind_of(ending)
    is_word_end = last_kind in (characters.LETTER, characters.STOP, characters.COLON)
    return bool(is_word_end and kind == characters.CAPITAL)


@kernel
def _places(nodes: Array) -> Array:
    """Return each node's ancestors: nearest block, block that makes its line, two shifts, link.

    A shift is a superscript or a subscript. The second is nested in the first.
    """
    places = np.zeros((len(nodes), 5), np.int32)
    for at in range(1, len(nodes)):
        roles, parent = nodes[at]["roles"], nodes[at]["parent"]
        for column in range(5):
            places[at, column] = places[parent, column]
        if roles & tags.BLOCK:
            places[at, _BLOCK] = at
            if not nodes[places[at, _HOLDER]]["roles"] & (tags.IN_ROW | tags.PRE):
                places[at, _HOLDER] = at
        if roles & (tags.SUP | tags.SUB) and not places[at, _INNER]:
            places[at, _INNER if places[at, _OUTER] else _OUTER] = at
        if roles & tags.LINK and not places[at, _LINK]:
            places[at, _LINK] = at
    return places


@inlined
def _write_between(
    text: Array, end: int, nodes: Array, places: Array, last: int, gap: int, at: int
) -> int:
    """Write what stands between two texts: the ends of shifts, a gap, and the starts of others."""
    for level in (_INNER, _OUTER):
        if 0 < places[last, level] != places[at, level]:
            text[end], end = BACK, end + 1
    text[end], end = gap, end + (gap > 0)
    for level in (_OUTER, _INNER):
        if 0 < places[at, level] != places[last, level]:
            is_raised = nodes[places[at, level]]["roles"] & tags.SUP
            text[end], end = RAISED if is_raised else LOWERED, end + 1
    # A link to an anchor that holds only the shifted text points to a footnote.
    shift, link = nodes[places[at, _OUTER]], nodes[places[at, _LINK]]
    if places[at, _OUTER] and link["roles"] & tags.ANCHOR and link["size"] <= shift["size"]:
        text[end], end = NOTE, end + 1
    return end


@kernel
def _close(lines: Array, count: int, text: Array, end: int) -> tuple[int, int]:
    """End the open line, or drop it if it shows nothing."""
    if not lines[count]["size"]:
        return count, lines[count]["start"]
    text[end], lines[count]["end"] = _NEWLINE, end
    lines[count + 1]["start"] = end + 1
    return count + 1, end + 1


@inlined
def _append(xml: Array, node: Record, text: Array, line: Record, end: int) -> tuple[int, int]:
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


@kernel
def kinds_in(xml: Array, node: Record) -> int:
    """Return a bit for each kind of character in a text node."""
    at, kinds = node["start"], 0
    while at < node["end"]:
        point, at = _point_at(xml, at)
        kinds |= 1 << characters.kind_of(point)
    return kinds


@inlined
def _point_at(xml: Array, at: int) -> tuple[int, int]:
    """Return a character of a text, and where the next one starts."""
    point, at = widened(xml[at]), at + 1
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
