"""The benchmarks still run, on little input. Their timings are not judged here."""

import pytest

from benchmarks import commands, data, extractors, parts, signals
from benchmarks.generated import generate
from fineduck import Corpus
from tests.support import rows


def test_signals_are_timed_beside_the_peer(shared, peer, tmp_path, capsys):
    assert signals.main(tmp_path, most=4)["ratio"] > 0
    assert "| all nine | 27 |" in capsys.readouterr().out


def test_both_tools_take_the_same_text_to_nearly_the_same_corpus(shared, peer, tmp_path):
    bench = commands.Bench(tmp_path)
    source = bench.parquet(data.web_documents(["hin_Deva"], 60))
    assert list(bench.theirs(source).stages)[1:] == list(commands.PEER_STAGES.values())
    ours = bench.ours(source, workspace=tmp_path / "ours")
    assert {"extract", "identify and measure", "build"} < set(ours.stages) and ours.total.memory > 0

    corpus = Corpus(tmp_path / "ours")
    theirs = set(rows(corpus, "select id from read_json(?)", f"{tmp_path}/*/corpus/*/*.jsonl.gz"))
    kept = set(rows(corpus, "select id from verdicts where kept"))
    assert len(kept & theirs) >= 0.9 * len(kept | theirs) > 0


def test_both_extractors_find_the_main_text(shared):
    assert min(extractors.main(most=40).values()) > 0.7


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
