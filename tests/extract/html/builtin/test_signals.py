"""What the built-in extractor tells of a page reaches SQL, rules, `explain` and the card."""

import pytest
import turbohtml

from fineduck import Corpus, FineduckError
from fineduck.extract.html.builtin.page import Page
from fineduck.stages.ingest import planning
from fineduck.stages.ingest.extract_batch import Plan, extract_batch
from tests.extract.support import records, saved
from tests.support import SHARED, articles, cli, page, rows, warc_record


@pytest.mark.parametrize(
    ("html", "field", "value"),
    [
        ("<svg><title>icon</title></svg><title> A &amp;\n B </title>", "title", "A & B"),
        ("<meta property=og:title content=Shared>", "title", "Shared"),
        (f"<title>{'a' * 10**6}</title>", "title", "a" * 1000),
        ("<html lang=pt-BR><meta property=og:locale content=en_US>", "language", "pt-BR"),
        ("<meta http-equiv=Content-Language content=sw>", "language", "sw"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_page_has_metadata(html, field, value):
    assert getattr(Page(html).metadata, field) == value


@pytest.fixture
def crawl(tmp_path):
    heads = ["<title>Marché</title>", "<title>{{ 1 }}'</title><meta name=robots content=noai>"]
    pages = [
        f"<html lang=fr>{head}{page(text)}"
        for head, text in zip(heads, articles("fra_Latn"), strict=False)
    ]
    pages.append(page(articles("swh_Latn")[0]))
    content = b"".join(
        warc_record(f"https://a.example/{at}", each) for at, each in enumerate(pages)
    )
    return saved(tmp_path / "a.warc.gz", content)


@pytest.mark.unabridged
def test_rules_read_the_marks_and_the_confidence(tmp_path, crawl):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    rules = {"refused": "page_robots like '%noai%'", "unsure": "extractor_confidence < 0.5"}
    ignoring = {"opted_out": "off"}
    corpus.run(
        crawl, settings={"extractor": "builtin", "remove_where": rules, "thresholds": ignoring}
    )
    assert rows(
        corpus,
        "select page_title, page_language, extractor_confidence > 0.9, filter_reason from signals "
        "inner join verdicts using (doc_key) order by url",
    ) == [
        ("Marché", "fr", True, None),
        ("{{ 1 }}'", "fr", True, "refused"),
        (None, None, True, None),
    ]
    explained = cli("explain", "https://a.example/0", "-w", corpus.folder).stdout
    assert "Marché" in explained and "by builtin, with confidence 0.9" in explained
    assert "built-in extractor" in (corpus.folder / "corpus/README.md").read_text("utf-8")


def test_other_extractors_leave_them_null_until_one_switches(tmp_path, crawl):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    counts = (
        "select count(*), count(page_title), count(extractor_confidence) from workspace.signals"
    )
    corpus.ingest(crawl)
    assert rows(corpus, counts) == [(3, 0, 0)]
    corpus.ingest(settings={"extractor": "builtin"})
    assert rows(corpus, counts) == [(3, 2, 3)]


def test_the_first_look_parses_nothing(crawl, monkeypatch):
    plan, parse, parsed = (
        Plan("builtin", frozenset({"swh_Latn"}), first_look=True),
        turbohtml.parse,
        [],
    )
    extract_batch(plan, records(crawl))
    monkeypatch.setattr(
        turbohtml, "parse", lambda html, **options: parsed.append(html) or parse(html, **options)
    )
    reasons = [outcome.reason for outcome in extract_batch(plan, records(crawl))]
    assert reasons == ["other_language_at_first_look"] * 2 + [None] and len(parsed) == 1


def test_garbled_and_cut_pages_are_mended_as_with_any_extractor(tmp_path):
    text = articles("rus_Cyrl")[0]
    garbled = warc_record(
        "https://a.example/", page(text), headers={"Content-Type": "text/html; charset=latin-1"}
    )
    cut = warc_record(
        "https://a.example/",
        page(text)[:-40],
        headers={"Content-Type": "text/html", "Content-Length": "99999"},
    )
    first, second = extract_batch(
        Plan("builtin"), records(saved(tmp_path / "a.warc.gz", garbled + cut))
    )
    assert first.text == text
    assert (second.text, second.truncated) == (text.rpartition("\n")[0], True)


def test_ruby_readings_are_left_out(shared):
    (outcome,) = extract_batch(Plan("builtin"), records(SHARED.parent / "cases/ruby.warc.gz"))
    assert outcome.text.startswith("町の図書館は来月から") and "新しい絵本が三百冊" in outcome.text


def test_a_machine_without_the_parser_is_told_so(tmp_path, crawl, monkeypatch):
    monkeypatch.setattr(planning, "find_spec", lambda name: None)
    with pytest.raises(FineduckError, match="needs turbohtml"):
        Corpus(tmp_path / "workspace").ingest(crawl, settings={"extractor": "builtin"})
