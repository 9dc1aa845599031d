"""Files of labels as people type and save them."""

import polars as pl
import pytest

from fineduck import FineduckError
from fineduck.base.errors import user_errors
from fineduck.stages.teach import label_files
from fineduck.store.workspace import Workspace
from tests.support import rows

CLEAN = {"good1": "keep", "spam1": "drop"}


def read(corpus, path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return {
        each.id: each.label
        for each in label_files.read(Workspace(corpus.folder), [str(path)], None)
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.csv",
            "\ufeffMy labels\r\n\r\n ID ;Keep;Note\r\ngood1; Yes ;fine\r\n;;\r\nspam1;NO\r\nnote1;;later\r\n",
        ),
        (
            "a.csv",
            "URL,keep\ngood1.example/good1/,WAHR\nHTTPS://spam1.example/spam1#top,0.0\n".encode(
                "utf-16"
            ),
        ),
        ("a.tsv", "keep\tid\n✔️\tgood1\ndrop\tspam1\nKeep\tgood1\n"),
        (
            "a.jsonl",
            '{"id": "good1", "keep": true}\n{"url": "https://spam1.example/spam1", "keep": 0}\n',
        ),
        ("a.csv", "id,keep,labelled_at\nspam1,no,2025-02-01\ngood1,y,\nspam1,yes,31 Jan 2025\n"),
    ],
)
def test_a_file_gives_the_clean_files_labels(crawled, tmp_path, name, content):
    assert read(crawled, tmp_path / name, content) == CLEAN


def test_keys_name_documents_too(crawled, tmp_path):
    keys = rows(
        crawled,
        "select upper(doc_key::varchar), id = 'good1' from verdicts where id in ('good1', 'spam1')",
    )
    pl.DataFrame(keys, ["Doc Key", "keep"], orient="row").write_parquet(
        path := tmp_path / "a.parquet"
    )
    assert read(crawled, path, path.read_bytes()) == CLEAN


def test_a_row_that_names_nothing_is_reported_and_the_others_count(crawled, tmp_path, capsys):
    content = "id,keep,text_hash\ngood1,1,\nnobody,1,\nspam1,0,\nnote1,1,t0123456789abcdef\n"
    assert read(crawled, tmp_path / "a.csv", content) == CLEAN
    assert "2 rows of" in (told := capsys.readouterr().err) and "'nobody' on line 3" in told


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,keep\ngood1,x\n", "line 2: keep is 'x'"),
        ("id,keep\ngood1,4\n", "line 2: keep is '4'"),
        ("id,good\ngood1,yes\n", "no column 'keep'"),
        ("title,keep\ngood1,yes\n", "names no document"),
        ("id,keep\ngood1,\n", "has no labels"),
        ("id,keep\nnobody,yes\n", "Is this the workspace"),
        ("id,keep\ngood1,yes\ngood1,no\n", "lines 2 and 3 give one text two labels"),
        ("id,keep,labelled_at\ngood1,yes,01/02/2025\n", "no certain date"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(crawled, tmp_path, content, message):
    with pytest.raises(FineduckError, match=message), user_errors():
        read(crawled, tmp_path / "a.csv", content)
