"""Passes each element's roles on to what it holds, which settles what is shown."""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import Array, kernel

# Characters. A page that shows fewer, in no paragraph, and hides several times as many in one
# element, is waiting for a script to show it.
BARE_PAGE, PARAGRAPH, TIMES = 1000, 100, 4
# A `noscript` with more characters, and such a share of the page, is no plea to turn scripts on.
# And what `aria-hidden` marks is then the page behind a dialog.
LONGEST_ASIDE, ASIDE_SHARE = 400, 1 / 3


@kernel
def settle(nodes: Array) -> None:
    for node in nodes:
        is_short = node["size"] <= max(LONGEST_ASIDE, ASIDE_SHARE * nodes[0]["size"])
        if node["roles"] & tags.ROOT:
            node["roles"] &= ~tags.HIDDEN
        elif node["roles"] & tags.ASIDE and is_short:
            node["roles"] |= tags.HIDDEN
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
        if is_shown[at] and roles & tags.TEXT:
            shown += size
            if shown >= BARE_PAGE or size >= PARAGRAPH:
                return 0
    return largest if most > max(BARE_PAGE, TIMES * shown) else 0
