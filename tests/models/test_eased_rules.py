"""A rule gives way to a language's clean text, and not to its junk."""

import random

import pytest

from tests.models.recipe.support import WORDS, built, paragraphs, record, sentences
from tests.support import rows, write_jsonl

ALONE = {"precision": "off", "foreign_text": "off"}


def unstopped(count, seed=""):
    lines = ([line[:-1] for line in sentences(f"{seed}{at}", 9)] for at in range(count))
    return [record(f"unstopped{at}", own) for at, own in enumerate(lines)]


def good(count):
    return [record(f"good{at}", paragraphs(at)) for at in range(count)]


def with_refrain(count, times):
    """Each text says a sentence of its own several times, among 18 others."""
    texts = (
        [
            " ".join([line, *sentences(f"refrain{at}", 1) * (times * (place == 9))])
            for place, line in enumerate(sentences(at, 18))
        ]
        for at in range(count)
    )
    return [record(f"refrain{at}", lines) for at, lines in enumerate(texts)]


def origin(corpus, rule):
    query = "select threshold, method, source, sample_size from thresholds where rule = ?"
    return rows(corpus, query, rule)[0]


def failing(corpus, rule):
    return rows(corpus, "select count(*) from verdicts where ? in failed_rules", rule)[0][0]


def test_a_language_without_stops_is_kept_once_it_has_enough_text(tmp_path):
    corpus = built(tmp_path, unstopped(110), thresholds=ALONE)
    assert origin(corpus, "not_fluent") == (0.39, "eased", "crawl", 110)
    assert failing(corpus, "not_fluent") == 0
    assert "eased on 110 of the crawl" in str(corpus.explain("unstopped0"))
    corpus.build(settings={"thresholds": {"not_fluent": 0.78}})
    assert origin(corpus, "not_fluent")[:2] == (0.78, "override")


@pytest.mark.parametrize(("junk", "others"), [(1, 0), (5, 0), (40, 0), (4, 1), (108, 12)])
def test_junk_does_not_disarm_a_rule(tmp_path, junk, others):
    corpus = built(tmp_path, unstopped(junk) + good(others), thresholds=ALONE)
    assert failing(corpus, "not_fluent") == junk


def test_a_crawl_that_mostly_shouts_does_not_excuse_capitals(tmp_path):
    shouted = [record(f"loud{at}", map(str.upper, paragraphs(f"loud{at}"))) for at in range(18)]
    assert failing(built(tmp_path, shouted + good(2)), "many_capitals") == 18


@pytest.mark.parametrize(
    ("crawl", "reference", "source", "failed"),
    [
        (unstopped(5), unstopped(20, "r"), "reference", 0),
        (unstopped(110), good(20), "default", 110),
    ],
)
def test_a_reference_has_the_last_word(tmp_path, crawl, reference, source, failed):
    corpus = built(tmp_path, crawl, thresholds=ALONE)
    corpus.ingest(references=f"swh_Latn={write_jsonl(tmp_path / 'clean.jsonl', reference)}")
    corpus.build()
    assert rows(corpus, "select status from reference_corpora") == [("usable",)]
    assert origin(corpus, "not_fluent")[2] == source and failing(corpus, "not_fluent") == failed


def test_the_papers_rule_allows_what_even_the_best_text_repeats(tmp_path):
    rule = "duplicated_5_n_grams"
    corpus = built(tmp_path, with_refrain(12, 8), recipe="fineweb2")
    assert origin(corpus, rule) == (0.3, "eased", "crawl", 12) and failing(corpus, rule) == 0
    corpus.build(settings={"methods": {"repetition": "english"}})
    assert origin(corpus, rule)[0] == 0.15 and failing(corpus, rule) == 12


def test_it_does_not_allow_texts_that_are_mostly_repeats(tmp_path):
    corpus = built(tmp_path, with_refrain(12, 40), recipe="fineweb2")
    assert origin(corpus, "duplicated_5_n_grams")[:2] == (0.15, "english")


def test_nothing_is_eased_in_a_language_with_published_values(tmp_path, published):
    words = [word for word in WORDS if len(word) > 7]
    draw = random.Random(0)
    records = [record(f"long{at}", [" ".join(draw.sample(words, 40)) + "."]) for at in range(12)]
    corpus = built(tmp_path, records, recipe="fineweb2")
    assert origin(corpus, "gopher_short_doc")[1] == "eased" and not failing(
        corpus, "gopher_short_doc"
    )
    corpus.build(settings={"published": str(published)})
    assert rows(corpus, "from thresholds where method = 'eased'") == []


@pytest.mark.parametrize(("between", "failed"), [(" ", 0), ("\n", 10)])
def test_a_last_character_alone_does_not_condemn_much_of_a_language(tmp_path, between, failed):
    texts = [between.join(paragraphs(at)).replace(".", ":."[at % 2]) for at in range(20)]
    records = [record(f"text{at}", [text]) for at, text in enumerate(texts)]
    assert failing(built(tmp_path, records, recipe="fineweb2"), "line_punct_ratio") == failed
