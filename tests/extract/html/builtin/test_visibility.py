"""Text that is hidden from screen readers alone."""

import pytest

from tests.extract.html.support import LAST, shown


def unspoken(text, more=""):
    return f"<span aria-hidden=true {more}>{text}</span>"


def spoken(text, name="sr-only"):
    return f"<span class={name}>{text}</span>"


@pytest.mark.parametrize("word", ["Ferries", "Éclairs", "Паромы", "渡船"])
@pytest.mark.parametrize(
    "html",
    [
        unspoken("<b>{first}</b>{rest}") + spoken("{word}"),
        spoken("{word}") + unspoken("<b>{first}</b>{rest}"),
        unspoken("<b>{first}</b>{rest}") + spoken("{word}", "some-other-class"),
        unspoken("{first}") + spoken("{first}") + "{rest}",
        unspoken("{first}") + spoken("{word}") + unspoken("{rest}"),
        unspoken("{first}") + "{rest}",
        unspoken("{first}") + "{word}",
        "<b>" + unspoken("{first}") + "</b>{rest}",
        unspoken("{word}"),
        unspoken("{word}", "hidden") + "{word}",
    ],
)
def test_a_word_with_a_drop_cap_is_read_once_and_whole(html, word):
    start = html.format(word=word, first=word[0], rest=word[1:])
    assert shown(f"<p>{start} run daily.</p>") == [f"{word} run daily."]


def test_a_paragraph_with_a_twin_is_read_once():
    assert shown(f"<p aria-hidden=true>{LAST}</p>\n<p class=sr-only>{LAST}</p>") == [LAST]


@pytest.mark.parametrize(
    "html",
    [
        unspoken("check_circle", "class=material-symbols-outlined"),
        "<i aria-hidden=true>home</i>",
        unspoken("→"),
        unspoken(LAST),
    ],
)
def test_icons_and_tooltips_stay_out(html):
    assert shown(f"<p>Ferries {html} run daily.</p>") == ["Ferries run daily."]
