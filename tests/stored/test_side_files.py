"""What was made from a user's lists and models outlasts a migration, even if those are gone."""

import json
import shutil

import pytest

from fineduck import FineduckError
from fineduck.base import storage
from fineduck.sources import site_rules
from fineduck.stages.rights import collecting
from fineduck.store import migrations
from fineduck.store.shards import identification, score_files
from fineduck.store.workspace import Workspace
from tests.stored.support import changed, unpacked


def scored_languages(folder, languages):
    workspace = migrations.opened(Workspace(folder))
    found = score_files.batches(workspace, sorted(languages))
    return {language for language, path in found if "edu" in path.parts}


@pytest.mark.parametrize("number", [1, 2])
def test_scores_are_found_without_their_model_and_when_it_is_back(tmp_path, number):
    corpus, expected = unpacked(number, tmp_path)
    languages = {row[1] for row in expected["edu_scores"]["rows"]}
    away = (corpus.folder / "edu/models").rename(tmp_path / "away")
    assert scored_languages(corpus.folder, languages) == languages
    away.rename(corpus.folder / "edu/models")
    assert scored_languages(corpus.folder, languages) == languages


def test_the_scores_of_a_model_that_is_a_folder_are_found(tmp_path):
    corpus, expected = unpacked(2, tmp_path)
    languages = {row[1] for row in expected["edu_scores"]["rows"]}
    (model,) = corpus.folder.glob("edu/models/*")
    weights = model.rename(tmp_path / "weights")
    model.mkdir()
    shutil.move(weights, model)
    assert scored_languages(corpus.folder, languages) == languages
    assert not [fault for fault in corpus.check() if fault.kind == "scores"]


def test_word_lists_and_site_files_outlast_their_sources(tmp_path, capsys):
    corpus, expected = unpacked(2, tmp_path)
    shutil.rmtree(corpus.folder / "robots")
    (corpus.folder / "betting.txt").unlink()
    assert changed(corpus, expected, ["word_list_hits", "opt_outs"]) == []
    with (workspace := Workspace(corpus.folder)).lock():
        collecting.collect(workspace, 1)
    assert "still apply" in capsys.readouterr().err
    kept = [path for path in site_rules.stored_files(workspace) if path.parent.name == "files"]
    assert kept and all(path.exists() for path in kept)


def test_damaged_counts_are_still_a_fault_after_they_move(tmp_path):
    corpus, _ = unpacked(2, tmp_path)
    path = min(corpus.folder.glob("signals/word_lists/*/*"))
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(FineduckError, match=f"{path.name} is missing"):
        corpus.arrow("from word_list_hits")


def test_an_identifier_is_known_without_its_file(tmp_path):
    model = str(tmp_path / "gone.bin")
    (tmp_path / "fineduck.toml").write_text(f"format = 2\nlid = {json.dumps(model)}\n")
    known = {"file": model, "stamp": "", "checksum": "0123"}
    storage.write_json(tmp_path / ".state/identifier.json", known)
    assert identification.version_of(migrations.opened(Workspace(tmp_path))) == "fastText 0123"
