"""Opens a workspace for dbt as the user runs it: bare, as `fineduck dbt`, or for the lineage site."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.dbt.runner import FOLDER
from fineduck.stages.build import documentation, invocation, own_project
from fineduck.stages.build.session import BareSession, Session
from fineduck.stages.decontaminate.scanning import scan
from fineduck.stages.ingest import run as ingest
from fineduck.stages.report import site
from fineduck.store import audit, own_models
from fineduck.store.shards.listing import Shards
from fineduck.workflows.build import look_ahead
from fineduck.workflows.pipeline import Pipeline


def lineage_site(pipeline: Pipeline) -> str:
    with pipeline.reading() as workspace:
        return site.assembled(*documentation.generated(workspace))


@contextmanager
def environment(pipeline: Pipeline, needs_workspace: bool) -> Iterator[dict[str, str]]:
    """Yield the variables under which dbt works on this workspace and the user's models."""
    workspace = pipeline.open(may_create=not needs_workspace)
    with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
        project = FOLDER
        if needs_workspace and workspace.own_models():
            own_project.parsed(workspace)
            project = own_project.stage(workspace, Path(scratch))
        yield invocation.environment(workspace, project)


@contextmanager
def bare_session(pipeline: Pipeline) -> Iterator[Session]:
    """dbt measures no text, so this refuses a workspace whose signals are outdated."""
    workspace = pipeline.open()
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
