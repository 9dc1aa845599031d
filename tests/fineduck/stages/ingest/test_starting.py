"""A small job starts one worker, which loads no large library that it does not use."""

import multiprocessing
from functools import partial

import pyarrow as pa
import pytest

from fineduck.base.workers import Workers
from fineduck.stages.ingest.measure.measure_plan import Plan, warm_up
from fineduck.store.shards.identification import Model
from fineduck.store.shards.method import Method
from fineduck.store.workspace import Workspace
from tests.support import articles


@pytest.mark.unabridged
def test_one_batch_starts_one_worker_which_loads_only_what_it_uses(tmp_path):
    plan = Plan.of(Method.of(Workspace(tmp_path)), Model(), is_reference=False)
    batch = pa.table({"row": [0], "text": articles("swh_Latn")[:1], "declared_language": [None]})
    # This also fills the caches.
    expected = plan.measure(batch)
    before = len(multiprocessing.active_children())
    with Workers(4) as workers:
        workers.start(partial(warm_up, plan.model))
        ((_, (found,)),) = workers.map(plan.measure, plan.measure, [(None, batch)])
        ((_, (loaded,)),) = workers.map(eval, eval, [(None, "set(__import__('sys').modules)")])
        assert len(multiprocessing.active_children()) == before + 1
    assert found[0].equals(expected[0])
    assert loaded & {"duckdb", "spacy", "torch", "dbt"} == set()
