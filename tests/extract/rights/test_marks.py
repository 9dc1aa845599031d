"""What a page says of its own rights, with every extractor."""

import io
import json
import time

import pytest
from reportlab.pdfgen.canvas import Canvas

from fineduck.extract.html.extractors import Facts
from fineduck.extract.rights import marks, notices
from fineduck.stages.ingest.extract_batch import Plan, extract_batch
from tests.extract.html.support import FIRST, article
from tests.extract.support import records, saved
from tests.support import articles, page, warc_record

BY = "https://creativecommons.org/licenses/by/4.0/"
NC = "https://creativecommons.org/licenses/by-nc/4.0/"
LINK, MARKED = f"<a href={BY}>CC BY 4.0</a>", f"<a rel='noopener License' href={BY}>CC BY 4.0</a>"
BADGE = f"<a href={BY}><img src=https://i.creativecommons.org/l/by/4.0/88x31.png></a>"
NOAI = "<meta name=robots content=noai>"


def facts_of(html):
    return [Facts(), *marks.of_page(Facts(), html, html.encode())][-1]


def outcome_of(tmp_path, body, headers, extractor="resiliparse"):
    record = warc_record("https://a.example/", body, headers=headers)
    plan = Plan(extractor, archived_pdfs=True)
    return extract_batch(plan, records(saved(tmp_path / "a.warc.gz", record)))[0]


def json_ld(thing):
    return f"<script type=application/ld+json>{json.dumps(thing)}</script>"


def short(value):
    return ascii(value)[:40]


@pytest.mark.parametrize(
    ("html", "robots", "reservation"),
    [
        (f"<META NAME=ROBOTS CONTENT=NoIndex>{NOAI}", "noindex, noai", None),
        ("<meta content='a > b,\n NoAI' name=' robots'>", "a > b, noai", None),
        ('<meta name="CCBot" content="noai"><meta name=bingbot content=none>', "noai", None),
        ("<meta http-equiv=X-Robots-Tag content=noai>", "noai", None),
        ("<meta name=CCBot content=noimageai><meta name=keywords content='art, noai'>", None, None),
        (f"<p>é</p></body></html>{NOAI}", "noai", None),
        (f"<!-- {NOAI} --><script>'{NOAI}'</script><textarea>{NOAI}</textarea>", None, None),
        (f'<pre>&lt;meta name=robots content=noai&gt;{NOAI}</pre><a title="{NOAI}">', None, None),
        ("<meta content=' 1' name=TDM-Reservation>", None, "1"),
        ("<meta name=tdm-reservation content=0>", None, "0"),
        ("<meta name=tdm-reservation content=1><meta name=tdm-reservation content=0>", None, "1"),
        ("<meta name=tdm-reservation content=10>", None, None),
    ],
    ids=short,
)
def test_meta_tags_opt_out(html, robots, reservation):
    for shift in ("", " "):
        facts = facts_of(shift + html)
        assert (facts.page_robots, facts.page_tdm_reservation) == (robots, reservation)


def test_noai_survives_the_cut_of_a_long_value():
    robots = facts_of(f"<meta name=robots content='{'index, ' * 500}'>{NOAI}").page_robots
    assert len(robots) == 1000 and "noai" in robots.split(", ")


@pytest.mark.parametrize(
    ("html", "name", "place"),
    [
        (f"<link rel=license href={BY}>", "CC-BY-4.0", "link"),
        ("<meta name=DCTERMS.license content='CC BY'>", "CC-BY", "meta"),
        (f"<meta name=DC.rights content={NC}>", "CC-BY-NC-4.0", "meta"),
        (json_ld({"@graph": [{"@type": "NewsArticle", "license": BY}]}), "CC-BY-4.0", "json_ld"),
        (f"<div id=site-footer>{LINK}</div>", "CC-BY-4.0", "footer"),
        (f"<footer>Powered by Hugo, {LINK}</footer>", "CC-BY-4.0", "footer"),
        (f"<footer>Texts and photos: {LINK}</footer>", "CC-BY-4.0", "footer"),
        (f"<footer>Content under {LINK}, icons under <a href={NC}>this</a>", "CC-BY-4.0", "footer"),
        (f"<footer>Except for photos, this site is under {LINK}", "CC-BY-4.0", "footer"),
        ("<script>'<style'</script><footer>cc by-sa", "CC-BY-SA", "footer"),
        (f"<aside>{BADGE}</aside>", "CC-BY-4.0", "sidebar"),
        (f"<p>{MARKED}</p>", "CC-BY-4.0", "body"),
        (f"<p>This article is distributed under the terms of {LINK}.</p>", "CC-BY-4.0", "body"),
        ("<p>本文采用 CC BY-NC-SA 4.0 许可协议。</p>", "CC-BY-NC-SA-4.0", "body"),
        ("<footer>Материалы доступны по лицензии CC&nbsp;BY-SA 3.0", "CC-BY-SA-3.0", "footer"),
        ("<footer>クリエイティブ・コモンズ 表示-継承 4.0", "CC-BY-SA-4.0", "footer"),
        (
            "<footer>Sous licence Creative Commons Paternité - Pas de modification",
            "CC-BY-ND",
            "footer",
        ),
        ("<footer>All content is under the Open Government Licence v3.0", "OGL-UK-3.0", "footer"),
        ("<footer>This site is released under the MIT License", "MIT", "footer"),
        ("<footer><a rel=license href=/terms>Terms</a>", "other", "footer"),
        (f"<link rel=license href=/terms><footer>{LINK}", "CC-BY-4.0", "footer"),
        (f"<link rel=license href={BY}><footer><a href={NC}>CC</a>", "CC-BY-NC-4.0", "footer"),
        (f"<footer><a href={BY}>CC BY-ND 4.0</a>", "CC-BY-ND-4.0", "footer"),
        (f"<meta name=license content='All rights reserved'><footer>{LINK}", "other", "meta"),
    ],
    ids=short,
)
def test_a_page_declares_its_licence(html, name, place):
    for shift in ("", " "):
        facts = facts_of(shift + article(after=html).replace("<footer>© Lake", "<div>© Lake"))
        assert (facts.licence_name, facts.licence_place) == (name, place)


@pytest.mark.parametrize(
    "html",
    [
        f"<figure><img src=a.jpg><figcaption>{MARKED}</figcaption></figure>",
        f"<p>Photo: A. Author, {MARKED}</p>",
        f"<p>“Ferry” by A. Author is licensed under {MARKED}</p>",
        f"<p><img src=a.jpg></p><p>{MARKED}</p>",
        f"<p><img src=a.jpg><br>{MARKED}</p>",
        f"<p>The photos in this article are licensed under {LINK}</p>",
        f"<h3>Bildnachweis</h3><p>Lizenz: {LINK}</p>",
        f"<div class=leaflet-control-attribution>{MARKED}</div>",
        f"<footer>Theme by A. Author, licensed under {MARKED}</footer>",
        f"<footer>Design: A. Author. Licensed under {MARKED}</footer>",
        f"<footer>Map data © OpenStreetMap, {LINK}</footer>",
        "<footer>Powered by Forum, free software under the MIT License</footer>",
        "<footer><a href=//creativecommons.org/>Creative Commons</a></footer>",
        "<footer><li><a href=/news>Why museums choose CC BY 4.0</a></footer>",
        "<aside><li><a href=/news>How the CC BY licence works</a></aside>",
        f"<p>This article explains the {LINK} licence.</p>",
        f"<p>The museum has released its catalogue under {LINK}.</p>",
        f"<p>This article uses material from an encyclopedia, released under {LINK}.</p>",
        f"<div class=comment-body><p>This text is licensed under {MARKED}</p></div>",
        f"<blockquote>This work is licensed under {MARKED}</blockquote>",
        f"<!-- <footer>{MARKED}</footer> --><script>'<footer>{MARKED}'</script>",
        f"<textarea><link rel=license href={BY}></textarea>",
        f"<div itemscope itemtype=//schema.org/ImageObject><link itemprop=license href={BY}></div>",
        json_ld({"@type": "Article", "image": {"@type": "ImageObject", "license": BY}}),
        json_ld([{"@type": "ImageObject", "license": BY}, None]),
        '<script type=application/ld+json>{"license": </script>',
        "<meta name=copyright content=MIT><meta name=license content=' '>",
    ],
    ids=short,
)
def test_a_credit_or_a_mention_is_no_licence(html):
    assert facts_of(article(html)) == Facts()


@pytest.mark.parametrize("extractor", ["trafilatura", "resiliparse", "builtin"])
@pytest.mark.parametrize(
    ("encoding", "charset"), [("utf-8", "utf-8"), ("utf-8", "latin-1"), ("utf-16", "utf-16")]
)
def test_every_extractor_gives_the_marks(tmp_path, extractor, encoding, charset):
    text, notice = articles("rus_Cyrl")[0], "<footer>Текст: CC BY-SA 4.0</footer>"
    html = f"{NOAI}<meta name=tdm-reservation content=0>{page(text)}{notice}"
    headers = {
        "Content-Type": f"text/html; charset={charset}",
        "X-Robots-Tag": "NoIndex",
        "x-robots-tag": "CCBot: noai",
        "TDM-Reservation": "1",
    }
    outcome = outcome_of(tmp_path, html.encode(encoding), headers, extractor)
    assert text[:50] in outcome.text
    assert outcome.facts._replace(extractor_confidence=None) == Facts(
        page_robots="noai",
        header_robots="noindex\nccbot: noai",
        page_tdm_reservation="0",
        header_tdm_reservation="1",
        page_licence="CC BY-SA 4.0",
        licence_name="CC-BY-SA-4.0",
        licence_place="footer",
    )


def test_an_archived_pdf_has_its_headers(tmp_path):
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(50, 700, FIRST[:80])
    canvas.save()
    links = f'<{NC}>; rel=license; anchor="a.jpg", </a>; rel=next, <{BY}>; rel="license"'
    headers = {"Content-Type": "application/pdf", "X-Robots-Tag": "noai", "Link": links}
    assert outcome_of(tmp_path, file.getvalue(), headers).facts == Facts(
        header_robots="noai", page_licence=BY, licence_name="CC-BY-4.0", licence_place="http_header"
    )


def test_a_failure_loses_neither_the_page_nor_its_opt_out(tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "find", lambda *_: 1 / 0)
    outcome = outcome_of(tmp_path, article(MARKED, head=NOAI), None)
    assert FIRST in outcome.text and outcome.facts == Facts(page_robots="noai")


@pytest.mark.parametrize(
    "piece",
    [
        "cc by ",
        f"{MARKED} ",
        f"<div class=footer>{LINK}",
        "<meta name=robots ",
        "<b>cc-by<p></p>",
        "obots",
    ],
    ids=short,
)
def test_a_hostile_page_takes_little_time(piece):
    marks.prepare()
    start = time.process_time()
    assert facts_of(NOAI + piece * 4000).page_robots == "noai"
    assert time.process_time() - start < 3
