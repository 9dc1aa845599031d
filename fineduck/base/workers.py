"""Worker processes that work through batches in order, and outlive a batch that kills one."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any, Self, TypeVar

import loky

from fineduck.base import memory
from fineduck.base.errors import FineduckError
from fineduck.base.messages import progress

Tag = TypeVar("Tag")
Result = TypeVar("Result")

MOST_CRASHES_IN_A_BATCH = 10
_THREAD_VARIABLES = [
    "POLARS_MAX_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "RAYON_NUM_THREADS",
]
# Each worker has one core. loky would take a loaded tokenizer for a leak, and restart the worker.
_ENVIRONMENT = dict.fromkeys(_THREAD_VARIABLES, "1") | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    # Libraries make a great many objects as they load, and none of those is garbage.
    gc.set_threshold(50_000)
    memory.economise()


def _call(function: Callable[..., Result], *arguments: Any) -> Result:
    result = function(*arguments)
    # A few objects in a cycle, far below the threshold, can hold a batch's large arrays.
    gc.collect(1)
    return result


class _Pool:
    def __init__(self, size: int, idle_seconds: int | None) -> None:
        self.size, self._idle_seconds = size, idle_seconds
        self.unfinished: list[Future[Any]] = []
        self.executor = loky.ProcessPoolExecutor(
            size,
            timeout=idle_seconds,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=_ENVIRONMENT,
        )

    def load(self) -> float:
        self.unfinished = [each for each in self.unfinished if not each.done()]
        return len(self.unfinished) / self.size

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        try:
            future: Future[Result] = self.executor.submit(_call, function, *arguments)
            if self._idle_seconds:
                # loky watches a worker that replaces an idle one only from the next submission
                # on. Without this one, it would wait for ever if that worker died.
                self.executor.submit(int)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        return future


class Workers:
    """Processes start only when all others are busy, since each must load the libraries anew.

    A loky pool starts all its processes at once, so there are pools of 1, 1, 2, 4 and so on.
    """

    def __init__(self, count: int | None = None, idle_seconds: int | None = None) -> None:
        self.count, self._idle_seconds = count or loky.cpu_count(), idle_seconds
        self._pools: list[_Pool] = []
        # Tasks for this process. It does one each time that it would wait for the last batches.
        self.meanwhile: list[Callable[[], object]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        while self._pools:
            self._pools.pop().executor.shutdown(kill_workers=True)

    def start(self, warm_up: Callable[[], object]) -> None:
        """Let a first worker load what it will need. If that fails, so will its batches."""
        self._least_busy().submit(warm_up)

    def _least_busy(self) -> _Pool:
        started = sum(pool.size for pool in self._pools)
        if started < self.count and all(pool.load() >= 1 for pool in self._pools):
            self._pools.append(_Pool(min(started or 1, self.count - started), self._idle_seconds))
        return min(self._pools, key=_Pool.load)

    def _submit(self, function: Callable[[Any], Result], batch: Any) -> Future[Result]:
        pool = self._least_busy()
        pool.unfinished.append(future := pool.submit(function, batch))
        return future

    def map(
        self,
        function: Callable[[Any], Result],
        after_crash: Callable[[Any], Result],
        jobs: Iterable[tuple[Tag, Any]],
    ) -> Iterator[tuple[Tag, list[Result]]]:
        """Yield each job's tag with the results for its batch, which is a list or a table.

        There is one result, or none for an empty batch. If a batch kills its worker twice, there
        is one per item, from `after_crash` for an item that kills a worker by itself.
        """
        pending: deque[tuple[Tag, Any, Future[Result] | None]] = deque()

        def finish_oldest() -> tuple[Tag, list[Result]]:
            tag, batch, future = pending.popleft()
            try:
                return tag, [future.result()] if future else []
            except BrokenExecutor:
                results = self._retry_alone(function, after_crash, batch)
            for _ in range(len(pending)):
                submit(*pending.popleft()[:2])
            return tag, results

        def submit(tag: Tag, batch: Any) -> None:
            pending.append((tag, batch, self._submit(function, batch) if len(batch) else None))

        for tag, batch in jobs:
            submit(tag, batch)
            if len(pending) > 3 * self.count:
                yield finish_oldest()
        futures = [future for *_, future in pending if future]
        is_backlog = sum(not future.done() for future in futures) > self.count
        if self.meanwhile and (is_backlog or 0 < len(futures) < loky.cpu_count()):
            self.meanwhile.pop(0)()
        while pending:
            yield finish_oldest()

    def _retry_alone(
        self, function: Callable[[Any], Result], after_crash: Callable[[Any], Result], batch: Any
    ) -> list[Result]:
        self._stop()
        if whole := self._attempt(function, batch):
            return whole
        results: list[Result] = []
        crashes = 0
        for at in range(len(batch)):
            result = self._attempt(function, batch[at : at + 1])
            crashes += not result
            result = result or self._attempt(after_crash, batch[at : at + 1])
            if not result or crashes > MOST_CRASHES_IN_A_BATCH:
                raise FineduckError(
                    "worker processes keep dying, most likely for lack of memory. "
                    "Run again with fewer --workers; finished work is kept."
                )
            results += result
        return results

    def _attempt(self, function: Callable[[Any], Result], batch: Any) -> list[Result]:
        try:
            return [self._submit(function, batch).result()]
        except BrokenExecutor:
            self._stop()
            return []


def for_each_file(
    title: str, work: Callable[[list[Path]], object], paths: Sequence[Path], workers: int | None
) -> None:
    """One file, or one core, is not worth starting a process for."""
    with Workers(workers) as pool, progress(title, len(paths)) as report:
        if min(pool.count, len(paths)) == 1:
            finished: Iterator[object] = (work([path]) for path in paths)
        else:
            finished = pool.map(work, work, ((path, [path]) for path in paths))
        for done, _ in enumerate(finished, 1):
            report(done)
