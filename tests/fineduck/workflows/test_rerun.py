"""A run with nothing to do verifies every file, writes none, and loads no large library."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from fineduck.base import storage
from fineduck.store.queries import warehouse
from fineduck.store.workspace import Workspace
from tests.support import articles, cli, error_of, write_jsonl

pytestmark = pytest.mark.warehouse
HEAVY = {"dbt", "numba", "pandas", "polars", "scipy", "spacy", "sqlglot", "torch", "trafilatura"}


@pytest.fixture
def done(tmp_path):
    """A workspace after its first run, and the arguments of that run."""
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in articles("fra_Latn")])
    arguments = ["run", source, "-w", tmp_path / "workspace"]
    assert cli(*arguments).exit_code == 0
    return Workspace(tmp_path / "workspace"), arguments


def times(workspace):
    files = (path for path in workspace.folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path: path.stat().st_ctime_ns for path in files}


def test_a_rerun_and_a_query_write_nothing_and_load_no_large_library(done):
    workspace, arguments = done
    before = times(workspace)
    for command in (["sql", "from funnel limit 1", "-w", workspace.folder], arguments):
        code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        code += "from fineduck.cli import main; main()"
        output = subprocess.check_output([sys.executable, "-c", code, *command], text=True)
        assert "fra_Latn" in output
        assert not HEAVY.intersection(output.split())
    assert times(workspace) == before


def test_a_rerun_waits_for_no_writer_and_reads_every_file(done, monkeypatch):
    workspace, arguments = done
    with Workspace(workspace.folder).lock():
        assert "another command is writing" in error_of(cli(*arguments))
    # A failing disk changes a file and none of its times.
    read, checksum = [], storage.checksum
    monkeypatch.setattr(storage, "checksum", lambda path: read.append(Path(path)) or checksum(path))
    assert cli(*arguments).exit_code == 0
    stored = {*workspace.documents.glob("*.parquet"), *workspace.signals.glob("*.parquet")}
    assert len(stored) > 1 and stored <= set(read)


def test_the_warehouse_is_made_again_only_when_it_must_be(done):
    workspace, seen = done[0], []
    for change in (Path.exists, Path.exists, Path.unlink):
        change(workspace.warehouse)
        warehouse.refresh(workspace)
        seen.append(workspace.warehouse.stat().st_ctime_ns)
    assert seen[0] == seen[1] != seen[2]


def test_a_changed_word_list_warns_each_query_and_damage_stops_it(done, tmp_path):
    workspace, words = done[0], tmp_path / "words.txt"
    words.write_text("chat\n")
    assert cli("build", "--word-list", f"cats={words}", "-w", workspace.folder).exit_code == 0
    words.write_text("rat\n\n")
    query = ["sql", "from funnel", "-w", workspace.folder]
    assert "older than the inputs and settings" in cli(*query).stderr
    os.truncate(workspace.tables / "funnel" / "fra_Latn.parquet", 10)
    assert "has 10 bytes" in error_of(cli(*query))
