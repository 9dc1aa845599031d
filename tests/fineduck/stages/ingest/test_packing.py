"""Packed inputs give the rows that a shard for each gives."""

import gzip
import shutil

import pytest

from fineduck import Corpus, FineduckError
from fineduck.sources.preferences import Preferences
from fineduck.stages.ingest import groups
from fineduck.stages.ingest.measure import measure_batch, measuring
from fineduck.store import database
from fineduck.store.shards import catalog, packs
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, SWAHILI, saved, stored
from tests.support import write_jsonl

TEXTS = [text[:200] for text in FRENCH + SWAHILI]


def texts(path, *numbers, **more):
    path.parent.mkdir(exist_ok=True)
    return write_jsonl(path, [{"text": TEXTS[at], **more} for at in numbers])


def contents(corpus):
    workspace = Workspace(corpus.folder)
    shards = Shards(workspace)
    assert shards.is_complete
    tables = ["documents", "skipped_records", "signals", "input_columns", "preferred_documents"]
    with database.connect(workspace) as connection:
        shards.attach(connection)
        Preferences(shards).attach(connection, shards.languages())
        queries = (
            f"select row::varchar from workspace.{name} as row order by 1" for name in tables
        )
        words = "select distinct language, word from workspace.vocabulary order by all"
        return [connection.execute(query).fetchall() for query in [*queries, words]]


def shard_files(corpus):
    return sorted(corpus.folder.glob("documents/*.parquet"))


@pytest.fixture
def packed(tmp_path, monkeypatch):
    monkeypatch.setattr(groups, "FEWEST_PACKED", 2)
    for at, name in enumerate("abc"):
        texts(tmp_path / f"in/{name}.jsonl", at)
    corpus = Corpus(tmp_path / "packed", workers=1)
    corpus.ingest(tmp_path / "in")
    return corpus


def test_packing_changes_no_row_whatever_happens_to_the_inputs(tmp_path, monkeypatch):
    folder, later = tmp_path / "in", tmp_path / "later"
    both = {fewest: Corpus(tmp_path / str(fewest), workers=1) for fewest in (2, 99)}

    # So that a word may be common in one input and not in the pack, which takes several batches.
    monkeypatch.setattr(measure_batch, "RAREST_STORED_SHARE", 0.025)
    monkeypatch.setattr(measuring, "BATCH_BYTES", 700)

    def on_both(step):
        for fewest, corpus in both.items():
            monkeypatch.setattr(groups, "FEWEST_PACKED", fewest)
            step(corpus)
        assert contents(both[2]) == contents(both[99])

    first = texts(folder / "a.jsonl", 0, 1)
    shutil.copy(first, folder / "a2.jsonl")
    saved(folder / "b.jsonl", texts(folder / "b.jsonl", 2).read_text() + "\n{broken\n")
    # The same documents, with another column and without.
    texts(folder / "c.jsonl", 4, 5, score=1)
    texts(folder / "d.jsonl", 4, 5)
    saved(folder / "e.jsonl", "")
    saved(folder / "f.csv", "text\nbonjour tout le monde\n")
    prefer = {"prefer": [str(folder / "f.csv"), str(folder / "a2.jsonl")]}
    on_both(lambda corpus: corpus.ingest(folder, settings=prefer))
    assert [len(shard_files(corpus)) for corpus in both.values()] == [2, 5]

    saved(later / "a.jsonl.gz", gzip.compress(first.read_bytes()))
    changed = texts(folder / "b.jsonl", 3)
    (folder / "f.csv").unlink()
    on_both(lambda corpus: corpus.ingest(later, changed))

    shutil.rmtree(folder)
    on_both(lambda corpus: (corpus.forget(first, folder / "c.jsonl"), corpus.ingest()))
    assert both[2].check() == [] and len(stored(both[2])) == 6


def test_a_forgotten_input_leaves_no_trace_and_the_others_stay(packed, tmp_path):
    shutil.rmtree(tmp_path / "in")
    (old,) = shard_files(packed)
    assert packed.forget(tmp_path / "in/b.jsonl") == 1
    assert stored(packed) == sorted([TEXTS[0], TEXTS[2]])
    assert not list(packed.folder.rglob(f"{old.stem}*"))


def test_a_kill_before_the_pack_is_written_anew_shows_nothing_outdated(packed, tmp_path):
    texts(tmp_path / "in/a.jsonl", 5)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def killed(*_):
            raise KeyboardInterrupt

        patch.setattr(packs, "store", killed)
        packed.ingest(tmp_path / "in")
    assert TEXTS[0] not in stored(packed)
    shutil.rmtree(tmp_path / "in")
    packed.ingest()
    assert stored(packed) == sorted(TEXTS[at] for at in (1, 2, 5))


def test_a_lost_pack_is_read_again_and_a_missing_input_is_named(packed, tmp_path):
    before = contents(packed)
    shard_files(packed)[0].unlink()
    packed.check(repair=True)
    assert contents(packed) == before
    shard_files(packed)[0].unlink()
    (tmp_path / "in/b.jsonl").rename(tmp_path / "copy.jsonl")
    with pytest.raises(FineduckError, match=r"in/b\.jsonl is gone"):
        packed.ingest()
    packed.ingest(tmp_path / "copy.jsonl")
    assert stored(packed) == sorted(TEXTS[:3]) and packed.check() == []


def test_rot_is_not_carried_into_a_new_pack(packed, tmp_path):
    (path,), ledger = shard_files(packed), Workspace(packed.folder).ledger
    record, content = ledger.record_of(path), path.read_bytes()
    path.write_bytes(content[:300] + b"rot" + content[303:])
    untouched = record | {"touched": path.stat().st_ctime_ns}
    ledger._change([ledger.name_of(path)], lambda *_: [untouched])
    packed.forget(tmp_path / "in/b.jsonl")
    packed.ingest()
    assert stored(packed) == sorted([TEXTS[0], TEXTS[2]]) and packed.check() == []


def test_packed_inputs_move_with_their_workspace(packed, tmp_path):
    for name in ("in", "packed"):
        shutil.move(tmp_path / name, tmp_path / "new" / name)
    corpus = Corpus(tmp_path / "new/packed", workers=1)
    corpus.ingest(texts(tmp_path / "new/in/a.jsonl", 5))
    assert stored(corpus) == sorted(TEXTS[at] for at in (1, 2, 5))
    places = {entry.location for entry in catalog.entries(Workspace(corpus.folder)).values()}
    assert places == {str(path) for path in (tmp_path / "new/in").iterdir()}
