"""Tells rows of data, which are written as one line, from tables that lay a page out."""

import numpy as np

from extract.builtin import tags
from extract.builtin.compiled import Array, kernel

# The most bytes and lines in a cell of data: without a row of headers above it, and with one.
PLAIN_CELL, HEADED_CELL = (250, 2), (1500, 12)
_NEVER = 1 << 20


@kernel
def mark_rows(nodes: Array) -> None:
    """Give IN_ROW to all that lies within a row of data."""
    lines, cells = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    headers, largest = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    for at in range(len(nodes) - 1, 0, -1):
        roles, parent, size = nodes[at]["roles"], nodes[at]["parent"], nodes[at]["size"]
        if roles & tags.CELL and size:
            cells[parent] += 1
            headers[parent] += roles & tags.HEADER > 0
            largest[parent] = max(largest[parent], size)
            lines[parent] = max(lines[parent], lines[at])
        elif roles & (tags.TABLE | tags.PRE) and roles & tags.BLOCK and size:
            lines[parent] = _NEVER
        else:
            own = 1 if roles & tags.BREAK or (roles & tags.BLOCK and size and not lines[at]) else 0
            lines[parent] = min(lines[parent] + lines[at] + own, _NEVER)
    is_headed = np.zeros(len(nodes), np.bool_)
    for at in range(1, len(nodes)):
        node, parent = nodes[at], nodes[at]["parent"]
        if node["roles"] & tags.ROW:
            table = nodes[parent]["parent"]
            is_headed[table] |= headers[at] > 1 and lines[at] < _NEVER
            most_bytes, most_lines = HEADED_CELL if is_headed[table] else PLAIN_CELL
            if cells[at] > 1 and largest[at] <= most_bytes and lines[at] <= most_lines:
                node["roles"] |= tags.IN_ROW
        node["roles"] |= nodes[parent]["roles"] & tags.IN_ROW
