"""Puts the parts of a streamed page where React's scripts would move them.

React sends a part that is ready late in a hidden element, followed by a call that names its place.
"""

import re
from contextlib import suppress

from turbohtml import Comment, Document, Element

MOST_PARTS = 2000
# `$RC(boundary, part)` replaces a fallback, as does `$RR`. `$RS(part, placeholder)` fills a gap.
_CALL = re.compile(r"""\$R([CRS])\(["']([^"'\s]+)["'],\s*["']([^"'\s]+)["']""")


def assemble(document: Document) -> None:
    if not any(each.attr("id") for each in document.iter_elements("template")):
        return
    by_id = {each.attr("id"): each for each in document.select("[id]")}
    scripts = "\n".join(each.text for each in document.iter_elements("script"))
    for kind, *names in _CALL.findall(scripts)[:MOST_PARTS]:
        place, part = (by_id.pop(name, None) for name in (names[::-1] if kind == "S" else names))
        if place is not None and part is not None:
            if kind != "S":
                _remove_fallback(place)
            # A part cannot move into itself.
            with suppress(ValueError):
                place.replace_with(part)
                part.attrs["data-fineduck-part"] = ""
    document.strip_tags("[data-fineduck-part]")


def _remove_fallback(boundary: Element) -> None:
    """It ends at the comment `/$`, and may hold other boundaries, which start at `$` or `$?`."""
    depth = 0
    while (node := boundary.next_sibling) is not None:
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if depth < 0:
            break
        node.extract()
