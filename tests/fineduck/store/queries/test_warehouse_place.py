"""`warehouse.duckdb` answers for the workspace that it lies in, or says what to run."""

import shutil

import duckdb
import pytest

from fineduck import Corpus
from tests.support import articles, rows, write_jsonl

pytestmark = pytest.mark.warehouse

KEPT = "select count(*) from verdicts where kept"
QUERIES = [
    KEPT,
    "from verdicts where language = 'tha_Thai'",
    "select text from documents limit 1",
    "select count(*) from signals",
    "from languages",
    "from rehydration_weights",
]


@pytest.fixture
def original(tmp_path):
    corpus = Corpus(tmp_path / "original", workers=1)
    for language in ("fra_Latn", "swh_Latn"):
        texts = [{"text": text} for text in articles(language)]
        corpus.ingest(write_jsonl(tmp_path / f"{language}.jsonl", texts))
    corpus.build()
    return corpus


def client(folder):
    return duckdb.connect(folder / "warehouse.duckdb", read_only=True)


def refuses(folder):
    with client(folder) as opened, duckdb.connect() as other:
        other.execute(f"attach '{folder}/warehouse.duckdb' as mine (read_only); use mine")
        for connection in (opened, other):
            for query in QUERIES:
                with pytest.raises(duckdb.Error, match=r"[Rr]un `fineduck build`"):
                    connection.execute(query).fetchall()


def test_a_copy_never_shows_the_originals_rows(original, tmp_path):
    copy = shutil.copytree(original.folder, tmp_path / "copy")
    refuses(copy)
    original.build(settings={"thresholds": {"gopher_short_doc": 100_000}})
    refuses(copy)
    original.forget(tmp_path / "fra_Latn.jsonl")
    original.build()
    refuses(copy)

    assert Corpus(copy, workers=1).build() == []
    with client(original.folder) as both:
        both.execute(f"attach '{copy}/warehouse.duckdb' as other (read_only)")
        assert both.execute(KEPT).fetchall() == [(0,)]
        assert both.execute(KEPT.replace("from ", "from other.")).fetchall() == [(8,)]


def test_a_moved_workspace_says_what_to_run_and_a_link_is_no_move(original, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(original.folder)
    monkeypatch.chdir(tmp_path)
    with duckdb.connect("link/warehouse.duckdb", read_only=True) as linked:
        assert linked.execute(KEPT).fetchall() == rows(original, KEPT) == [(8,)]

    moved = original.folder.rename(tmp_path / "moved")
    refuses(moved)
    Corpus(moved, workers=1).build()
    with client(moved) as opened:
        assert opened.execute(KEPT).fetchall() == [(8,)]
        kinds = dict(
            opened.execute("select column_name, column_type from (describe verdicts)").fetchall()
        )
        assert (kinds["doc_key"], kinds["failed_rules"]) == ("UUID", "VARCHAR[]")
