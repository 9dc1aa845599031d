"""Consent dialogs and forms are no main text, and what only looks like them is."""

import pytest

from tests.extract.html.support import FIRST, LAST, article, between, shown, text_of

ASKING = (
    "Tovuti hii huhifadhi faili ndogo kwenye kifaa chako ili kukumbuka chaguo lako na kupima "
    "matumizi. Unaweza kukubali zote, kukataa zisizo za lazima, au kubadili uamuzi wako baadaye."
)
QUESTION = "".join(f"<p>{ASKING} ({at})</p>" for at in range(8)) + "<button>Kubali</button>"
STORY = f"<p>{FIRST}</p><p>{LAST}</p>"
DIALOGS = [
    "<div role=dialog>{}</div>",
    "<div role=alertdialog><h1>Faragha yako</h1>{}</div>",
    f"<section class='{'wide flat grey ' * 20}' aria-modal=true>{{}}</section>",
    "<dialog open>{}</dialog>",
    "<dialog open id=consent><article>{}</article></dialog>",
    "<div id=onetrust-consent-sdk><div id=onetrust-banner-sdk>{}</div></div>",
    "<div id=CybotCookiebotDialog>{}</div>",
    "<div id=didomi-host>{}</div>",
    "<div class=cookie-banner><h2>Faragha yako</h2>{}</div>",
    "<div id=cookie-consent>{}</div>",
]


@pytest.mark.parametrize("dialog", DIALOGS)
@pytest.mark.parametrize("place", ["<nav>", "</body>"])
def test_a_dialog_longer_than_the_article_is_left_out(dialog, place):
    assert text_of(article().replace(place, dialog.format(QUESTION) + place)) == text_of(article())


@pytest.mark.parametrize("button", ["<a class=btn href=/ok>", "<a href=#>", "<a>"])
def test_a_short_notice_needs_only_its_name_and_a_button(button):
    notice = f"<div id=aviso-cookies><p>{ASKING}</p>{button}Sawa</a></div>"
    assert shown(article(after=notice)) == shown(article())


@pytest.mark.parametrize("hidden", ["", "hidden"])
def test_a_page_with_nothing_but_a_consent_dialog_has_no_text(hidden):
    assert text_of(f"<div role=dialog class=consent {hidden}>{QUESTION}</div>") == ""


def test_a_short_article_behind_a_long_dialog_is_read():
    html = f"<div aria-hidden=true><main>{STORY}</main></div><div role=dialog>{QUESTION}</div>"
    assert text_of(html) == f"{FIRST}\n{LAST}"


@pytest.mark.parametrize(
    "html",
    [
        "<body class='cookies-not-set modal-open has-cookie-banner'>{story}",
        "<div class=cookies-not-set>{story}</div><p>{other}</p>",
        "<div class='cookie-banner-open'><main>{story}</main><button>Top</button></div>{other}",
        "<article class='tag-cookies cookie-notice'>{story}<button>Print</button></article>{other}",
        "<main><p>{other}</p><div class=cookie-bar>{story}<button>Print</button></div></main>",
        "<p>{other}</p><section id=cookie-consent>{story}</section><p>{other}</p>",
        "<div class=cookie-notice><h1>Cookie notice</h1>{story}</div><p>{other}</p>",
        "<div class=cookie-recipe><h2>Oat cookies</h2>{story}</div><p>{other}</p>",
        "<div role=dialog>{story}<button>Close</button></div><footer>{other}</footer>",
        "<main><h1>News</h1>{other}</main><div aria-modal=true><article>{story}</article></div>",
        "<p>{other}</p><dialog open><h1>Ferry</h1>{story}</dialog>",
        "<title>Ferry halted - Post</title><h1>News</h1><p>{other}</p>"
        "<div role=dialog><h2>Ferry halted</h2>{story}</div>",
    ],
)
def test_a_page_that_only_looks_like_a_dialog_keeps_its_text(html):
    assert {FIRST, LAST} <= set(shown(html.format(story=STORY, other=ASKING)))


@pytest.mark.parametrize(
    "field",
    [
        "<p><label for=a>Jina la mtumiaji</label> <input id=a></p>",
        "<p>Nenosiri lako:</p><p><input type=password></p>",
        "<p>Ujumbe wako *<br><textarea></textarea></p>",
        "<table><tr><td>Jina la kwanza<td><input><tr><td>Nchi yako<td><select></select></table>",
    ],
)
def test_the_labels_of_a_form_are_left_out(field):
    assert between(f"<form>{field}</form>") == ""


def test_a_list_to_tick_off_is_no_form():
    items = "".join(f"<li><input type=checkbox><label>{each}</label>" for each in ("Oats", "Salt"))
    assert between(f"<ul>{items}</ul>") == "- Oats\n- Salt"
