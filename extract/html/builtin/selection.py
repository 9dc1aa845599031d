"""Picks the lines to keep, from each one's chance of being main text.

The network scores single lines, and its training gives a heading or a table's row little weight.
These steps keep a list, a table, or a heading and its text together.
"""

import numpy as np

from fineduck.extract.html.builtin import characters, tags
from fineduck.extract.html.builtin.compiled import Array, Record, kernel
from fineduck.extract.html.builtin.regions import Outline

# If under FEW_LINKS of the text is links, a line that is over ALL_LINK links needs a SURE chance.
FEW_LINKS, ALL_LINK, SURE = 0.15, 0.85, 0.9
# A gap of at most HOLE lines between kept ones may be filled with lines whose chance is POSSIBLE.
HOLE, POSSIBLE = 8, 0.2
# After the last kept line, a list or a table needs only this chance.
CONCEIVABLE = 0.03
LONGEST_LABEL = 80
_DOLLAR, _STAR = b"$*"


@kernel
def chosen(chances: Array, lines: Array, text: Array, page: Outline) -> Array:
    chances = _averaged(chances, lines, page)
    is_kept = chances > (0.5 if chances.max() > 0.5 else POSSIBLE)
    _drop_links(is_kept, chances, lines)
    _fill_holes(is_kept, chances, lines, text, page)
    _complete_lists(is_kept, lines, page)
    _drop_field_labels(is_kept, lines, text)
    _add_headings(is_kept, lines, page)
    _drop_leftovers(is_kept, lines, text, page)
    return is_kept


@kernel
def _averaged(chances: Array, lines: Array, page: Outline) -> Array:
    """Average the chances of a table's rows, and of a list's items that are not links."""
    groups = np.full(len(lines), -1, np.int64)
    sums, sizes = np.zeros(2 * len(page.starts)), np.zeros(2 * len(page.starts))
    for at in range(len(lines)):
        line = lines[at]
        is_row = line["holder_roles"] & tags.ROW and line["roles"] & tags.IN_ROW
        if is_row or (line["holder_roles"] & tags.ITEM and 2 * line["linked"] < line["size"]):
            groups[at] = 2 * page.region_of[at] + (1 if is_row else 0)
            sums[groups[at]] += chances[at] * line["size"]
            sizes[groups[at]] += line["size"]
    found = chances.astype(np.float64)
    for at in range(len(lines)):
        if groups[at] >= 0:
            found[at] = sums[groups[at]] / sizes[groups[at]]
    return found


@kernel
def _drop_links(is_kept: Array, chances: Array, lines: Array) -> None:
    """In an article with few links, a line that is one link usually points to another article."""
    linked = size = 0
    for at in range(len(lines)):
        if is_kept[at]:
            linked, size = linked + lines[at]["linked"], size + lines[at]["size"]
    if linked < FEW_LINKS * size:
        for at in range(len(lines)):
            is_link = lines[at]["linked"] > ALL_LINK * lines[at]["size"]
            is_exempt = lines[at]["roles"] & (tags.HEADING | tags.IN_ROW)
            if is_link and chances[at] < SURE and not is_exempt:
                is_kept[at] = False


@kernel
def _fill_holes(is_kept: Array, chances: Array, lines: Array, text: Array, page: Outline) -> None:
    """Keep lists, code and quotes within the text, and doubtful lines styled like kept ones."""
    kept = np.flatnonzero(is_kept)
    for place in range(len(kept)):
        before, is_last = kept[place], place + 1 == len(kept)
        after, region = len(lines) if is_last else kept[place + 1], page.region_of[before]
        is_hole = not is_last and after - before <= HOLE + 1
        for at in range(before + 1, after):
            if 2 * lines[at]["linked"] < lines[at]["size"]:
                follows = is_kept[at - 1] or lines[at - 1]["roles"] & tags.HEADING > 0
                is_amid = after < page.ends[region] and (is_hole or follows)
                is_at_end = at < page.ends[region] and follows and chances[at] > CONCEIVABLE
                is_inset = (is_amid or is_at_end) and _is_set_off(lines[at], text)
                is_alike = is_hole and page.templates[at] in (
                    page.templates[before],
                    page.templates[after],
                )
                is_kept[at] = is_inset or (is_alike and chances[at] > POSSIBLE)


@kernel
def _is_set_off(line: Record, text: Array) -> bool:
    """Whether it is code, a row of data, a quotation, a list's item or a formula."""
    is_formula = text[line["start"]] == text[line["end"] - 1] == _DOLLAR and line["size"] > 2
    is_item = line["holder_roles"] & tags.ITEM
    return bool(is_formula or is_item or line["roles"] & (tags.PRE | tags.IN_ROW | tags.SET_OFF))


@kernel
def _complete_lists(is_kept: Array, lines: Array, page: Outline) -> None:
    """Keep every item of a list of which most are kept."""
    votes = np.zeros(len(page.starts), np.int64)
    for at in range(len(lines)):
        if lines[at]["holder_roles"] & tags.ITEM:
            votes[page.region_of[at]] += 1 if is_kept[at] else -1
    for at in range(len(lines)):
        if lines[at]["holder_roles"] & tags.ITEM and votes[page.region_of[at]] > 0:
            is_kept[at] = True


@kernel
def _drop_field_labels(is_kept: Array, lines: Array, text: Array) -> None:
    """Drop a short line before a form's field: a `label`, a row, or one that ends like `Name:*`."""
    for at in range(len(lines)):
        line = lines[at]
        if line["fields"] and line["size"] <= LONGEST_LABEL and not line["roles"] & tags.HEADING:
            last = text[line["end"] - 1]
            is_marked = last == _STAR or characters.kind_of(last) == characters.COLON
            is_cell = line["holder_roles"] & (tags.ROW | tags.CELL) and not line["linked"]
            if is_marked or is_cell or 2 * line["small"] > line["size"]:
                is_kept[at] = False


@kernel
def _add_headings(is_kept: Array, lines: Array, page: Outline) -> None:
    """Keep a heading right above kept text; the first, only if its region holds most of that."""
    before = np.zeros(len(lines) + 1, np.int64)
    for at in range(len(lines)):
        before[at + 1] = before[at] + lines[at]["size"] * is_kept[at]
    for at in range(len(lines) - 2, -1, -1):
        if lines[at]["roles"] & (tags.HEADING | tags.LINK) == tags.HEADING and is_kept[at + 1]:
            region = page.region_of[at]
            within = before[page.ends[region]] - before[page.starts[region]]
            is_kept[at] |= before[at] > 0 or 2 * within > before[-1]


@kernel
def _drop_leftovers(is_kept: Array, lines: Array, text: Array, page: Outline) -> None:
    """Drop a line repeated at once in other markup, and headings or labels that end the text."""
    kept = np.flatnonzero(is_kept)
    for place in range(1, len(kept)):
        one, other = lines[kept[place - 1]], lines[kept[place]]
        if (
            one["size"] == other["size"]
            and page.templates[kept[place - 1]] != page.templates[kept[place]]
        ):
            first, second = text[one["start"] : one["end"]], text[other["start"] : other["end"]]
            is_kept[kept[place]] = not np.array_equal(first, second)
    for at in kept[:0:-1]:
        roles = lines[at]["roles"]
        has_colon = characters.kind_of(text[lines[at]["end"] - 1]) == characters.COLON
        is_label = roles & tags.HEADING or (has_colon and not roles & tags.PRE)
        if lines[at]["size"] > LONGEST_LABEL or not is_label:
            break
        is_kept[at] = False


@kernel
def confidence(chances: Array, is_kept: Array, sizes: Array) -> float:
    """Return the F1 that the kept lines would have, if the chances are right."""
    right = kept = main = 0.0
    for at in range(len(chances)):
        right += is_kept[at] * chances[at] * sizes[at]
        kept += is_kept[at] * sizes[at]
        main += chances[at] * sizes[at]
    return 2 * right / (kept + main) if kept else 0.0
