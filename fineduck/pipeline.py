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
from fineduck.workspace.folder import Workspace

if TYPE_CHECKING:
    from fineduck.ablate.design import Design
    from fineduck.ablate.ranking import Ablation
    from fineduck.build.session import Session
    from fineduck.ingest.inputs import Request
    from fineduck.workspace.executor import Executor

Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Pipeline:
    folder: str | os.PathLike[str] | None = None
    memory_limit: str | None = None
    workers: int | None = None
    dedup_parts: int | None = None
    ray: str | None = None

    def open(self, may_create: bool = False) -> Workspace:
        from fineduck.workspace import migrations

        workspace = Workspace(self.folder, self.memory_limit, self.workers, self.dedup_parts)
        is_new = may_create and not workspace.settings_file.exists()
        return workspace if is_new else migrations.opened(workspace)

    @contextmanager
    def reading(self) -> Iterator[Workspace]:
        with user_errors():
            yield self.open()

    @contextmanager
    def writing(
        self, changes: Changes, may_create: bool = False
    ) -> Iterator[tuple[Workspace, "Executor"]]:
        from fineduck import cluster
        from fineduck.base.workers import Workers
        from fineduck.workspace.executor import LocalExecutor

        with user_errors():
            workspace = self.open(may_create)
            with workspace.lock(), Workers(workspace.workers) as workers:
                workspace.change(changes or {})
                if self.ray:
                    with cluster.executor_at(self.ray, workspace) as executor:
                        yield workspace, executor
                else:
                    yield workspace, LocalExecutor(workers)

    def run(self, request: "Request", languages: Sequence[str], changes: Changes) -> str:
        from fineduck.config.languages import check

        for name in languages:
            check(name)
        self.ingest(request, changes)
        return self.export(languages, {}, score_missing=True, with_report=True)

    def ingest(self, request: "Request", changes: Changes) -> None:
        """Changed settings are saved only once they have proved usable."""
        from fineduck.export import run as export
        from fineduck.ingest import run as ingest
        from fineduck.sources import all as sources

        with self.writing(changes, may_create=True) as (workspace, executor):
            planned = ingest.plan(workspace, request)
            sources.check(workspace)
            if workspace.settings.export != Workspace(workspace.folder).settings.export:
                export.prove_settings(workspace)
            workspace.save_settings()
            ingest.ingest(planned, executor)

    def build(self, languages: Sequence[str], changes: Changes) -> list[str]:
        with self.writing(changes) as (workspace, executor):
            return build(workspace, executor, languages)

    def score(self, scorer: str, languages: Sequence[str], changes: Changes) -> int:
        from fineduck.score import run as scoring

        with self.writing(changes) as (workspace, executor):
            scoring.prove_settings(workspace, scorers.registered()[scorer])
            build(workspace, executor, languages)
            return _score(workspace, executor, languages, [scorer], only_cut=False)

    def export(
        self,
        languages: Sequence[str],
        changes: Changes,
        score_missing: bool = False,
        with_report: bool = False,
    ) -> str:
        from fineduck.export import run as export
        from fineduck.report import write as report

        with self.writing(changes) as (workspace, executor):
            export.prove_settings(workspace)
            build(workspace, executor, languages)
            if score_missing:
                _score(workspace, executor, languages, list(scorers.registered()), only_cut=True)
            export.export(workspace, languages, executor.jobs)
            # An older report may quote a page that has since been taken down.
            if with_report or workspace.report.exists():
                report.write(workspace)
            return export.location(workspace)

    def ablate(self, opened: Workspace, design: "Design") -> "Ablation":
        """Training may take days, so it comes after the lock is given up."""
        from fineduck.ablate import run as ablation

        with ablation.owning(opened, design.name):
            with self.writing({}) as (workspace, executor):
                build(workspace, executor, [design.language])
                prepared = ablation.prepare(workspace, design)
            return ablation.finish(opened, design, prepared)

    def lineage_site(self) -> str:
        from fineduck.build import documentation
        from fineduck.report import site

        with self.reading() as workspace:
            return site.assembled(*documentation.generated(workspace))

    @contextmanager
    def dbt_environment(self, needs_workspace: bool) -> Iterator[dict[str, str]]:
        """Yield the variables under which dbt works on this workspace and the user's models."""
        from fineduck.build import dbt, own_project
        from fineduck.config.dbt import FOLDER

        workspace = self.open(may_create=not needs_workspace)
        with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
            project = FOLDER
            if needs_workspace and workspace.own_models():
                own_project.parsed(workspace)
                project = own_project.stage(workspace, Path(scratch))
            yield dbt.environment(workspace, project, workspace.state / "target")

    @contextmanager
    def bare_session(self) -> Iterator["Session"]:
        """For dbt as the user started it, which measures nothing and so refuses what is outdated."""
        from fineduck.build import dbt
        from fineduck.build.session import BareSession
        from fineduck.decontaminate.scanning import scan
        from fineduck.ingest import run as ingest
        from fineduck.workspace import own_models
        from fineduck.workspace.shards import Shards

        workspace = self.open()
        with workspace.lock():
            ingest.require_current(workspace)
            if own_models.read_by_rules(workspace) and not os.environ.get(dbt.OWN_VARIABLE):
                raise FineduckError(
                    f"a rule reads a model in {workspace.models}, which dbt alone does not see. "
                    "Run `fineduck dbt` in its place."
                )
            scan(workspace, workers=1)
            shards = Shards(workspace)
            yield BareSession(shards, shards.languages())


def build(workspace: Workspace, executor: "Executor", languages: Sequence[str]) -> list[str]:
    """The caller holds the lock."""
    from fineduck.build import run as models
    from fineduck.decontaminate.scanning import scan
    from fineduck.ingest import run as ingest
    from fineduck.sources import all as sources

    method = ingest.plan_measuring(workspace)
    sources.check(workspace)
    workspace.save_settings()
    ingest.measure_outdated(method, executor)
    scan(workspace, workspace.workers)
    built = set(models.build(workspace, languages, executor.jobs))
    for _ in ingest.second_passes(method, executor):
        built |= set(models.build(workspace, languages, executor.jobs))
    return sorted(built)


def _score(
    workspace: Workspace,
    executor: "Executor",
    languages: Sequence[str],
    names: Sequence[str],
    only_cut: bool,
) -> int:
    from fineduck.score.run import score

    total = 0
    for name in names:
        scorer = scorers.registered()[name]
        if count := score(workspace, scorer, languages, executor.jobs, only_cut):
            build(workspace, executor, languages)
        total += count
    return total
