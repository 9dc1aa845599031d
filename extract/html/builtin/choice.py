"""From each line's chance to the lines that are kept.

The network judges lines one by one, and its labels care little for a heading or a table's row.
These steps keep whole what a reader takes as a whole.
"""

import numpy as np

from fineduck.extract.html.builtin import characters, tags
from fineduck.extract.html.builtin.compiled import Array, Record, kernel
from fineduck.extract.html.builtin.regions import Outline

# In a text with few links, a line that is one link must be this likely.
FEW_LINKS, ALL_LINK, SURE = 0.15, 0.85, 0.9
# A hole in the text is filled if it has at most so many lines, and they are at least this likely.
HOLE, POSSIBLE = 8, 0.2
# At the end of a text, a list or a table needs only this.
CONCEIVABLE = 0.03
LONGEST_LABEL = 80
_DOLLAR = ord("$")


@kernel
def chosen(chances: Array, lines: Array, text: Array, page: Outline) -> Array:
    chances = _shared(chances, lines, page)
    is_kept = chances > (0.5 if chances.max() > 0.5 else POSSIBLE)
    _drop_links(is_kept, chances, lines)
    _fill_holes(is_kept, chances, lines, text, page)
    _complete_lists(is_kept, lines, page)
    _add_headings(is_kept, lines, page)
    _drop_leftovers(is_kept, lines, text, page)
    return is_kept


@kernel
def _shared(chances: Array, lines: Array, page: Outline) -> Array:
    """The rows of a table share their chance, and so do the items of a list that are no links."""
    groups = np.full(len(lines), -1, np.int64)
    sums, sizes = np.zeros(2 * len(page.starts)), np.zeros(2 * len(page.starts))
    for at in range(len(lines)):
        line = lines[at]
        is_row = line["holder_roles"] & tags.ROW and line["roles"] & tags.IN_ROW
        if is_row or (line["holder_roles"] & tags.ITEM and 2 * line["linked"] < line["size"]):
            groups[at] = 2 * page.homes[at] + (1 if is_row else 0)
            sums[groups[at]] += chances[at] * line["size"]
            sizes[groups[at]] += line["size"]
    found = chances.astype(np.float64)
    for at in range(len(lines)):
        if groups[at] >= 0:
            found[at] = sums[groups[at]] / sizes[groups[at]]
    return found


@kernel
def _drop_links(is_kept: Array, chances: Array, lines: Array) -> None:
    """Such a line in an article mostly points to another."""
    linked = size = 0
    for at in range(len(lines)):
        if is_kept[at]:
            linked, size = linked + lines[at]["linked"], size + lines[at]["size"]
    if linked < FEW_LINKS * size:
        for at in range(len(lines)):
            is_link = lines[at]["linked"] > ALL_LINK * lines[at]["size"]
            if (
                is_link
                and chances[at] < SURE
                and not lines[at]["roles"] & (tags.HEADING | tags.IN_ROW)
            ):
                is_kept[at] = False


@kernel
def _fill_holes(is_kept: Array, chances: Array, lines: Array, text: Array, page: Outline) -> None:
    """Keep what is set into the text, and between kept lines the doubtful ones of their own kind."""
    kept = np.flatnonzero(is_kept)
    for place in range(len(kept)):
        before, is_last = kept[place], place + 1 == len(kept)
        after, home = len(lines) if is_last else kept[place + 1], page.homes[before]
        is_hole = not is_last and after - before <= HOLE + 1
        for at in range(before + 1, after):
            if 2 * lines[at]["linked"] < lines[at]["size"]:
                follows = is_kept[at - 1] or lines[at - 1]["roles"] & tags.HEADING > 0
                is_amid = after < page.ends[home] and (is_hole or follows)
                is_inset = is_amid or (
                    at < page.ends[home] and follows and chances[at] > CONCEIVABLE
                )
                is_alike = is_hole and page.kin[at] in (page.kin[before], page.kin[after])
                is_kept[at] = (is_inset and _is_set_off(lines[at], text)) or (
                    is_alike and chances[at] > POSSIBLE
                )


@kernel
def _is_set_off(line: Record, text: Array) -> bool:
    """Whether it is code, a row of data, a quotation, a list's item or a formula."""
    is_formula = text[line["start"]] == text[line["end"] - 1] == _DOLLAR and line["size"] > 2
    roles = (
        line["roles"] & (tags.PRE | tags.IN_ROW | tags.SET_OFF) | line["holder_roles"] & tags.ITEM
    )
    return bool(is_formula or roles)


@kernel
def _complete_lists(is_kept: Array, lines: Array, page: Outline) -> None:
    """An item that is a link stays if most of its list does."""
    votes = np.zeros(len(page.starts), np.int64)
    for at in range(len(lines)):
        if lines[at]["holder_roles"] & tags.ITEM:
            votes[page.homes[at]] += 1 if is_kept[at] else -1
    for at in range(len(lines)):
        if lines[at]["holder_roles"] & tags.ITEM and votes[page.homes[at]] > 0:
            is_kept[at] = True


@kernel
def _add_headings(is_kept: Array, lines: Array, page: Outline) -> None:
    """A heading right above kept text is kept. Above all of it, it must be in the text's region."""
    before = np.zeros(len(lines) + 1, np.int64)
    for at in range(len(lines)):
        before[at + 1] = before[at] + lines[at]["size"] * is_kept[at]
    for at in range(len(lines) - 2, -1, -1):
        if (
            lines[at]["roles"] & tags.HEADING
            and is_kept[at + 1]
            and not lines[at]["roles"] & tags.LINK
        ):
            home = page.homes[at]
            within = before[page.ends[home]] - before[page.starts[home]]
            is_kept[at] |= before[at] > 0 or 2 * within > before[-1]


@kernel
def _drop_leftovers(is_kept: Array, lines: Array, text: Array, page: Outline) -> None:
    """Drop a line that a second template repeats at once, and last lines that announce what is gone."""
    kept = np.flatnonzero(is_kept)
    for place in range(1, len(kept)):
        one, other = lines[kept[place - 1]], lines[kept[place]]
        if one["size"] == other["size"] and page.kin[kept[place - 1]] != page.kin[kept[place]]:
            same = np.array_equal(
                text[one["start"] : one["end"]], text[other["start"] : other["end"]]
            )
            is_kept[kept[place]] = not same
    for at in kept[:0:-1]:
        has_colon = (
            characters.kind_of(text[lines[at]["end"] - 1]) == characters.COLON
            and not lines[at]["roles"] & tags.PRE
        )
        if lines[at]["size"] > LONGEST_LABEL or not (
            has_colon or lines[at]["roles"] & tags.HEADING
        ):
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
