"""A workspace of each released format opens whole, though its inputs are long gone."""

import json

import duckdb
import pytest

from fineduck.config import settings
from fineduck.stages.edu import labels
from fineduck.store.workspace import Workspace
from tests.stored.make import FOLDER, table_rows
from tests.stored.support import assert_builds_the_same, changed, unpacked, without

RELEASED = sorted(int(path.name.split(".")[0][7:]) for path in FOLDER.glob("format-*.tar.xz"))


@pytest.fixture(params=RELEASED, ids="format-{}".format)
def number(request):
    return request.param


@pytest.fixture
def stored(number, tmp_path):
    return unpacked(number, tmp_path)


@pytest.mark.warehouse
def test_every_public_table_reads_as_it_was_written(stored, number):
    corpus, expected = stored
    assert all(expected[name]["rows"] for name in ("verdicts", "edu_scores", "ablation_ranks"))
    # That column compares a label with today's identifier.
    assert changed(corpus, without(expected, {"predates_identifier"}), expected) == []
    # No warehouse is stored, since it names its folder. A migration writes one.
    if number == settings.FORMAT:
        assert [fault.kind for fault in corpus.check(repair=True)] == ["warehouse"]
    with duckdb.connect(corpus.folder / "warehouse.duckdb", read_only=True) as client:
        assert (
            table_rows(client, "signals", expected["signals"]["columns"])
            == expected["signals"]["rows"]
        )
    assert corpus.explain("https://shop.example/swh")[0].outcome == "removed"
    assert len(labels.judged(Workspace(corpus.folder))) > 20


def test_it_builds_again_to_the_same_corpus(stored):
    assert_builds_the_same(*stored)


def test_a_mix_of_an_earlier_release_is_replaced(tmp_path):
    corpus, _ = unpacked(2, tmp_path)
    folder = corpus.folder / "mix"
    before = json.loads((folder / "mix.json").read_text())
    assert corpus.mix(1000, languages=["fra"], validation_tokens=0).location == str(folder)
    after = json.loads((folder / "mix.json").read_text())
    assert after["stamp"] != before["stamp"] and list(after["shards"]) == ["train/00000"]
    present = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    assert present == {*after["checksums"], "mix.json"}
