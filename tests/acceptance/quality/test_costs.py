"""What the safe defaults cost. Times are CPU time, and the least of several runs."""

import pyarrow.parquet as pq

from benchmarks import masking, robots_cost
from fineduck import Corpus
from tests.support import rows


def test_a_million_hosts_add_at_most_a_fifth_to_a_build(shared, tmp_path, full_size):
    bodies = pq.read_table(shared / "rights" / "robots_txt.parquet")["body"].to_pylist()
    documents, hosts = (100_000, 1_000_000) if full_size else (5_000, 20_000)
    seconds = robots_cost.measure(tmp_path, bodies, documents, hosts)
    print("", seconds, sep="\n")
    assert rows(Corpus(tmp_path / "with"), "from opt_outs limit 1")
    # In a build of two seconds, the models' fixed cost alone is a seventh, and noise is as much.
    assert seconds["build with"] <= (1.2 if full_size else 1.6) * seconds["build without"]


def test_the_wider_masking_makes_finishing_take_under_four_times_as_long(shared, full_size):
    """It takes about two and a half times as long. The rest is room for a noisy machine."""
    documents = masking.documents()[:: 1 if full_size else 5]
    runs = [[masking.seconds(documents, wider) for wider in (False, True)] for _ in range(3)]
    plain, wider = map(min, zip(*runs, strict=True))
    print(f"\nFinishing takes {plain:.2f} s, and {wider:.2f} s with the wider masking.")
    assert wider < 4 * plain
