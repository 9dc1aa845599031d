"""Functions as Ray tasks. Ray places and retries them; this says what each one needs."""

import copy
import os
import socket
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any, TypeVar

import ray
from ray.exceptions import RayError, RayTaskError

from fineduck.base import code, messages
from fineduck.base.errors import FineduckError, user_errors
from fineduck.dbt import runner
from fineduck.store.executor import Job, Result, Share
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs import tokenizers
from fineduck.udfs.language import builtin

Shared = TypeVar("Shared")
Resources = dict[str, float]

RETRIES = 5
MOST_SUBMITTED = 1000
LEAST_MEGABYTES = 500
# Besides the tokenizers, the packages whose version can change a text or a label.
_DECISIVE = [
    "fineduck",
    "trafilatura",
    "resiliparse",
    "turbohtml",
    "ftfy",
    "myanmartools",
    "duckdb",
]
# Nodes of two platforms may differ in having these.
_DECISIVE += ["nlpo3", "pyicu-wheels"]


class Cluster:
    """Tasks are sized for the smallest machine, so that any node can retry any of them."""

    def __init__(self, workspace: Workspace) -> None:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        nodes = [node for node in nodes if node.get("CPU", 0) >= 1]
        if not nodes:
            raise FineduckError("the Ray cluster has no CPU. Add a node with `ray start`.")
        self.machines = len(nodes)
        self.cores = sum(int(node["CPU"]) for node in nodes)
        self.gpus = sum(int(node.get("GPU", 0)) for node in nodes)
        self.machine_cores = min(int(node["CPU"]) for node in nodes)
        self._machine_memory = min(node.get("memory", 0) for node in nodes)
        self._core_memory = min(node.get("memory", 0) / node["CPU"] for node in nodes)
        self._folder, self._installed = os.getcwd(), _installed()
        self._mark = workspace.scratch / uuid.uuid4().hex
        self._mark.touch()

    def slots(self, share: Share) -> int:
        if share in {"machine", "parent"}:
            return self.machines
        return self.gpus if share == "gpu" and self.gpus else self.cores

    def map(
        self,
        function: Callable[[Shards, Job], Result],
        shards: Shards,
        jobs: Sequence[tuple[Share, Job]],
    ) -> list[Result]:
        def within_share(shards: Shards, sized: tuple[Share, Job]) -> Result:
            shards.workspace = self._confined(shards.workspace, sized[0])
            return function(shards, sized[1])

        return self.run(within_share, shards, [(self._resources(job[0]), job) for job in jobs])

    def _resources(self, share: Share) -> Resources:
        if share == "parent":
            # It waits off the main thread, where Ray would not lend its cores to its own tasks.
            return {"num_cpus": 0, "memory": int(self._machine_memory * 0.51)}
        if share == "machine":
            return {"num_cpus": self.machine_cores}
        return {"num_cpus": 1, "num_gpus": int(share == "gpu" and self.gpus > 0)}

    def _confined(self, workspace: Workspace, share: Share) -> Workspace:
        """Limit DuckDB to the task's share of cores and memory, since it would take them all."""
        confined = copy.copy(workspace)
        confined.workers = self.machine_cores if share in {"machine", "parent"} else 1
        memory = self._resources(share).get("memory") or self._core_memory * confined.workers
        confined.memory_limit = workspace.memory_limit or (
            f"{max(LEAST_MEGABYTES, int(memory / 1e6))}MB"
        )
        return confined

    def run(
        self,
        function: Callable[[Shared, Job], Result],
        shared: Shared,
        jobs: Sequence[tuple[Resources, Job]],
        at_once: int = MOST_SUBMITTED,
    ) -> list[Result]:
        results: dict[int, Result] = {}
        with messages.progress("Ray tasks", len(jobs)) as report:
            for place, (result, notes) in self._finished(function, shared, jobs, at_once):
                results[place] = result
                for message in notes:
                    messages.note(message)
                report(len(results))
        return [results[place] for place in range(len(jobs))]

    def _finished(
        self, function: Any, shared: Any, jobs: Sequence[tuple[Resources, Any]], at_once: int
    ) -> Iterator[tuple[int, Any]]:
        common = ray.put((self, function, shared))
        running: dict[Any, int] = {}

        def next_done() -> tuple[int, Any]:
            (done,), _ = ray.wait(list(running))
            return running.pop(done), ray.get(done)

        try:
            for place, (resources, job) in enumerate(jobs):
                if len(running) >= at_once:
                    yield next_done()
                running[_task.options(**resources).remote(common, job)] = place
            while running:
                yield next_done()
        except RayError as error:
            raise _explained(error) from None
        finally:
            for each in running:
                ray.cancel(each, force=True)

    def enter_node(self) -> None:
        """Refuse a node that would give other results, and read paths as the command does."""
        if not self._mark.exists():
            raise FineduckError(
                f"the node {socket.gethostname()} does not see the workspace at "
                f"{self._mark.parents[2]}. Put it on a disk that every node mounts at that path."
            )
        for name, version in _installed().items():
            if version != self._installed.get(name):
                raise FineduckError(
                    f"{name} is {version or 'missing'} on the node {socket.gethostname()} and "
                    f"{self._installed.get(name) or 'missing'} here. Install the same on every node."
                )
        with suppress(OSError):
            os.chdir(self._folder)


@cache
def _installed() -> dict[str, str | None]:
    found: dict[str, str | None] = {
        "the dbt project": runner.version(),
        "the built-in identifier": builtin.version(),
        "fineduck's code": code.of(""),
    }
    for name in [*_DECISIVE, *(backend.package for backend in tokenizers.BACKENDS.values())]:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = None
    return found


def _run_task(common: tuple[Cluster, Any, Any], job: Any) -> tuple[Any, list[str]]:
    cluster, function, shared = common
    with user_errors(), messages.collected() as notes:
        cluster.enter_node()
        return function(shared, job), notes


_task: Any = ray.remote(max_retries=RETRIES)(_run_task)


def _explained(error: RayError) -> BaseException:
    if isinstance(error, RayTaskError):
        return error.cause if isinstance(error.cause, FineduckError) else error
    return FineduckError(
        f"Ray gave up on a task ({type(error).__name__}), most likely for lack of memory or "
        "nodes. Lower --memory-limit or mend the cluster, and run again; finished work is kept."
    )
