"""A takedown removes a page with its copies, for good, and says what it did."""

import base64
import json
import random
from hashlib import md5

import pytest

from fineduck import Corpus, FineduckError
from tests.extract.support import exported, saved
from tests.models.recipe.support import WORDS, built, paragraphs, record
from tests.models.safety.support import RECIPES, all_text, reasons, removed_as
from tests.support import articles, cli, error_of, rows, write_jsonl

pytestmark = pytest.mark.figures

STORY = paragraphs("story", 8)
URL = "https://page.example/page"
OTHERS = [record(f"other{at}", paragraphs(at)) for at in range(30)]


def reworded(lines, every):
    words = " ".join(lines).split()
    return [" ".join("badili" if at % every == 0 else word for at, word in enumerate(words, 1))]


def menu(seed, lines=60):
    chance = random.Random(seed)
    return [" ".join(chance.sample(WORDS, 3)) for _ in range(lines)]


@pytest.fixture
def corpus(tmp_path):
    corpus = built(tmp_path, [record("page", STORY), *OTHERS])
    corpus.run()
    return corpus


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_page_goes_with_its_copies_on_any_site(tmp_path, recipe):
    copies = [
        record("exact", STORY, date="2019-01-01", dump="early"),
        record("wrapped", [*menu(1), *STORY, *paragraphs("comments", 10)]),
        record("cut_off", STORY[:3]),
        record("reworded", reworded(STORY, 25)),
        record("shouted", [line.upper() for line in STORY]),
        record("misfiled", STORY, language="kin_Latn"),
        record("no_url", STORY, url=None),
    ]
    spared = [
        record("quoting", [STORY[0], *paragraphs("essay")]),
        record("neighbour", paragraphs("n"), site="page"),
    ]
    corpus = built(tmp_path, [record("page", STORY), *copies, *spared, *OTHERS], recipe=recipe)
    (entry,) = corpus.takedown(URL).entries
    expected = {"page": False, **{each["id"]: True for each in copies}}
    assert {each.id: each.is_copy for each in entry.documents} == expected
    assert removed_as(corpus, "taken_down") == expected.keys()
    assert corpus.explain("wrapped")[0].detail == f"it is a near-copy of {URL}"
    assert not (corpus.folder / "corpus").exists()


@pytest.mark.parametrize("language", ["cmn_Hani", "tha_Thai", "arb_Arab"])
def test_copies_are_found_in_any_script(tmp_path, language):
    first, second, third, _ = articles(language)
    texts = {"page": [first], "copy": [second[:60], first], "other": [third]}
    corpus = built(
        tmp_path, [record(name, text, language=language) for name, text in texts.items()]
    )
    corpus.takedown("page")
    assert removed_as(corpus, "taken_down") == {"page", "copy"}


def test_pages_that_share_only_their_sites_menus_stay(tmp_path):
    pages = [
        record(f"p{at}", [*menu("site", 150), *paragraphs(at, 3)], site="wet") for at in range(5)
    ]
    corpus = built(tmp_path, [*pages, record("copy", paragraphs(0, 3))], recipe="fineweb2")
    corpus.takedown("p0")
    assert removed_as(corpus, "taken_down") == {"p0", "copy"}


def test_a_short_text_takes_only_its_equals(tmp_path):
    short = "Ali Juma anaishi Moshi."
    texts = {
        "page": [short],
        "copy": [short],
        "other": ["Amina anaishi Tanga."],
        "long": [short, *STORY],
    }
    corpus = built(tmp_path, [record(name, text) for name, text in texts.items()])
    corpus.takedown("page")
    assert removed_as(corpus, "taken_down") == {"page", "copy"}


def test_it_holds_for_later_crawls_and_outlives_its_input(corpus, tmp_path):
    result = corpus.takedown(URL, "https://later.example/a")
    assert [len(each.documents) for each in result.entries] == [1, 0]
    corpus.forget(tmp_path / "0.jsonl")
    later = [
        record("copy", STORY),
        record("rewritten", paragraphs("new"), url="http://www.page.example/page/?utm_source=x"),
        record("copy_of_rewritten", paragraphs("new")),
        record("awaited", paragraphs("awaited"), url="https://later.example/a"),
        record("copy_of_awaited", paragraphs("awaited")),
    ]
    changes = {"recipe": "fineweb2", "dedup": {"bands": 5}}
    corpus.run(write_jsonl(tmp_path / "later.jsonl", later), settings=changes)
    assert removed_as(corpus, "taken_down") == {each["id"] for each in later}


def test_it_takes_ids_and_urls_as_the_corpus_shows_them(tmp_path):
    urls = [
        "https://a.example/wasifu?barua=ali@kazi.co.ke",
        "https://ali:nywila@b.example/ndani",
        "http://93.184.216.34/siri",
        "https://xn--bcher-kva.example/a",
    ]
    records = [
        *(record(f"u{at}", paragraphs(url), url=url) for at, url in enumerate(urls)),
        record(
            "https://c.example/?to=ali@kazi.co.ke",
            paragraphs("c"),
            url="https://c.example/?to=ali@kazi.co.ke",
        ),
        record("/home/ali/barua.txt", paragraphs("path"), url=None),
        record("<urn:uuid:1b4e28ba-2fa1-11d2-883f-0016d3cca427>", paragraphs("uuid")),
    ]
    corpus = built(
        tmp_path, [*records, record("stays", STORY)], recipe="fineweb2", export={"removed": True}
    )
    corpus.export()
    shown = {
        row["text"]: row for part in exported(corpus.folder / "corpus").values() for row in part
    }
    names = [shown[each["text"]]["url" if at < 3 else "id"] for at, each in enumerate(records)]
    assert not set(names) & {*urls, records[4]["id"], records[5]["id"]}
    names[3], names[6] = "bücher.example/a", "1b4e28ba-2fa1-11d2-883f-0016d3cca427"
    result = corpus.takedown(*names)
    assert [[each.id for each in entry.documents] for entry in result.entries] == [
        [each["id"]] for each in records
    ]
    assert [row["id"] for part in exported(corpus.folder / "corpus").values() for row in part] == [
        "stays"
    ]


def test_the_command_says_what_each_argument_removed(corpus):
    result = cli("takedown", "-w", corpus.folder, URL, "typo", "https://never.example/a")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        f"{URL}: removes 1 document.",
        f"  page  swh_Latn  {URL}",
        "typo: matches nothing. It is not listed.",
        "https://never.example/a: matches nothing. It is listed, and holds for later crawls.",
        f"Renewed: {corpus.folder / 'corpus'}",
        f"Renewed: {corpus.folder / 'report.html'}",
    ]
    assert [each.name for each in corpus.takedown().entries] == [URL, "https://never.example/a"]
    assert "no document has the id or key 'typo'" in error_of(
        cli("takedown", "-w", corpus.folder, "typo")
    )


def test_an_id_of_several_pages_is_refused(tmp_path):
    corpus = built(tmp_path, [record("7", STORY, site="a"), record("7", paragraphs(1), site="b")])
    with pytest.raises(
        FineduckError, match=r"2 different pages have the id '7'.*https://a.example/7"
    ):
        corpus.takedown("7")
    assert corpus.takedown().entries == []


def test_an_entry_is_withdrawn_by_any_spelling(corpus):
    before = exported(corpus.folder / "corpus")
    corpus.takedown("page", "other1")
    with pytest.raises(FineduckError, match="the takedown list has no 'other2'"):
        corpus.takedown("other1", "other2", withdraw=True)
    assert corpus.takedown("page.example/page/", withdraw=True).withdrawn == ["page"]
    assert removed_as(corpus, "taken_down") == {"other1"}
    corpus.takedown("other1", withdraw=True)
    assert exported(corpus.folder / "corpus") == before
    assert corpus.check() == []


def test_it_renews_the_export_and_names_the_other_files_that_hold_the_text(corpus, tmp_path):
    corpus.export(settings={"export": {"output": str(tmp_path / "new"), "file_format": "jsonl"}})
    corpus.export(settings={"export": {"output": str(tmp_path / "newest"), "removed": True}})
    corpus.mix("5k", output=tmp_path / "mix")
    corpus.review_page(tmp_path / "review.html")
    report = corpus.report(tmp_path / "report.html")
    key, url, text = next(
        each
        for each in rows(corpus, "select doc_key::varchar, url, text[:80] from documents")
        if each[0] in report.read_text()
    )
    places = [
        corpus.folder / "corpus",
        *(tmp_path / name for name in ("new", "mix", "review.html", "report.html")),
    ]
    holding = sorted(str(place) for place in places if text in all_text(place))
    assert len(holding) >= 4

    assert corpus.takedown(key).still_held_in == holding
    public = all_text(tmp_path / "newest", corpus.folder / "report.html")
    assert not [each for each in (text, url, key) if each in public]
    corpus.mix("5k", output=tmp_path / "mix")
    assert str(tmp_path / "mix") not in corpus.takedown(key).still_held_in


def test_the_list_holds_no_text_and_comes_back_if_it_is_lost(corpus):
    corpus.takedown(URL)
    listed = corpus.folder / "takedowns.json"
    assert STORY[0][:30] not in listed.read_text()
    listed.unlink()
    assert [fault.path for fault in corpus.check()] == [str(listed)]
    corpus.export()
    assert reasons(corpus)["page"] == "taken_down"


def test_the_stored_hashes_of_runs_never_change(tmp_path):
    """A list outlives its pages' inputs, so other hashes would bring their copies back."""
    text = "Habari za leo: 12 Café, ตลาด na 市场 zimefunguliwa mapema asubuhi hii."
    corpus = built(tmp_path, [record("page", [text], url="unknown", date="2024-01-02")])
    corpus.takedown("page")
    (entry,) = json.loads((corpus.folder / "takedowns.json").read_text())["entries"]
    assert (
        base64.b64decode(*entry["texts"].values()).hex()[:32] == "c047f217456b5e02609cbf9dc6fc451b"
    )
    assert entry["records"] == [
        int.from_bytes(md5(b"page unknown 1704153600000000").digest()[8:], "little")
    ]


def test_the_order_of_takedown_and_ingest_changes_nothing(tmp_path):
    files = [
        write_jsonl(tmp_path / "a.jsonl", [record("copy", STORY), *OTHERS[:9]]),
        write_jsonl(tmp_path / "b.jsonl", [record("page", STORY), *OTHERS[9:]]),
    ]
    first, last = (Corpus(tmp_path / name, workers=1) for name in ("first", "last"))
    settings = {"lid": "input", "recipe": "fineduck"}
    first.ingest(files[0], settings=settings)
    first.takedown(URL)
    first.run(files[1])
    last.run(*files, settings=settings)
    last.takedown(URL)
    assert exported(first.folder / "corpus") == exported(last.folder / "corpus")


def test_an_export_of_one_language_leaves_no_barred_page_in_another(tmp_path):
    french = [
        record(f"fr{at}", [text], language="fra_Latn")
        for at, text in enumerate(articles("fra_Latn"))
    ]
    corpus = built(tmp_path, [*french, *OTHERS])
    corpus.export()
    assert "fr0.example" in all_text(corpus.folder / "corpus")
    corpus.export(
        ["swh"], settings={"blocklist": [str(saved(tmp_path / "list.txt", "fr0.example"))]}
    )
    assert "fr0.example" not in all_text(corpus.folder / "corpus")
    assert "fr1.example" in all_text(corpus.folder / "corpus")


def test_a_takedown_that_cannot_renew_the_export_says_so_and_holds(corpus, tmp_path):
    corpus.export(settings={"export": {"output": str(tmp_path / "public")}})
    moved = Corpus(corpus.folder.rename(tmp_path / "moved"), workers=1)
    with pytest.raises(
        FineduckError, match="the takedown list is changed, but the export is as it was"
    ):
        moved.takedown(URL)
    moved.export(take_over=True)
    assert URL not in all_text(tmp_path / "public")
