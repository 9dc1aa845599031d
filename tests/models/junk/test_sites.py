"""What a page's site adds to its scores."""

import duckdb
import pyarrow as pa
import pytest

from fineduck import Corpus
from fineduck.dbt import project
from fineduck.store import database
from fineduck.udfs.junk import SCORES
from tests.models.junk.support import stories
from tests.models.recipe.support import built, paragraphs, record
from tests.models.safety.support import reasons
from tests.support import articles, page, rows, warc_record, write_jsonl

LANGUAGES = [
    f"{code}_Latn"
    for code in "swh fra tur fin hun ind vie eus hau som fil zul yor deu pol ita nld ekk mlt uzn ceb".split()  # noqa: SIM905
]


def pooled(sites, name="junk", translated=()):
    """`sites` has each one's scores. Return them as rules read them, and the suspect sites."""
    pages = [
        {
            "doc_key": f"{site} {at:04}",
            "url": site and f"https://www.{site}/{at}",
            "text_hash": hash((site, at, score)),
        }
        | {f"{each}_score": float(score) if each == name else 0.001 for each in SCORES}
        for site, scores in sites.items()
        for at, score in enumerate(scores)
    ]
    connection = duckdb.connect()
    connection.register("pages", pa.Table.from_pylist(pages))
    connection.execute(
        "create schema workspace; create table workspace.signals as select * replace (url::varchar as url), "
        "'swh_Latn' as language, null::varchar as translation_mark, null::bigint as edited_hash from pages;"
        "create table workspace.early_scores as select doc_key, language, text_hash, '' as scorer, 0.0 as value "
        "from workspace.signals limit 0;"
        "create table workspace.translated_sites as select 'swh_Latn' as language, 30 as languages, 9 as families, "
        f"unnest({list(translated)}::varchar[]) as site;"
        "create table domain_kinds as select 'wikipedia.org' as domain"
    )
    for model in ("int_sites", "int_pooled_scores", "suspect_sites"):
        connection.execute(
            f"create table {model} as {database.rendered(connection, project.models()[model])}"
        )
    query = f"select split_part(doc_key, ' ', 1), list({name}_score order by doc_key) from int_pooled_scores group by 1"
    suspects = connection.execute("select site, reason from suspect_sites order by all").fetchall()
    return dict(connection.execute(query).fetchall()), suspects


@pytest.mark.parametrize("name", SCORES)
def test_a_spam_site_s_mild_pages_go_and_a_newspaper_s_odd_one_stays(name):
    sites = {
        "spam.example": [0.15, 0.005] + [0.95] * 18,
        "news.example": [0.7, 0.999] + [0.02] * 18,
    }
    found, suspects = pooled(sites | {"lone.example": [0.6], None: [0.6, 0.3]}, name)
    assert [score > 0.5 for score in found["spam.example"][:3]] == [True, False, True]
    assert [score > 0.5 for score in found["news.example"][:3]] == [False, True, False]
    assert (found["lone.example"], found["None"]) == ([0.6], [0.6, 0.3])
    assert suspects == [("spam.example", name)]


def test_the_pooling_is_bayes_rule_on_the_site_s_other_texts():
    found, _ = pooled({"a.example": [0.3] + [0.9] * 6 + [0.1] * 4})
    odds = 0.3 / 0.7 * ((6 + 0.8) / (4 + 3.2)) / (0.8 / 3.2)
    assert found["a.example"][0] == pytest.approx(odds / (1 + odds), abs=1e-4)


def test_a_shared_host_does_not_hide_pornography():
    found, _ = pooled({"blogs.example": [0.8] + [0.001] * 500}, "adult")
    assert found["blogs.example"][0] > 0.5


def test_a_collection_without_plain_junk_is_spared_a_lone_alarm():
    alone, _ = pooled({None: [0.7, 0.999] + [0.02] * 60})
    in_a_crawl, _ = pooled({None: [0.7, 0.999] + [0.02] * 50 + [0.9] * 10})
    assert alone["None"][0] < 0.5 < alone["None"][1] and in_a_crawl["None"][0] == 0.7


def test_many_languages_add_only_to_what_the_texts_say():
    sites = {"radio.example": [0.45] * 5, "shop.example": [0.2, 0.9, 0.9, 0.9, 0.1, 0.1]}
    sites["sw.wikipedia.org"] = sites["shop.example"]
    before, _ = pooled(sites, "machine_translated")
    after, suspects = pooled(sites, "machine_translated", translated=sites)
    assert before["shop.example"][0] < 0.5 < after["shop.example"][0]
    assert all(after[site] == before[site] for site in ("radio.example", "sw.wikipedia.org"))
    assert suspects == [("radio.example", "many_languages"), ("shop.example", "many_languages")]


@pytest.mark.parametrize(
    "address",
    [
        "https://radio.example/{}/habari/1",
        "https://{}.radio.example/1",
        "https://radio.example/p?lang={}&id=1",
    ],
)
def test_one_page_in_many_languages_is_seen_from_each_and_alone_removes_nothing(tmp_path, address):
    def version(language, text):
        return record(language, [text], url=address.format(language[:3]), language=language)

    others = [version(language, paragraphs(language)[0]) for language in LANGUAGES[1:]]
    corpus = built(tmp_path, [version(LANGUAGES[0], articles("swh_Latn")[0]), *others[:10]])
    query = "select reason, languages from suspect_sites where language = 'swh_Latn'"
    assert rows(corpus, query) == []
    corpus.ingest(write_jsonl(tmp_path / "more.jsonl", others[10:]))
    assert corpus.build(["swh_Latn"]) == ["swh_Latn"]
    assert rows(corpus, query) == [("many_languages", 21)] and reasons(corpus)["swh_Latn"] is None


def test_a_plug_in_s_mark_removes_the_page_and_a_site_that_mostly_has_it(tmp_path):
    texts = [each["text"] for each in stories()]
    marked = [page(text).replace("<html>", '<html lang="sw-x-mtfrom-en">') for text in texts]
    pages = {
        "https://duka.example/1": marked[0],
        "https://duka.example/2": marked[1],
        "https://duka.example/3": page(texts[2]),
        "https://habari.example/1": page(texts[3]),
    }
    (archive := tmp_path / "a.warc.gz").write_bytes(
        b"".join(warc_record(*each) for each in pages.items())
    )
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(archive, settings={"recipe": "fineduck"})
    corpus.build()
    found = rows(
        corpus, "select filter_reason from verdicts join signals using (doc_key) order by url"
    )
    assert found == [("translation_plugin",)] * 3 + [(None,)]
    assert rows(corpus, "select site, reason, flagged_texts from suspect_sites") == [
        ("duka.example", "translation_plugin", 2)
    ]
    assert corpus.explain("duka.example/1")[0].detail == "its mark is mtfrom"
