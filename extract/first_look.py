"""A page's visible text, which costs less than its main text and is enough to tell its languages."""

import re

# A page with less may hold its text where only the extractor finds it.
FEWEST_CHARACTERS = 200
# Of a longer page, pieces are taken at even steps.
MOST_PIECES = 50
# Short enough that an article fills some, however long the menus around it.
_PIECE = re.compile(r".{1,600}$|.{400,600} |.{1,600}")


def pieces(visible: str) -> list[str]:
    """Return the visible text in pieces, or none where there is too little to go by."""
    text = " ".join(visible.split())
    found = _PIECE.findall(text) if len(text) >= FEWEST_CHARACTERS else []
    return found[:: 1 + len(found) // MOST_PIECES]
