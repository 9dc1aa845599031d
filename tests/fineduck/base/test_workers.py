import multiprocessing
import os
import time

import pytest

from fineduck.base.workers import Workers

pytestmark = pytest.mark.unabridged
_ASKED = "__import__('time').sleep(0.5) or __import__('os').getpid()"


def process_ids(workers, count):
    return {found for _, (found,) in workers.map(eval, eval, [(None, _ASKED)] * count)}


def test_a_process_starts_only_when_all_others_are_busy():
    before = len(multiprocessing.active_children())
    with Workers(3) as workers:
        workers.start(os.getpid)
        assert process_ids(workers, 1) == process_ids(workers, 1)
        assert len(multiprocessing.active_children()) == before + 1
        assert len(process_ids(workers, 7)) == 3
        assert len(multiprocessing.active_children()) == before + 3
    assert len(multiprocessing.active_children()) == before


def test_the_death_of_a_worker_that_replaced_an_idle_one_is_noticed():
    with Workers(1, idle_seconds=1) as workers:
        process_ids(workers, 1)
        time.sleep(2)
        deadly = ["__import__('os')._exit(1)"]
        found = workers.map(lambda batch: eval(batch[0]), len, [(None, deadly)])
        assert list(found) == [(None, [1])]
