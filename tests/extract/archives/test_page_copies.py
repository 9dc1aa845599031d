"""A crawler's copies of a page give no second document, and escape none of its rights."""

import json

import pytest

from tests.extract import makers
from tests.extract.support import records, saved, stored
from tests.fineduck.stages.rights.support import NOAI, article, built, causes, made, text_of
from tests.support import rows, run_models, warc_record, write_jsonl

STUB = "<html><head>{}</head><body><p>Please enable JavaScript to run this app.</p></body></html>"
SHELL = '<html><head>{}</head><body><div id="app"></div></body></html>'
CLOSED = "User-agent: GPTBot\nDisallow: /a\n"
WRITTEN = ["plain", "noai", "robots", "blocked"]
SCRIPTED = ["stub", "shell", "stub-noai", "shell-header"]


def url(name):
    return f"https://{name}.example/a"


def crawl():
    """Return the files of a WACZ."""
    pages = [
        *(article(name, NOAI if name == "noai" else "") for name in WRITTEN),
        warc_record(url("stub"), STUB.format("")),
        warc_record(url("shell"), SHELL.format("")),
        warc_record(url("stub-noai"), STUB.format(NOAI)),
        warc_record(url("shell-header"), SHELL.format(""), headers={"X-Robots-Tag": "noai"}),
        warc_record(url("gone"), SHELL.format(""), "404 Not Found"),
        warc_record("https://robots.example/robots.txt", CLOSED),
    ]
    names = [*WRITTEN, *SCRIPTED, "gone"]
    texts = [made(f"urn:text:{url(name)}", f"Menu\n{text_of(name)[:300]}") for name in names]
    texts += [made(f"urn:textFinal:{url(name)}#top", f"Menu\n{text_of(name)}") for name in names]
    others = [
        made(f"urn:pageinfo:{url('plain')}", "{}", content_type="application/json"),
        made(f"urn:view:{url('plain')}", b"\x89PNG", content_type="image/png"),
        made(f"screenshot:{url('noai')}", b"\x89PNG", content_type="image/png"),
        made(
            "file:///dom-snapshot.html",
            f"<html><p>{text_of('noai')}</p></html>",
            content_type="text/html",
            more=f"WARC-Refers-To-Target-URI: {url('noai')}\r\n",
        ),
    ]
    listed = [{"format": "json-pages-1.0"}, *({"url": url(n), "text": text_of(n)} for n in names)]
    return {
        "pages/pages.jsonl": "\n".join(map(json.dumps, listed)),
        "archive/rec-1.warc.gz": b"".join(pages),
        "archive/screenshots-1.warc.gz": b"".join(others),
        "archive/text-1.warc.gz": b"".join(texts),
        "datapackage.json": "{}",
    }


def laid_out(folder, layout):
    files = crawl()
    archives = [content for name, content in files.items() if name.startswith("archive/")]
    if layout in {"unpacked", "crawler's folder"}:
        for name in list(files)[: None if layout == "unpacked" else -1]:
            saved(folder / "crawl" / name, files[name])
        return folder / "crawl"
    content = {
        "a.wacz": makers.zipped(files),
        "texts first.wacz": makers.zipped(dict(reversed(files.items()))),
        "a.tar": makers.tarred(files),
        "a.warc.gz": b"".join(archives),
        "texts first.warc.gz": b"".join(reversed(archives)),
    }
    return saved(folder / layout, content[layout])


@pytest.mark.parametrize(
    "layout",
    [
        "a.wacz",
        "texts first.wacz",
        "a.tar",
        "a.warc.gz",
        "texts first.warc.gz",
        "unpacked",
        "crawler's folder",
    ],
)
def test_each_page_gives_one_document_under_its_address_and_rights(tmp_path, layout):
    blocklist = saved(tmp_path / "blocked.txt", "blocked.example\n")
    corpus = built(tmp_path, laid_out(tmp_path, layout), blocklist=[str(blocklist)])
    assert sorted(rows(corpus, "select url, text from documents")) == sorted(
        [
            *((url(name), text_of(name)) for name in WRITTEN),
            *((url(name), f"Menu\n{text_of(name)}") for name in SCRIPTED),
        ]
    )
    assert causes(corpus).keys() == set(map(url, ["noai", "robots", "stub-noai", "shell-header"]))
    assert corpus.explain(url("blocked"))[0].filter_reason == "blocked_url"
    skipped = dict(rows(corpus, "select reason, count(*) from skipped_records group by all"))
    assert skipped == {"page_copy": 22, "http_404": 1, "robots_txt": 1}


def test_texts_apart_from_their_crawl_are_skipped_with_a_warning(tmp_path, capsys):
    paths = [
        saved(tmp_path / name.partition("/")[2], each) for name, each in [*crawl().items()][:4]
    ]
    corpus = built(tmp_path, *paths)
    assert stored(corpus, "url") == sorted(map(url, [*WRITTEN, "stub", "stub-noai"]))
    assert not any("Menu" in text for text in stored(corpus))
    notes = capsys.readouterr().err
    assert "text-1.warc.gz has a crawler's copies" in notes and "pages.jsonl has a" in notes


def test_in_a_whole_crawl_a_text_without_its_page_takes_its_address(tmp_path):
    files = {
        "archive/rec.warc.gz": warc_record("https://robots.example/robots.txt", CLOSED),
        "archive/text.warc.gz": made(f"urn:text:{url('robots')}", "Loading")
        + made(f"urn:textFinal:{url('robots')}", text_of("robots")),
    }
    corpus = built(tmp_path, saved(tmp_path / "a.wacz", makers.zipped(files)))
    assert stored(corpus) == [text_of("robots")]
    assert list(causes(corpus)) == [url("robots")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_conversion_counts_only_where_its_page_gives_no_text(tmp_path, order):
    sheet = {"Content-Type": "application/msword", "tdm-reservation": "1"}
    pdf = makers.drawn(["A page that is not read."])
    members = [
        article("noai", NOAI),
        warc_record(url("sheet"), b"\xd0\xcf\x11\xe0", headers=sheet),
        warc_record(url("pdf"), pdf, headers={"Content-Type": "application/pdf"}),
        *(made(url(n), text_of(n), "conversion") for n in ("noai", "sheet", "pdf", "alone")),
    ]
    corpus = built(tmp_path, saved(tmp_path / "a.warc.gz", b"".join(members[::order])))
    assert sorted(rows(corpus, "select url, text from documents")) == [
        (url(name), text_of(name)) for name in ("alone", "noai", "pdf", "sheet")
    ]
    assert causes(corpus).keys() == {url("noai"), url("sheet")}


def test_an_archive_without_copies_is_opened_once(tmp_path, monkeypatch):
    monkeypatch.delattr("fineduck.extract.archives.page_copies._Index")
    wrapped = f"https://archive.example/2024/{url('a')}"
    warc = saved(tmp_path / "a.warc.gz", article("a", url=wrapped) * 30)
    wet = saved(tmp_path / "a.warc.wet.gz", made(url("a"), "Habari", "conversion"))
    assert [each.skip_reason for each in records(warc, wet)] == [None] * 31


def test_a_stored_copy_falls_under_its_pages_robots_txt(tmp_path):
    copies = [f"urn:text:{url('robots')}", "urn:textFinal:https://robots.example/b"]
    table = write_jsonl(tmp_path / "a.jsonl", [{"url": u, "text": text_of(u)} for u in copies])
    rules = saved(tmp_path / "robots.example.txt", CLOSED)
    assert list(causes(built(tmp_path, table, robots=[str(rules)]))) == copies[:1]


def test_a_stored_copy_lifts_no_opt_out_by_being_later():
    signals = """select *, 'urn:text:https://a/' as url, 'swh_Latn' as language,
        doc_key as text_hash, []::ubigint[] as bands, null::varchar as header_robots, null::varchar as input_robots,
        null::varchar as page_tdm_reservation, null::varchar as header_tdm_reservation
        from (values (1, timestamp '2020-01-01', 'noai'), (2, '2020-01-02', null))
        as rows(doc_key, date, page_robots)"""
    sites = "select 1 as doc_key, '' as kind, '' as cause where false"
    files = f"select doc_key, url, 'a.warc' as source, 'a.warc' as file_path from ({signals})"
    given = {
        "workspace.signals": signals,
        "workspace.site_verdicts": sites,
        "workspace.documents": files,
    }
    found = run_models(["opt_outs"], given).sql("select doc_key from opt_outs order by 1")
    assert found.fetchall() == [(1,), (2,)]
