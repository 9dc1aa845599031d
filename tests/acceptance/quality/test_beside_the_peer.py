"""The benchmarks beside datatrove, on little input."""

from benchmarks import commands, data, signals
from fineduck import Corpus
from tests.support import rows


def test_signals_are_timed_beside_the_peer(shared, peer, tmp_path, capsys):
    found = signals.main(tmp_path, most=21)
    lines = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if "×" in line]
    assert [line[:2] for line in lines] == [
        *([f"| {each}", "20"] for each in data.NINE),
        ["| all nine", "180"],
    ]
    assert lines[-1][-1] == f"{found['ratio']:.0f}× |"
    # Batches this small are far slower than real ones, and still well ahead.
    assert found["ratio"] > 2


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
