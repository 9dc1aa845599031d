"""A bad reference gets a message, and leaves the thresholds as they are without it."""

import shutil

import polars as pl
import pytest

from fineduck import Corpus
from tests.support import cli, rows

FAULTS = {
    "swh_Latn": "reference_tiny",
    "tur_Latn": "reference_sentences",
    "fra_Latn": "reference_other_language",
    "rus_Cyrl": "reference_empty",
    "hin_Deva": "reference_empty",
    "pol_Latn": "reference_empty",
    "fin_Latn": "reference_too_short",
    "spa_Latn": "reference_without_crawl",
}


@pytest.fixture(scope="module")
def corpora(shared, once):
    def fill(folder):
        folder.mkdir()

        def texts(pattern, language, label=None):
            frame = pl.concat(
                pl.read_parquet(path, columns=["text", "language"])
                for path in sorted(shared.glob(f"{pattern}.parquet"))
            )
            return frame.filter(language=language).with_columns(language=pl.lit(label or language))

        crawl = [texts("web/[dmt]*", label).head(60) for label in FAULTS if label != "spa_Latn"]
        pl.concat(crawl).write_parquet(folder / "crawl.parquet")
        wiki = "reference/wikipedia"
        references = [
            texts(wiki, "swh_Latn").head(2),
            texts("reference/sentences", "tur_Latn"),
            texts(wiki, "deu_Latn", "fra_Latn"),
            texts(wiki, "ell_Grek", "rus_Cyrl"),
            texts(wiki, "eng_Latn", "hin_Deva").head(20),
            texts(wiki, "fin_Latn"),
            texts(wiki, "spa_Latn"),
        ]
        pl.concat(references).write_parquet(folder / "references.parquet")
        without = Corpus(folder / "without", workers=1)
        # Sentences do give a wordlist, and one Turkish text less would tip the precision filter on.
        settings = {"lid": "input", "thresholds": {"adult_content": "off"}}
        without.ingest(folder / "crawl.parquet", settings=settings)
        without.build()
        given = Corpus(shutil.copytree(without.folder, folder / "given"), workers=1)
        (folder / "empty.txt").touch()
        given.ingest(references=[folder / "references.parquet", f"pl={folder / 'empty.txt'}"])
        given.build()

    folder = once("bad-references", fill)
    return Corpus(folder / "without"), Corpus(folder / "given")


@pytest.mark.parametrize(("language", "kind"), FAULTS.items())
def test_the_fault_is_named(corpora, language, kind):
    query = "select kind from warnings where language = ? and kind like 'reference%'"
    assert rows(corpora[1], query, language) == [(kind,)]


def test_an_unusable_reference_moves_no_threshold(corpora):
    query = """select language, rule, threshold from thresholds
        where language not in ('spa_Latn', 'fin_Latn') or (language = 'fin_Latn' and rule = 'list_ratio')
        order by all"""
    assert rows(corpora[0], query) == rows(corpora[1], query)


def test_no_corpus_shrinks_much(corpora):
    without, given = (
        dict(rows(each, "select language, documents from languages")) for each in corpora
    )
    assert all(given[language] >= 0.9 * kept > 0 for language, kept in without.items())


def test_an_empty_table_is_reported(built_copy, tmp_path):
    name = "empty.jsonl"
    (tmp_path / name).touch()
    result = cli(
        "ingest", "-w", built_copy.folder, "--reference", f"swh={tmp_path / name}", "--workers", 1
    )
    assert any(name in line and "no " in line for line in result.stderr.splitlines()), result.stderr


def test_a_few_pages_set_no_stopword_rule(built):
    query = (
        "select threshold from thresholds where language = 'tel_Telu' and rule like '%stop_words'"
    )
    assert rows(built, query) == [(None,)]
    assert rows(built, "select documents from languages where language = 'tel_Telu'") == [(4,)]
