"""Drops a PDF's running heads, footers and page numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import regex

from fineduck.extract.documents.pdf_lines import Line

# So many lines at the top and at the bottom of a page may be a header or a footer.
EDGE_LINES = 3
# A gap of this many times the usual line spacing separates two paragraphs.
WIDE_GAP = 1.3

_NUMBER = regex.compile(r"\d{1,6}")
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = regex.compile(
    rf"\W*(?:(?:[Pp](?:age|ág(?:ina)?|agina)?|Seite|[Сс]тр)\.? ?)?"
    rf"(?:\d{{1,3}}|{_ROMAN})(?: ?(?:/|\pL{{1,4}}) ?\d{{1,4}})?[^\w.]*"
)
ENDS_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}:…][\p{Pe}\p{Pf}\"'“ ]*\d{0,2}$")


def _edges(page: list[Line], spacing: float) -> Iterator[tuple[Line, bool]]:
    """Yield the lines at the top and the bottom, and whether a gap sets them apart from the rest."""
    downwards = sorted(page, key=lambda line: -line.base)
    for lines in (downwards, downwards[::-1]):
        steps = pairwise(lines[: EDGE_LINES + 1])
        gaps = [abs(a.base - b.base) > WIDE_GAP * spacing * min(a.size, b.size) for a, b in steps]
        apart = max((at for at, is_wide in enumerate(gaps, 1) if is_wide), default=0)
        yield from ((line, at < apart) for at, line in enumerate(lines[:EDGE_LINES]))


def without_headers(pages: list[list[Line]], spacing: float) -> list[list[Line]]:
    """Drop headers and footers: lines at one height on nearby pages, equal but for a number."""
    sizes = [line.size for page in pages for line in page for _ in range(0, len(line.text), 20)]
    usual = median(sizes or [0])
    largest = 1.05 * usual
    edges = [list(_edges(page, spacing)) for page in pages]
    seen: defaultdict[tuple[object, ...], list[tuple[int, Line, bool]]] = defaultdict(list)
    for number, lines in enumerate(edges):
        for line, is_apart in lines:
            for key in _header_keys(line, number, largest):
                seen[key].append((number, line, is_apart))

    headers: set[tuple[int, Line]] = set()
    for found in seen.values():
        is_everywhere = len({number for number, _, _ in found}) > max(2, len(pages) / 2)
        for (one, first, is_apart), (other, second, is_also_apart) in pairwise(found):
            is_level = abs(first.base - second.base) < first.size / 2
            if (
                is_level
                and 0 < other - one <= 2
                and ((is_apart and is_also_apart) or is_everywhere)
            ):
                headers |= {(one, first), (other, second)}

    # A short chapter's header is not repeated, but is at the same height as the others.
    places = {(number, round(line.base)) for number, line in headers}
    heights = Counter(height for _, height in places)
    slots = {height for height, count in heights.items() if count > max(2, len(pages) / 2)}
    for number, lines in enumerate(edges):
        outermost = [line.base for line, _ in lines]
        for line, is_apart in lines:
            is_outermost = line.base in {min(outermost), max(outermost)}
            is_number = is_outermost and _PAGE_NUMBER.fullmatch(line.text)
            # A browser prints a title above and "URL 1/1" below, in small type, even on one page.
            is_printed = line.size < 0.85 * usual and (
                line.base == max(outermost)
                or (is_outermost and regex.search(r" \d+/\d+$", line.text))
            )
            is_header = is_number or is_printed or round(line.base) in slots
            if is_header and is_apart and line.size <= largest:
                headers.add((number, line))
    return [[line for line in page if (at, line) not in headers] for at, page in enumerate(pages)]


def _header_keys(line: Line, page: int, largest: float) -> Iterator[tuple[object, ...]]:
    """Yield the text, and the text with each number counted from the page's own."""
    yield (line.text,)
    # A large "Chapter 2" that follows "Chapter 1" is a heading.
    if line.size <= largest or not regex.search(r"\pL", line.text):
        for found in list(_NUMBER.finditer(line.text))[:8]:
            yield line.text[: found.start()], line.text[found.end() :], int(found[0]) - page
