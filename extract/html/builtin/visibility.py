"""Decides what is hidden, and passes each element's roles on to its descendants."""

import numpy as np

from fineduck.extract.html.builtin import characters, lines, tags
from fineduck.extract.html.builtin.compiled import Array, Record, kernel, widened

# A page that shows under BARE_PAGE characters, with no text of PARAGRAPH, and hides TIMES as many
# in one element, is waiting for a script to show that element.
BARE_PAGE, PARAGRAPH, TIMES = 1000, 100, 4
# A `noscript` or `aria-hidden` element is shown if it has more characters and a larger share of the
# page than these. It is then the page itself, and not a request to turn scripts on.
LONGEST_ASIDE, ASIDE_SHARE = 400, 1 / 3
LONGEST_WORD, WIDEST_LETTER = 40, 3
_SPACE, _DOLLAR = b" $"
_LETTERS = sum(1 << kind for kind in range(characters.LETTER, characters.SYLLABLE + 1))
_DIGITS = 1 << characters.DIGIT


@kernel
def show_unspoken_words(xml: Array, nodes: Array) -> None:
    """Show `aria-hidden` text whose twin for screen readers is hidden, or that is a word in a line.

    A twin is the sibling before or after it, with the same characters.
    """
    sums = np.zeros(len(nodes), np.int64)
    before, after, first_child = np.zeros((3, len(nodes)), np.int32)
    for at in range(len(nodes) - 1, 0, -1):
        node, parent = nodes[at], nodes[at]["parent"]
        if node["size"]:
            if node["roles"] & tags.TEXT:
                for byte in xml[node["start"] : node["end"]]:
                    sums[at] += widened(byte) ** 3 if byte > _SPACE else 0
            sums[parent] += sums[at]
            after[at] = first_child[parent]
            before[after[at]] = first_child[parent] = at
    for at in range(1, len(nodes)):
        if not nodes[at]["hints"] & tags.UNSPOKEN:
            continue
        is_shown = _is_word(xml, nodes, at)
        # A drop cap may be repeated in its word.
        if nodes[at]["size"] <= WIDEST_LETTER and nodes[after[at]]["roles"] & tags.TEXT:
            is_shown &= not _starts_alike(xml, nodes[after[at] - 1], nodes[after[at]])
        for twin in (before[at], after[at]):
            if twin and sums[twin] == sums[at] and not nodes[twin]["hints"] & tags.UNSPOKEN:
                is_shown = nodes[twin]["roles"] & tags.HIDDEN > 0
        if is_shown:
            nodes[at]["roles"] &= ~tags.ASIDE


@kernel
def _is_word(xml: Array, nodes: Array, at: int) -> bool:
    """Whether it is a few letters among other text, and no icon's name or drawing of a formula."""
    node, block, follows_formula = nodes[at], nodes[at], xml[nodes[at - 1]["end"] - 1] == _DOLLAR
    if node["size"] > LONGEST_WORD or node["hints"] & tags.ICON or follows_formula:
        return False
    while not block["roles"] & (tags.BLOCK | tags.CONTROL):
        block = nodes[block["parent"]]
    kinds, inner = 0, at + 1
    while inner < len(nodes) and nodes[inner]["parent"] >= at:
        if nodes[inner]["roles"] & tags.TEXT:
            kinds |= lines.kinds_in(xml, nodes[inner])
        inner += 1
    return bool(kinds & _LETTERS and not kinds & _DIGITS and block["size"] > node["size"])


@kernel
def _starts_alike(xml: Array, first: Record, other: Record) -> bool:
    start = xml[first["start"] : first["end"]]
    return bool(np.array_equal(start, xml[other["start"] : other["start"] + len(start)]))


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
        if is_due and roles & (tags.HIDDEN | tags.UNREAD) == tags.HIDDEN and size > most:
            largest, most = at, size
        if is_shown[at] and roles & tags.TEXT:
            shown += size
            if shown >= BARE_PAGE or size >= PARAGRAPH:
                return 0
    return largest if most > max(BARE_PAGE, TIMES * shown) else 0
