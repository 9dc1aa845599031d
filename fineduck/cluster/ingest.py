"""Ingest on Ray: a task per input, then a task per shard."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from extract import commoncrawl
from fineduck.cluster.tasks import MOST_SUBMITTED, Cluster
from fineduck.executor import LocalExecutor
from fineduck.ingest import catalog, identification, planning
from fineduck.ingest.catalog import Entry, Shard
from fineduck.ingest.extract_batch import Plan
from fineduck.ingest.measuring import Measurer
from fineduck.workers import Workers
from fineduck.workspace import Workspace

IDLE_SECONDS = 60


class RayExecutor:
    def __init__(self, cluster: Cluster) -> None:
        self.jobs = cluster

    def extract(self, workspace: Workspace, plan: Plan, entries: Sequence[Entry]) -> None:
        by_pace: dict[int, list[Entry]] = {}
        for entry in entries:
            by_pace.setdefault(_most_at_once(entry), []).append(entry)
        for at_once, alike in by_pace.items():
            cores = self._cores_each(min(at_once, len(alike)))
            jobs = [({"num_cpus": float(cores)}, entry) for entry in alike]
            self.jobs.run(_extract, (workspace, plan, cores), jobs, at_once)

    def measure(self, measurer: Measurer, shards: Sequence[Shard]) -> set[str]:
        cores = self._cores_each(len(shards))
        jobs = [({"num_cpus": float(cores)}, shard) for shard in shards]
        return set().union(*self.jobs.run(_measure, (measurer, cores), jobs))

    def _cores_each(self, tasks: int) -> int:
        """A few large inputs get several cores each."""
        return max(1, min(self.jobs.machine_cores, self.jobs.cores // tasks))


def _most_at_once(entry: Entry) -> int:
    """Common Crawl's public server is owed the same manners by a cluster as by one machine."""
    if entry.uses_index:
        return 1
    return commoncrawl.CONNECTIONS if commoncrawl.is_dump_file(entry.location) else MOST_SUBMITTED


@cache
def _local(cores: int) -> LocalExecutor:
    """Child processes, so that a page which kills one is skipped, as on one machine.

    They outlive the task, to keep their models loaded for the next.
    """
    return LocalExecutor(Workers(cores, IDLE_SECONDS))


def _extract(shared: tuple[Workspace, Plan, int], entry: Entry) -> None:
    workspace, plan, cores = shared
    if plan.only_language:
        plan = replace(plan, model=identification.model_of(workspace.settings.lid))
    # A retry goes on after the shards that the lost attempt stored.
    begun = catalog.unfinished(workspace, entry.key)
    _local(cores).extract(workspace, plan, [planning.resumed(begun, entry)])


def _measure(shared: tuple[Measurer, int], shard: Shard) -> set[str]:
    measurer, cores = shared
    return _local(cores).measure(measurer, [shard])
