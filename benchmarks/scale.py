"""Builds on generated signals: how time and memory grow, and what a changed threshold costs."""

import shutil
from pathlib import Path

from benchmarks import asking, timing
from benchmarks.commands import WORKERS
from benchmarks.generated import LANGUAGE, generate
from benchmarks.timing import Cost, print_table


def _build(folder: Path) -> Cost:
    return timing.fineduck("build", "-w", folder, "--memory-limit", "4GB").total


def main(scratch: Path, filter_seconds: float, documents: int = 1_000_000) -> None:
    """`filter_seconds` is datatrove's CPU time to filter one document."""
    small, large = scratch / "small", scratch / "large"
    generate(small, documents)
    first = _build(small)
    with (small / "fineduck.toml").open("a") as settings:
        settings.write(f"\n[languages.{LANGUAGE}.thresholds]\nline_punct_ratio = 0.3\n")
    again = _build(small)
    asking.measure(small)
    generate(large, 10 * documents)
    tenfold = _build(large)

    rows = [
        (f"{documents:,} documents", *first.cells()),
        (f"{10 * documents:,} documents", *tenfold.cells()),
        (f"{documents:,}, after a changed threshold", *again.cells()),
    ]
    print_table("Builds with --memory-limit 4GB", ["build", "wall, s", "CPU, s", "peak MB"], rows)
    timing.print_disk(large, 10 * documents, "document", "tables")
    shutil.rmtree(large)
    refiltering = filter_seconds * documents / WORKERS
    print(f"\nTen times the documents take {tenfold.wall / first.wall:.1f} times as long.")
    print(
        f"datatrove's filters would take {refiltering:,.0f} s: {refiltering / again.wall:,.0f} times the rebuild."
    )
