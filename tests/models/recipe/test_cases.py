"""The shared cases of good text that a recipe might harm."""

import pytest

from fineduck import Corpus
from tests.models.recipe.support import final_texts
from tests.support import rows


@pytest.fixture
def run(shared, tmp_path):
    def run(name, **settings):
        corpus = Corpus(tmp_path / "workspace", workers=1)
        path = shared.parent / "cases/repairs" / name
        corpus.ingest(path, settings={"recipe": "fineduck", **settings})
        corpus.build()
        return corpus

    return run


def test_clauses_warnings_and_ingredients_stay_and_the_best_copies_survive(run):
    corpus = run("good-text.jsonl")
    assert rows(corpus, "select distinct id from repairs") == [("quoter",)]
    removed = dict(rows(corpus, "select id, duplicate_of from verdicts where not kept"))
    assert (removed.pop("scraper"), removed.pop("truncated")) == ("original", "full")
    # The pages of figures differ only in their numbers.
    assert {name for name in removed if not name.startswith("figures")} == {"quoter"}


def test_a_passage_outlasts_a_rule_on_the_host_that_kept_it(run):
    corpus = run("quoted.jsonl", remove_where={"scrapers": "host = 'scraper.example'"})
    ((text, kept),) = rows(
        corpus, "select text, kept from documents join verdicts using (id) where id = 'article'"
    )
    assert kept and final_texts(corpus)["article"] == text


def test_a_handful_of_spun_copies_stays(run):
    weights = rows(run("template.jsonl.xz"), "select weight from verdicts where kept")
    assert 1 <= len(weights) <= 5 and set(weights) == {(1,)}
