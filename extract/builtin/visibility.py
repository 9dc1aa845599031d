"""Passes each element's roles on to what it holds, which settles what is shown."""

import numpy as np

from extract.builtin import tags
from extract.builtin.compiled import Array, kernel

# Characters. A page that shows fewer, and hides several times as many in one element, is waiting
# for a script to show it.
BARE_PAGE, TIMES = 1000, 4
# A `noscript` with more characters, and such a share of the page, is no plea to turn scripts on.
LONGEST_PLEA, FALLBACK_SHARE = 200, 0.25


@kernel
def settle(nodes: Array) -> None:
    for node in nodes:
        is_long = node["size"] > max(LONGEST_PLEA, FALLBACK_SHARE * nodes[0]["size"])
        if node["roles"] & tags.ROOT or (node["roles"] & tags.FALLBACK and is_long):
            node["roles"] &= ~tags.HIDDEN
    # The element that is waiting may hide another.
    for _ in range(2):
        nodes[_waiting(nodes)]["roles"] &= ~tags.HIDDEN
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
        if shown >= BARE_PAGE:
            return 0
    return largest if most > max(BARE_PAGE, TIMES * shown) else 0
