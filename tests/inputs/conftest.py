from types import SimpleNamespace

import pytest

from extract import commoncrawl, http
from fineduck import Corpus
from tests.inputs.server import Server


@pytest.fixture
def corpus(tmp_path, monkeypatch):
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
