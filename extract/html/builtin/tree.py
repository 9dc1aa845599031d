"""The parser's tree as an array of nodes.

Visiting each node from Python would cost several times the parse. So the parser writes its tree as
XML, in which every tag is closed and every value quoted, and a kernel reads that.
"""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import SEED, Array, find, fold, inlined, kernel

NODE = np.dtype(
    [
        (name, np.uint32 if name in {"name", "look"} else np.int32)
        for name in (
            "name",  # the tag's hash
            "roles",  # bits of `tags`
            "hints",  # more such bits
            "parent",
            "start",  # where its text or its attributes lie in the XML
            "end",
            "size",  # the characters within it, without spaces
            "first_cue",
            "last_cue",
            "look",  # a hash of its tag and first class, which elements of one template share
            "number",  # of a list's first item, or of an item
            "numerals",  # a list's `type`
        )
    ]
)
_OPEN, _CLOSE, _SLASH, _SPACE, _BANG, _QUESTION, _DASH = b"<>/ !?-"

# A character's size, by its first byte in UTF-8. Han, kana and Hangul count as three letters.
_WIDTHS = np.array(
    [3 if 0xE3 <= byte <= 0xED else byte >= 0xC0 or 0x20 < byte < 0x80 for byte in range(256)],
    np.uint8,
)
# A little deeper, the parser stops nesting.
DEEPEST = 500


@kernel
def read(xml: Array) -> Array:
    """Return the nodes in the document's order. The first stands for the document."""
    most = 2
    for at in range(len(xml)):
        most += 2 * (xml[at] == _OPEN)
    nodes = np.empty(most, NODE)
    _add(nodes, 0, 0, tags.BLOCK | tags.ROOT, 0, 0, 0)
    count, parent, at, depth = 1, 0, 0, 0
    while at < len(xml) - 1:
        start = at
        if xml[at] != _OPEN:
            size, at = 0, find(xml, _OPEN, at, len(xml))
            for place in range(np.uint64(start), np.uint64(at)):
                size += _WIDTHS[xml[place]]
            _add(nodes, count, 0, tags.TEXT, parent, start, at)
            nodes[count]["size"] = size
            count += 1
            continue
        if xml[at + 1] == _BANG or xml[at + 1] == _QUESTION:
            at = _past_comment(xml, at)
            continue
        name = SEED
        at += 1
        while at < len(xml) and xml[at] != _SPACE and xml[at] != _CLOSE and xml[at] != _SLASH:
            name = fold(name, xml[at])
            at += 1
        attributes, at = at, find(xml, _CLOSE, at, len(xml))
        if xml[start + 1] == _SLASH:
            parent, depth = nodes[parent]["parent"], depth - 1
        else:
            roles = tags.ROLES[name % tags.SLOTS] if tags.NAMES[name % tags.SLOTS] == name else 0
            _add(nodes, count, name, roles, parent, attributes, at)
            if xml[at - 1] != _SLASH:
                parent, depth = count, depth + 1
            nodes[0]["roles"] |= tags.TOO_DEEP if depth > DEEPEST else 0
            count += 1
        at += 1
    for at in range(count - 1, 0, -1):
        nodes[nodes[at]["parent"]]["size"] += nodes[at]["size"]
    return nodes[:count]


@inlined
def _add(nodes: Array, at: int, name: int, roles: int, parent: int, start: int, end: int) -> None:
    node = nodes[at]
    node["name"], node["look"], node["roles"], node["parent"] = name, name, roles, parent
    node["start"], node["end"], node["hints"] = start, end, 0
    node["size"] = node["first_cue"] = node["last_cue"] = node["number"] = node["numerals"] = 0


@kernel
def _past_comment(xml: Array, start: int) -> int:
    """A comment may hold a `>`, but no doctype or instruction does."""
    is_comment = start + 2 < len(xml) and xml[start + 2] == _DASH
    for at in range(start + 2, len(xml)):
        if xml[at] == _CLOSE and (
            not is_comment or (at > start + 5 and xml[at - 2] == xml[at - 1] == _DASH)
        ):
            return at + 1
    return len(xml)
