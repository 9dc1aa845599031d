"""Page numbers go, in any words, and numbered headings stay."""

import textwrap

import pytest

from fineduck.extract.documents.pdf_lines import Line
from fineduck.extract.documents.pdf_paragraphs import paragraphs_of

SENTENCE = "the ferry waits at the stage while the crew loads post and milk for the farms"
PROSE = ", and ".join([SENTENCE] * 18) + "."
WRAPPED = textwrap.wrap(PROSE, 60)
LABELS = [
    "Page {} of 10".format,
    "Ukurasa {}".format,
    "{}. oldal".format,
    "第{}页".format,
    "- {} -".format,
    lambda number: f"第{['十九', '二十', '二十一'][number - 1]}页",
    lambda number: f"صفحه {chr(0x6F0 + number)}",
    lambda number: f"पृष्ठ {chr(0x966 + number)}",
]


def line(text, base, size=10):
    return Line(text, 50, 50 + 5 * len(text), base, size)


def sheet(texts):
    return [line(text, 700 - 12 * at) for at, text in enumerate(texts)]


def sheets(count):
    step = -(-len(WRAPPED) // count)
    return [sheet(WRAPPED[at : at + step]) for at in range(0, len(WRAPPED), step)]


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(("gap", "size"), [(40, 8), (12, 10), (40, 10), (40, 13)])
def test_a_footer_that_counts_the_pages_is_dropped(label, count, gap, size):
    pages = [
        [*page, line(label(number), page[-1].base - gap, size)]
        for number, page in enumerate(sheets(count), 1)
    ]
    assert paragraphs_of(pages) == PROSE


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize(("gap", "size"), [(40, 8), (12, 10), (24, 10)])
def test_a_header_that_counts_the_pages_is_dropped(label, gap, size):
    pages = [
        [line(label(number), 700 + gap, size), *page, line("Lake Post", 40)]
        for number, page in enumerate(sheets(2), 1)
    ]
    assert paragraphs_of(pages) == PROSE


def test_the_only_page_number_is_dropped():
    first, second = sheets(2)
    assert paragraphs_of([first, [*second, line("Ukurasa 2", 40)]]) == PROSE
    assert paragraphs_of([[*sheet(WRAPPED), line("Ukurasa 1", 40)]]) == PROSE


@pytest.mark.parametrize("heading", ["Article {}", "Sura ya {}", "第{}条"])
@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize(("gap", "size", "footer"), [(24, 10, ""), (24, 14, ""), (50, 10, "Uk {}")])
def test_a_heading_that_opens_each_page_stays(heading, count, gap, size, footer):
    texts = [" ".join([f"{'Very ' * at}early, {SENTENCE}"] * 6) + "." for at in range(count)]
    pages = [
        [line(heading.format(number), 700 + gap, size), *sheet(textwrap.wrap(text, 60))]
        + ([line(footer.format(number), 40)] if footer else [])
        for number, text in enumerate(texts, 1)
    ]
    found = paragraphs_of(pages).split("\n")
    assert found[::2] == [heading.format(at + 1) for at in range(count)] and found[1::2] == texts


def test_a_last_line_with_the_number_of_its_page_stays():
    page = sheet(WRAPPED)
    assert paragraphs_of([[*page, line("Quay 1", page[-1].base - 24)]]).endswith("\nQuay 1")
