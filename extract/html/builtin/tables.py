"""Tells rows of data, which are written as one line, from tables that lay a page out."""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import Array, kernel

# The most characters and lines in a cell of data: without a row of headers above it, and with one.
PLAIN_CELL, HEADED_CELL = (200, 2), (1200, 12)
_NEVER = 1 << 20


@kernel
def mark_rows(nodes: Array) -> None:
    """Mark rows of data, and all in them, IN_ROW. Such a row has two or more small cells."""
    lines, cells = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    headers, largest = np.zeros(len(nodes), np.int32), np.zeros(len(nodes), np.int32)
    links = np.zeros(len(nodes), np.int32)
    for at in range(len(nodes) - 1, 0, -1):
        roles, parent, size = nodes[at]["roles"], nodes[at]["parent"], nodes[at]["size"]
        links[parent] += links[at] + (roles & ~nodes[parent]["roles"] & tags.LINK > 0)
        if roles & tags.CELL and size:
            # Links on several lines are a menu.
            size = max(size, PLAIN_CELL[0] + 1) if links[at] > 1 and lines[at] else size
            cells[parent] += 1
            headers[parent] += roles & tags.HEADER > 0
            largest[parent] = max(largest[parent], size)
            lines[parent] = max(lines[parent], lines[at])
        elif roles & (tags.TABLE | tags.PRE) and roles & tags.BLOCK and size:
            lines[parent] = _NEVER
        else:
            own = 1 if roles & tags.BREAK or (roles & tags.BLOCK and size and not lines[at]) else 0
            lines[parent] = min(lines[parent] + lines[at] + own, _NEVER)

    is_headed, fits = np.zeros(len(nodes), np.bool_), np.zeros(len(nodes), np.bool_)
    rows = np.zeros(len(nodes), np.int32)
    for at in range(1, len(nodes)):
        if nodes[at]["roles"] & tags.ROW and cells[at] > 1:
            table = nodes[nodes[at]["parent"]]["parent"]
            is_headed[table] |= headers[at] > 1 and lines[at] < _NEVER
            most_characters, most_lines = HEADED_CELL if is_headed[table] else PLAIN_CELL
            fits[at] = largest[at] <= most_characters and lines[at] <= most_lines
            rows[table] += fits[at] * (2 if headers[at] else 1)
    for at in range(1, len(nodes)):
        above = nodes[nodes[at]["parent"]]
        is_data = fits[at] and rows[above["parent"]] > 1
        nodes[at]["roles"] |= tags.IN_ROW if is_data else above["roles"] & tags.IN_ROW
