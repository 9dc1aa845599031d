"""Pages that React sends in parts."""

import pytest

from tests.extract.html.support import FIRST, LAST, article, shown, text_of


def boundary(name, fallback="<p>Loading...</p>"):
    return f'<!--$?--><template id="{name}"></template>{fallback}<!--/$-->'


def part(name, content, call):
    return f'<div hidden id="{name}">{content}</div><script>{call}</script>'


def test_a_late_part_of_an_article_is_read_in_its_place():
    middle = "A diver looked at the posts on Tuesday, and found that they are all still sound."
    late = part("S:0", f"<p>{middle}</p>", '$RC=function(a,b){};$RC("B:0","S:0")')
    assert text_of(article(boundary("B:0"), late)).endswith(f"{FIRST}\n{middle}\n{LAST}")


PAGES = {
    "a prefix, and other numbers": boundary("app-B:1a")
    + "<p>two</p>"
    + part("app-S:2f", "<p>one</p>", '$RC("app-B:1a", "app-S:2f")'),
    "out of order": boundary("B:0")
    + boundary("B:1")
    + part("S:1", "<p>two</p>", '$RC("B:1","S:1")')
    + part("S:0", "<p>one</p>", '$RR("B:0","S:0",[["a.css","high"]])'),
    "nested": boundary("B:0")
    + part("S:0", boundary("B:1") + "<p>two</p>", '$RC("B:0","S:0")')
    + part("S:1", "<p>one</p>", '$RC("B:1","S:1")'),
    "a boundary in a fallback": boundary("B:0", boundary("B:1") + "Wait")
    + "<p>two</p>"
    + part("S:0", "<p>one</p>", '$RC("B:0","S:0")')
    + part("S:1", "<p>late</p>", '$RC("B:1","S:1")'),
    "a placeholder in a word": boundary("B:0")
    + part("S:0", '<p>o<template id="P:1"></template>e</p><p>two</p>', "")
    + part("S:1", "n", '$RS("S:1","P:1");$RC("B:0","S:0")'),
    "rows": f"<table><tbody>{boundary('B:0', '<tr><td>Wait</td></tr>')}<tr><td>two</table>"
    '<table hidden><tbody id="S:0"><tr><td>one</table><script>$RC("B:0","S:0")</script>',
    "hidden for good": boundary("B:0", "<p>one</p>")
    + "<p>two</p>"
    + part("S:0", "<p>never called</p>", '$RC("B:0","S:7")')
    + part("menu", "<p>ordinary</p>", ""),
    "a part that holds its place": "<p>one</p><p>two</p>"
    + part("S:0", boundary("B:0"), '$RC("B:0","S:0")'),
}


@pytest.mark.parametrize("page", PAGES)
def test_a_streamed_page_shows_what_a_browser_would(page):
    assert shown(f"<body>{PAGES[page]}") == ["one", "two"]
