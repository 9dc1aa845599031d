"""The kernels read whatever the parser writes, in time that grows with the page."""

import html
import time

import numpy as np
import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st

from fineduck.extract import SkippedError
from fineduck.extract.html.builtin import features, network
from fineduck.extract.html.builtin.page import Page
from tests.extract.html.support import article, shown

TAGS = "p div b a ul ol li table tr td th br h2 pre x-y o:p blockquote"
PIECES = [
    *(f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")),
    *("<a href='>\"'>", "<p class='a  b' x@=1 y>", "<!-- a > b -->", "<?x y>", "<!doctype a '>'>"),
    *("word", "é", "漢", "😀", "&amp;", "&lt;", "&#13;", "&", "<", ">", " ", "\n", "\x00", "\x01"),
]
WILDER = [
    "<sup>",
    "<sub>",
    "</sup>",
    "<math>",
    "<mfrac>",
    "<msup>",
    "<svg>",
    "<iframe/>",
    "<frameset>",
    "<ol start=-2 reversed type=i>",
    "<p hidden>",
    "\ud800",
    "<plaintext>",
    "<title>",
    "<select>",
]


def markup(pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


def letters(text):
    return "".join(each for each in text if each.isprintable() and each not in " |")


@settings(max_examples=200, deadline=None, derandomize=True)
@given(markup(PIECES))
def test_the_lines_hold_what_the_parser_itself_calls_the_text(source):
    assert letters("".join(shown(source))) == letters(turbohtml.parse(source).root.text)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(markup(PIECES + WILDER))
def test_any_markup_gives_clean_lines(source):
    page = Page(article(source))
    text, confidence = page.main_text()
    assert 0 <= confidence <= 1 and not set(text) & set(map(chr, range(9)))
    assert all(line == line.rstrip() for line in text.split("\n"))
    described = page.described()
    assert np.isfinite(described.lines).all() and np.isfinite(described.regions).all()


def test_the_shipped_weights_fit_the_features():
    stored = network.load_file(network.WEIGHTS)
    cues = stored["meanings"].shape[1]
    assert len(stored["lines"]) == features.LINE_FEATURES + cues + 1
    assert len(stored["regions"]) == features.REGION_FEATURES + cues + 1
    assert all(
        len(layer) % 4 == 1 for name, layer in stored.items() if name not in {"cues", "meanings"}
    )
    assert network.WEIGHTS.stat().st_size < 5e6


def test_a_line_is_described_alike_in_any_script():
    def described(sentence):
        return Page(f"<p>{html.escape(sentence)}</p>").described().lines

    assert np.allclose(described("图书馆很大。"), described("abcdefghijklmno."), atol=0.06)
    assert np.allclose(described("पुस्तकालय बड़ा।"), described("abcdefghi jklm."), atol=0.06)


SHAPES = {
    "deep": lambda n: "<div>a " * n,
    "unclosed": lambda n: "<b>x <i>y " * (n // 2),
    "reopened": lambda n: (
        "<p>" + "".join(f"<b a={at}>" for at in range(n // 2)) + "<p>x" * (n // 2)
    ),
    "table": lambda n: "<table>" + "<tr><td>a b<td>c" * (n // 3),
    "tables in tables": lambda n: "<table><tr><td>a" * (n // 3),
    "lists in lists": lambda n: "<ol><li>a" * (n // 2),
    "attribute": lambda n: (
        f"<p><a class='{'ab ' * 30 * n}' style='{'a:b;' * 30 * n}'>x" + "<p>y" * (n // 2)
    ),
    "powers": lambda n: "<p>" + "a<sup>2" * n,
    "formulas": lambda n: "<math>" + "<mfrac><mi>a</mi>" * (n // 2),
    "licences": lambda n: "<div>" * 500 + "<a href=//creativecommons.org/x>x</a>" * n,
    "dialogs": lambda n: f"<title>{'a' * 999}</title>" + "<p role=dialog><h2>aaaaaaaaaab</h2>" * n,
    "unspoken": lambda n: "<p>" + ("<b aria-hidden=true>" * 30 + "a" + "</b>" * 30) * (n // 30),
    "streamed": lambda n: "".join(
        f'<p hidden id=S:{at}>a<template id=B:{at + 1}></template></p><script>$RC("B:{at}","S:{at}")'
        "</script>"
        for at in range(n // 3)
    ),
    "open tag": lambda n: "<i " + " " * 100 * n,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_page_takes_about_ten_times_as_long(shape):
    def seconds(source):
        start = time.process_time()
        Page(source).main_text()
        return time.process_time() - start

    small, large = (min(map(seconds, [SHAPES[shape](size)] * 2)) for size in (3900, 39_000))
    assert large < 30 * small + 0.1


@pytest.mark.parametrize("piece", ["a</p>", "a<!---->"])
def test_a_page_cut_into_endless_parts_is_refused(piece):
    with pytest.raises(SkippedError, match="too_many_elements"):
        Page(piece * 1_000_000)
