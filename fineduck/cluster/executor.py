"""Work for worker processes on Ray: a task per job, such as an input or a shard."""

from collections.abc import Callable, Sequence
from functools import cache

from fineduck.base.workers import Workers
from fineduck.cluster.tasks import MOST_SUBMITTED, Cluster
from fineduck.store.executor import Job, Result

IDLE_SECONDS = 60


class RayExecutor:
    def __init__(self, cluster: Cluster) -> None:
        self.jobs = cluster

    def start(self, warm_up: Callable[[], object]) -> None:
        """Ray has not chosen the machines yet."""

    def spread(
        self,
        function: Callable[[Sequence[Job], Workers], Result],
        jobs: Sequence[Job],
        at_once: Callable[[Job], int | None] = lambda _: None,
    ) -> list[Result]:
        by_limit: dict[int, list[Job]] = {}
        for job in jobs:
            by_limit.setdefault(at_once(job) or MOST_SUBMITTED, []).append(job)
        results = []
        for most, alike in by_limit.items():
            # A few large jobs get several cores each.
            cores = max(1, min(self.jobs.machine_cores, self.jobs.cores // min(most, len(alike))))
            sized = [({"num_cpus": float(cores)}, job) for job in alike]
            results += self.jobs.run(_run, (function, cores), sized, most)
        return results


@cache
def _workers(cores: int) -> Workers:
    """Child processes, so that a page which kills one is skipped, as on one machine.

    They outlive the task, to keep their models loaded for the next.
    """
    return Workers(cores, IDLE_SECONDS)


def _run(shared: tuple[Callable[[Sequence[Job], Workers], Result], int], job: Job) -> Result:
    function, cores = shared
    return function([job], _workers(cores))
