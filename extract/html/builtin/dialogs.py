"""Leaves out dialogs and consent notices, by their markup and their place, in any language.

The network would take a long one for the main text. What may be the page itself is left to it.
"""

import numpy as np

from fineduck.extract.html.builtin import tags
from fineduck.extract.html.builtin.compiled import Array, kernel

# Prose is text outside links in pieces of PHRASE characters. A page with PROSE has its own text.
PHRASE, PROSE = 30, 100
SHORT_NOTICE = 1000
# A heading of this size that is in the page's title is its headline.
SHORTEST_HEADLINE = 10
_POP_UP = tags.DIALOG | tags.CONSENT
_COOKIE_CONSENT = tags.COOKIE | tags.ASKING
_HEADLINE = tags.UNSPOKEN << 1


@kernel
def leave_out(xml: Array, nodes: Array, title: Array) -> None:
    if not (nodes["hints"] & _POP_UP).any():
        return
    held = nodes["hints"].copy()  # the hints in each node and within it
    for at in range(len(nodes) - 1, 0, -1):
        node, parent = nodes[at], nodes[at]["parent"]
        if node["roles"] & tags.TEXT and nodes[parent]["roles"] & tags.HEADING:
            is_long = node["size"] >= SHORTEST_HEADLINE
            held[at] = (
                _HEADLINE if is_long and _is_in(xml[node["start"] : node["end"]], title) else 0
            )
        held[parent] |= held[at]

    # `around` has the hints of a node and its ancestors, without those of the page's wrappers.
    around, roles = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64)
    prose, has_title = np.zeros(len(nodes), np.int64), False
    for at in range(1, len(nodes)):
        node, parent = nodes[at], nodes[at]["parent"]
        around[at], roles[at] = around[parent] | node["hints"], roles[parent] | node["roles"]
        is_named = node["hints"] & tags.CONSENT and node["hints"] & tags.DIALOG
        marks = tags.CONTENT | _HEADLINE | (0 if node["hints"] & tags.DIALOG else tags.FRAME)
        if node["roles"] & tags.ROOT or (held[at] & marks and not is_named):
            around[at] &= ~_POP_UP
        is_own = not around[at] & (_POP_UP | tags.FRAME) and not roles[at] & (
            tags.LINK | tags.HIDDEN
        )
        is_prose = is_own and node["roles"] & tags.TEXT and node["size"] >= PHRASE
        prose[at] = prose[at - 1] + (node["size"] if is_prose else 0)
        has_title |= around[at] & (_POP_UP | tags.TITLE) == tags.TITLE

    for at in range(1, len(nodes)):
        if not around[at] & nodes[at]["hints"] & _POP_UP:
            continue
        node, hints, has_prose = nodes[at], nodes[at]["hints"], prose[-1] >= PROSE
        is_named = hints & _POP_UP == _POP_UP
        if held[at] & tags.TITLE and not has_title and not is_named:
            continue
        if hints & tags.DIALOG:
            is_inset = around[node["parent"]] & tags.CONTENT
            is_out = bool(held[at] & tags.CONSENT or (has_prose and not is_inset))
        else:
            # A recipe or a policy has such a class too, but is amid the text and asks for nothing.
            is_amid = around[at] & tags.CONTENT or PROSE <= prose[at] <= prose[-1] - PROSE
            signs = has_prose + (node["size"] < SHORT_NOTICE) + (held[at] & tags.BUTTON > 0)
            is_notice = hints & tags.NOTICE or hints & _COOKIE_CONSENT == _COOKIE_CONSENT
            is_out = not is_amid and signs >= (1 if is_notice else 3)
        if is_out:
            node["roles"] |= tags.HIDDEN | tags.UNREAD
    _show_what_was_behind(nodes, held)


@kernel
def _is_in(text: Array, title: Array) -> bool:
    for at in range(len(title) - len(text) + 1):
        if title[at] == text[0] and np.array_equal(title[at : at + len(text)], text):
            return True
    return False


@kernel
def _show_what_was_behind(nodes: Array, held: Array) -> None:
    """While a dialog is open, the rest of the page is `aria-hidden`."""
    for at in np.flatnonzero(nodes["hints"] & tags.UNSPOKEN):
        is_outermost = nodes[nodes[at]["parent"]]["roles"] & tags.ROOT
        if is_outermost and held[at] & (tags.CONTENT | tags.TITLE):
            nodes[at]["roles"] &= ~tags.ASIDE
