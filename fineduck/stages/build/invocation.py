"""Runs dbt for a session, and says what went wrong."""

import errno
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fineduck.base.errors import FineduckError, is_full_disk
from fineduck.base.graphs import ancestors
from fineduck.dbt import manifest, project, runner
from fineduck.stages.build import own_project
from fineduck.stages.build.session import Session
from fineduck.store.workspace import Workspace

BUILD = [
    *("build", "--no-write-json", "--no-populate-cache"),
    *("--exclude-resource-types", "seed", "unit_test"),
]
SMALL_DOCUMENTS = 100_000
# Set where dbt's project holds the user's models.
OWN_VARIABLE = "FINEDUCK_WITH_OWN_MODELS"


def environment(workspace: Workspace, folder: Path) -> dict[str, str]:
    """Return the variables under which dbt's own command line works on a workspace."""
    return {
        "DBT_PROJECT_DIR": str(folder),
        "DBT_PROFILES_DIR": str(runner.FOLDER),
        "DBT_TARGET_PATH": str(workspace.state / "target"),
        "DBT_LOG_PATH": str(workspace.state / "logs"),
        "DBT_VERSION_CHECK": "false",
        "DO_NOT_TRACK": "1",
        "FINEDUCK_WORKSPACE": str(workspace.folder),
        OWN_VARIABLE: "" if folder == runner.FOLDER else "1",
    }


def invoke(session: Session, arguments: Sequence[str], with_own: bool = False) -> Path:
    """Run dbt quietly and return its target folder, or raise with the first failure.

    The session keeps as staged only the models that passed their tests.
    """
    workspace, target = session.workspace, session.folder / "target"
    folder = own_project.stage(workspace, session.folder) if with_own else runner.FOLDER
    parsed = None
    if arguments[0] == "build" and not with_own:
        parsed, session.checks_contracts = manifest.for_invocation(), False
        threads = str(_models_at_once(session))
        arguments = [*arguments, "--exclude", *unread_views(), "--threads", threads]
    else:
        manifest.prime(target)
    with runner.TURN:
        Session.current = session
        try:
            outcome = runner.run(arguments, folder, target, workspace.state / "logs", parsed)
        finally:
            Session.current = None
    if not outcome.success:
        raise _failure(session, outcome)
    return target


def _models_at_once(session: Session) -> int:
    """A small model keeps one core busy, and a large one all of them and the memory too."""
    workspace, documents = session.workspace, sum(session.shards.sizes(session.languages).values())
    is_small = documents <= SMALL_DOCUMENTS and not (
        workspace.memory_limit or workspace.dedup_parts
    )
    return 2 if is_small and workspace.workers != 1 else 1


def unread_views() -> list[str]:
    """The database is thrown away, so there is nothing to do for a view that no table or test reads."""
    nodes = project.models() | project.nodes("test")
    graph = {name: node.parents for name, node in nodes.items()}
    read = ancestors(graph, [*project.built_tables(), *project.nodes("test")])
    return sorted(project.models().keys() - read - set(project.tagged("on_demand")))


def _failure(session: Session, outcome: Any) -> Exception:
    workspace = session.workspace
    failed = [
        each for each in getattr(outcome.result, "results", []) if each.status in {"error", "fail"}
    ]
    said = str(failed[0].message if failed else outcome.exception)
    message = " ".join(said.split())
    if is_full_disk(message):
        return OSError(errno.ENOSPC, message)
    if "Out of Memory" in message:
        return FineduckError(
            "the build ran out of memory. Raise --memory-limit, or build fewer languages at a time."
        )
    for test in (each.node for each in failed if each.node.resource_type == "test"):
        for model in map(manifest.table_name, test.depends_on.nodes):
            session.staged.pop(model, None)
    if session.faults:
        return session.faults[0]
    node = failed[0].node if failed else None
    if node and node.resource_type == "test":
        said = f"the test {node.name} of '{getattr(node, 'column_name', None) or node.name}' failed: {said}"
    if own := own_project.fault(workspace, said, node and node.original_file_path):
        return own
    place = f" at {failed[0].node.name}" if failed else ""
    return FineduckError(
        f"the build failed{place}, and the tables are as they were: {message[:400]} "
        f"(more in {workspace.state / 'logs' / 'dbt.log'})"
    )
