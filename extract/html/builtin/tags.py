"""The roles of HTML's tags, and the hints in tags and classes, as bit flags."""

from itertools import count

import numpy as np

from fineduck.extract.html.builtin.compiled import Array, hashed, inlined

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
# A node's hints: what its tag, its attributes or the words of its class say that it is.
DIALOG, CONSENT, COOKIE, ASKING, NOTICE, CONTENT, TITLE, FRAME, BUTTON, FIELD, ICON, UNSPOKEN = (
    1 << place for place in range(12)
)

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
# A word with `<` is a tag. The others are words in a class or an id.
_HINTS = {
    DIALOG: "<dialog",
    CONTENT: "<main <article",
    TITLE: "<h1",
    FRAME: "<nav <footer",
    BUTTON: "<button btn button",
    FIELD: "<input <select <textarea",
    ICON: "<i icon icons material symbols katex tooltip",
    CONSENT | COOKIE: "cookie cookies",
    CONSENT | ASKING: "consent gdpr",
    NOTICE: "banner bar notice notification message popup modal dialog overlay law",
    # Consent managers.
    CONSENT | NOTICE: "cookiebanner cookiebar cookiebot cookieconsent cookienotice "
    "axeptio borlabs cky cmpbox cmplz didomi iubenda klaro onetrust osano tarteaucitron termly "
    "truste usercentrics",
}


def _table(values: dict[int, int]) -> tuple[Array, Array]:
    """Return a perfect hash table: the smallest in which no two names share a slot."""
    slots = next(
        size for size in count(len(values)) if len({name % size for name in values}) == len(values)
    )
    names, bits = np.zeros(slots, np.int64), np.zeros(slots, np.int64)
    for name, value in values.items():
        names[name % slots], bits[name % slots] = name, value
    return names, bits


NAMES, ROLES = _table(_ROLES)
_HINTED, _HINT_BITS = _table(
    {
        hashed(word.lstrip("<")) + word.startswith("<"): hint
        for hint, words in _HINTS.items()
        for word in words.split()
    }
)
SLOTS, _HINT_SLOTS = len(NAMES), len(_HINTED)


@inlined
def hint_of(name: int, is_tag: bool) -> int:
    slot = (name + is_tag) % _HINT_SLOTS
    return int(_HINT_BITS[slot] if _HINTED[slot] == name + is_tag else 0)
