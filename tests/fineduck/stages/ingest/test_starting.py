"""What is kept or left out so that a worker starts quickly, against what it stands for."""

import multiprocessing
import random
from functools import partial

import pyarrow as pa
import pytest

from fineduck.base.workers import Workers
from fineduck.stages.ingest.measure.measure_plan import Plan, warm_up
from fineduck.store.shards.identification import Model
from fineduck.store.shards.method import Method
from fineduck.store.workspace import Workspace
from fineduck.udfs.runtime.cache import cached
from fineduck.udfs.tokenizers import spacy_rules
from tests.support import articles
from tests.udfs.tokenizers.support import original


@pytest.mark.parametrize("language", ["en", "ru", "tr"])
def test_special_cases_among_affixes_are_cut_as_by_spacy(language):
    cut, _ = spacy_rules.cutter_of(language)
    cases = sorted("".join(case.split()) for case in cut.special)
    affixes = [*"().,-\"'/:…", "", "a-", "1", "km", "...", "http://a.org/"]
    draw = random.Random(0).choice
    chunks = [
        "".join(draw(each) for each in (affixes, cases, affixes, draw([cases, affixes]), affixes))
        for _ in range(1000)
    ]
    assert list(map(cut, chunks)) == list(map(original(f"spacy:{language}"), chunks))


def test_a_kept_value_is_made_again_only_if_outdated_or_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    assert cached("value", 1, lambda: "first") == "first"
    assert cached("value", 1, lambda: "second") == "first"
    (path,) = [path for path in tmp_path.glob("*/value-*") if not path.suffix]
    path.write_bytes(path.read_bytes().replace(b"first", b"frost"))
    assert cached("value", 1, lambda: "third") == "third"
    assert cached("value", 2, lambda: "fourth") == "fourth"


def test_a_value_is_made_where_it_cannot_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "file" / name)
    assert cached("value", 1, lambda: "made") == "made"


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
    unused = {
        "duckdb",
        "spacy",
        "torch",
        "pandas",
        "scipy.linalg",
        "pydantic",
        "requests",
        "numba.misc.cffiimpl",
    }
    assert loaded & unused == set()
