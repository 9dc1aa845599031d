"""A migration whose process is killed."""

import signal
import subprocess
import sys

import pytest

from tests.stored.support import assert_builds_the_same, changed, unpacked

KILLED = """
import itertools, os, signal, sys
from fineduck import Corpus

renames = itertools.count(1)
def kill(event, arguments):
    if event == "os.rename" and next(renames) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
Corpus(sys.argv[1]).arrow("select 1")
"""


@pytest.mark.cases("rename", reduced=[9], full=range(1, 22))
def test_it_loses_nothing_and_goes_on(tmp_path, rename):
    corpus, expected = unpacked(1, tmp_path)
    killed = subprocess.run([sys.executable, "-c", KILLED, corpus.folder, str(rename)])
    assert killed.returncode == -signal.SIGKILL
    assert changed(corpus, expected, ["documents", "signals", "verdicts", "edu_scores"]) == []
    assert_builds_the_same(corpus, expected)
