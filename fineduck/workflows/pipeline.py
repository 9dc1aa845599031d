"""Opens a workspace, and orders the steps from inputs to an export, for the API and the command line.

Each step imports its stage when it runs, so that a query does not wait for them all to load.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck import scorers
from fineduck.base.errors import user_errors
from fineduck.config.languages import check, choose
from fineduck.dbt import manifest, runner
from fineduck.store import audit, migrations
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.workflows.build import build, look_ahead, score_and_build

if TYPE_CHECKING:
    from fineduck.stages.ingest.inputs import Request
    from fineduck.store.executor import Executor

Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Pipeline:
    folder: str | os.PathLike[str] | None = None
    memory_limit: str | None = None
    workers: int | None = None
    dedup_parts: int | None = None
    ray: str | None = None
    home: Path | None = None

    def open(self, may_create: bool = False) -> Workspace:
        workspace = Workspace(
            self.folder, self.memory_limit, self.workers, self.dedup_parts, self.home
        )
        workspace.require_settings()
        is_new = may_create and not workspace.settings_file.exists()
        return workspace if is_new else migrations.opened(workspace)

    @contextmanager
    def reading(self, needs_all: bool = True) -> Iterator[Workspace]:
        """Check the workspace's files first, unless the caller checks just those that it reads."""
        with user_errors():
            workspace = self.open()
            if needs_all:
                audit.require_sound(workspace)
            yield workspace

    @contextmanager
    def writing(
        self,
        changes: Changes,
        may_create: bool = False,
        verified: Sequence[str] | None = None,
        builds_next: bool = False,
    ) -> Iterator[tuple[Workspace, "Executor"]]:
        """Take the lock, and clear damaged files so that the stages make them again.

        The files of the `verified` languages, or of all if that is empty, are read in full.
        """
        from fineduck import cluster
        from fineduck.base.workers import Workers
        from fineduck.stages.check import mending
        from fineduck.store.executor import LocalExecutor

        with user_errors():
            workspace = self.open(may_create)
            with workspace.lock(), Workers(workspace.workers) as workers:
                workers.meanwhile = [runner.load, manifest.unpack_ahead] if builds_next else []
                mending.mend(workspace, verified)
                workspace.change(changes or {})
                if self.ray:
                    with cluster.executor_at(self.ray, workspace) as executor:
                        yield workspace, executor
                else:
                    yield workspace, LocalExecutor(workers)

    def run(
        self,
        request: "Request",
        languages: Sequence[str],
        changes: Changes,
        take_over: bool = False,
    ) -> str:
        for name in languages:
            check(name)
        self.ingest(request, changes, take_over, languages, builds_next=True)
        return self.export(languages, {}, score_missing=True, with_report=True, take_over=take_over)

    def ingest(
        self,
        request: "Request",
        changes: Changes,
        take_over: bool = False,
        sought: Sequence[str] = (),
        builds_next: bool = False,
    ) -> None:
        """Changed settings are saved only once they have proved usable."""
        from fineduck.sources import all as sources
        from fineduck.stages.export import run as export
        from fineduck.stages.ingest import run as ingest

        with self.writing(changes, True, builds_next=builds_next) as (workspace, executor):
            planned = ingest.plan(workspace, request, sought)
            sources.check(workspace)
            new, old = workspace.settings, Workspace(workspace.folder).settings
            if (new.export, new.card) != (old.export, old.card):
                export.prove_settings(workspace, take_over)
            workspace.save_settings()
            ingest.extract(planned, executor)
            look_ahead(workspace, workspace.workers)
            ingest.measure(planned, executor, builds_next)

    def build(self, languages: Sequence[str], changes: Changes) -> list[str]:
        with self.writing(changes) as (workspace, executor):
            return build(workspace, executor, languages)

    def score(self, scorer: str, languages: Sequence[str], changes: Changes) -> int:
        from fineduck.stages.score import run as scoring

        with self.writing(changes) as (workspace, executor):
            scoring.prove_settings(workspace, scorers.registered()[scorer])
            build(workspace, executor, languages)
            return score_and_build(workspace, executor, languages, [scorer], only_cut=False)

    def export(
        self,
        languages: Sequence[str],
        changes: Changes,
        score_missing: bool = False,
        with_report: bool = False,
        take_over: bool = False,
    ) -> str:
        from fineduck.stages.export import run as export
        from fineduck.stages.report import write as report

        # Nothing goes into a corpus unverified.
        with self.writing(changes, verified=languages) as (workspace, executor):
            destination = export.prove_settings(workspace, take_over)
            damaged = export.damaged_languages(
                destination, export.verified_in(destination, languages)
            )
            unsafe = export.unsafe_languages(destination, languages)
            languages = [*languages, *sorted(unsafe)]
            build(workspace, executor, languages, also=damaged)
            if score_missing:
                score_and_build(
                    workspace, executor, languages, list(scorers.registered()), only_cut=True
                )
            present = Shards(workspace).languages("crawl")
            chosen = sorted({*choose(languages, present), *damaged.intersection(present)})
            export.export(workspace, chosen, executor.jobs, damaged, take_over)
            # An older report may quote a page that has since been taken down.
            if with_report or workspace.report.exists():
                report.renew(workspace)
            return export.location(workspace)
