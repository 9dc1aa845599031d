"""Band joins in more and more parts: time, each task's peak memory, and the same edges."""

import multiprocessing
import resource
import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import timing
from benchmarks.commands import WORKERS
from benchmarks.generated import LANGUAGE, generate
from fineduck.stages.build import band_parts
from fineduck.store import database
from fineduck.store.executor import Job, Result, Share
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

MODEL = "int_early_links"
TASK_MEMORY = "8GB"


def _with_peak(
    function: Callable[[Shards, Job], Result], shards: Shards, job: Job
) -> tuple[Result, int]:
    return function(shards, job), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


class FreshProcesses:
    """A process per task, so that its peak memory is its own. One task runs on each core."""

    def __init__(self) -> None:
        self.cells: list[str] = []

    def slots(self, share: Share) -> int:
        return WORKERS

    def map(
        self,
        function: Callable[[Shards, Job], Result],
        shards: Shards,
        jobs: Sequence[tuple[Share, Job]],
    ) -> list[Result]:
        start = time.perf_counter()
        with multiprocessing.get_context("forkserver").Pool(WORKERS, maxtasksperchild=1) as pool:
            done = pool.starmap(_with_peak, [(function, shards, job) for _, job in jobs], 1)
        peak = max(peak for _, peak in done)
        self.cells += [str(len(jobs)), f"{time.perf_counter() - start:.0f}", f"{peak / 1e6:,.0f}"]
        return [result for result, _ in done]


def _summary(folder: Path, edges: str) -> tuple[int, int]:
    with database.connect(Workspace(folder, TASK_MEMORY)) as connection:
        query = f"select count(*), sum(hash(scope, doc_key, anchor_key)) from ({edges})"
        return connection.execute(query).fetchall()[0]


def main(
    scratch: Path, documents: int = 30_000_000, counts: Sequence[int] = (4, 16, 64)
) -> list[bool]:
    """Return, for each count of parts, whether its edges are those of the whole join."""
    folder = scratch / "signatures"
    generate(folder, documents, with_metrics=False)
    timing.fineduck("dbt", "-w", folder, "run", "--select", "+int_early_buckets")
    whole = timing.fineduck("dbt", "-w", folder, "run", "--select", MODEL).total
    expected = _summary(
        folder, database.files_query([folder / f"tables/{MODEL}/{LANGUAGE}.parquet"], {})
    )
    wall, _, peak = whole.cells()
    rows, equal = [("unsplit", "", "", "", 1, wall, peak, f"{expected[0]:,}")], []
    for count in counts:
        workspace, jobs = Workspace(folder, TASK_MEMORY, workers=1), FreshProcesses()
        split = band_parts.Split(MODEL, [LANGUAGE], {}, count, scratch / f"parts-{count}")
        equal.append(_summary(folder, split.edges(Shards(workspace), jobs)) == expected)
        rows.append((count, *jobs.cells, "the same" if equal[-1] else "DIFFERENT"))
        shutil.rmtree(split.folder)
    shutil.rmtree(folder)
    steps = [
        name for step in ("dealing", "joining") for name in (f"{step} tasks", "wall, s", "peak MB")
    ]
    timing.print_table(f"Band joins of {documents:,} signatures", ["parts", *steps, "edges"], rows)
    return equal
