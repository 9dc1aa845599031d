"""Removes the bars of layout tables from extracted text.

trafilatura writes every table with bars, even one that only frames an article. The bars would count
as words and hide the punctuation at the ends of lines.
"""

import re

_RULE = re.compile(r"[\s|]*|\s*\|[\s|:-]*")
# No table of data has a cell this long.
PROSE_CELL_CHARACTERS = 200


def without_layout(text: str) -> str:
    """Drop blank rows, and write the cells of a row as lines if it has only one or holds prose."""
    lines = []
    for line in text.split("\n"):
        if _RULE.fullmatch(line):
            continue
        cells = []
        if line.lstrip().startswith("|") or line.rstrip().endswith("|"):
            cells = [cell for cell in map(str.strip, re.split(r"(?<!\\)\|", line)) if cell]
        is_frame = len(cells) == 1 or any(len(cell) > PROSE_CELL_CHARACTERS for cell in cells)
        lines += cells if is_frame else [line]
    return "\n".join(lines)
