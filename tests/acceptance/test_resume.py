"""However a run is stopped or ordered, it ends with the rows of a clean one."""

import multiprocessing
import os
import random
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from fineduck import Corpus
from fineduck.stages.ingest import extraction
from fineduck.stages.ingest.extract_batch import extract_batch
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, exported, members, saved, stored
from tests.support import articles, cli_process, rows, write_jsonl

pytestmark = pytest.mark.starts_first

# Runs a command, and sends it a signal just before its Nth change to the workspace.
STOPPED = """
import atexit, os, sys
from fineduck.cli import main

folder, moment, signal, *arguments = sys.argv[1:]
changes = 0

def watch(event, details):
    global changes
    is_write = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if is_write or event in {"os.rename", "os.remove", "os.mkdir", "os.rmdir"}:
        if str(details[0]).startswith(folder):
            changes += 1
            if changes == int(moment):
                os.kill(os.getpid(), int(signal))

sys.addaudithook(watch)
atexit.register(lambda: print(changes))
main([*arguments, "-w", folder, "--workers", "1"])
"""
STEPS = ("ingest", "build", "export")
TABLES = ("documents", "signals", "verdicts", "skipped_records", "thresholds", "funnel")


def arguments_of(step, inputs):
    return [step, *{"ingest": inputs, "build": [], "export": ["--removed"]}[step]]


def stopped(folder, arguments, moment=0, by=signal.SIGKILL):
    command = [sys.executable, "-c", STOPPED, *map(str, [folder, moment, int(by), *arguments])]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def clean(once):
    """The inputs, the workspace before each step and at the end, and each step's count of changes."""

    def fill(folder):
        for language in ("fra_Latn", "swh_Latn", "eng_Latn"):
            pages = members(articles(language) + FRENCH[:2], f"{language[:3]}.example")
            saved(folder / "inputs" / f"{language}.warc.gz", b"".join(pages)[:-100])
        write_jsonl(folder / "inputs" / "rows.jsonl", [{"text": text} for text in [*FRENCH, None]])
        (end := folder / "end").mkdir()
        for step in STEPS:
            if step == "export":  # so that there is an older export to replace
                Corpus(end, workers=1).export(settings={"export": {"file_megabytes": 0.002}})
            shutil.copytree(end, folder / step)
            result = stopped(end, arguments_of(step, [folder / "inputs"]))
            assert result.returncode == 0, result.stderr
            saved(folder / f"{step}.changes", result.stdout.split()[-1])

    return once("resume", fill)


def contents(folder):
    corpus = Corpus(folder)
    tables = {name: rows(corpus, f"from {name} order by all") for name in TABLES}
    others = sorted(
        str(path.relative_to(folder))
        for top in ("documents", "signals", "corpus")
        for path in (folder / top).rglob("*")
        if path.is_file() and path.parent.name != "inputs"
    )
    # The catalog's files are named after the inputs that were finished together.
    listed = catalog.listing(Workspace(folder)).files.values()
    inputs = sorted((entry.location, entry.shards) for each in listed for entry in each.values())
    return tables, exported(folder / "corpus"), others, inputs


def finish(folder, *inputs, workers=1):
    settings = {"export": {"removed": True, "file_megabytes": 0.002}}
    Corpus(folder, workers=workers).ingest(*inputs, settings=settings)
    Corpus(folder, workers=workers).export()
    return contents(folder)


def test_killed_at_seeded_moments(clean, tmp_path, full_size):
    expected, chance = contents(clean / "end"), random.Random(4)
    assert all(expected[0].values()) and expected[1]
    for step, kills in zip(STEPS, (8, 6, 6), strict=True):
        changes = int((clean / f"{step}.changes").read_text())
        moments = chance.sample(range(1, changes + 1), kills)
        for moment in moments if full_size else moments[:1]:
            folder = shutil.copytree(clean / step, tmp_path / f"{step}-{moment}")
            result = stopped(folder, arguments_of(step, [clean / "inputs"]), moment)
            assert result.returncode == -signal.SIGKILL, result.stderr
            assert finish(folder, clean / "inputs", workers=1 + moment % 2) == expected
            print(f"{step} killed at change {moment} of {changes}: the rows of a clean run")


def test_two_workers_and_another_order(clean, tmp_path):
    *others, last = sorted((clean / "inputs").iterdir())
    Corpus(tmp_path, workers=2).ingest(last)
    assert finish(tmp_path, *reversed(others), workers=2) == contents(clean / "end")


def test_ctrl_c_says_how_to_go_on(clean, tmp_path, full_size):
    folder = shutil.copytree(clean / "export", tmp_path / "workspace")
    result = stopped(folder, ["export", "--removed"], 20, signal.SIGINT)
    assert result.returncode == 130 and result.stderr.endswith("run the same command to go on.\n")
    if full_size:
        assert finish(folder) == contents(clean / "end")


@pytest.mark.parametrize("step", STEPS)
def test_a_full_disk(clean, tmp_path, step, full_size):
    """A limit on file size fails writes partway, as a full disk does."""
    folder = shutil.copytree(clean / step, tmp_path / "workspace")
    result = cli_process(
        *arguments_of(step, [clean / "inputs"]),
        *("-w", folder, "--workers", 1),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert "Traceback" not in result.stderr
    assert result.stderr.splitlines()[-1].startswith("Error: the disk is full"), result.stderr
    if full_size or step == "export":
        assert finish(folder, clean / "inputs") == contents(clean / "end")


def test_a_worker_that_is_killed_loses_nothing(clean, tmp_path, monkeypatch):
    save, killed = catalog.save_unfinished, []

    def save_and_kill(*arguments, **options):
        save(*arguments, **options)
        if not killed:
            killed.extend(multiprocessing.active_children())
            for worker in killed:
                os.kill(worker.pid, signal.SIGKILL)

    monkeypatch.setattr(catalog, "save_unfinished", save_and_kill)
    Corpus(tmp_path, workers=1).ingest(clean / "inputs")
    assert killed
    for table in ("workspace.documents", "workspace.signals", "skipped_records"):
        query = f"from {table} order by all"
        assert rows(Corpus(tmp_path), query) == rows(Corpus(clean / "end"), query)


def crashing_extractor(plan, records):
    if any(b"poison" in record.payload for record in records):
        os.kill(os.getpid(), signal.SIGKILL)
    return extract_batch(plan, records)


def test_a_page_that_kills_its_worker_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "extract_whole", crashing_extractor)
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        saved(tmp_path / "a.warc.gz", b"".join(members([FRENCH[0], "poison", FRENCH[1]])))
    )
    assert stored(corpus) == sorted(FRENCH[:2])
    assert rows(corpus, "select position, reason from skipped_records") == [
        (2, "extractor_crashed")
    ]
