import os
import shutil

import pytest

from fineduck import Corpus, FineduckError
from fineduck.stages.ingest import batches
from fineduck.store.shards import catalog, shard_files
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, SWAHILI, members, saved, stored
from tests.support import cli, cli_process, error_of, rows, write_jsonl


def texts(path, values):
    return write_jsonl(path, [{"text": text} for text in values])


def files_of(corpus):
    paths = (path for path in corpus.folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if path.name != "lock"}


def test_the_same_content_counts_once_under_any_name(corpus, tmp_path):
    first = texts(tmp_path / "a.jsonl", FRENCH)
    corpus.ingest(first, first, shutil.copy(first, tmp_path / "b.jsonl"))
    keys = stored(corpus, "doc_key")
    corpus.ingest(shutil.copy(first, tmp_path / "c.jsonl"))
    corpus.forget(first)
    assert (len(keys), stored(corpus, "doc_key")) == (4, keys)


def test_a_changed_input_is_redone_and_an_unchanged_one_is_not(corpus, tmp_path):
    path = texts(tmp_path / "a.jsonl", ["one two"])
    corpus.ingest(path)
    assert "Reading" not in cli("ingest", path).stderr
    before = path.stat()
    os.utime(texts(path, ["one six"]), ns=(before.st_atime_ns, before.st_mtime_ns))
    corpus.ingest(path)
    assert stored(corpus) == ["one six"]
    assert len(list((corpus.folder / "documents").glob("*.parquet"))) == 1


def test_ids_may_be_missing_or_repeated(corpus, tmp_path):
    corpus.ingest(write_jsonl(tmp_path / "a.jsonl", [{"text": "a"}, *[{"text": "b", "id": 1}] * 2]))
    found = rows(corpus, "select id, doc_key::varchar from workspace.documents order by text")
    assert [each for each, _ in found] == [found[0][1], "1", "1"]
    assert len({key for _, key in found}) == 3


def test_an_interrupted_input_goes_on_at_its_next_shard(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "SHARD_RECORDS", 2)
    path, write, written = texts(tmp_path / "a.jsonl", FRENCH + SWAHILI), shard_files.write, []

    def interrupted(workspace, table, target, *rest, **options):
        written.append(target)
        if len(written) == 5:
            raise KeyboardInterrupt
        write(workspace, table, target, *rest, **options)

    monkeypatch.setattr(shard_files, "write", interrupted)
    assert cli("ingest", path).exit_code == 130
    assert stored(corpus) == []
    corpus.ingest(path)
    assert stored(corpus) == sorted(FRENCH + SWAHILI)
    assert not set(written[:4]) & set(written[5:])


def test_only_language_discards_and_a_change_reads_again(corpus, tmp_path):
    path = saved(tmp_path / "a.warc.gz", b"".join(members(FRENCH + SWAHILI)))
    cli("ingest", path, "--only-language", "sw")
    assert stored(corpus) == sorted(SWAHILI)
    assert rows(
        corpus, "select count(*) from skipped_records where reason like 'other_language%'"
    ) == [(4,)]
    cli("ingest", "--only-language", "fr")
    assert stored(corpus) == sorted(FRENCH)
    path.unlink()
    assert "it is gone" in error_of(cli("ingest", "--only-language", "all"))
    assert stored(corpus) == sorted(FRENCH)


def test_column_names_are_remembered_and_do_not_break_other_inputs(corpus, tmp_path):
    cli(
        "ingest",
        write_jsonl(tmp_path / "a.jsonl", [{"body": "a", "text": "x"}]),
        "--text-column",
        "body",
    )
    cli(
        "ingest",
        write_jsonl(tmp_path / "b.jsonl", [{"body": "b"}]),
        texts(tmp_path / "c.jsonl", "c"),
    )
    assert stored(corpus) == ["a", "b", "c"]


def test_a_cut_file_an_empty_one_and_an_unread_date_are_named(corpus, tmp_path):
    cut = saved(tmp_path / "cut.warc.gz", b"".join(members(FRENCH))[:-200])
    dated = write_jsonl(tmp_path / "dated.jsonl", [{"text": "a", "date": "soon"}])
    result = cli("ingest", cut, dated, saved(tmp_path / "empty.jsonl", ""))
    assert "cut.warc.gz has 1 record that cannot be read" in result.stderr
    assert "empty.jsonl holds no pages or rows" in result.stderr
    assert "'soon' at line 1" in result.stderr
    assert stored(corpus) == sorted([*FRENCH[:3], "a"])
    skipped = rows(corpus, "select file_path, position, url, reason from skipped_records")
    assert skipped == [(str(cut), 4, "https://example.org/3", "truncated")]


def test_a_file_of_a_folder_that_is_one_input_is_dropped_as_forget_says(corpus, tmp_path):
    first, _ = (saved(tmp_path / f"texts/{at}.txt", FRENCH[at]) for at in range(2))
    corpus.ingest(first.parent)
    assert "Remove it from there" in error_of(cli("forget", first, "-w", corpus.folder))
    first.unlink()
    corpus.ingest(first.parent)
    assert stored(corpus) == [FRENCH[1]]


BAD_COMMANDS = {
    "ingest missing.warc.gz": "missing.warc.gz does not exist",
    "ingest *.nothing": "matches no file",
    "ingest new.jsonl notes.doc": "no known format",
    "ingest nowhere://bucket/a.jsonl": "nowhere://bucket/a.jsonl",
    "ingest new.jsonl --text-column body": "no column 'body'",
    "ingest new.jsonl --only-language Klingonese": "unknown language 'Klingonese'",
    "ingest new.jsonl --lid input": "needs a language for each document",
    "ingest new.jsonl --lid notes.doc": "notes.doc",
    "ingest new.jsonl --blocklist missing.txt": "missing.txt does not exist",
    "ingest new.jsonl --memory-limit lots": "is no size",
    "run new.jsonl --language Frensh": "Did you mean 'French'",
    "run new.jsonl --output notes.doc": "notes.doc is a file",
    "build --language Thai": "no documents in tha_Thai",
    "export --output notes.doc": "notes.doc is a file",
    "forget new.jsonl": "no input of this workspace",
}


@pytest.mark.parametrize("command", BAD_COMMANDS)
def test_bad_input_gets_one_line_and_changes_nothing(corpus, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    corpus.ingest(texts(tmp_path / "old.jsonl", FRENCH[:1]))
    texts(tmp_path / "new.jsonl", SWAHILI)
    saved(tmp_path / "notes.doc", "a letter")
    before = files_of(corpus)
    assert BAD_COMMANDS[command] in error_of(cli(*command.split()))
    assert files_of(corpus) == before


def test_an_unreachable_model_gets_one_line_and_changes_nothing(corpus, tmp_path, server):
    corpus.ingest(texts(tmp_path / "a.jsonl", FRENCH[:1]))
    before = files_of(corpus)
    hub = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hub")}
    result = cli_process("ingest", "--lid", "glotlid", env=os.environ | hub)
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: cannot get cis-lmu/glotlid") and server.requests
    assert files_of(corpus) == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("format = 99\nnovel = 1", "workspace format 99"),
        ("extracter = 'x'", "Did you mean 'extractor'"),
    ],
)
@pytest.mark.parametrize("command", [["ingest"], ["build"], ["sql", "select 1"]])
def test_a_newer_format_or_unknown_setting_is_refused_untouched(corpus, settings, message, command):
    saved(corpus.folder / "fineduck.toml", settings)
    saved(corpus.folder / ".state" / "scratch" / "theirs", "")
    before = files_of(corpus)
    assert message in error_of(cli(*command))
    assert files_of(corpus) == before


def test_a_second_writer_is_refused_and_a_reader_is_not(corpus, tmp_path):
    corpus.ingest(path := texts(tmp_path / "a.jsonl", FRENCH))
    workspace = Workspace(corpus.folder)
    with workspace.lock():
        second = cli_process("ingest", path)
        assert second.returncode == 1 and "another command is writing" in second.stderr
        assert workspace.scratch.exists() and stored(corpus) == sorted(FRENCH)
    assert len(catalog.entries(workspace)) == 1


def test_a_folder_of_the_user_is_not_taken_for_a_workspace(tmp_path):
    saved(tmp_path / "documents" / "thesis.txt", "mine")
    with pytest.raises(FineduckError, match="is no workspace, yet has a folder 'documents'"):
        Corpus(tmp_path).ingest(tmp_path / "documents")
