"""The quick look that spares the extractor pages in other languages."""

import html

import polars as pl
import pytest

from fineduck import Corpus
from fineduck.extract.html.first_look import visible_text
from fineduck.extract.records import Record
from fineduck.stages.ingest.extract_batch import Plan, spared_at_first_look
from tests.support import articles, page, rows, warc_record
from tests.udfs.language.support import invented, labels, tiny_identifier


def is_spared(markup, wanted="swh_Latn", encoding="utf-8"):
    body = markup.encode(encoding, "xmlcharrefreplace")
    record = Record(1, body, "html", f"text/html; charset={encoding}")
    return spared_at_first_look(Plan("trafilatura", frozenset({wanted})), [record])[0]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<p>a \n b</p><p>c<b>d</b></p>", "a b cd"),
        ("a<SCRIPT>if (b<c) '</p>'</Script >d<style>e</style>f", "a d f"),
        ("<script src=x />a<!-- <p>b</p> -->c<!-->d", "a c d"),
        ('<a title="b > c" href="?d=">e</a><p f"g>h', "e h"),
        ("<select><option>a<option>b</select>c", "c"),
        ("1 < 2 &eacute;&#x430;&amp;lt;", "1 2 éа&lt;"),
        *((f"a{cut}", "a") for cut in ("<", "<p", '<p b="', "<!--", "<script>b<", "<script>b</")),
    ],
)
def test_it_reads_what_a_browser_would_show(markup, shown):
    assert visible_text(markup.encode()).strip() == shown


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "koi8-r", "utf-16", "iso-2022-jp"])
def test_it_reads_any_encoding(encoding):
    markup = page(articles("rus_Cyrl")[0])
    assert is_spared(markup, "swh_Latn", encoding) and not is_spared(markup, "rus_Cyrl", encoding)


def test_only_a_page_that_is_plainly_in_other_languages_is_spared():
    french, swahili = articles("fra_Latn"), articles("swh_Latn")[0]
    assert is_spared(page(french[0]))
    assert not is_spared(page(swahili))
    assert not is_spared(page("\n".join([*french * 5, swahili, *french * 5])))
    assert not is_spared(page("Bonjour tout le monde"))
    assert not is_spared(page("1234 5678 " * 200))


def test_texts_of_hundreds_of_languages_survive_it_between_english_menus(shared):
    frame = pl.read_parquet(shared / "languages/flores.parquet").gather_every(10)
    udhr = pl.read_parquet(shared / "reference/udhr.parquet")["text"].str.slice(2500, 700)
    texts, menu = [*frame["text"], *udhr], page(articles("eng_Latn")[0].replace(" ", "\n"))
    wanted = {
        text: label for text, label in zip(texts, labels(texts), strict=True) if label[:3] != "und"
    }
    lost = [
        label
        for text, label in wanted.items()
        if is_spared(menu + page(html.escape(text)) + menu, label)
    ]
    assert len(set(wanted.values())) > 400 and len(lost) < 0.01 * len(wanted), lost


@pytest.fixture
def crawl(tmp_path):
    texts = {"fra": articles("fra_Latn")[0], "swh": articles("swh_Latn")[0], "qaa": invented()[3]}
    records = (warc_record(f"https://a.example/{name}", page(text)) for name, text in texts.items())
    (tmp_path / "a.warc.gz").write_bytes(b"".join(records))
    return tmp_path / "a.warc.gz"


def test_it_records_what_it_spares_and_knows_learned_languages(tmp_path, crawl):
    (seed := tmp_path / "seed.txt").write_text("\n".join(invented()[:3]))
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        crawl, settings={"only_language": ["qaa_Latn"], "learn_language": {"qaa_Latn": seed}}
    )
    assert rows(corpus, "select url from documents") == [("https://a.example/qaa",)]
    assert (
        rows(corpus, "select reason from skipped_records")
        == [("other_language_at_first_look",)] * 2
    )


def test_it_stands_down_for_a_language_that_only_the_deciding_identifier_knows(
    tmp_path, crawl, capsys
):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    known = ["fra_Latn", "swh_Latn", "eng_Latn"]
    model = tiny_identifier(tmp_path / "lid.bin", known, eng_Latn="arg_Latn")
    corpus.ingest(crawl, settings={"only_language": ["swh_Latn", "arg_Latn"], "lid": model})
    assert "cannot recognise arg_Latn" in capsys.readouterr().err
    assert ("other_language: fra_Latn",) in rows(corpus, "select reason from skipped_records")
