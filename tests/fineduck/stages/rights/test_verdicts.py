"""Opt-outs and licences, from an archive and a table to the corpus."""

import shutil

import pytest

from fineduck import Corpus, FineduckError
from tests.extract.support import exported
from tests.fineduck.stages.teach.support import label_file
from tests.models.recipe.support import paragraphs, record
from tests.support import cli, page, rows, run_models, warc_record, write_jsonl

HTML = {"Content-Type": "text/html"}
DEED = '<link rel="license" href="https://creativecommons.org/licenses/{}/4.0/">'
RESERVED = '<meta name="tdm-reservation" content="{}">'
# The head and the further headers of each site's page.
PAGES = {
    "plain": ("", {}),
    "meta": ('<META NAME="Robots" CONTENT="index, NoAI">', {}),
    "pictures": ('<meta name="robots" content="noimageai">', {}),
    "header": ("", {"X-Robots-Tag": "noai"}),
    "tdm-meta": (RESERVED.format(1), {}),
    "tdm-header": ("", {"tdm-reservation": "1"}),
    "tdm-lifted": (RESERVED.format(0), {"tdm-reservation": "1"}),
    "tdm-file": ("", {}),
    "tdm-file-lifted": ("", {"tdm-reservation": "0"}),
    "robots": (DEED.format("by"), {}),
    "open": (DEED.format("by-sa"), {}),
    "closed": (DEED.format("by-nc"), {}),
}
OPTED_OUT = {
    "meta": "noai",
    "header": "noai",
    "tdm-meta": "tdm_reservation",
    "tdm-header": "tdm_reservation",
    "tdm-file": "tdm_reservation",
    "robots": "robots_txt",
    "hplt": "input_column",
}


def inputs(folder):
    members = [
        warc_record(
            f"https://{name}.example/a",
            page("\n".join(paragraphs(name))).replace("<body>", f"<head>{head}</head><body>"),
            headers=HTML | headers,
        )
        for name, (head, headers) in PAGES.items()
    ]
    members += [
        warc_record(
            f"https://{name}.example/.well-known/tdmrep.json",
            '[{"location": "/", "tdm-reservation": 1}]',
            headers={"Content-Type": "application/json"},
        )
        for name in ("tdm-file", "tdm-file-lifted")
    ]
    rules = "User-agent: GPTBot\nDisallow: /a\n"
    plain = {"Content-Type": "text/plain"}
    members.append(warc_record("https://robots.example/robots.txt", rules, headers=plain))
    (folder / "crawl.warc.gz").write_bytes(b"".join(members))
    table = [
        record("hplt", paragraphs("hplt"), robotstxt="disallowed"),
        record("allowed", paragraphs("allowed"), robotstxt="allowed", License="CC BY 4.0"),
        # An earlier copy of the licensed page, which must not take its place.
        record("scraper", paragraphs("open"), date="2001-01-01"),
    ]
    return [f"swh_Latn={folder / 'crawl.warc.gz'}", write_jsonl(folder / "rows.jsonl", table)]


@pytest.fixture(scope="module")
def original(once):
    def fill(folder):
        folder.mkdir()
        corpus = Corpus(folder / "workspace", workers=1)
        off = dict.fromkeys(["gopher_enough_stop_words", "top_2_gram", "opted_out"], "off")
        corpus.ingest(inputs(folder), settings={"lid": "input", "thresholds": off})
        corpus.build()

    return Corpus(once("rights", fill) / "workspace", workers=1)


@pytest.fixture
def corpus(original, tmp_path):
    return Corpus(shutil.copytree(original.folder, tmp_path / "workspace"), workers=1)


def fates(corpus):
    query = "select host[:-9], filter_reason from verdicts join signals using (doc_key)"
    return dict(rows(corpus, query))


def test_ignored_opt_outs_are_recorded_and_warned_of(original):
    found = "select host[:-9], signal from opt_outs join signals using (doc_key)"
    assert sorted(rows(original, found)) == sorted(OPTED_OUT.items())
    assert {name: fate for name, fate in fates(original).items() if fate} == {"open": "duplicate"}
    ((message,),) = rows(original, "select message from warnings where kind = 'opted_out_kept'")
    assert "7 kept pages" in message and "--honour-opt-outs" in message
    assert not rows(original, "from funnel where stage = 'rights'")
    reasons = rows(original, "select reason from skipped_records order by all")
    assert reasons == [("robots_txt",), ("tdmrep_json",), ("tdmrep_json",)]
    (totals,) = original.what_if({"opted_out": "on"}).languages
    assert totals.documents_lost == len(OPTED_OUT)


def test_an_opted_out_page_is_in_nothing_that_leaves_the_workspace(corpus, tmp_path):
    corpus.import_labels(label_file(tmp_path / "amina.csv", {"hplt": "yes"}))
    result = cli("export", "-w", corpus.folder, "--honour-opt-outs", "--removed")
    assert result.exit_code == 0 and "opted out of" not in result.stderr
    assert {name for name, fate in fates(corpus).items() if fate == "opted_out"} == set(OPTED_OUT)
    written = {row["url"] for file in exported(corpus.folder / "corpus").values() for row in file}
    assert len(written) == len(fates(corpus)) - len(OPTED_OUT)
    shown = corpus.report().read_text() + corpus.review_page(tmp_path / "page.html").read_text()
    assert "plain.example" in shown
    for name in OPTED_OUT:
        assert f"//{name}.example" not in "".join(written) + shown

    first, *lines = str(corpus.explain("https://robots.example/a")).splitlines()
    assert first.startswith("Removed by opted_out: ")
    assert "User-agent: GPTBot" in first and "Disallow: /a" in first
    assert "  licence   CC-BY-4.0 (link)" in lines
    assert 'says "index, noai"' in corpus.explain("https://meta.example/a")[0].detail
    assert "opted_out passes" in " ".join(str(corpus.explain("allowed")).split())


def test_export_and_mix_warn_of_the_opted_out_pages_that_they_write(corpus):
    for command in (["export"], ["mix", "--tokens", "1k", "--plan-only"]):
        assert "has 7 opted-out pages" in cli(*command, "-w", corpus.folder).stderr


def test_only_open_licences_keeps_the_original_and_not_its_copy(corpus):
    assert cli("build", "-w", corpus.folder, "--only-open-licences").exit_code == 0
    found = fates(corpus)
    assert {name for name, fate in found.items() if not fate} == {"open", "allowed", "robots"}
    assert set(found.values()) == {None, "no_open_licence"}
    assert corpus.explain("https://closed.example/a")[0].detail == "it declares CC-BY-NC-4.0"
    assert corpus.explain("allowed")[0].licence_place == "input_column"


def test_our_recipe_removes_opted_out_pages_unless_told_not_to(corpus):
    corpus.build(
        settings={
            "recipe": "fineduck",
            "extractor": "trafilatura",
            "thresholds": {"opted_out": None},
        }
    )
    assert {name for name, fate in fates(corpus).items() if fate == "opted_out"} == set(OPTED_OUT)
    assert cli("build", "-w", corpus.folder, "--ignore-opt-outs").exit_code == 0
    assert "opted_out" not in fates(corpus).values()


def test_what_a_page_says_holds_until_a_later_capture_could_have_repeated_it():
    captures = """select *, doc_key as text_hash, []::ubigint[] as bands,
        'swh_Latn' as language, null::varchar as header_robots, null::varchar as input_robots,
        null::varchar as page_tdm_reservation, null::varchar as header_tdm_reservation
        from (values (1, 'http://www.a/', timestamp '2020-01-01', null), (2, 'a', '2022-01-01', 'noai'),
        (3, 'http://a/', '2024-01-01', null), (4, 'b', '2020-01-01', null), (5, null, null, 'noai'),
        (6, null, null, null), (7, 'a', '2024-01-01', null), (8, 'urn:text:http://a', '2024-01-01', null))
        as rows(doc_key, url, date, page_robots)"""
    sites = "select 1 as doc_key, '' as kind, '' as cause where false"
    files = "select doc_key, url, 'in' as source, if(doc_key = 7, 'in/a.warc.wet.gz', 'in/a.warc.gz') as file_path"
    given = {
        "workspace.signals": captures,
        "workspace.site_verdicts": sites,
        "workspace.documents": f"{files} from ({captures})",
    }
    found = run_models(["opt_outs"], given).sql(
        "select doc_key, cause[:10] from opt_outs order by 1"
    )
    assert found.fetchall() == [
        (1, "in another"),
        (2, "its robots"),
        (5, "its robots"),
        (7, "in another"),
        (8, "in another"),
    ]


def test_no_rule_of_the_users_can_take_the_place_of_opted_out(corpus):
    with pytest.raises(FineduckError, match="the name 'opted_out' is taken"):
        corpus.build(settings={"remove_where": {"opted_out": "host = 'plain.example'"}})
