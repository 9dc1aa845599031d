"""The benchmarks still run, on little input. Their timings are not judged here."""

import pytest

from benchmarks import parts
from benchmarks.generated import generate
from fineduck import Corpus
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


@pytest.mark.long
def test_band_joins_in_parts_are_timed(tmp_path, capsys):
    assert parts.main(tmp_path, 5000, [2]) == [True]
    assert "| the same |" in capsys.readouterr().out
