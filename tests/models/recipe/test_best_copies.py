"""Which copy of a text stays: among duplicates, the pages of one template, and a passage's holders."""

import random
from pathlib import Path

import pytest

from tests.extract.support import exported
from tests.models.recipe.repair_pages import PASSAGE, with_passage
from tests.models.recipe.support import WORDS, built, final_texts, paragraphs, record, sentences
from tests.support import cli, rows


def spun(name, every, count, site=None):
    """Return pages in which one word in `every` is replaced."""
    chance = random.Random(name)

    def changed(line):
        first, *words, last = line.split()
        words = [chance.choice(WORDS) if chance.random() < 1 / every else word for word in words]
        return " ".join([first, *words, last])

    return [record(f"{name}-{at}", map(changed, paragraphs(name)), site) for at in range(count)]


def dated(records):
    return [{**each, "date": f"{1950 + at}-01-01"} for at, each in enumerate(records)]


def exported_texts(corpus):
    files = exported(Path(corpus.export()))
    return {
        row["id"]: row["text"] for name in files if "_removed" not in name for row in files[name]
    }


def test_the_survivor_passes_the_rules_and_is_whole_before_it_is_early(tmp_path):
    story, tale, plain = paragraphs("story", 12), paragraphs("tale", 12), paragraphs("plain", 12)
    records = [
        record("shouted", [*story, " ".join(sentences("offer", 6)).upper()]),
        record("short", story[:-2]),
        record("story", story),
        record("story-later", story),
        record("broken", [*tale[:-1], tale[-1][:-30]]),
        record("tale", tale),
        record("plain", plain),
        record("plain-spammed", [*plain, " ".join(sentences("spam", 1) * 5)]),
        record("plain-signed", [*plain, *sentences("signature", 1)]),
    ]
    corpus = built(tmp_path, dated(records))
    assert dict(rows(corpus, "select id, coalesce(duplicate_of, filter_reason) from verdicts")) == {
        **dict.fromkeys(["story", "tale", "plain"]),
        **dict.fromkeys(["shouted", "short", "story-later"], "story"),
        "broken": "tale",
        **dict.fromkeys(["plain-signed", "plain-spammed"], "plain"),
    }


def test_copies_are_found_before_the_repairs_but_not_for_their_chrome(tmp_path):
    chrome = paragraphs("chrome", 12)
    pages = {
        f"brief{at}": [f"Habari {name}", *paragraphs(name, 2)] for at, name in enumerate("abc")
    }
    records = [
        record(name, [*own, *chrome], "brief", page_title=name) for name, own in pages.items()
    ]
    corpus = built(tmp_path, dated([*records, record("mirror", [*pages["brief0"], *chrome])]))
    found = dict(rows(corpus, "select id, duplicate_of from verdicts"))
    assert final_texts(corpus)["brief1"] == "\n".join(pages["brief1"])
    assert found.pop("brief0") == "mirror" or found.pop("mirror") == "brief0"
    assert not any(found.values())


@pytest.fixture(scope="module")
def families(tmp_path_factory):
    shared = paragraphs("shared", 3)
    records = [
        *spun("light", 40, 60, "spam"),
        *spun("heavy", 5, 60),
        *spun("few", 5, 5),
        *(
            record(f"own-{at}", [*paragraphs(at, 2), *shared, *paragraphs(-1 - at, 1)], "own")
            for at in range(20)
        ),
    ]
    return built(tmp_path_factory.mktemp("families"), records)


def test_a_few_pages_of_a_template_stay_and_none_is_rehydrated(families):
    kept = "select split_part(id, '-', 1), count(*) from verdicts where kept group by all"
    assert dict(rows(families, kept)) == {"light": 3, "heavy": 3, "few": 5, "own": 20}
    weights = (
        "select distinct weight from verdicts semi join int_families using (doc_key) where kept"
    )
    assert rows(families, weights) == [(1,)]


def test_explain_names_the_template(families):
    query = (
        "select min(id) from verdicts where filter_reason = 'same_template' and id like 'heavy%'"
    )
    shown = cli("explain", rows(families, query)[0][0], "-w", families.folder).stdout
    assert "Removed by same_template" in shown and "60 pages" in shown


def test_a_passage_is_exported_once_whichever_pages_are_removed(tmp_path):
    names = ["first", "second", "third"]
    corpus = built(tmp_path, dated([record(name, with_passage(name)) for name in names]))
    for removed in ([], names[:1], names[:2], names[1:2], []):
        rule = f"list_contains({removed}::varchar[], id)"
        corpus.build(settings={"remove_where": {"unwanted": rule}})
        texts, (keeper, *others) = (
            exported_texts(corpus),
            (each for each in names if each not in removed),
        )
        assert [name for name, text in texts.items() if PASSAGE in text] == [keeper]
        assert texts.items() <= final_texts(corpus).items()
        cuts = (
            "select repairs.id, keepers.id as keeper from repairs semi join (from verdicts where kept) using (doc_key) "
            "join verdicts as keepers on kept_in_key = keepers.doc_key order by all"
        )
        assert rows(corpus, cuts) == [(each, keeper) for each in others]
        sizes = "select bytes, words from outcomes where filter_reason is null"
        last = "select words from funnel where stage = 'unwanted'"
        assert rows(corpus, sizes) == [
            (sum(map(len, map(str.encode, texts.values()))), *rows(corpus, last)[0])
        ]


def test_a_keepers_surviving_copy_keeps_its_passage(tmp_path):
    pages = {"first": "first", "copy": "first", "later": "later"}
    records = dated([record(name, with_passage(seed)) for name, seed in pages.items()])
    texts = exported_texts(built(tmp_path, records, remove_where={"unwanted": "id = 'first'"}))
    assert {name: PASSAGE in text for name, text in texts.items()} == {"copy": True, "later": False}
