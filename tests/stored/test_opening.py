"""A workspace of each released format opens whole, though its inputs are long gone."""

import json
import tarfile

import duckdb
import pytest

from fineduck import Corpus
from fineduck.config import settings
from fineduck.stages.edu import labels
from fineduck.store.queries import query
from fineduck.store.workspace import Workspace
from fineduck.workflows.pipeline import Pipeline
from tests.extract.support import exported
from tests.stored.make import FOLDER, table_rows

RELEASED = sorted(int(path.name.split(".")[0][7:]) for path in FOLDER.glob("format-*.tar.xz"))


def unpacked(number, folder):
    with tarfile.open(FOLDER / f"format-{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    expected = json.loads((folder / "expected.json").read_text())
    return Corpus(folder / "workspace", workers=1), expected


@pytest.fixture(params=RELEASED, ids="format-{}".format)
def number(request):
    return request.param


@pytest.fixture
def stored(number, tmp_path):
    return unpacked(number, tmp_path)


def changed(corpus, expected, tables):
    with Pipeline(corpus.folder).reading() as workspace, query.connect(workspace) as connection:
        return [
            table
            for table in tables
            if table_rows(connection, table, expected[table]["columns"]) != expected[table]["rows"]
        ]


@pytest.mark.warehouse
def test_every_public_table_reads_as_it_was_written(stored, number):
    corpus, expected = stored
    assert all(expected[name]["rows"] for name in ("verdicts", "edu_scores", "ablation_ranks"))
    assert changed(corpus, expected, expected) == []
    # No warehouse is stored, since it names its folder. A migration writes one.
    if number == settings.FORMAT:
        assert [fault.kind for fault in Pipeline(corpus.folder).repair()] == ["warehouse"]
    with duckdb.connect(corpus.folder / "warehouse.duckdb", read_only=True) as client:
        assert (
            table_rows(client, "signals", expected["signals"]["columns"])
            == expected["signals"]["rows"]
        )
    assert corpus.explain("https://shop.example/swh")[0].outcome == "removed"
    assert len(labels.judged(Workspace(corpus.folder))) > 20


def test_it_builds_again_to_the_same_corpus(stored):
    assert_builds_the_same(*stored)


def assert_builds_the_same(corpus, expected):
    before = exported(corpus.folder / "corpus")
    (corpus.folder / "tables/built.json").unlink()
    (corpus.folder / "corpus/data").rename(corpus.folder.with_name("data"))
    corpus.run()
    assert changed(corpus, expected, ["documents", "verdicts", "thresholds", "edu_scores"]) == []
    assert exported(corpus.folder / "corpus") == before
