"""One normal form says whether two URLs are the same page, for opt-outs and blocklists alike."""

import duckdb
import pytest

from fineduck import Corpus
from fineduck.store import database
from tests.extract.support import saved
from tests.models.recipe.support import built, paragraphs, record
from tests.models.safety.support import RECIPES, removed_as
from tests.support import page, rows, warc_record


def address(url):
    with duckdb.connect() as connection:
        database.create_macros(connection, "page_address")
        return connection.execute("select page_address(?)", [url]).fetchone()[0]


@pytest.mark.parametrize(
    ("url", "normal"),
    [
        ("HTTP://jo:p@ss@WWW.Habari.example.:443/soko/", "habari.example/soko"),
        ("habari.example//soko/index.html#juu", "habari.example/soko"),
        ("<https://m.habari.example/index.php/soko.html>", "habari.example/soko"),
        ("urn:text:https://www2.habari.example/soko?fbclid=1&print=1", "habari.example/soko"),
        ("https://habari.example/soko;jsessionid=AB12?utm_source=x", "habari.example/soko"),
        ("https://sw.m.wiki.example/wiki/Soko?oldid=5", "sw.wiki.example/wiki/Soko"),
        ("https://wiki.example/w/index.php?oldid=5", "wiki.example/w?oldid=5"),
        ("https://a.example/cafe%CC%81%20noir?b=x+y&a=%31", "a.example/café noir?a=1&b=x y"),
        ("https://a.example/%E9", "a.example/%E9"),
        ("https://a.example/#!/post/5", "a.example#post/5"),
        ("https://a.example/#/post/5/", "a.example#post/5"),
        ("https://a.example/#!", "a.example"),
        ("https://a.example/?session_id=12", "a.example?session_id=12"),
        ("https://a.example/soma?aya=3&version=SUV", "a.example/soma?aya=3&version=SUV"),
        ("https://m.me/AbC", "m.me/AbC"),
        ("", None),
        (None, None),
    ],
)
def test_the_normal_form(url, normal):
    assert address(url) == normal


@pytest.mark.parametrize("recipe", RECIPES)
def test_an_opt_out_holds_for_every_spelling_of_its_page(tmp_path, recipe):
    same = ["https://a.example/x?utm_medium=mail", "http://m.a.example/x/", "https://a.example/%78"]
    others = ["https://a.example/x?page=2", "https://a.example/xy", "https://b.example/x"]
    said = page("\n".join(paragraphs("said"))).replace(
        "<body>", '<meta name="robots" content="noai"><body>'
    )
    members = [warc_record(url, page("\n".join(paragraphs(url)))) for url in same + others]
    views = [
        "https://a.example/chapisha/x",
        "https://a.example/x/amp/",
        "https://a.example/x?lang=sw",
    ]
    copied = [*views, "https://a.example/nakala", "https://b.example/nakala"]
    members += [warc_record(url, page("\n".join(paragraphs("said")))) for url in copied]
    archive = saved(
        tmp_path / "a.warc.gz", b"".join([*members, warc_record("https://a.example/x", said)])
    )
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(archive, settings={"recipe": recipe})
    corpus.build()
    withheld = rows(
        corpus, "select url from verdicts join signals using (doc_key) where is_withheld"
    )
    assert {url for (url,) in withheld} == {*same, *views, "https://a.example/x"}


def test_each_entry_of_a_blocklist_means_its_page(tmp_path, capsys):
    blocked = {
        "https://a.example/wasifu?barua=email%40example.com": "https://a.example/wasifu?barua=ali%40kazi.co.ke",
        "https://wa.me/12025550100": "https://wa.me/254712345678",
        "http://192.0.2.1/siri": "http://93.184.216.34/siri",
        "https://ali:nywila@b.example/ndani": "https://b.example/ndani",
        "https://c.example/ukurasa wangu mpya.html": "https://c.example/ukurasa%20wangu%20mpya.html",
        '"https://c.example/wiki/Ali Juma",ombi': "https://c.example/wiki/Ali%20Juma",
        "https://c.example/habari reported on Monday": "https://c.example/habari",
        "https://d.example/#!/chapisho/5": "https://d.example/#/chapisho/5",
        "https://e.example/?utm_source=barua": "https://e.example/",
        "https://f.example/habari.html?b=2&a=1": "https://m.f.example/habari?a=1&b=2",
    }
    spared = [
        *(
            "https://a.example/wasifu?jina=ali",
            "http://93.184.216.34/wazi",
            "https://c.example/ukurasa",
        ),
        *("https://d.example/#!/chapisho/6", "https://d.example/", "https://e.example/habari"),
        *("https://f.example/habari/leo", "https://mpya.html/"),
    ]
    lines = [*blocked, "https://a.example/haipo", "hakuna.example"]
    listed = saved(tmp_path / "list.txt", "\n".join(lines))
    records = [record(url, paragraphs(url), url=url) for url in [*blocked.values(), *spared]]
    corpus = built(tmp_path, records, recipe="fineweb2", blocklist=[str(listed)])
    assert removed_as(corpus, "blocked_url") == set(blocked.values())
    assert (
        "list.txt, no page matches hakuna.example, https://a.example/haipo.\n"
        in capsys.readouterr().err
    )


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_blocked_page_goes_under_its_other_addresses_and_an_author_stays(
    tmp_path, recipe, capsys
):
    text = paragraphs("story", 12)
    urls = {
        "listed": "https://a.example/juma/hadithi",
        "printed": "https://a.example/chapisha/juma/hadithi",
        "numbered": "https://a.example/?p=7",
        "neighbour": "https://a.example/amina/hadithi",
        "beside": "https://a.example/juma/asili",
        "author": "https://mwandishi.example/hadithi",
    }
    records = [
        record(name, text + ["Chapisha ukurasa huu."] * (name == "printed"), url=url)
        for name, url in urls.items()
    ]
    listed = saved(tmp_path / "list.txt", urls["listed"])
    corpus = built(tmp_path, records, recipe=recipe, blocklist=[str(listed)])
    assert removed_as(corpus, "blocked_url") == {"listed", "printed", "numbered"}
    assert "copies elsewhere of 1 blocked page" in capsys.readouterr().err
    assert corpus.explain("printed")[0].detail.endswith("/juma/hadithi, which has the same text")

    saved(listed, "a.example/juma")
    corpus.build()
    assert removed_as(corpus, "blocked_url") == {"listed", "beside"}
