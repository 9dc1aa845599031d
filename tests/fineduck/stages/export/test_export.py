import gzip
import json

import pytest
import yaml

from fineduck import FineduckError
from fineduck.stages.export.destination import MANIFEST
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace
from tests.extract.support import exported, saved
from tests.fineduck.stages.export.support import loaded
from tests.support import cli, error_of, rows


def as_loaded(folder, cache, subsets):
    tables = loaded(cache, *((folder, name) for name in subsets))
    return {name: table.to_pylist() for name, table in zip(subsets, tables, strict=True)}


def rows_of(files, subset):
    return [row for name, found in files.items() if f"/{subset}/train/" in name for row in found]


def test_datasets_loads_both_formats_and_the_removed_subsets(built_copy, tmp_path):
    folder, subsets = built_copy.folder / "corpus", ("fra_Latn", "fra_Latn_removed")
    built_copy.export(settings={"export": {"removed": True, "file_megabytes": 0.002}})
    files = exported(folder)
    expected = {subset: rows_of(files, subset) for subset in subsets}
    everything = [row for name, part in files.items() if "_removed" not in name for row in part]
    assert as_loaded(folder, tmp_path / "cache", [*subsets, "all"]) == expected | {
        "all": everything
    }

    found = [(row["id"], row.get("filter_reason")) for part in expected.values() for row in part]
    query = "select id, filter_reason from verdicts where language = 'fra_Latn'"
    assert set(found) == {row for row in rows(built_copy, query) if row[1] != "blocked_url"}
    assert sum("/fra_Latn/" in name for name in files) > 1
    for found in files.values():
        assert len(found) == 1 or sum(len(row["text"].encode()) for row in found) <= 2000

    built_copy.export(settings={"export": {"file_format": "jsonl"}})
    assert exported(folder) == {}
    for row in (row for part in expected.values() for row in part):
        row["date"] = row["date"].replace("T", " ").rstrip("Z")  # Arrow's JSON reader does this
    assert as_loaded(folder, tmp_path / "cache", subsets) == expected
    with gzip.open(next(folder.glob("data/tha_Thai/train/*.jsonl.gz")), "rt") as file:
        assert json.loads(file.readline())["language_script"] == "Thai"


def test_the_card_tells_how_the_corpus_was_made(built):
    _, header, body = (built.folder / "corpus" / "README.md").read_text().split("---\n", 2)
    kept = rows(built, "select distinct language from verdicts where kept order by 1")
    assert [(config["config_name"],) for config in yaml.safe_load(header)["configs"]] == [
        ("all",),
        *kept,
    ]
    for language, stage, documents in rows(built, "select language, stage, documents from funnel"):
        assert f"| {language} | {stage} | {documents:,} |" in body
    inputs = list(catalog.readable(Workspace(built.folder)))
    assert inputs and all(each.checksum in body for each in inputs)
    assert 'lid = "builtin"' in body and "| language identifier | builtin 1." in body


def test_a_takedown_and_an_emptied_language_leave_no_trace(built_copy, tmp_path):
    folder = built_copy.folder / "corpus"
    (url,), *_ = rows(
        built_copy,
        "select url from documents join verdicts using (doc_key) where kept and verdicts.language = 'fra_Latn'",
    )
    listed = saved(tmp_path / "takedown.txt", url)
    mine = saved(folder / "data" / "tha_Thai" / "train" / "notes.txt", "mine")
    nothing_passes = {"tha_Thai": {"thresholds": {"gopher_short_doc": 1e6}}}
    shards = {
        path: path.stat().st_mtime_ns for path in built_copy.folder.glob("documents/*.parquet")
    }
    settings = {
        "blocklist": [str(listed)],
        "languages": nothing_passes,
        "export": {"removed": True},
    }
    built_copy.export(settings=settings)

    files = exported(folder)
    assert url not in {row["url"] for found in files.values() for row in found}
    assert rows_of(files, "fra_Latn") and rows_of(files, "tha_Thai_removed") and all(files.values())
    assert list(mine.parent.iterdir()) == [mine]
    assert "config_name: tha_Thai\n" not in (folder / "README.md").read_text()
    assert shards == {path: path.stat().st_mtime_ns for path in shards}


def test_a_file_of_the_user_is_never_overwritten(built_copy, tmp_path):
    mine = saved(tmp_path / "out" / "README.md", "mine")
    result = cli("export", "-w", built_copy.folder, "--output", mine.parent)
    assert "README.md is in the way" in error_of(result)
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "mine"


def test_a_deleted_file_is_written_again(built_copy):
    folder = built_copy.folder / "corpus"
    before = exported(folder)
    (folder / next(iter(before))).unlink()
    built_copy.export()
    assert exported(folder) == before


def test_a_destination_that_cannot_be_used_is_refused(built_copy, tmp_path, server):
    saved(tmp_path / "out" / MANIFEST, "{")
    for output, message in [(tmp_path / "out", "is damaged"), (server.url, "cannot be written to")]:
        with pytest.raises(FineduckError, match=message):
            built_copy.export(settings={"export": {"output": str(output)}})
    assert built_copy.export() == str(built_copy.folder / "corpus")
