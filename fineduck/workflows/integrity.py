"""The steps of `fineduck check`, and of its repairs."""

from fineduck.base.errors import REPAIR, FineduckError, user_errors
from fineduck.stages.check import mending
from fineduck.stages.export import run as export
from fineduck.stages.report import write as report
from fineduck.store import audit, labels
from fineduck.store.audit import Fault
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.workflows.build import build, measure
from fineduck.workflows.pipeline import Pipeline


def check(pipeline: Pipeline) -> list[Fault]:
    """Read every file of the workspace and its export, without the lock."""
    with user_errors():
        workspace = Workspace(pipeline.folder)
        if problem := workspace.settings_problem():
            remedy = f"The other files were not checked. {REPAIR}"
            return [Fault(str(workspace.settings_file), "settings", problem, remedy)]
        workspace = pipeline.open()
        found = mending.findings(workspace)
        # A damaged label cannot be made again, so reading it raises an error.
        labels.read(workspace)
        # The export is checked against the workspace's records, so those must be sound.
        return found + (
            [] if any(each.kind == "record" for each in found) else export.faults(workspace)
        )


def repair(pipeline: Pipeline) -> list[Fault]:
    """Make again only what is missing or damaged, and return the faults that were found."""
    found = check(pipeline)
    if found and found[0].kind == "settings":
        with user_errors():
            Workspace(pipeline.folder).restore_settings()
        return found + repair(pipeline)
    if not found:
        return []
    with pipeline.writing({}, verified=[]) as (workspace, executor):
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
                sorted(damaged.intersection(Shards(workspace).languages("crawl"))),
                executor.jobs,
                damaged,
            )
        if "report" in kinds:
            report.write(workspace)
        if left := audit.faults(workspace):
            raise FineduckError(audit.described(left))
    return found
