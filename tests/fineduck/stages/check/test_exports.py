import itertools
import shutil

import pyarrow.parquet as pq
import pytest

from fineduck import Corpus, FineduckError
from fineduck.stages.export.card import edits
from fineduck.stages.export.destination import Destination
from fineduck.store.outputs.folder import INCOMPLETE
from tests.extract.support import FRENCH, exported, saved
from tests.fineduck.stages.check.damaging import state
from tests.support import cli, error_of, write_jsonl

FEWER = {
    "thresholds": {"gopher_short_doc": 1000},
    "languages": {"fra_Latn": {"thresholds": {"gopher_short_doc": 9}}},
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_another_workspaces_export_is_refused_by_name_until_it_is_taken_over(copy, tmp_path):
    output = ("--output", tmp_path / "out", "--workers", 1)
    cli("export", "-w", copy.folder, *output)
    before, path = (
        contents(tmp_path / "out"),
        write_jsonl(tmp_path / "a.jsonl", [{"text": FRENCH[0]}]),
    )
    other = ("run", path, "-w", tmp_path / "other", *output)
    assert f"another workspace, {copy.folder}." in error_of(cli(*other))
    assert contents(tmp_path / "out") == before

    assert cli(*other, "--take-over").exit_code == 0
    assert [len(rows) for rows in exported(tmp_path / "out").values()] == [1]
    assert f"another workspace, {tmp_path / 'other'}." in error_of(cli("export", "-w", copy.folder))


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_workspace_is_told_how_to_go_on(copy, tmp_path, move):
    copy.export(settings={"export": {"output": str(tmp_path / "out")}})
    before, moved = (
        exported(tmp_path / "out"),
        Corpus(move(copy.folder, tmp_path / "moved"), workers=1),
    )
    with pytest.raises(FineduckError, match=r"was moved or copied.*--take-over"):
        moved.export()
    moved.export(take_over=True)
    moved.export()
    assert exported(tmp_path / "out") == before


def test_a_lost_manifest_does_not_open_the_way_for_another_workspace(copy, tmp_path):
    (copy.folder / "corpus/.fineduck-export.json").unlink()
    before, path = (
        contents(copy.folder / "corpus"),
        write_jsonl(tmp_path / "a.jsonl", [{"text": FRENCH[0]}]),
    )
    with pytest.raises(FineduckError, match="is in the way"):
        Corpus(tmp_path / "other", workers=1).run(
            path, settings={"export": {"output": str(copy.folder / "corpus")}}
        )
    assert contents(copy.folder / "corpus") == before


def test_edits_to_the_card_outlast_changes_of_the_corpus(copy):
    card = copy.folder / "corpus/README.md"
    text = (
        card.read_text()
        .replace("---\n", "---\nlicense: odc-by\n", 1)
        .replace("# Web corpus", "# Le nôtre")
    )
    saved(
        card, (text[: text.index("## Inputs")] + "## Citation\n\nCite us.\n").replace("\n", "\r\n")
    )
    assert copy.check() == []
    for settings in ({}, FEWER):
        copy.export(settings=settings)
        text = card.read_text()
        assert (
            all(edit in text for edit in ("license: odc-by", "# Le nôtre", "Cite us."))
            and "## Inputs" not in text
        )
    assert "config_name: fra_Latn" in text and "config_name: swh_Latn" not in text


def test_an_edit_that_the_export_would_undo_stops_it_before_anything_changes(copy):
    card = copy.folder / "corpus/README.md"
    saved(card, card.read_text().replace("| swh_Latn | Swahili", "| swh_Latn | Kiswahili"))
    before = contents(copy.folder / "corpus")
    with pytest.raises(FineduckError, match=r"README.md has been edited where .*Move it"):
        copy.export(settings=FEWER)
    assert contents(copy.folder / "corpus") == before


def test_a_new_row_stays_with_its_table_above_the_users_text():
    assert (
        edits.merged("a\nrow 1\n", "a\nrow 1\n\nMine\n", "a\nrow 1\nrow 2\n")
        == "a\nrow 1\nrow 2\n\nMine\n"
    )


@pytest.mark.parametrize("name", ["data/fra_Latn/train/000_00000.parquet", "configs/fra_Latn.yml"])
def test_a_file_that_the_user_has_rewritten_is_not_written_over(copy, name):
    path = copy.folder / "corpus" / name
    if name.endswith("yml"):
        saved(path, path.read_text().replace("0", "1"))
    else:
        pq.write_table(pq.read_table(path)[:1], path)
    mine = path.read_bytes()
    for command in (["export"], ["check", "--repair"]):
        assert f"{name} is not the file that fineduck wrote" in error_of(
            cli(*command, "-w", copy.folder)
        )
    assert path.read_bytes() == mine


def test_an_interrupted_export_is_the_old_one_or_marked_and_never_mixed(
    copy, project, tmp_path, monkeypatch, full_size
):
    old, small = (
        exported(copy.folder / "corpus"),
        {"export": {"file_megabytes": 0.001, "configs": False}},
    )
    copy.build(settings=small)

    def stopping(method, steps, after):
        def stop_or_go(*arguments):
            if next(steps) == after:
                raise KeyboardInterrupt
            method(*arguments)

        return stop_or_go

    whole = Corpus(shutil.copytree(copy.folder, tmp_path / "whole"), workers=1)
    whole.export()
    new = exported(whole.folder / "corpus")
    for after in itertools.count(0, 1 if full_size else 4):
        corpus, steps = (
            Corpus(shutil.copytree(copy.folder, tmp_path / str(after)), workers=1),
            itertools.count(),
        )
        with monkeypatch.context() as patch:
            for name in ("_put", "_remove"):
                patch.setattr(Destination, name, stopping(getattr(Destination, name), steps, after))
            if cli("export", "-w", corpus.folder, "--workers", 1).exit_code == 0:
                break
        found = exported(corpus.folder / "corpus")
        assert found in (old, new) or (corpus.folder / "corpus" / INCOMPLETE).exists()
        assert any(
            all(each.get(name) == rows for name, rows in found.items()) for each in (old, new)
        )
        corpus.export(["fr"] if after else [])
        assert state(corpus.folder) == state(whole.folder) and corpus.check() == []
        assert not (corpus.folder / "corpus" / INCOMPLETE).exists()
    assert after > 10
