"""`--prefer` decides which duplicate survives, before the date does."""

import random
from datetime import datetime

import pytest

from fineduck import Corpus
from tests.models.recipe.support import final_texts, paragraphs, record
from tests.models.support import bands, checked, cluster
from tests.support import cli, error_of, rows, write_jsonl


@pytest.mark.parametrize("is_checked", [False, True])
def test_the_survivor_is_the_earliest_of_the_most_preferred(is_checked):
    chance = random.Random(1)
    texts = ["\n".join(paragraphs(at % 20)) for at in range(100)]
    dates = [datetime(2000 + year, 1, 1) for year in chance.sample(range(100), 100)]
    given = {"dates": dates, "priorities": chance.choices([1, 2, None, None, None], k=100)}
    found = checked(texts, **given) if is_checked else cluster(bands(texts), **given)[0]
    for at, (survivor, _) in enumerate(found):
        members = range(at % 20, 100, 20)
        assert survivor == min(members, key=lambda n: (given["priorities"][n] or 9, dates[n]))


def test_inputs_and_dumps_are_preferred_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, passage = paragraphs("copied"), paragraphs("passage", 2)
    (tmp_path / "library").mkdir()
    write_jsonl(
        tmp_path / "library/books.jsonl",
        [record("original", text), record("author", [*paragraphs(1), *passage])],
    )
    write_jsonl(
        tmp_path / "crawl.jsonl",
        [
            record("old", text, date="2013-01-01", dump="CC-MAIN-2013-20"),
            record("new", text, date="2024-01-01", dump="CC-MAIN-2024-18"),
            record("quoter", [*paragraphs(2), *passage], date="2013-01-01"),
        ],
    )
    corpus = Corpus(workers=1)
    corpus.ingest("crawl.jsonl", "library", settings={"lid": "input", "recipe": "fineduck"})

    def survivor(*names):
        result = cli("build", *(part for name in names for part in ("--prefer", name)))
        assert result.exit_code == 0 and "No robots.txt file has been read" in result.stderr
        ((name,),) = rows(
            corpus, "select distinct duplicate_of from verdicts where duplicate_of > ''"
        )
        return name, [name for name, text in final_texts(corpus).items() if passage[0] in text]

    assert survivor("library", "cc-main-2024-18") == ("original", ["author"])
    assert corpus.explain("old")[0].detail == "the survivor is of a preferred input or dump"
    assert survivor("CC-MAIN-2024-18", "library") == ("new", ["author"])
    assert "Did you mean 'CC-MAIN-2024-18'?" in error_of(
        cli("build", "--prefer", "CC-MAIN-2024-81")
    )
    assert corpus.build() == []
