from types import SimpleNamespace

import pytest

from extract import commoncrawl, http
from fineduck import Corpus
from fineduck.workers import Workers
from tests.inputs.server import Server


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """A new workspace whose batches run in this process, which spares loading a worker's models."""

    def in_process(_, function, after_crash, jobs):
        return ((tag, [function(batch)] if len(batch) else []) for tag, batch in jobs)

    monkeypatch.setattr(Workers, "map", in_process)
    monkeypatch.setenv("FINEDUCK_WORKSPACE", str(tmp_path / "workspace"))
    return Corpus(tmp_path / "workspace", workers=1)


@pytest.fixture
def waits(monkeypatch):
    """The pauses between retries, recorded and not waited for."""
    seconds = []
    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=seconds.append))
    return seconds


@pytest.fixture
def server(monkeypatch, waits):
    with Server() as running:
        monkeypatch.setenv(commoncrawl.ADDRESS_VARIABLE, running.url)
        yield running
        running.shutdown()
