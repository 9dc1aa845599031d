"""The order of the steps. The API and the command line are two faces on it.

Each step imports its stage when it runs, so that a question does not wait for them all to load.
"""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck import scorers
from fineduck.base.errors import FineduckError, user_errors
from fineduck.dbt import runner
from fineduck.store.workspace import Workspace
from fineduck.workflows.build import build, look_ahead, measure, score_and_build

if TYPE_CHECKING:
    from fineduck.stages.ablate.design import Design
    from fineduck.stages.ablate.results import Ablation
    from fineduck.stages.build.session import Session
    from fineduck.stages.ingest.inputs import Request
    from fineduck.store.audit import Fault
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
        from fineduck.store import migrations

        workspace = Workspace(
            self.folder, self.memory_limit, self.workers, self.dedup_parts, self.home
        )
        workspace.require_settings()
        is_new = may_create and not workspace.settings_file.exists()
        return workspace if is_new else migrations.opened(workspace)

    @contextmanager
    def reading(self, needs_all: bool = True) -> Iterator[Workspace]:
        """A query needs only the files of the tables that it names, and looks at those itself."""
        from fineduck.store import audit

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
        """Take the lock and mend. The `verified` languages, or all if empty, are read in full."""
        from fineduck import cluster
        from fineduck.base.workers import Workers
        from fineduck.stages.check import mending
        from fineduck.store.executor import LocalExecutor

        with user_errors():
            workspace = self.open(may_create)
            with workspace.lock(), Workers(workspace.workers) as workers:
                workers.meanwhile = runner.load if builds_next else None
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
        from fineduck.config.languages import check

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
        from fineduck.config.languages import choose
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
            present = _crawled(workspace)
            chosen = sorted({*choose(languages, present), *damaged.intersection(present)})
            export.export(workspace, chosen, executor.jobs, damaged, take_over)
            # An older report may quote a page that has since been taken down.
            if with_report or workspace.report.exists():
                report.renew(workspace)
            return export.location(workspace)

    def check(self) -> list["Fault"]:
        """Read every file of the workspace and its export, without the lock."""
        from fineduck.stages.check import mending
        from fineduck.stages.export import run as export
        from fineduck.store import labels
        from fineduck.store.audit import Fault

        with user_errors():
            workspace = Workspace(self.folder)
            if problem := workspace.settings_problem():
                return [Fault(str(workspace.settings_file), "settings", problem)]
            workspace = self.open()
            found = mending.findings(workspace)
            # Nothing can mend a label, so a damaged one is an error and no fault.
            labels.read(workspace)
            # The export is judged by the workspace's own records.
            return found + (
                [] if any(each.kind == "record" for each in found) else export.faults(workspace)
            )

    def repair(self) -> list["Fault"]:
        """Return the faults that there were. Only what has one is made again."""
        from fineduck.stages.export import run as export
        from fineduck.stages.report import write as report
        from fineduck.store import audit
        from fineduck.store.queries import warehouse

        found = self.check()
        if found and found[0].kind == "settings":
            with user_errors():
                Workspace(self.folder).restore_settings()
            return found + self.repair()
        if not found:
            return []
        with self.writing({}, verified=[]) as (workspace, executor):
            found = sorted({*found, *(exported := export.faults(workspace))})
            damaged = (
                export.damaged_languages(export.prove_settings(workspace), lambda _: True)
                if exported
                else set()
            )
            kinds = {fault.kind for fault in found}
            was_built = workspace.tables.exists() or "table" in kinds
            if damaged or (was_built and kinds - {"export", "report", "warehouse", "ablation"}):
                build(workspace, executor, [])
            elif workspace.lost:
                measure(workspace, executor)
            warehouse.refresh(workspace)
            if exported:
                export.export(
                    workspace,
                    sorted(damaged.intersection(_crawled(workspace))),
                    executor.jobs,
                    damaged,
                )
            if "report" in kinds:
                report.write(workspace)
            if left := audit.faults(workspace):
                raise FineduckError(audit.described(left))
        return found

    def ablate(self, opened: Workspace, design: "Design") -> "Ablation":
        """Training may take days, so it comes after the lock is given up."""
        from fineduck.stages.ablate import run as ablation

        with ablation.owning(opened, design.name):
            with self.writing({}) as (workspace, executor):
                build(workspace, executor, [design.language])
                prepared = ablation.prepare(workspace, design)
            return ablation.finish(opened, design, prepared)

    def lineage_site(self) -> str:
        from fineduck.stages.build import documentation
        from fineduck.stages.report import site

        with self.reading() as workspace:
            return site.assembled(*documentation.generated(workspace))

    @contextmanager
    def dbt_environment(self, needs_workspace: bool) -> Iterator[dict[str, str]]:
        """Yield the variables under which dbt works on this workspace and the user's models."""
        from fineduck.dbt.runner import FOLDER
        from fineduck.stages.build import invocation, own_project

        workspace = self.open(may_create=not needs_workspace)
        with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
            project = FOLDER
            if needs_workspace and workspace.own_models():
                own_project.parsed(workspace)
                project = own_project.stage(workspace, Path(scratch))
            yield invocation.environment(workspace, project)

    @contextmanager
    def bare_session(self) -> Iterator["Session"]:
        """For dbt as the user started it, which measures nothing and so refuses what is outdated."""
        from fineduck.stages.build import invocation
        from fineduck.stages.build.session import BareSession
        from fineduck.stages.decontaminate.scanning import scan
        from fineduck.stages.ingest import run as ingest
        from fineduck.store import audit, own_models
        from fineduck.store.shards.listing import Shards

        workspace = self.open()
        audit.require_sound(workspace)
        with workspace.lock():
            look_ahead(workspace, workers=1)
            ingest.require_current(workspace)
            if own_models.read_by_rules(workspace) and not os.environ.get(invocation.OWN_VARIABLE):
                raise FineduckError(
                    f"a rule reads a model in {workspace.models}, which dbt alone does not see. "
                    "Run `fineduck dbt` in its place."
                )
            scan(workspace, workers=1)
            shards = Shards(workspace)
            yield BareSession(shards, shards.languages())


def _crawled(workspace: Workspace) -> list[str]:
    from fineduck.store.shards.listing import Shards

    return Shards(workspace).languages("crawl")
