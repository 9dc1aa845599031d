"""A migration that is stopped anywhere loses nothing, and the next command goes on."""

import itertools
import os
import shutil
import tomllib

import duckdb
import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.base import storage
from fineduck.config.settings import FORMAT
from fineduck.store import database, migrations
from fineduck.store.shards import catalog, score_files
from fineduck.store.workspace import Workspace
from tests.stored.support import as_rebuilt, changed, unpacked
from tests.support import articles, write_jsonl


def stopping(rename, after):
    renames = itertools.count()

    def stop_or_rename(*paths):
        if next(renames) >= after:
            raise KeyboardInterrupt
        return rename(*paths)

    return stop_or_rename


def test_it_is_stopped_at_one_file_after_another_and_goes_on(tmp_path, monkeypatch):
    corpus, expected = unpacked(1, tmp_path)
    for stops in itertools.count():
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", stopping(os.replace, stops))
            try:
                migrations.opened(Workspace(corpus.folder))
                break
            except KeyboardInterrupt:
                settings = tomllib.loads((corpus.folder / "fineduck.toml").read_text())
        # The release must refuse a workspace from the moment that a file of it has changed.
        assert settings["format"] == FORMAT or stops < 2
    assert stops > 5
    assert changed(corpus, expected, ["signals", "edu_scores"]) == []
    workspace = Workspace(corpus.folder)
    stored = score_files.query(workspace, {row[1] for row in expected["edu_scores"]["rows"]})
    assert len(corpus.arrow(stored)) == len(expected["edu_scores"]["rows"])
    assert not (corpus.folder / migrations.MARK).exists()


def test_a_text_that_was_scored_both_edited_and_not_keeps_one_score(tmp_path):
    corpus, _ = unpacked(1, tmp_path)
    (edited,) = corpus.folder.glob("signals/edu/eng_Latn/*")
    scored = pq.read_table(edited)
    checksum = scored["model"][0].as_py().rpartition("@")[2]
    shutil.copytree(edited, edited.with_name(storage.fingerprint(checksum, False)))
    stored = score_files.query(migrations.opened(Workspace(corpus.folder)), ["eng_Latn"])
    held = (
        f"select doc_key from ({stored}) as stored semi join stg_texts using (doc_key, text_hash)"
    )
    assert len(corpus.arrow(held)) == len(scored) > 1


def test_a_workspace_that_cannot_be_written_says_what_to_do(tmp_path, monkeypatch):
    corpus, _ = unpacked(1, tmp_path)
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(FineduckError, match="Open a copy of it"):
        corpus.arrow("select 1")


@pytest.mark.parametrize(
    "pattern",
    [
        "signals/*.parquet",
        "signals/words/*",
        "signals/edu/*/*/*",
        "tables/edu_scores/[a-z]*",
    ],
)
def test_a_damaged_file_does_not_stop_it_and_is_made_again(tmp_path, pattern):
    corpus, expected = unpacked(1, tmp_path)
    path = max(corpus.folder.glob(pattern), key=lambda each: each.stat().st_size)
    path.write_bytes(path.read_bytes()[:500])
    if pattern == "signals/*.parquet":
        with pytest.raises(FineduckError, match=f"{path.name} is missing"):
            corpus.arrow("from documents")
    corpus.edu_score()
    assert changed(corpus, as_rebuilt(expected), ["documents", "verdicts", "edu_scores"]) == []


def test_documents_whose_record_is_lost_are_kept_and_name_their_input(tmp_path):
    corpus, expected = unpacked(1, tmp_path)
    path = next(
        each for each in corpus.folder.glob("documents/inputs/*") if '"crawl"' in each.read_text()
    )
    whole = migrations.opened(Workspace(unpacked(1, tmp_path / "whole")[0].folder))
    record = (whole.documents / "inputs" / path.name).read_bytes()
    path.unlink()
    for _ in range(2):
        with pytest.raises(FineduckError, match="whose record in documents/inputs is lost"):
            corpus.export()
    path.write_bytes(record)
    corpus.build()
    assert changed(corpus, as_rebuilt(expected), ["documents"]) == []


def test_its_inputs_are_placed_from_where_the_workspace_was(tmp_path):
    corpus, _ = unpacked(1, tmp_path / "it's old")
    signals = database.files_query(list(corpus.folder.glob("signals/*.parquet")), {})
    with duckdb.connect(corpus.folder / "warehouse.duckdb") as client:
        client.execute(f"create schema workspace; create view workspace.signals as {signals}")
    moved = migrations.opened(Workspace(corpus.folder.rename(tmp_path / "moved")))
    places = {entry.location: entry.relative for entry in catalog.entries(moved).values()}
    assert places and places == {each: os.path.relpath(each, corpus.folder) for each in places}


@pytest.mark.parametrize("is_ours", [True, False])
def test_an_export_that_names_no_workspace_is_known_by_its_inputs(tmp_path, is_ours):
    corpus, _ = unpacked(1, tmp_path)
    output = {"export": {"output": str(shutil.move(corpus.folder / "corpus", tmp_path / "out"))}}
    if is_ours:
        corpus.export(settings=output, score_missing=True)
        assert corpus.check() == []
    else:
        path = write_jsonl(tmp_path / "a.jsonl", [{"text": "a"}])
        with pytest.raises(FineduckError, match="the export of another workspace"):
            Corpus(tmp_path / "other", workers=1).run(path, settings=output)


def test_it_moves_from_py3langid_to_the_built_in_identifier_without_its_inputs(tmp_path, capsys):
    corpus, expected = unpacked(1, tmp_path)
    assert changed(corpus, expected, ["documents", "verdicts"]) == []
    corpus.build()
    said = capsys.readouterr().err
    assert said.count("py3langid has been removed") == 1 and "Language ID: builtin" in said
    assert changed(corpus, expected, ["documents"]) == ["documents"]
    assert changed(corpus, as_rebuilt(expected), ["documents"]) == []


def test_a_workspace_that_chose_py3langid_moves_too(tmp_path):
    (tmp_path / "fineduck.toml").write_text('format = 2\nlid = "py3langid"\n')
    assert migrations.opened(Workspace(tmp_path)).settings.lid == "builtin"


def test_settings_with_nothing_ingested_get_the_new_identifier(tmp_path):
    (tmp_path / "fineduck.toml").write_text('extractor = "resiliparse"\n')
    assert migrations.opened(Workspace(tmp_path)).settings.lid == "builtin"


def test_values_frozen_under_the_old_builtin_were_py3langids(tmp_path, capsys):
    (tmp_path / "frozen.toml").write_text('format = 1\n[languages.fra_Latn]\nlid = "builtin"\n')
    corpus = Corpus(tmp_path / "workspace", workers=1)
    crawl = write_jsonl(tmp_path / "a.jsonl", [{"text": articles("fra_Latn")[0]}])
    corpus.ingest(crawl, settings={"frozen": tmp_path / "frozen.toml"})
    corpus.build()
    assert "frozen under lid py3langid, not builtin" in capsys.readouterr().err
