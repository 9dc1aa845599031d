"""Marks of machine translation, and what only looks like them."""

import json
import time
from html import escape

import pytest

from fineduck.extract.html import translation
from tests.extract.support import saved
from tests.support import articles, page, rows, warc_record

TEXT = articles("swh_Latn")[0]
URL = "https://a.example/sw/habari"
FONT = '<font style="vertical-align: inherit;">'
SIGNATURE = "<!-- delivered by GTranslate v8.0.11 in 96ms -->"


def mark_of(source, url, text):
    return translation.mark_of(source, source.encode(), url, text)


def html(head="", language="sw", body=TEXT):
    return f'<html lang="{language}"><head>{head}</head><body><p>{body}</p></body></html>'


def wrapped(text):
    return "".join(f"{FONT}{FONT}{escape(line)}</font></font>\n" for line in text.split("\n"))


def gtranslate(original="en", addresses="sub_directory"):
    settings = json.dumps({"default_language": original, "url_structure": addresses})
    return f"<script>window.gtranslateSettings['1'] = {settings};</script>"


def linguise(original="en"):
    settings = json.dumps({"vars": {"configs": {"default_language": original}}})
    return f"<script>var linguise_configs = {settings};</script>"


def weglot(current="sw"):
    settings = json.dumps({"language_from": "en", "current_language": current})
    return f'<script type="application/json" id="weglot-data">{settings}</script>'


def transposh(translated=90, by_people=None):
    counts = {"total": 100, "translated": translated, "human_translated": by_people}
    content = json.dumps({f"{kind}_phrases": count for kind, count in counts.items()})
    return f"<meta name=\"translation-stats\" content='{content}'/>"


MARKED = [
    ("mtfrom", html(language="sw-x-mtfrom-en")),
    ("google", html(body=wrapped(TEXT))),
    ("gtranslate", html() + SIGNATURE),
    ("gtranslate", html(gtranslate())),
    ("linguise", html(linguise())),
    ("weglot", html(weglot())),
    ("transposh", html(transposh())),
]
UNMARKED = {
    "Google's widget": html(
        '<script src="//translate.google.com/translate_a/element.js"></script>'
    ),
    "a link to Google's proxy": html(
        body='<a href="https://a-example.translate.goog/">English</a>'
    ),
    "a copied button": html(body=TEXT + wrapped("Tuma")).replace(
        ">", ' class="translated-ltr">', 1
    ),
    "a translated menu": html(body=TEXT + wrapped(articles("swh_Latn")[1] * 3)),
    "one translated review": html(body=f'{TEXT}<q lang="sw-x-mtfrom-en">Nzuri</q>'),
    "a link to a translation": html('<link rel="alternate" hreflang="fr-x-mtfrom-sw" href="/fr">'),
    "GTranslate's free widget": html(gtranslate(addresses="none")),
    "GTranslate's original": html(gtranslate("sw")),
    "a theme that declares English": html(gtranslate("sw"), language="en-US"),
    "no language": html(gtranslate(), language=""),
    "Linguise's original": html(linguise("sw")),
    "Weglot's original": html(weglot("en")),
    "Weglot's broken settings": html('<script id="weglot-data">[1, {</script>'),
    "Transposh's original": html(transposh(None)),
    "people's work in Transposh": html(transposh(by_people=80)),
    "odd counts": html(transposh("many")),
    "nothing but a comment": "<!-- weglot-data -->",
}


@pytest.mark.parametrize(("name", "marked"), MARKED, ids=[name for name, _ in MARKED])
def test_a_mark_counts_unless_it_is_quoted(name, marked):
    assert mark_of(marked, URL, TEXT) == name
    for quoted in (escape(marked, quote=False), f"<textarea>{marked}</textarea>"):
        assert mark_of(html(body=quoted), URL, TEXT) is None


def test_a_page_need_not_be_in_utf_8():
    text = "Été, déjà vu à Besançon. " * 9
    source = html(body=wrapped(text))
    assert translation.mark_of(source, source.encode("cp1252"), URL, text) == "google"


@pytest.mark.parametrize("case", UNMARKED)
def test_a_text_that_people_wrote_has_no_mark(case):
    assert mark_of(UNMARKED[case], URL, TEXT) is None


@pytest.mark.parametrize(
    ("url", "name"),
    [("https://sw.a.example", "gtranslate"), ("https://a.example/swali", None), (None, None)],
)
def test_the_address_must_name_the_language(url, name):
    assert mark_of(html(gtranslate()), url, TEXT) == name


@pytest.mark.parametrize(
    "piece", [FONT, wrapped("a"), SIGNATURE[:-3], gtranslate(), "<weglot-data "]
)
def test_a_page_full_of_hints_is_quick(piece):
    start = time.process_time()
    mark_of(html(body=piece * 50_000), URL, TEXT * 100)
    assert time.process_time() - start < 3


@pytest.mark.parametrize("extractor", ["trafilatura", "resiliparse", "builtin"])
def test_every_extractor_stores_the_mark(corpus, tmp_path, extractor):
    first, second, third = articles("swh_Latn")[:3]
    pages = [
        page(wrapped(first)),
        page(second).replace("<html>", f'<html lang="sw"><head>{gtranslate()}</head>'),
        page(third),
    ]
    crawl = b"".join(warc_record(f"{URL}/{at}", each) for at, each in enumerate(pages))
    corpus.run(saved(tmp_path / "a.warc.gz", crawl), settings={"extractor": extractor})
    found = rows(corpus, "select translation_mark from signals order by url")
    assert found == [("google",), ("gtranslate",), (None,)]
