"""Decides what is hidden, and passes each element's roles on to its descendants."""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import Array, kernel

# A page that shows under BARE_PAGE characters, with no text of PARAGRAPH, and hides TIMES as many
# in one element, is waiting for a script to show that element.
BARE_PAGE, PARAGRAPH, TIMES = 1000, 100, 4
# A `noscript` or `aria-hidden` element is shown if it has more characters and a larger share of the
# page than these. It is then the page itself, and not a request to turn scripts on.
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
