"""What a small job and a query cost, beside the last release, and the size of a stored document."""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import data
from benchmarks.timing import print_table, spread

RELEASE, COMMIT = "0.2.0", "37e11c7"
QUERY = "select * from funnel"


@dataclass(frozen=True)
class Version:
    """A tree of the source, which runs with this environment's libraries."""

    name: str
    root: Path

    def seconds(self, *arguments: object) -> float:
        command = [sys.executable, "-m", "fineduck", *map(str, arguments)]
        variables = os.environ | {"PYTHONPATH": str(self.root)}
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.root, env=variables, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr}")
        return time.perf_counter() - start


def released(scratch: Path) -> Version:
    packed = subprocess.run(["git", "archive", COMMIT], cwd=data.ROOT, capture_output=True)
    if packed.returncode:
        sys.exit(f"This benchmark needs the project's git history, for {COMMIT}.")
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extractall(scratch / RELEASE, filter="data")
    return Version(RELEASE, scratch / RELEASE)


def main(scratch: Path, runs: int = 9) -> None:
    versions = [released(scratch), Version("today", data.ROOT)]
    source = scratch / "twenty.parquet"
    data.web_documents(["fra_Latn", "swh_Latn"], 10).drop("language").write_parquet(source)

    def run(version: Version, turn: int) -> float:
        return version.seconds("run", source, "-w", scratch / f"{version.name}-{turn}")

    def ask(version: Version, turn: int) -> float:
        return version.seconds("sql", "-w", scratch / f"{version.name}-{turn}", QUERY)

    # The first run of each compiles its kernels.
    for version in versions:
        run(version, runs)
    works: dict[str, Callable[[Version, int], float]] = {
        "a whole run on 20 documents in two languages": run,
        "the same again, with nothing to do": run,
        f'`sql "{QUERY}"`': ask,
    }
    rows = []
    for title, work in works.items():
        turns = [[work(version, turn) for version in versions] for turn in range(runs)]
        medians = (f"{statistics.median(each):.2f}" for each in zip(*turns, strict=True))
        rows.append((title, *medians, spread([new / old for old, new in turns])))
    header = ["work", f"{RELEASE}, s", "today, s", "times as long"]
    print_table(f"Small jobs, median of {runs} runs in turn", header, rows)
    signal_sizes(scratch, versions)


def signal_sizes(scratch: Path, versions: list[Version]) -> None:
    """Both get the same texts, and trust their labels."""
    source = scratch / "fifteen.parquet"
    documents = data.web_documents(data.FIFTEEN)
    documents.write_parquet(source)
    rows = []
    for version in versions:
        folder = scratch / f"{version.name}-sizes"
        version.seconds("ingest", source, "-w", folder, "--lid", "input")
        sizes = (
            sum(path.stat().st_size for path in (folder / name).rglob("*.*"))
            for name in ("documents", "signals")
        )
        rows.append((version.name, *(f"{size / len(documents):,.0f}" for size in sizes)))
    title = f"Bytes a document, of {len(documents):,} in 15 languages"
    print_table(title, ["version", "documents/", "signals/"], rows)
