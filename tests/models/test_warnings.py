"""A warning holds under the recipe and settings at hand, and says what it rests on."""

import random

import pytest

from fineduck import Corpus
from tests.support import articles, rows, write_jsonl

SWAHILI = " ".join(articles("swh_Latn")).split()
ALL_PASS = {"recipe": "fineduck", "thresholds": {"not_fluent": "off", "foreign_text": "off"}}


def shuffled(draw):
    return " ".join(draw.sample(SWAHILI, 120)) + "."


def mostly_invented(draw):
    if draw.random() < 0.3:
        return shuffled(draw)
    return " ".join("".join(draw.choices("abdeghiklmnostu", k=6)) for _ in range(80)) + "."


def ingested(folder, make, urls, **settings):
    draw = random.Random(0)
    records = [{"text": make(draw), "url": url, "language": "swh_Latn"} for url in urls]
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest(write_jsonl(folder / "a.jsonl", records), settings={"lid": "input", **settings})
    corpus.build()
    return corpus


def said(corpus, kind):
    return " ".join(
        each for (each,) in rows(corpus, "select message from warnings where kind = ?", kind)
    )


@pytest.mark.parametrize("placed", [1, 25, 90])
def test_a_few_urls_do_not_speak_for_the_documents_without(tmp_path, placed):
    (tmp_path / "list.txt").write_text("spam.example\n")
    urls = [f"https://habari.example/{at}" if at < placed else None for at in range(90)]
    corpus = ingested(tmp_path, shuffled, urls, blocklist=[str(tmp_path / "list.txt")], **ALL_PASS)
    ((kept,),) = rows(corpus, "select documents from languages")
    assert kept > 80
    if placed == 90:
        assert said(corpus, "narrow_sources").startswith(
            f"One site gives {kept} of the {kept} kept"
        )
        assert not said(corpus, "no_urls")
    else:
        assert not said(corpus, "narrow_sources")
        assert said(corpus, "no_urls").startswith(f"Only {placed} of the 90 documents have a URL")


def test_the_stopword_rule_is_called_off_only_where_it_would_be_on(tmp_path):
    corpus = ingested(tmp_path, mostly_invented, [None] * 60)
    assert rows(corpus, "select status from stopword_lists") == [("misfit",)]
    assert "of 60 sampled documents would fail" in said(corpus, "stopwords_off")
    corpus.build(settings={"thresholds": {"gopher_enough_stop_words": 1}})
    assert not said(corpus, "stopwords_off")
    corpus.build(settings={"recipe": "fineduck", "thresholds": {"gopher_enough_stop_words": None}})
    assert not said(corpus, "stopwords_off")


def test_a_sample_is_called_small_only_if_it_is_and_thresholds_come_from_it(tmp_path):
    english = {"methods": dict.fromkeys(["repetition", "fineweb", "gopher"], "english")}
    for size, settings, is_warned in [(30, {}, True), (30, english, False), (250, {}, False)]:
        (folder := tmp_path / f"{size}-{len(settings)}").mkdir()
        corpus = ingested(folder, shuffled, [None] * size, **settings)
        assert bool(said(corpus, "small_sample")) == is_warned


def test_a_reference_of_sentences_is_no_fault_where_no_threshold_needs_articles(tmp_path):
    corpus, draw = ingested(tmp_path, shuffled, [None] * 30), random.Random(1)
    sentences = [{"text": " ".join(draw.sample(SWAHILI, 15))} for _ in range(200)]
    corpus.ingest(references=f"swh_Latn={write_jsonl(tmp_path / 'b.jsonl', sentences)}")
    corpus.build()
    assert "median document has 1" in said(corpus, "reference_sentences")
    corpus.build(settings={"recipe": "fineduck"})
    assert not said(corpus, "reference_sentences")
