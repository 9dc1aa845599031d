"""A news page to put things into."""

from fineduck.extract.html.builtin.page import Page

FIRST = (
    "The ferry stopped running on Monday, when the wind tore two planks from the landing stage. "
    "Nobody was hurt, though a bicycle went into the lake."
)
LAST = (
    "The council expects the repairs to take until Friday. "
    "Until then a bus runs around the shore every hour, and season tickets are valid on it."
)


def article(inside="", after="", head=""):
    return (
        f"<html><head><title>Ferry halted by storm - Lake Post</title>{head}</head><body>"
        "<nav><a href=/>Home</a> <a href=/news>News</a> <a href=/sport>Sport</a></nav>"
        f"<article><h1>Ferry halted by storm</h1><p>{FIRST}</p>{inside}<p>{LAST}</p></article>{after}"
        "<footer>© Lake Post. <a href=/privacy>Privacy</a></footer></body></html>"
    )


def text_of(html):
    return Page(html).main_text()[0]


def between(inside):
    """Return what is written for this HTML in the middle of an article."""
    before, first, rest = text_of(article(inside)).partition(FIRST + "\n")
    assert first and rest.endswith(LAST), before + first + rest
    return rest.removesuffix(LAST).removesuffix("\n")


def shown(html):
    return Page(html).visible_lines()
