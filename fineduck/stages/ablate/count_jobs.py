"""Runs count models in threads, as many at a time as the workers and the memory limit allow."""

import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base.errors import FineduckError
from fineduck.stages.ablate.held_out import BLOCKS, HeldOut
from fineduck.stages.ablate.models import kneser_ney, ngrams
from fineduck.stages.ablate.models.kneser_ney import GROUPS
from fineduck.store import database
from fineduck.store.outputs.texts import runs

# Further division would not help, since the n-grams after one character stay together.
_MOST_PARTS = 256
# A thread's texts, and their code points.
_BUFFER_BYTES = 30_000_000
# A model in parts reads its text once for each, so a thread is started only if it can have a table
# of about so many bytes for each character, within these bounds.
_TABLE_BYTES_EACH, _LEAST_TABLE_BYTES, _AMPLE_TABLE_BYTES = 4, 25_000_000, 150_000_000

# For each step: the blocks' cost under the whole model, and then perhaps without each group.
Costs = dict[int, np.ndarray]


@dataclass(frozen=True)
class Job:
    """`pieces` has the rows of `sql/pieces.sql`. At the `compared` steps, each group is left out in turn."""

    pieces: Path
    compared: Collection[int]


class Trainer:
    def __init__(
        self,
        held_out: HeldOut,
        texts: Callable[[str], pa.Array],
        workers: int,
        memory: int,
        characters: int,
    ) -> None:
        self._ngrams = ngrams.ngrams_of(held_out.texts, held_out.blocks())
        self._texts, self._blocks = texts, BLOCKS * len(held_out.sets)
        room, each = (
            memory - self._ngrams.nbytes,
            kneser_ney.model_bytes(self._ngrams) + _BUFFER_BYTES,
        )
        if each > max(room, database.UNCOUNTED_BYTES):
            raise FineduckError(
                "the held-out text is too large for the memory. Raise --memory-limit, or give fewer files."
            )
        table = min(max(_LEAST_TABLE_BYTES, _TABLE_BYTES_EACH * characters), _AMPLE_TABLE_BYTES)
        self._threads = max(1, min(workers, room // (each + table)))
        self._table_bytes = max(_LEAST_TABLE_BYTES, room // self._threads - each)
        # The parts that were too large for an earlier model.
        self._too_large: set[tuple[int, int]] = set()
        self._executor, self._is_stopped = ThreadPoolExecutor(self._threads), threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopped.set()
        self._executor.shutdown(cancel_futures=True)

    def submit(self, job: Job, jobs: int) -> list[Future[Costs]]:
        """Return parts whose costs add up. A model is divided if there are threads to spare for all `jobs`."""
        parts = 1 << min(3, max(0, (self._threads // jobs).bit_length() - 1))
        return [self._executor.submit(self._costs, job, part, parts) for part in range(parts)]

    def _costs(self, job: Job, part: int, parts: int) -> Costs:
        if (part, parts) not in self._too_large:
            with suppress(kneser_ney.TableFullError):
                return self._trained(
                    job, kneser_ney.Model(self._ngrams, self._table_bytes, part, parts)
                )
        if parts >= _MOST_PARTS:
            raise FineduckError(
                "the count model ran out of memory. Raise --memory-limit, or lower --workers."
            )
        self._too_large.add((part, parts))
        return summed([self._costs(job, half, 2 * parts) for half in (part, part + parts)])

    def _trained(self, job: Job, model: kneser_ney.Model) -> Costs:
        costs = {}
        pieces = pq.ParquetFile(job.pieces).iter_batches(use_threads=False)
        for step, files in groupby(runs(pieces, "step", "file"), key=lambda run: run[0][0]):
            for (_, file), rows in files:
                if self._is_stopped.is_set():
                    return {}
                spans = (
                    rows[name].to_numpy() for name in ("piece_start", "piece_end", "piece_group")
                )
                model.train(self._texts(file).take(rows["file_row"].to_numpy()), *spans)
            left_out = range(-1, GROUPS if step in job.compared else 0)
            costs[step] = np.stack([model.units(self._blocks, group) for group in left_out])
        return costs


def summed(parts: Sequence[Costs]) -> Costs:
    return {step: np.sum([part[step] for part in parts], axis=0) for step in parts[0]}
