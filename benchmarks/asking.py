"""How long explain, what-if and --help take, as whole commands: `python -m benchmarks.asking`."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.generated import LANGUAGE, generate
from benchmarks.timing import print_table
from fineduck import Corpus


def _clocks() -> tuple[float, float]:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), used.ru_utime + used.ru_stime


def _median_seconds(arguments: Sequence[object], runs: int) -> tuple[float, float]:
    walls, cpus = [], []
    for _ in range(runs):
        wall, cpu = _clocks()
        command = [sys.executable, "-m", "fineduck", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        walls.append(_clocks()[0] - wall)
        cpus.append(_clocks()[1] - cpu)
    return statistics.median(walls), statistics.median(cpus)


def measure(folder: Path, runs: int = 5) -> None:
    """Time the commands on a built workspace of `benchmarks.generated`."""
    corpus = Corpus(folder)
    documents = corpus.arrow("select count(*) from verdicts")[0][0].as_py()
    # The hardest to explain: a member of the largest cluster.
    url = corpus.arrow(
        "select arg_max(url, (minhash_cluster_size, doc_key)) from verdicts "
        "join signals using (doc_key) where filter_reason = 'duplicate'"
    )[0][0].as_py()
    what_if = ["what-if", "-w", folder, "--language", LANGUAGE]
    # Each with how often it runs: the slow ones once.
    commands: list[tuple[str, list[object], int]] = [
        ("`--help`", ["--help"], runs),
        ("`explain URL`", ["explain", "-w", folder, url], runs),
        ("`what-if`, a threshold", [*what_if, "--set", "line_punct_ratio=0.4"], runs),
        (
            "`what-if`, a rule of your own",
            [*what_if, "--remove-where", "site=url like '%1.example%'"],
            runs,
        ),
        ("`what-if`, before dedup", [*what_if, "--set", "language_score=0.95"], 1),
        ("`compare`", ["compare", "-w", folder, "kept"], 1),
        ("`report`", ["report", "-w", folder], 1),
    ]
    rows = [
        (name, *(f"{each:.2f}" for each in _median_seconds(arguments, times)), times)
        for name, arguments, times in commands
    ]
    title = f"Questions to {documents:,} documents"
    print_table(title, ["command", "median wall, s", "median CPU, s", "runs"], rows)


def main(documents: int = 1_000_000, runs: int = 5) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch), documents)
        Corpus(scratch, memory_limit="4GB").build()
        measure(Path(scratch), runs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
