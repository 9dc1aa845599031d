"""What becomes of a page's copies: under a user's rule, a reviewer's label, and the splits."""

import random
import re

import pytest

from fineduck import Corpus
from tests.extract.support import saved
from tests.fineduck.stages.mix.support import documents
from tests.fineduck.stages.teach.support import label_file
from tests.models.recipe.support import built, paragraphs, record
from tests.models.safety.support import RECIPES, reasons, removed_as
from tests.support import articles, page, rows, warc_record, write_jsonl

pytestmark = pytest.mark.figures

STORY = paragraphs("story", 12)
# Random words are in no language, which only the English rules mind.
LENIENT = {"gopher_enough_stop_words": "off"}
SCRAPER = {"scraped": "host like 'scraper%'"}


def copies(*names):
    return [record(name, STORY, date=f"202{at}-01-01") for at, name in enumerate(names)]


def fates(corpus):
    found = rows(
        corpus, "select id, filter_reason, duplicate_of, minhash_cluster_size from verdicts"
    )
    return {name: tuple(rest) for name, *rest in found}


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_copy_that_a_users_rule_removes_gives_way_to_the_next(tmp_path, recipe):
    records = copies("scraper1", "scraper2", "author", "mirror")
    corpus = built(tmp_path, records, recipe=recipe, thresholds=LENIENT)
    assert reasons(corpus)["author"] == "duplicate"
    predicted = corpus.what_if(remove_where=SCRAPER).languages[0]
    assert (predicted.documents_gained, predicted.documents_lost) == (1, 1)
    corpus.build(settings={"remove_where": SCRAPER})
    assert fates(corpus) == {
        "scraper1": ("scraped", None, None),
        "scraper2": ("scraped", None, None),
        "author": (None, None, 2),
        "mirror": ("duplicate", "author", 2),
    }


@pytest.mark.parametrize("recipe", ["fineweb2", "fineduck"])
def test_a_rule_takes_the_whole_cluster_in_the_papers_and_leaves_a_copy_in_ours(tmp_path, recipe):
    rule = "gopher_short_doc" if recipe == "fineweb2" else "few_letters"
    limit = (
        len(" ".join(STORY).split())
        if recipe == "fineweb2"
        else len(re.findall(r"\w", "".join(STORY)))
    )
    records = [
        *copies("first"),
        record("longer", [*STORY, "Habari hii imeisha hapa leo."], date="2024-01-01"),
    ]
    corpus = built(
        tmp_path, records, recipe=recipe, thresholds={rule: limit + 2}, remove_where=SCRAPER
    )
    theirs = {"first": (rule, None, 2), "longer": ("duplicate", "first", 2)}
    ours = {"first": ("duplicate", "longer", 2), "longer": (None, None, 2)}
    assert fates(corpus) == (theirs if recipe == "fineweb2" else ours)


def test_pages_that_only_a_scraper_joined_both_stay(tmp_path):
    lines = paragraphs("chain", 90)
    links = [record(f"scraper{at}", lines[at : at + 40], date="2020-01-01") for at in range(1, 50)]
    ends = [
        record(name, lines[at : at + 40], date="2021-01-01")
        for name, at in (("one", 0), ("other", 50))
    ]
    corpus = built(tmp_path, [*links, *ends], recipe="fineweb2")
    assert {"one", "other"} <= removed_as(corpus, "duplicate")
    corpus.build(settings={"remove_where": SCRAPER})
    assert removed_as(corpus, None) == {"one", "other"}


def archive(path, count):
    """Each extractor writes a table in its own way."""
    members = (
        warc_record(
            f"https://site{at}.example/a",
            page("\n".join(paragraphs(at))).replace(
                "</article>",
                "<table><tr><td>Bei</td><td>20</td></tr><tr><td>Kilo</td><td>3</td></tr></table><p>x<sup>2</sup></p></article>",
            ),
        )
        for at in range(count)
    )
    return saved(path, b"".join(members))


def texts(corpus):
    return dict(rows(corpus, "select id, text from documents"))


@pytest.mark.parametrize("change", [{"recipe": "fineduck"}, {"extractor": "resiliparse"}])
def test_a_label_follows_its_record_through_another_extractor(tmp_path, change):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.run(archive(tmp_path / "a.warc.gz", 8))
    before = texts(corpus)
    dropped = sorted(before)[:4]
    corpus.import_labels(label_file(tmp_path / "ali.csv", dict.fromkeys(dropped, "no")))
    # The input has grown too, so that every key changes.
    corpus.run(archive(tmp_path / "a.warc.gz", 9), settings=change)
    assert all(texts(corpus)[name] != before[name] for name in dropped)
    assert removed_as(corpus, "dropped_by_reviewer") == set(dropped)
    assert [each.label for each in corpus.explain(dropped[0])[0].labels] == ["drop"]

    corpus.import_labels(label_file(tmp_path / "ali.csv", {dropped[0]: "yes"}))
    corpus.build()
    assert removed_as(corpus, "dropped_by_reviewer") == set(dropped[1:])


def test_an_offline_pages_labels_come_back_after_the_switch(tmp_path):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.run(archive(tmp_path / "a.warc.gz", 3))
    named = "select id, doc_key::varchar, printf('t%016x', text_hash) from stg_documents limit 1"
    ((name, key, text),) = rows(corpus, named)
    corpus.run(settings={"recipe": "fineduck"})
    corpus.import_labels(saved(tmp_path / "ali.csv", f"id,keep,text_hash\n{key},no,{text}\n"))
    corpus.build()
    assert removed_as(corpus, "dropped_by_reviewer") == {name}


def test_a_label_stays_off_another_inputs_row_of_the_same_id(tmp_path):
    corpus = built(tmp_path, [record("1", STORY, url=None)])
    corpus.import_labels(label_file(tmp_path / "ali.csv", {"1": "no"}))
    corpus.forget(tmp_path / "0.jsonl")
    corpus.run(write_jsonl(tmp_path / "other.jsonl", [record("1", paragraphs(1), url=None)]))
    assert reasons(corpus) == {"1": None}


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_dropped_text_does_not_return_as_a_near_duplicate(tmp_path, recipe):
    corpus = built(
        tmp_path, [record("read", STORY, date="2022-01-01")], recipe=recipe, thresholds=LENIENT
    )
    corpus.import_labels(label_file(tmp_path / "ali.csv", {"read": "no"}))
    earlier = record("earlier", [*STORY, "Habari hii imeisha hapa."], date="2020-01-01", dump="old")
    corpus.run(write_jsonl(tmp_path / "old.jsonl", [earlier, record("other", paragraphs(1))]))
    assert removed_as(corpus, None) == {"other"}
    assert corpus.explain("earlier")[0].detail == "the label is of a near-duplicate"


def test_no_test_or_validation_page_has_its_twin_in_train(tmp_path):
    words = sorted(set(re.findall("[a-z]+", " ".join(articles("eng_Latn")))))
    records = []
    for at in range(700):
        chance = random.Random(at)
        lines = [f"The {' '.join(chance.choices(words, k=24))} and so on." for _ in range(8)]
        for dump, more in (("first", []), ("second", ["This page was updated later."])):
            records.append(
                record(f"{at} {dump}", lines + more, site=f"s{at}", dump=dump, language="eng_Latn")
            )
    corpus = built(tmp_path, records, recipe="fineweb2")

    splits = (
        "select list(split order by id) from verdicts where kept group by split_part(id, ' ', 1)"
    )
    pairs = [tuple(each) for (each,) in rows(corpus, splits)]
    assert set(pairs) == {("train", "train"), ("test", "test")}

    corpus.mix("500k", validation_tokens="5k")
    train, validation = (
        {row["id"].split()[0] for row in documents(corpus.folder / "mix", split)}
        for split in ("train", "validation")
    )
    assert len(validation) >= 10 and not train & validation
    assert len(train) + len(validation) == pairs.count(("train", "train"))
