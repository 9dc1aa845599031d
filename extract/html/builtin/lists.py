"""Which lines open a list's item, and the number that a browser gives each."""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import Array, kernel

NO_MARKER, BULLET = 0, ord("-")
_DECIMAL = ord("1")


@kernel
def markers(nodes: Array, lines: Array) -> Array:
    """Return each line's marker (a bullet, or the list's `type`), its number and its list's depth."""
    lists, items = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    depths, lengths = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    for at in range(1, len(nodes)):
        roles, parent = nodes[at]["roles"], nodes[at]["parent"]
        is_item = roles & (tags.ITEM | tags.HIDDEN | tags.IN_ROW | tags.PRE) == tags.ITEM
        lists[at] = at if roles & tags.LIST else lists[parent]
        items[at] = at if is_item else items[parent]
        depths[at] = depths[parent] + is_item
        lengths[lists[at]] += is_item

    numbers = np.zeros(len(nodes), np.int64)
    for at in range(1, len(nodes)):
        roles, own = nodes[at]["roles"], lists[at]
        if roles & tags.NUMBERED:
            numbers[at] = nodes[at]["number"]
        elif own == at or items[at] == at:
            numbers[at] = numbers[own] if own != at else lengths[at] if roles & tags.REVERSED else 1
        if items[at] == at:
            numbers[own] = numbers[at] + (-1 if nodes[own]["roles"] & tags.REVERSED else 1)

    found, opened = np.zeros((len(lines), 3), np.int64), 0
    for at in range(len(lines)):
        item = items[lines[at]["first_node"]]
        if item > opened:
            opened, own = item, nodes[lists[item]]
            found[at, 0] = (own["numerals"] or _DECIMAL) if own["roles"] & tags.ORDERED else BULLET
            found[at, 1], found[at, 2] = numbers[item], depths[item]
    return found
