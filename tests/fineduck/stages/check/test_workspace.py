import shutil

import duckdb
import pytest

from fineduck import Corpus, FineduckError
from fineduck.stages.ingest import batches
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, SWAHILI, exported, saved, stored
from tests.fineduck.stages.check.damaging import state
from tests.support import cli, error_of, rows, write_jsonl


def texts(path, chosen):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_jsonl(path, [{"text": text} for text in chosen])


@pytest.fixture
def small(tmp_path):
    """A project's folder, with an input and a workspace."""
    corpus = Corpus(tmp_path / "project/workspace", workers=1)
    corpus.ingest(texts(tmp_path / "project/in.jsonl", FRENCH))
    return corpus


def test_a_lost_table_is_built_again_whichever_language_is_exported(copy, project):
    (copy.folder / "tables/verdicts/fra_Latn.parquet").unlink()
    assert len(copy.arrow("from documents")) == 9
    with pytest.raises(
        FineduckError, match=r"verdicts/fra_Latn.parquet is missing. Run `fineduck build`"
    ):
        copy.arrow("from verdicts")
    copy.export(["sw"])
    assert state(copy.folder) == state(project / "workspace") and copy.check() == []


def test_rot_that_leaves_no_trace_in_the_files_times_is_never_exported(copy, project):
    copy.build()
    ledger = Workspace(copy.folder).ledger
    path = max(copy.folder.glob("documents/*.parquet"), key=lambda each: each.stat().st_size)
    record, content = ledger.record_of(path), path.read_bytes()
    path.write_bytes(content[:300] + b"rot" + content[303:])
    ledger._change(
        [ledger.name_of(path)], lambda *_: [record | {"touched": path.stat().st_ctime_ns}]
    )
    assert copy.build() == []
    assert [(fault.path, fault.problem) for fault in copy.check()] == [
        (str(path), "has been altered")
    ]
    copy.export()
    assert path.read_bytes() == content and state(copy.folder) == state(project / "workspace")


def test_only_the_lost_shard_is_extracted_again(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "SHARD_RECORDS", 2)
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(texts(tmp_path / "in.jsonl", FRENCH + SWAHILI))
    lost, *others = corpus.folder.glob("documents/*.parquet")
    times = [path.stat().st_mtime_ns for path in others]
    lost.unlink()
    corpus.ingest()
    assert stored(corpus) == sorted(FRENCH + SWAHILI)
    assert [path.stat().st_mtime_ns for path in others] == times


@pytest.mark.parametrize("remedy", ["a copy", "the new version", "forget"])
def test_lost_documents_name_their_input_and_each_remedy_works(small, tmp_path, remedy):
    source, (shard,) = tmp_path / "project/in.jsonl", small.folder.glob("documents/*.parquet")
    shard.write_bytes(shard.read_bytes()[:99])
    texts(source, SWAHILI) if remedy == "the new version" else source.rename(
        tmp_path / "copy.jsonl"
    )
    for command in (["build"], ["ingest"], ["export"], ["check", "--repair"]):
        error = error_of(cli(*command, "-w", small.folder, "--workers", 1))
        assert f"{shard} has 99 bytes" in error and f"its input {source}" in error
    with pytest.raises(FineduckError, match=shard.stem):
        stored(small)
    if remedy == "forget":
        small.forget(source)
    else:
        small.ingest(tmp_path / "copy.jsonl" if remedy == "a copy" else source)
    assert stored(small) == sorted(
        {"a copy": FRENCH, "the new version": SWAHILI, "forget": []}[remedy]
    )
    assert small.check() == []


@pytest.mark.parametrize("name", ["in.jsonl", "workspace/inside.jsonl", "texts"])
@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_an_input_that_moved_with_its_workspace_is_replaced(tmp_path, move, name):
    def write(folder, chosen):
        if name != "texts":
            return texts(folder / name, chosen)
        shutil.rmtree(folder / name, ignore_errors=True)
        for text in chosen:
            saved(folder / name / f"{len(text)}.txt", text)
        return folder / name

    Corpus(tmp_path / "old/workspace", workers=1).ingest(write(tmp_path / "old", FRENCH))
    move(tmp_path / "old", tmp_path / "new")
    corpus, edited = Corpus(tmp_path / "new/workspace", workers=1), [*FRENCH[1:], SWAHILI[0]]
    corpus.ingest(write(tmp_path / "new", edited))
    assert stored(corpus) == sorted(edited)


def test_another_file_in_the_same_place_is_a_new_input(small, tmp_path, capsys):
    other = texts(tmp_path / "other/in.jsonl", SWAHILI)
    corpus = Corpus(shutil.move(small.folder, tmp_path / "other/workspace"), workers=1)
    corpus.ingest(other)
    assert stored(corpus) == sorted(FRENCH + SWAHILI)
    assert "counts as a new input" in capsys.readouterr().err


@pytest.mark.warehouse
def test_nothing_that_the_user_wrote_is_lost(copy, project):
    shard = next(copy.folder.glob("documents/*.parquet"))
    verdicts = copy.folder / "tables/verdicts/fra_Latn.parquet"
    mine = [shutil.copy(path, path.with_stem(f"{path.stem} copy")) for path in (shard, verdicts)]
    mine.append(saved(copy.folder / "documents/inputs/notes.json", "{"))
    saved(copy.folder / "report.html", (copy.folder / "report.html").read_text() + "<p>Mine</p>")
    with duckdb.connect(copy.folder / "warehouse.duckdb") as client:
        client.execute("create table mine as select 7")
    copy.run(settings={"thresholds": {"gopher_short_doc": 49}})
    assert all(path.exists() for path in mine)
    assert (copy.folder / "report-edited-1.html").read_text().endswith("<p>Mine</p>")
    with duckdb.connect(copy.folder / "warehouse-edited-1.duckdb") as client:
        assert client.execute("from mine").fetchall() == [(7,)]
    assert exported(copy.folder / "corpus") == exported(project / "workspace/corpus")


@pytest.mark.parametrize(
    "folder", ["signals", "tables", "ledger", ".state", "documents", "corpus/data"]
)
def test_a_whole_folder_may_be_lost(copy, project, folder):
    shutil.rmtree(copy.folder / folder)
    copy.export()
    assert state(copy.folder) == state(project / "workspace") and copy.check() == []


def test_control_characters_reach_no_terminal_and_no_card(tmp_path):
    name, workspace = "a\x1b[2J\x9b\x07", ("-w", tmp_path / "workspace")
    rows_ = [
        {
            "text": f"{FRENCH[0]}\n{name}",
            "id": name,
            "url": f"http://a.example/{name}",
            "date": name,
        }
    ]
    path = write_jsonl(tmp_path / f"{name}.jsonl", rows_)
    saved(path, path.read_text() + "{")
    commands = [
        ("run", path, "--workers", 1, "--output", tmp_path / name),
        ("ingest", tmp_path / f"no {name}"),
        ("inputs",),
        ("explain", name),
        ("explain", name, "--format", "json"),
        ("sql", "from documents"),
        ("sql", "from documents", "--format", "json"),
    ]
    # Colour is asked for, or click would strip some of them on its own.
    outputs = [cli(*command, *workspace, color=True).output for command in commands]
    for text in [*outputs, (tmp_path / name / "README.md").read_text()]:
        assert not {"\x1b", "\x9b", "\x07"} & set(text) and (
            "x1b[2J" in text or "u001b" in text or "x1b\\[" in text
        )
    assert rows(Corpus(tmp_path / "workspace"), "select id from documents") == [(name,)]


def test_settings_that_end_early_between_two_lines_are_pointed_out(copy, capsys):
    path = copy.folder / "fineduck.toml"
    saved(path, path.read_text().partition("blocklist =")[0])
    copy.ingest()
    assert "has lost its last lines, which said: blocklist =" in capsys.readouterr().err


@pytest.mark.parametrize("remedy", ["ingest", "forget"])
def test_an_input_whose_record_is_lost_with_the_ledger_is_named(copy, project, remedy):
    source = project / "inputs/b.jsonl"
    shutil.rmtree(copy.folder / "ledger")
    next(
        path for path in copy.folder.glob("documents/inputs/*") if "b.jsonl" in path.read_text()
    ).unlink()
    for command in (
        ["check"],
        ["export"],
        ["sql", "from documents"],
        ["check", "--repair"],
        ["export"],
    ):
        result = cli(*command, "-w", copy.folder)
        assert result.exit_code and f"holds documents of {source}" in result.output, command
    getattr(copy, remedy)(source)
    copy.export()
    assert copy.check() == [] and len(stored(copy)) == (9 if remedy == "ingest" else 4 + 1)
    assert (exported(copy.folder / "corpus") == exported(project / "workspace/corpus")) == (
        remedy == "ingest"
    )


def test_a_file_of_the_users_that_is_named_like_a_table_is_neither_read_nor_deleted(copy):
    folder = copy.folder / "tables/verdicts"
    before = rows(copy, "select count(*) from verdicts")
    shutil.copy(folder / "fra_Latn.parquet", folder / "deu_Latn.parquet")
    error = error_of(cli("sql", "-w", copy.folder, "from verdicts"))
    assert "deu_Latn.parquet was not written by fineduck" in error
    copy.build()
    assert (folder / "deu_Latn-edited-1.parquet").exists() and copy.check() == []
    assert rows(copy, "select count(*) from verdicts") == before


def test_a_file_among_those_of_the_corpus_is_pointed_out(copy, capsys):
    shutil.copy(path := next(copy.folder.glob("corpus/data/*/*/*")), path.with_stem("mine"))
    assert copy.check() == [] and "mine.parquet, but a reader" in capsys.readouterr().err


def test_a_kill_just_after_an_input_was_finished_leaves_no_partly_read_one(small, capsys):
    workspace = Workspace(small.folder)
    catalog.save_unfinished(workspace, *catalog.entries(workspace).values())
    small.build()
    assert "partly read" not in capsys.readouterr().err
