"""Drops a PDF's running heads, footers and page numbers."""

import unicodedata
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
# In units of the font size: a line this far from the text is in the margin.
MARGIN_GAP = 3
# Type under this share of the usual size is smaller than the text.
SMALLER = 0.95
# The most characters of a page number with its words, or of a numbered heading.
LONGEST_LABEL = 40

_NUMBER = regex.compile(r"\d{1,6}|[\p{Numeric_Type=Numeric}፩-፱]{1,3}")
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
    # Words whose number also stands in the middle of a page are a heading's.
    inner = {
        key[:2]
        for page in pages
        for line in sorted(page, key=lambda line: line.base)[EDGE_LINES:-EDGE_LINES]
        for key in _labels(line, 0)
    }
    footers = set(_numbered_footers(pages, usual, inner))
    seen: defaultdict[tuple[object, ...], list[tuple[int, Line, bool]]] = defaultdict(list)
    for number, lines in enumerate(edges):
        for line, is_apart in lines:
            for key in _header_keys(line, number, largest):
                seen[key].append((number, line, is_apart))

    headers = set(footers)
    # Lines that never change come first, so that they are not taken for the end of a page's text.
    for key, found in sorted(seen.items(), key=lambda each: len(each[0])):
        is_worded = len(key) > 1 and regex.search(r"\pL", f"{key[0]}{key[1]}")
        if is_worded and all(
            _is_set_as_heading(line, pages[at], usual, bool(footers))
            and (at == 0 or _ends_paragraph(pages[at - 1], at - 1, headers))
            for at, line, _ in found
        ):
            continue
        text = found[0][1].text
        is_count = is_worded or (len(key) > 1 and _PAGE_NUMBER.fullmatch(text))
        is_label = is_count and len(text) <= LONGEST_LABEL and key[:2] not in inner
        is_everywhere = len({number for number, _, _ in found}) > max(2, len(pages) / 2)
        for (one, first, is_apart), (other, second, is_also_apart) in pairwise(found):
            is_level = abs(first.base - second.base) < first.size / 2
            if (
                is_level
                and 0 < other - one <= 2
                and ((is_apart and is_also_apart) or is_everywhere or is_label)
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
        yield from _counted(line.text, page)


def _counted(text: str, page: int) -> Iterator[tuple[str, str, int]]:
    """Yield what stands before and after each number, and the number less the page's."""
    for found in list(_NUMBER.finditer(text))[:8]:
        number = 0
        for value in (int(unicodedata.numeric(each, 0)) for each in found[0]):
            if found[0].isdecimal():
                number = 10 * number + value
            else:  # as in Chinese, where "two ten one" is 21
                number = number * value if 0 < number < value else number + value
        yield text[: found.start()], text[found.end() :], number - page


def _labels(line: Line, page: int) -> list[tuple[str, str, int]]:
    return list(_counted(line.text, page)) if len(line.text) <= LONGEST_LABEL else []


def _numbered_footers(
    pages: list[list[Line]], usual: float, inner: set[tuple[str, str]]
) -> Iterator[tuple[int, Line]]:
    """Yield the last lines that count the pages. No heading ends a page, so any size will do."""
    lasts = {at: min(page, key=lambda line: line.base) for at, page in enumerate(pages) if page[1:]}
    seen = {(at, key) for at, line in lasts.items() for key in _labels(line, at)}
    lowest = sorted(line.base for page in pages for line in page)[:2]
    for at, key in seen:
        line = lasts[at]
        is_repeated = any((at + step, key) in seen for step in (-2, -1, 1, 2))
        # A title page has no number, so that of a second and last page stands alone.
        is_in_margin = line.size < SMALLER * usual or lowest[1] - line.base > MARGIN_GAP * line.size
        is_alone = len(pages) <= 2 and key[2] == 1 and is_in_margin
        if (is_repeated or is_alone) and key[:2] not in inner:
            yield at, line


def _is_set_as_heading(line: Line, page: list[Line], usual: float, has_footers: bool) -> bool:
    """A line far above the text is a running head, unless footers already count the pages."""
    gaps = [line.base - each.base for each in page if each.base < line.base]
    is_near = bool(gaps) and (has_footers or min(gaps) <= MARGIN_GAP * line.size)
    return is_near and line.size >= SMALLER * usual


def _ends_paragraph(page: list[Line], at: int, headers: set[tuple[int, Line]]) -> bool:
    body = [line for line in page if (at, line) not in headers]
    widths = [line.right - line.left for line in body]
    return not body or widths[-1] < 0.7 * max(widths) or bool(ENDS_SENTENCE.search(body[-1].text))
