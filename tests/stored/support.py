import json
import tarfile

from fineduck import Corpus
from fineduck.store.queries import query
from fineduck.workflows.pipeline import Pipeline
from tests.extract.support import exported
from tests.stored.make import FOLDER, table_rows


def unpacked(number, folder):
    with tarfile.open(FOLDER / f"format-{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    expected = json.loads((folder / "expected.json").read_text())
    return Corpus(folder / "workspace", workers=1), expected


def changed(corpus, expected, tables):
    with Pipeline(corpus.folder).reading() as workspace, query.connect(workspace) as connection:
        return [
            table
            for table in tables
            if table_rows(connection, table, expected[table]["columns"]) != expected[table]["rows"]
        ]


def assert_builds_the_same(corpus, expected):
    before = exported(corpus.folder / "corpus")
    (corpus.folder / "tables/built.json").unlink()
    (corpus.folder / "corpus/data").rename(corpus.folder.with_name("data"))
    corpus.run()
    assert changed(corpus, expected, ["documents", "verdicts", "thresholds", "edu_scores"]) == []
    assert exported(corpus.folder / "corpus") == before
