"""What dbt's lineage site is made of."""

import json
import tempfile
from pathlib import Path
from typing import Any

from fineduck.dbt import project
from fineduck.stages.build import invocation, own_project
from fineduck.stages.build.session import Session
from fineduck.store import own_models
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


def generated(workspace: Workspace) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """Return dbt's page, manifest and catalog. Nothing is built, so this takes no lock."""
    with_own = bool(workspace.own_models() and own_project.parsed(workspace))
    with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
        workspace.scratch = Path(scratch)
        shards = Shards(workspace)
        target = invocation.invoke(
            Session(shards, shards.languages()), ["docs", "generate"], with_own
        )
        manifest, catalog = (
            json.loads((target / f"{name}.json").read_bytes()) for name in ("manifest", "catalog")
        )
        shell = (target / "index.html").read_text("utf-8")
    # The YAML lists neither the registries' columns nor all of a user's.
    known = {
        "nodes": project.models() | own_models.built(workspace),
        "sources": project.nodes("source"),
    }
    for kind, tables in known.items():
        for node in manifest[kind].values():
            if table := tables.get(node["name"]):
                node["columns"] = {
                    name: {"name": name, "data_type": data_type, "description": description}
                    | node["columns"].get(name, {})
                    for name, data_type, description in table.columns
                }
    return shell, manifest, catalog
