"""The roles of HTML's tags, as bit flags."""

from itertools import count

import numpy as np

from fineduck.extract.html.builtin.compiled import hashed

_BITS = (1 << place for place in range(31))
# These hold for all that lies within an element,
LINK, BOLD, ITALIC, SMALL, HEADING, CODE, PRE, HIDDEN, SET_OFF, IN_ROW = (
    next(_BITS) for _ in range(10)
)
INHERITED = 2 * IN_ROW - 1
# and these for the element alone.
TEXT, BLOCK, BREAK, IMAGE, CONTROL, TABLE, ROW, CELL, HEADER, LIST, ORDERED, ITEM, ROOT = (
    next(_BITS) for _ in range(13)
)
SUP, SUB, REVERSED, NUMBERED, UNREAD, ASIDE, ANCHOR, TOO_DEEP = (next(_BITS) for _ in range(8))

_TAGS = {
    LINK: "a",
    BOLD: "b strong th",
    ITALIC: "i em cite",
    SMALL: "small time label",
    HEADING: "h1 h2 h3 h4 h5 h6",
    CODE: "code tt",
    PRE: "pre listing xmp plaintext",
    SUP: "sup",
    SUB: "sub",
    # Hidden, unless it is much of the page.
    ASIDE: "noscript",
    SET_OFF: "blockquote dl",
    BLOCK: "address article aside blockquote body button caption center dd details dialog dir div "
    "dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend "
    "li listing main marquee menu nav noscript ol p plaintext pre search section summary table "
    "tbody td tfoot th thead tr ul xmp",
    BREAK: "br",
    IMAGE: "img video audio iframe object canvas",
    CONTROL: "input button select textarea",
    TABLE: "table",
    ROW: "tr",
    CELL: "td th",
    HEADER: "th",
    LIST: "ul ol menu dir",
    ORDERED: "ol",
    ITEM: "li",
    ROOT: "html body",
    # The element is counted, but not its content: options, or a fallback for old browsers.
    UNREAD: "video audio iframe canvas select textarea",
}
_ROLES = {
    hashed(name): sum(bit for bit, others in _TAGS.items() if name in others.split())
    for names in _TAGS.values()
    for name in names.split()
}
# A perfect hash table: the smallest in which no two tags share a slot.
SLOTS = next(
    size for size in count(len(_ROLES)) if len({name % size for name in _ROLES}) == len(_ROLES)
)
NAMES, ROLES = np.zeros(SLOTS, np.int64), np.zeros(SLOTS, np.int64)
for _name, _roles in _ROLES.items():
    NAMES[_name % SLOTS], ROLES[_name % SLOTS] = _name, _roles
