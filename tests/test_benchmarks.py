"""The benchmarks still run, on little input. Their timings are not judged here."""

import pytest

from benchmarks import parts
from benchmarks.generated import generate
from fineduck import Corpus
from fineduck.store import database
from fineduck.store.workspace import Workspace
from tests.support import rows


def test_generated_signals_build_within_a_small_memory_limit(tmp_path):
    generate(tmp_path, 20_000)
    corpus = Corpus(tmp_path, memory_limit="300MB")
    corpus.build()
    ((duplicates, kept),) = rows(
        corpus,
        "select avg((filter_reason is not distinct from 'duplicate')::int), avg(kept::int) from verdicts",
    )
    assert 0.3 < duplicates < 0.6 and 0 < kept < 1 - duplicates


@pytest.mark.parametrize(
    ("limit", "share"), [("4g", "3.2 GiB"), ("1.2 GB", "953.6 MiB"), ("300MiB", "300.0 MiB")]
)
def test_a_large_memory_limit_leaves_room_for_the_rest_of_the_process(tmp_path, limit, share):
    with database.connect(Workspace(tmp_path, limit)) as connection:
        assert connection.sql("select current_setting('memory_limit')").fetchall() == [(share,)]


def test_band_joins_in_parts_are_timed(tmp_path, capsys):
    assert parts.main(tmp_path, 5000, [2]) == [True]
    assert "| the same |" in capsys.readouterr().out
