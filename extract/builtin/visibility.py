"""Passes each element's roles on to what it holds, which settles what is shown."""

import numpy as np

from extract.builtin import tags
from extract.builtin.compiled import Array, kernel

# Bytes of text. A page that shows less, and hides several times as much in one element, is
# waiting for a script to show it.
BARE_PAGE, TIMES = 1000, 4


@kernel
def settle(nodes: Array) -> None:
    # That element may hide another.
    for _ in range(3):
        waiting = _waiting(nodes)
        if not waiting:
            break
        nodes[waiting]["roles"] &= ~tags.HIDDEN
    for node in nodes[1:]:
        above = nodes[node["parent"]]["roles"]
        node["roles"] |= above & tags.INHERITED | (tags.HIDDEN if above & tags.UNREAD else 0)


@kernel
def _waiting(nodes: Array) -> int:
    """Return the hidden element that is the page itself, or 0."""
    is_shown, shown, largest, most = np.ones(len(nodes), np.bool_), 0, 0, 0
    for at in range(1, len(nodes)):
        roles, size, is_due = nodes[at]["roles"], nodes[at]["size"], is_shown[nodes[at]["parent"]]
        is_shown[at] = is_due and not roles & (tags.HIDDEN | tags.UNREAD)
        if is_due and roles & tags.HIDDEN and size > most:
            largest, most = at, size
        shown += size if is_shown[at] and roles & tags.TEXT else 0
    is_page = shown < BARE_PAGE and most > max(BARE_PAGE, TIMES * shown)
    return largest if is_page or nodes[largest]["roles"] & tags.ROOT else 0
