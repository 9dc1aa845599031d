"""The warning on clusters whose far members share little with the survivor."""

import random
import re

import pytest

from fineduck import Corpus
from tests.support import articles, rows, write_jsonl


def sentences(language, count, vocabulary=None):
    words = sorted(set(re.findall(r"[^\W\d]+", " ".join(articles(language)).lower())))[:vocabulary]
    chance = random.Random(count)
    return [" ".join(chance.choices(words, k=12)).capitalize() + "." for _ in range(count)]


def windows(lines):
    return [" ".join(lines[start : start + 25]) for start in range(len(lines) - 24)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chains")
    french = sentences("fra_Latn", 400)
    thread = sentences("tur_Latn", 200)
    texts = {
        "swh_Latn": windows(sentences("swh_Latn", 84)),
        # Any two of these have all their words in common.
        "ita_Latn": windows(sentences("swh_Latn", 84, vocabulary=60)),
        "eng_Latn": windows(sentences("eng_Latn", 84)),
        "fra_Latn": [" ".join(french[:24] + french[at : at + 4]) for at in range(24, 400, 4)]
        + articles("fra_Latn") * 9,
        # A chain, but its survivor holds every other member.
        "tur_Latn": [" ".join(thread[:length]) for length in range(200, 20, -3)],
    }
    records = [
        {"id": f"{language} {at}", "text": text, "language": language, "date": f"{1900 + at}-01-01"}
        for language, listed in texts.items()
        for at, text in enumerate(listed)
    ]
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest(write_jsonl(folder / "a.jsonl", records), settings={"lid": "input"})
    corpus.build()
    return corpus


def warning(corpus, language):
    query = "select message from warnings where kind = 'duplicate_chain' and language = ?"
    return "".join(message for (message,) in rows(corpus, query, language))


@pytest.mark.parametrize("language", ["swh_Latn", "ita_Latn", "eng_Latn"])
def test_a_chain_is_warned_of_with_a_count_and_a_query(corpus, language):
    message = warning(corpus, language)
    # 35 windows share no sentence with the first, and 8 more under a third.
    assert 25 <= int(re.search(r"about (\d+)", message)[1]) <= 50
    assert len(rows(corpus, re.search(r'fineduck sql "(.*)"', message)[1])) == 59


@pytest.mark.parametrize("language", ["fra_Latn", "tur_Latn"])
def test_copies_templates_and_excerpts_are_no_chains(corpus, language):
    query = "select max(minhash_cluster_size) from verdicts where language = ?"
    assert rows(corpus, query, language)[0][0] >= 55
    assert warning(corpus, language) == ""
