"""An ablation by the count model: each variant to an equal size under each seed, and once with all its text."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fineduck.base import code, memory, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, progress
from fineduck.base.workers import Workers
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.stages.ablate import count_jobs, sampling
from fineduck.stages.ablate.count_jobs import Costs, Job, Trainer
from fineduck.stages.ablate.design import Design
from fineduck.stages.ablate.held_out import HeldOut
from fineduck.stages.ablate.members import Members
from fineduck.stages.ablate.models.kneser_ney import GROUPS, UNITS_PER_BIT
from fineduck.stages.ablate.pool import Pool
from fineduck.stages.ablate.presets import CountModel
from fineduck.stages.ablate.queries import SQL
from fineduck.stages.ablate.results import Sample
from fineduck.store import ablations as store
from fineduck.store import database
from fineduck.store.database import Connection, set_variables
from fineduck.store.workspace import Workspace

_ALL = 2**62


@dataclass(frozen=True)
class Counted:
    samples: list[Sample]
    scores: store.Scores
    replicates: dict[store.Key, store.Replicates]


class _Results:
    """Finished work, in files that are named by all that it was made from."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._used = folder, set[Path]()

    def get(self, stamp: str) -> dict[str, Any]:
        self._used.add(path := self._folder / f"{stamp}.json")
        with suppress(FineduckError):
            return storage.read_json(path)
        return {}

    def put(self, stamp: str, result: Mapping[str, Any]) -> None:
        storage.write_json(self._folder / f"{stamp}.json", result)

    def drop_unused(self) -> None:
        for path in set(self._folder.glob("*.json")) - self._used:
            path.unlink()


class Comparison:
    """Variants with the same members share their stamps, and so their models."""

    def __init__(
        self,
        workspace: Workspace,
        design: Design,
        held_out: HeldOut,
        screen: Screen,
        workers: Workers,
    ) -> None:
        self._workspace, self._design, self._held_out = workspace, design, held_out
        self._screen, self._workers = screen, workers
        self._pool = Pool(workspace.scratch / "pool", screen, workers)
        self._results = _Results(store.folder(workspace, design.name) / ".models")

    def run(self, members: Mapping[str, Members]) -> Counted:
        stamps = {
            name: storage.fingerprint(each.checksum(), self._screen.stamp, code.everything())
            for name, each in members.items()
        }
        # The worker processes end here, which leaves their memory to the models.
        with self._workers:
            sizes = {name: self._size(name, stamps[name], each) for name, each in members.items()}
        memory.give_back()
        budget = self._budget(sizes)
        models = {
            (name, seed): _Model(stamps[name], seed, budget, sizes[name] if seed == 1 else budget)
            for name in members
            for seed in range(1, self._design.seeds + 1)
        }
        exam = storage.fingerprint(dict(self._held_out.sets), list(self._held_out.sets))
        named = {model: storage.fingerprint(vars(model), exam) for model in models.values()}
        missing = {
            model: members[name]
            for (name, _), model in models.items()
            if not self._results.get(named[model])
        }
        if missing:
            note(f"Training {counted(len(missing), 'count model')}.")
            self._train(missing, lambda model, result: self._results.put(named[model], result))
        self._results.drop_unused()
        found = Counted([], {}, {})
        for (name, seed), model in models.items():
            result = self._results.get(named[model])
            documents, overlapping = result["documents"]
            found.samples.append(Sample(name, seed, documents, overlapping, budget, ""))
            self._add_scores(found, name, model, result)
        return found

    def _size(self, name: str, stamp: str, members: Members) -> int:
        if not (found := self._results.get(stamp)):
            with self._pool.opened(members) as connection:
                (found,) = database.records(connection, SQL["variant_size"])
            self._results.put(stamp, found)
        if not found["documents"]:
            raise FineduckError(f"the variant {name} holds no document. Widen it, or leave it out.")
        if found["overlapping"]:
            note(
                f"{name}: {found['overlapping']:,} of {counted(found['documents'], 'document')} "
                "overlap the held-out text, and are left out."
            )
        return int(found["tokens"])

    def _budget(self, sizes: Mapping[str, int]) -> int:
        least, name = min((size, name) for name, size in sizes.items())
        problem = f"the variant {name} has only {counted(least, 'character')}"
        if least < self._design.preset.step_tokens:
            raise FineduckError(f"{problem} to train on. Add text, or hold out other text.")
        if least < (self._design.tokens or 0):
            raise FineduckError(f"{problem}. Lower --tokens, or leave it out.")
        return self._design.tokens or least

    def _train(
        self, models: Mapping["_Model", Members], save: Callable[["_Model", dict[str, Any]], None]
    ) -> None:
        with database.connect(self._workspace) as connection:
            # DuckDB and the models share the limit, since one draws while the others train.
            room = database.memory_limit(connection) // 2
        running: list[tuple[_Model, dict[str, Any], list[Future[Costs]]]] = []
        most = max(model.last_step for model in models)
        with Trainer(self._held_out, self._pool.texts, self._workers.count, room, most) as trainer:
            for members in dict.fromkeys(models.values()):
                with self._pool.opened(members) as connection:
                    for model in (model for model, own in models.items() if own == members):
                        path = self._workspace.scratch / f"pieces-{len(running)}.parquet"
                        about = _draw(connection, model, path)
                        job = Job(path, model.compared)
                        running.append((model, about, trainer.submit(job, len(models))))
            with progress("Training", len(running)) as report:
                for done, (model, about, parts) in enumerate(running, 1):
                    costs = count_jobs.summed([part.result() for part in parts])
                    save(
                        model,
                        about | {"costs": {str(step): costs[step].tolist() for step in costs}},
                    )
                    report(done)

    def _add_scores(
        self, found: Counted, name: str, model: "_Model", result: Mapping[str, Any]
    ) -> None:
        """A task's block joins that block of each of its sets, so every set weighs in each."""
        sizes = self._held_out.block_bytes
        for step in model.steps:
            bits = np.reshape(result["costs"][str(step)], (-1, *sizes.shape)) / UNITS_PER_BIT
            for task, sets in self._held_out.tasks.items():
                key, block_bytes = (name, model.seed, step, task), sizes[sets].sum(axis=0)
                block_bits = bits[:, sets].sum(axis=1)[:, block_bytes > 0]
                found.scores[key] = round(float(block_bits[0].sum() / block_bytes.sum()), 6)
                if len(bits) > 1:
                    found.replicates[key] = store.Replicates(
                        is_control=name == self._design.variants[0].name,
                        is_equal_size=step == model.budget,
                        characters=[step - part for part in (0, *result["groups"][str(step)])],
                        block_bytes=block_bytes[block_bytes > 0].tolist(),
                        block_bits=block_bits.round(4).tolist(),
                    )


@dataclass(frozen=True)
class _Model:
    """A model of all the text is the same under every seed, so only the first goes past the budget."""

    members: str
    seed: int
    budget: int
    last_step: int

    @property
    def compared(self) -> set[int]:
        return {self.budget, self.last_step}

    @property
    def steps(self) -> list[int]:
        halved = [self.budget >> times for times in range(CountModel.halvings, 0, -1)]
        doubled = [self.budget << times for times in range(self.last_step.bit_length())]
        return [*halved, *(step for step in doubled if step < self.last_step), self.last_step]


def _draw(connection: Connection, model: _Model, path: Path) -> dict[str, Any]:
    """Write what the model reads. Return its sample's documents, and its groups' characters where it is compared."""
    sampling.draw(connection, model.seed, _ALL)
    set_variables(
        connection, budget=model.last_step, steps=list(map(str, model.steps)), groups=GROUPS
    )
    connection.execute(f"copy ({SQL['pieces']}) to {database.literal(path)} (format parquet)")
    set_variables(connection, budget=model.budget)
    ((documents, overlapping, *_),) = connection.execute(SQL["sample_size"]).fetchall()
    pieces = connection.sql(database.files_query([path], {}))
    groups = {}
    for step in model.compared:
        read = pieces.filter(f"step <= {step}").aggregate(
            "piece_group, sum(piece_end - piece_start)"
        )
        sizes = dict(read.fetchall())
        groups[str(step)] = [int(sizes.get(group, 0)) for group in range(GROUPS)]
    return {"documents": [documents, overlapping], "groups": groups}
